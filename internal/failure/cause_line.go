package failure

import (
	"slices"
	"strings"
	"sync"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/verdict"
)

// CauseLine returns the position of the line that is quoted as the cause unless
// a rule knows better, or -1 if all are blank.
func (o *Output) CauseLine() int { return o.causeLine() }

// AtCauseLine returns those of some hits in the output that are on its CauseLine.
func (o *Output) AtCauseLine(hits Hits) Hits {
	if hits.Count == 0 || !hits.Has(o.CauseLine()) {
		return Hits{}
	}
	return Hits{}.with(Hit{o.CauseLine(), o.Lines[o.CauseLine()].Text})
}

// deferCauseLines has each output's lines weighed when first asked, as most never are.
func (f *Failure) deferCauseLines() {
	for _, out := range f.Outputs {
		out.causeLine = sync.OnceValue(func() int { return cause.Locate(f.MarkedLines(out)) })
	}
}

// MarkedLines says whose each line of one of the outputs is. The line that
// names a test says less than the message after it, and what a report calls the
// failure says more than what the test printed on its way there.
func (f *Failure) MarkedLines(out *Output) []cause.Line {
	if f.Kind == verdict.FailedSuite {
		return cause.NewLines(out.Lines, out.Kinds, cause.OfTest)
	}
	if !f.IsTest() || len(out.Lines) <= 1 {
		return f.stepLines(out)
	}
	lines := cause.NewLines(out.Lines, out.Kinds, cause.OfTest)
	said := slices.IndexFunc(lines, func(l cause.Line) bool { return l.Index > f.At.Index && !l.Kinds.Has(cause.Blank) })
	for i := range lines {
		switch l := &lines[i]; {
		case out.File == f.At.File && l.Index == f.At.Index, out.Message > 0 && i == 0, l.Kinds.IsError() && f.NamedBy(l.Text):
			l.Kinds = cause.Warning
		case out.Message > 0 && i == 1:
			l.Kinds |= cause.Error
		case out.Message > 0 && i > out.Message:
			l.Part = cause.OfStep
		case i == said && !l.Kinds.Has(cause.Logged) && !strings.Contains(f.Name, strings.TrimSpace(l.Text)): // most runners put the message first
			l.Kinds |= cause.Hint
		case strings.HasSuffix(l.Text, f.Name): // a list of failed tests has no values
			l.Kinds &^= cause.Assertion
		}
	}
	return lines
}

// stepLines returns a step's output. If tests failed in it too, only what they do
// not account for can be its own cause.
func (f *Failure) stepLines(out *Output) []cause.Line {
	lines := cause.NewLines(out.Lines, out.Kinds, cause.OfStep)
	for _, entry := range out.Ledger {
		if f.Wrapper && entry.At >= 0 {
			lines[entry.At].Part = cause.OfTest
		}
	}
	return lines
}
