package match

import (
	"cmp"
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
	doubt := whyNotByShape(f)
	causes := c.choose(f, c.drop(matches, func(m Match) string { return cmp.Or(doubt, m.whyAnOutage(f, usual)) }))
	return causes[:min(1, len(causes))] // several shapes are one explanation
}

// whyAnOutage names an excusing rule that knows the very line of a shape, though
// it does not explain all of the failure. It returns "" if there is none.
func (m Match) whyAnOutage(f *failure.Failure, others []Match) string {
	if m.cause == nil {
		return ""
	}
	for _, out := range f.Outputs {
		at := out.Position(m.cause.Place)
		for _, other := range others {
			if at >= 0 && other.Excuses() && hitLines(out, other)[at] {
				return "rule " + other.ID + " takes the same line for trouble outside the code"
			}
		}
	}
	return ""
}

func whyNotByShape(f *failure.Failure) string {
	if f.Wrapper {
		return "the shape may be that of the tests that failed in it"
	}
	for _, out := range f.Outputs {
		work := 0
		for i, k := range slices.Backward(out.Kinds) {
			if k.Has(cause.Timeout|cause.Cancel) || k.Has(cause.External) && !k.Has(cause.Refusal|cause.Harmless|cause.Command|cause.Assertion|cause.Trace) {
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
