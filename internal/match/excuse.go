package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// excuses are the rules that would take a step or a suite off its author's
// hands. One holds only if, with the others, it accounts for the whole ledger.
type excuses struct {
	failure     *failure.Failure
	excusing    []Match // with the rules that only see their symptoms
	blaming     []Match // the other rules that hit the failure
	lastResorts []Match

	// These are worked out when first needed, and serve all of the rules.
	hits    map[*failure.Output][]bool
	reports map[reportKey]*outageReport
}

type reportKey struct {
	out           *failure.Output
	flake, strict bool
}

func newExcuses(f *failure.Failure, held, lastResorts []Match) *excuses {
	x := &excuses{failure: f, lastResorts: lastResorts, hits: map[*failure.Output][]bool{}, reports: map[reportKey]*outageReport{}}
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

// whyNot names what a rule leaves unaccounted for, or returns "".
func (x *excuses) whyNot(m Match) string {
	outputs := x.failure.Outputs
	if len(outputs) == 0 || m.target&onStep != 0 && m.cause == nil {
		return "" // a rule on a step's name alone speaks for all of it
	}
	// The first output is the fullest. Another matters only if it alone shows the trouble.
	last := max(0, slices.IndexFunc(outputs, func(out *failure.Output) bool { return slices.Contains(x.hitsIn(out), true) }))
	return cmp.Or(x.whyNotIn(outputs[0], m), x.whyNotIn(outputs[last], m))
}

func (x *excuses) hitsIn(out *failure.Output) []bool {
	if x.hits[out] == nil {
		x.hits[out] = hitLines(out, x.excusing...)
	}
	return x.hits[out]
}

// hitLines marks the lines of a step's own that some excusing rules hit.
func hitLines(out *failure.Output, matches ...Match) []bool {
	hit := make([]bool, len(out.Lines))
	for _, m := range matches {
		for _, h := range m.evidence {
			hits := h.leaf.hitsIn(out)
			for i, l := range out.Lines {
				switch {
				case h.leaf.op == opStatus: // Actions repeats an error in the job's status text
					hit[i] = hit[i] || out.Kinds[i].IsError() && h.leaf.regexp.Match(l.Text)
				case !m.Retest && out.Kinds[i].Has(cause.Timeout): // to name a time limit is not to excuse a hang
				case hits.Has(i) && out.Owner(i) != failure.OfTest && !onlyAsserted(h.leaf, out.Kinds[i]) && h.leaf.hasCompany(out, i):
					hit[i] = true
				}
			}
		}
	}
	return hit
}

func (x *excuses) report(out *failure.Output, m Match) *outageReport {
	// Trouble that passes, or that only a last resort knows, must look like no fault of the code.
	// A project's own rule may know of some that does.
	key := reportKey{out, m.Class == rules.Flake, m.General && (m.Retest || m.LastResort)}
	if x.reports[key] == nil {
		r := newOutageReport(out, x.hitsIn(out), x.failure.Kind == verdict.FailedSuite)
		r.extend(x.entries(out, r.first, key.strict), key.flake)
		r.outlived = r.wentOn()
		x.reports[key] = r
	}
	return x.reports[key]
}

// timeLimitIn returns the position of the time limit that a rule names and asks no retest for, or -1.
func (m Match) timeLimitIn(out *failure.Output) int {
	if m.Retest || m.cause == nil {
		return -1
	}
	if at := out.Position(m.cause.Place); at >= 0 && out.Kinds[at].Has(cause.Timeout) {
		return at
	}
	return -1
}

func (x *excuses) whyNotIn(out *failure.Output, m Match) string {
	r, own := x.report(out, m), -1
	if at := m.timeLimitIn(out); at >= 0 {
		// The step was still at work, and what it says once stopped follows from that.
		if i := slices.IndexFunc(r.left, func(e failure.Entry) bool { return e.Kind == failure.Fault && e.At < at }); i >= 0 {
			return fmt.Sprintf("it does not explain what had already failed, at line %d", r.left[i].Number)
		}
		return ""
	}
	if m.WholeJob && !m.General {
		own = slices.Index(hitLines(out, m), true)
	}
	for _, entry := range r.left {
		switch inStatus := entry.File == ""; {
		case entry.Kind == failure.Stopped && (m.WholeJob || inStatus && m.ByStatus()):
		case own >= 0 && entry.At > own:
		case inStatus:
			return "the job went on until it was stopped, as its status says"
		case entry.At < r.first:
			return fmt.Sprintf("it does not explain what had already failed, at line %d", entry.Number)
		case entry.Kind == failure.Stopped:
			return fmt.Sprintf("the step went on until it was stopped, at line %d", entry.Number)
		default:
			return fmt.Sprintf("it does not explain the later failure at line %d", entry.Number)
		}
	}
	if r.outlived && !m.WholeJob {
		return "the step went on after it, and failed later"
	}
	return ""
}
