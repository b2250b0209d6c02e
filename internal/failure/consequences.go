package failure

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/outline"
)

// markConsequences finds the failures that need no explaining. It leaves at
// least one that does: the first step, or else a test in it.
func (fi *Finder) markConsequences(steps []*Failure) {
	for i, step := range steps {
		tidies := fi.tidySteps.Match(step.Name) || slices.Contains(fi.tidyStages, step.Stage)
		// A step that runs tests does more than tidy up, whatever it is called.
		if i > 0 && tidies && !slices.ContainsFunc(step.Outputs, (*Output).showsTests) {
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
	if t.IsTest() && fi.restatingTests.Match(t.Name) {
		t.Consequence = true
		if len(step.Outputs) == 0 && !fi.tidySteps.Match(t.Name) { // no log tells it better
			last := t.Outputs[len(t.Outputs)-1]
			step.Outputs = []*Output{{File: last.File, Lines: last.Lines, Cut: last.Cut}}
		}
		return
	}
	for _, sub := range step.Tests {
		if t.IsTest() && isSubtest(sub.Name, t.Name) && outline.MayShareSuite(sub.Suite, t.Suite) {
			t.Tests = append(t.Tests, sub)
			t.Consequence, t.Wrapper = true, true
		}
	}
}

func isSubtest(name, parent string) bool {
	return len(name) > len(parent) && name[len(parent)] == '/' && strings.HasPrefix(name, parent)
}
