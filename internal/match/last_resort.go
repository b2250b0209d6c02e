package match

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
)

func splitLastResorts(matches []Match) (usual, lastResorts []Match) {
	usual = make([]Match, 0, len(matches))
	for _, m := range matches {
		if m.LastResort {
			lastResorts = append(lastResorts, m)
		} else {
			usual = append(usual, m)
		}
	}
	return usual, lastResorts
}

// chooseLastResort explains by its shape a failure that no other rule does. An
// outage can take any shape, so at a sign of one the failure stays unknown.
func (c chooser) chooseLastResort(f *failure.Failure, matches, usual []Match) []Match {
	if len(matches) == 0 {
		return nil
	}
	doubt := whyNotByShape(f, slices.DeleteFunc(slices.Clone(usual), func(m Match) bool { return !m.Excuses() || m.cause == nil }))
	causes := c.choose(f, c.drop(matches, func(Match) string { return doubt }))
	return causes[:min(1, len(causes))] // several shapes are one explanation
}

// whyNotByShape names a sign of an outage towards the end of a failure: a line of that
// kind, or a hit of an excuse that did not account for all the rest.
func whyNotByShape(f *failure.Failure, excuses []Match) string {
	if f.Wrapper {
		return "the shape may be that of the tests that failed in it"
	}
	for _, out := range f.Outputs {
		work, excused := 0, hitLines(out, excuses...)
		for i, k := range slices.Backward(out.Kinds) {
			if k.Has(cause.Timeout|cause.Cancel) || (excused[i] || k.Has(cause.External)) && !k.Has(cause.Harmless|cause.Command|cause.Assertion|cause.Trace) {
				return fmt.Sprintf("line %d of %s points outside the code", out.Lines[i].Number, out.File)
			}
			if failure.IsWork(k) && !f.IsTest() {
				if work++; work == failure.Outlived {
					break
				}
			}
		}
	}
	return ""
}
