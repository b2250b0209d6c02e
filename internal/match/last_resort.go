package match

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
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

// chooseLastResort explains a failure that no usual rule does. The last resorts that
// excuse go first, and must account for the ledger among themselves.
func (c chooser) chooseLastResort(f *failure.Failure, matches, usual []Match) []Match {
	if len(matches) == 0 {
		return nil
	}
	shapes := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m.Excuses() && !f.Wrapper })
	excusing := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return includes(shapes, m.rule) })
	if causes := c.choose(f, excusing, shapes); len(causes) > 0 {
		c.dropLastResorts(f, shapes, causes[0])
		return causes[:1]
	}
	// An outage can take any shape, so at a sign of one the failure stays unknown.
	doubt := whyNotByShape(f)
	causes := c.choose(f, c.drop(shapes, func(m Match) string { return cmp.Or(doubt, m.whyAnOutage(f, usual)) }), nil)
	return causes[:min(1, len(causes))] // several shapes are one explanation
}

// dropLastResorts remembers that those which hit a failure lost to another rule.
func (c chooser) dropLastResorts(f *failure.Failure, lastResorts []Match, lead Match) {
	for _, m := range lastResorts {
		if m.hits(f) {
			c.lost[m.rule] = "it is a last resort, and rule " + lead.ID + " explains the failure"
		}
	}
}

// whyAnOutage names an excusing rule that does not explain all of a failure, but knows the very line of a
// shape, a line after all of its hits, or one that it reads as a sequel of. It returns "" if there is none.
func (m Match) whyAnOutage(f *failure.Failure, others []Match) string {
	if m.cause == nil {
		return ""
	}
	for _, out := range f.Outputs {
		at := out.Position(m.cause.Place)
		for _, other := range others {
			switch {
			case at < 0, !other.Excuses():
			case hitLines(out, other)[at]:
				return "rule " + other.ID + " takes the same line for trouble outside the code"
			case other.cause != nil && other.cause.File == out.File && !m.hitsAfter(out, other.cause.Place):
				return "rule " + other.ID + " takes a later line for trouble outside the code"
			case out.Kinds[at].Has(cause.Sequel) && slices.Contains(hitLines(out, other)[max(0, at-reportGap):at], true):
				return "it may follow from the trouble that rule " + other.ID + " knows"
			}
		}
	}
	return ""
}

// hitsAfter reports whether a rule hits an output at or after a place in it. Of a place that was not kept, it does.
func (m Match) hitsAfter(out *failure.Output, place quote.Place) bool {
	return slices.Contains(hitLines(out, m)[max(0, out.Position(place)):], true)
}

// whyNotByShape says why no shape can explain a failure, or returns "".
func whyNotByShape(f *failure.Failure) string {
	if f.Wrapper {
		return "the shape may be that of the tests that failed in it"
	}
	for _, out := range f.Outputs {
		work := 0
		for i, k := range slices.Backward(out.Kinds) {
			external := k.Has(cause.External) && !k.Has(cause.Refusal|cause.Harmless|cause.Command|cause.Assertion|cause.Trace)
			if k.Has(cause.Timeout|cause.Cancel) || external && !endsInRefusal(out, i) {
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

// nested matches a line that goes on with the report above it.
var nested = regexp.MustCompile(`^(?:$|[\s│]|Caused by:)`)

// endsInRefusal reports whether a server's final answer is nested below a position,
// as the reason for a failed download.
func endsInRefusal(out *failure.Output, at int) bool {
	for i := at + 1; i < len(out.Kinds) && i <= at+reportGap; i++ {
		if _, text := scan.SplitPrefix(out.Lines[i].Text); !nested.MatchString(text) {
			return false
		}
		if k := out.Kinds[i]; k.Has(cause.Refusal) && k.Has(cause.Transfer) && out.MayHaveEnded(i) {
			return true
		}
	}
	return false
}
