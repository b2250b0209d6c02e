package failure

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
)

// markConsequences finds the failures that need no explaining. It leaves at
// least one that does: the first step, or else a test in it.
func (fi *Finder) markConsequences(steps []*Failure) {
	for i, step := range steps {
		if i > 0 && fi.tidySteps.Match(step.Name) {
			step.Consequence = true
			for _, t := range step.Tests {
				t.Consequence = true
			}
			continue
		}
		for _, t := range step.Tests {
			fi.markRestated(t)
		}
		if slices.ContainsFunc(step.Tests, func(t *Failure) bool { return !t.Consequence }) {
			step.Consequence, step.Wrapper = true, true
		}
	}
}

// markRestated finds whether a test only repeats the failure of its step, or
// of its subtests.
func (fi *Finder) markRestated(t *Failure) {
	step := t.Step
	if fi.restatingTests.Match(t.Name) {
		t.Consequence = true
		if len(step.Outputs) == 0 && !fi.tidySteps.Match(t.Name) { // no log tells it better
			last := t.Outputs[len(t.Outputs)-1]
			step.Outputs = []*Output{{File: last.File, Lines: last.Lines, Cut: last.Cut}}
		}
		return
	}
	for _, sub := range step.Tests {
		if isSubtest(sub.Name, t.Name) {
			t.Tests = append(t.Tests, sub)
			t.Consequence, t.Wrapper = true, true
		}
	}
}

func isSubtest(name, parent string) bool {
	return len(name) > len(parent) && name[len(parent)] == '/' && strings.HasPrefix(name, parent)
}

// markTestLines notes which lines of a wrapper belong to the tests in it. They
// are told by their text, as a test's output may come from another file.
func (f *Failure) markTestLines() {
	theirs := map[string]bool{}
	for _, t := range f.Tests {
		if t.Consequence && !t.Wrapper {
			continue
		}
		for _, o := range t.Outputs {
			for _, l := range o.Lines {
				theirs[strings.TrimSpace(l.Text)] = true
			}
		}
	}
	for _, o := range f.Outputs {
		o.OfTests = make([]bool, len(o.Lines))
		for i, l := range o.Lines {
			o.OfTests[i] = theirs[strings.TrimSpace(l.Text)]
		}
	}
}

// FailedItself reports whether a wrapper shows a fault outside of its failed
// tests. A step's output also has their summaries, and what passing tests
// printed, so there it takes a crash.
func (f *Failure) FailedItself() bool {
	signs := cause.Crash
	if f.IsTest() {
		signs |= cause.Diagnosis | cause.Assertion
	}
	for _, o := range f.Outputs {
		for i, k := range o.Kinds {
			if k.Has(signs) && !k.Has(cause.Harmless|cause.Command) && !o.OfTests[i] {
				return true
			}
		}
	}
	return false
}
