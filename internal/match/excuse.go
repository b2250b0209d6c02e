package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// An excuse is the rules that would take a step or a suite off its author's
// hands. It holds only if it accounts for every entry in the ledger.
type excuse struct {
	failure  *failure.Failure
	lead     Match
	excusing []Match // with the rules that only see their symptoms
	blaming  []Match // the other rules that hit the failure
}

func newExcuse(f *failure.Failure, lead Match, held []Match) excuse {
	x := excuse{failure: f, lead: lead, excusing: []Match{lead}}
	for _, m := range held {
		switch {
		case m.Excuses(), slices.ContainsFunc(held, func(root Match) bool { return root.Excuses() && root.isRootOf(m.rule) }):
			x.excusing = append(x.excusing, m)
		case m.cause != nil:
			x.blaming = append(x.blaming, m)
		}
	}
	return x
}

// whyNot names what the excuse leaves unaccounted for, or returns "".
func (x excuse) whyNot() string {
	outputs := x.failure.Outputs
	if len(outputs) == 0 || x.lead.target&onStep != 0 && x.lead.cause == nil {
		return "" // a rule on a step's name alone speaks for all of it
	}
	// The first output is the fullest. Another matters only if it alone shows the trouble.
	last := max(0, slices.IndexFunc(outputs, func(out *failure.Output) bool { return slices.Contains(hitLines(out, x.excusing...), true) }))
	return cmp.Or(x.whyNotIn(outputs[0]), x.whyNotIn(outputs[last]))
}

// hitLines marks the lines that some rules hit.
func hitLines(out *failure.Output, matches ...Match) []bool {
	hit := make([]bool, len(out.Lines))
	for _, m := range matches {
		for _, h := range m.evidence {
			hits := h.leaf.hitsIn(out)
			for i, l := range out.Lines {
				// Actions repeats an error in the job's status text.
				inStatus := h.leaf.op == opStatus && out.Kinds[i].IsError() && h.leaf.regexp.Match(l.Text)
				hit[i] = hit[i] || inStatus || hits.Has(i) && out.Owner(i) != failure.OfTest
			}
		}
	}
	return hit
}

func (x excuse) whyNotIn(out *failure.Output) string {
	r := outageReport{out: out, lines: hitLines(out, x.excusing...)}
	first := slices.Index(r.lines, true)
	if first < 0 {
		first = len(out.Lines) // the evidence is elsewhere, so all of this came before it
	}
	own := slices.Index(hitLines(out, x.lead), true)
	entries := x.entries(out, first)
	r.extend(entries, x.lead.Class == rules.Flake)
	for _, entry := range entries {
		switch {
		case entry.At >= 0 && r.lines[entry.At]:
		case x.lead.WholeJob && entry.Kind == failure.Stopped:
		case x.lead.WholeJob && !x.lead.General && own >= 0 && entry.At > own:
		case entry.At < first:
			return fmt.Sprintf("it does not explain what had already failed, at line %d", entry.Number)
		case entry.Kind == failure.Stopped:
			return fmt.Sprintf("the step went on until it was stopped, at line %d", entry.Number)
		default:
			return fmt.Sprintf("it does not explain the later failure at line %d", entry.Number)
		}
	}
	if first < len(out.Lines) && !x.lead.WholeJob && r.wentOn(x.failure.Kind == verdict.FailedSuite) {
		return "the step went on after it, and failed later"
	}
	return ""
}

// entries adds to a ledger the lines that other rules blame. An outage may well
// leave the product broken, but it mends no code.
func (x excuse) entries(out *failure.Output, outageAt int) []failure.Entry {
	entries := slices.Clone(out.Ledger)
	for _, m := range x.blaming {
		at := out.Position(m.cause.Place)
		if m.cause.File == out.File && (m.blamesCode() || at < outageAt) {
			entries = slices.DeleteFunc(entries, func(e failure.Entry) bool { return at >= 0 && e.At == at })
			entries = append(entries, failure.Entry{Place: m.cause.Place, At: at, Kind: failure.Fault})
		}
	}
	slices.SortStableFunc(entries, func(a, b failure.Entry) int { return cmp.Compare(a.At, b.At) })
	return entries
}
