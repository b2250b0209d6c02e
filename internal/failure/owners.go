package failure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
)

// An Owner says whose a line of a step's output is.
type Owner uint8

// The owners.
const (
	OfStep   Owner = iota
	OfRunner       // a test runner printed it, or a test that passed did
	OfTest         // it is the output of a failed test, or of an attempt that was tried again
)

// Owner returns whose the line at a position is.
func (o *Output) Owner(at int) Owner {
	if o.Owners == nil {
		return OfStep
	}
	return o.Owners[at]
}

// OutsideTests reports whether a line of a step is known to be no test runner's,
// and to say more than that something failed.
func (f *Failure) OutsideTests(at quote.Place) bool {
	return slices.ContainsFunc(f.Outputs, func(o *Output) bool {
		i := o.Position(at)
		return i >= 0 && o.showsTests() && o.Owners[i] == OfStep && !o.Kinds[i].Has(cause.Echo)
	})
}

// showsTests reports whether a layout found failed tests in a step's output.
func (o *Output) showsTests() bool { return len(o.step.Tests)+len(o.step.Suites) > 0 }

// markOwners tells a failure's own lines from those of the tests in it. Theirs
// are known by their text, as runners repeat it and it may come from another file.
func (f *Failure) markOwners() {
	theirs := map[string]bool{}
	note := func(lines []scan.Line) {
		for _, l := range lines {
			theirs[bareText(l)] = true
		}
	}
	for _, t := range slices.Concat(f.Tests, f.forgiven) {
		for _, o := range t.Outputs {
			if !t.Consequence || t.Wrapper {
				note(o.Lines)
			}
		}
	}
	for _, o := range f.Outputs {
		for _, t := range o.step.Retried {
			note(t.Output)
		}
	}
	for _, o := range f.allOutputs() {
		o.Owners = make([]Owner, len(o.Lines))
		for _, span := range o.step.Runs {
			for i := o.after(span.From); i < len(o.Lines) && o.Lines[i].Index <= span.To; i++ {
				if scan.WithinStream(o.Streams[i], span.Stream) {
					o.Owners[i] = OfRunner
				}
			}
		}
		for i, l := range o.Lines {
			if theirs[bareText(l)] && !o.Kinds[i].Has(cause.Blank) {
				o.Owners[i] = OfTest
			}
		}
	}
}

// allOutputs returns a failure's outputs, and the early lines that were kept of the long ones.
func (f *Failure) allOutputs() []*Output {
	all := slices.Clone(f.Outputs)
	for _, o := range f.Outputs {
		if o.earlier != nil {
			all = append(all, o.earlier)
		}
	}
	return all
}

// after returns the position of the first line at or after an index.
func (o *Output) after(index int) int {
	at, _ := slices.BinarySearchFunc(o.Lines, index, func(l scan.Line, index int) int { return cmp.Compare(l.Index, index) })
	return at
}

// bareText returns what a line says, wherever it is printed.
func bareText(l scan.Line) string {
	_, body := scan.SplitPrefix(l.Text)
	return strings.TrimSpace(strings.TrimPrefix(body, "##[error]"))
}
