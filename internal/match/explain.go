package match

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
)

// An explainer traces rules through a result.
type explainer struct {
	*Result
	nearest *Nearest
	quoter  quote.Quoter
	files   []string
}

// Explain shows how the rule that nearest was made for fared, or else every rule
// that held or nearly held. The files are those that were read.
func (r *Result) Explain(v *verdict.Verdict, nearest *Nearest, files []string, quoter quote.Quoter) []verdict.RuleTrace {
	e := explainer{r, nearest, quoter, files}
	traces := []verdict.RuleTrace{}
	for _, rule := range r.set.rules {
		if nearest.focus != "" && rule.ID != nearest.focus {
			continue
		}
		if t := e.traceRule(rule, v); nearest.focus != "" || t.Role != "" || nearlyHeld(t.Match) {
			traces = append(traces, t)
		}
	}
	roles := []verdict.Role{verdict.Cause, verdict.Seen, ""}
	slices.SortStableFunc(traces, func(x, y verdict.RuleTrace) int { return slices.Index(roles, x.Role) - slices.Index(roles, y.Role) })
	return traces
}

// nearlyHeld reports whether a condition hit a line, or came close to one.
func nearlyHeld(t verdict.Trace) bool {
	return t.At != nil || t.Nearest != nil || t.Condition != "not" && slices.ContainsFunc(t.Children, nearlyHeld)
}

func (e explainer) traceRule(r *rule, v *verdict.Verdict) verdict.RuleTrace {
	f := e.closestSubject(r)
	t := verdict.RuleTrace{Rule: r.ID, Match: e.trace(r.match, f)}
	if i := slices.IndexFunc(v.Findings, func(f verdict.Finding) bool { return f.Rule == r.ID }); i >= 0 {
		t.Role = v.Findings[i].Role
	}
	t.Why = e.quoter.Text(e.why(r, t.Role, f), nil)
	return t
}

// closestSubject returns the failure for which a rule comes nearest to being a cause.
func (e explainer) closestSubject(r *rule) *failure.Failure {
	closeness := func(f *failure.Failure) int {
		n := 0
		for _, leaf := range r.leaves {
			if o := e.evaluate(leaf, f); !leaf.negated && (o.target != 0 || e.hitIn(leaf, f)) {
				n++
			}
		}
		o := e.evaluate(r.match, f)
		for _, step := range []bool{o.truth == yes, o.truth == yes && o.target != 0, includes(e.causes[f], r)} {
			if step {
				n += len(r.leaves) + 1
			}
		}
		return n
	}
	subjects := e.subjects()
	best, most := subjects[0], -1
	for _, f := range subjects {
		if n := closeness(f); n > most {
			best, most = f, n
		}
	}
	return best
}

func (e explainer) hitIn(leaf *node, f *failure.Failure) bool {
	return (leaf.op == opLine || leaf.op == opOutput) &&
		slices.ContainsFunc(f.Outputs, func(out *failure.Output) bool { return leaf.hitsIn(out).Count > 0 })
}

func (e explainer) why(r *rule, role verdict.Role, f *failure.Failure) string {
	if why := e.whyNotApplicable(r); why != "" {
		return "it does not apply: " + why
	}
	h, o := e.held[r], e.evaluate(r.match, f)
	switch {
	case role == verdict.Cause && o.target != 0:
		return "it hits " + f.String()
	case role == verdict.Cause && r.WholeJob:
		return "it explains the whole job"
	case role == verdict.Cause:
		return "it is the root cause of what another rule sees in " + f.String()
	case h == nil && o.truth == maybe:
		return "it cannot be decided, as some of its input was not read"
	case h == nil:
		return "its conditions do not hold"
	case r.Observe:
		return "it only observes"
	case len(e.Failures) == 0:
		return "the run did not fail"
	case e.lost[r] != "":
		return e.lost[r]
	case o.target != 0 && e.consequences[f]:
		return fmt.Sprintf("it hits %s, which only follows from another failure", f)
	}
	return e.whyOnlySeen(r, f)
}

func (e explainer) whyOnlySeen(r *rule, f *failure.Failure) string {
	for _, leaf := range r.leaves {
		if leaf.negated || leaf.op != opLine && leaf.op != opOutput {
			continue
		}
		for _, out := range f.Outputs {
			for _, h := range slices.Backward(leaf.hitsIn(out).Kept) {
				if why := e.whyNotCause(leaf, f, out, h.At); why != "" {
					return fmt.Sprintf("its hit at line %d of %s %s", out.Lines[h.At].Number, out.File, why)
				}
			}
		}
	}
	return "none of its conditions hits the name or the output of a failure"
}

func (e explainer) trace(n *node, f *failure.Failure) verdict.Trace {
	o := e.evaluate(n, f)
	t := verdict.Trace{Condition: n.String(), Held: o.truth == yes, Note: e.quoter.Name(e.note(n, f, o))}
	for _, c := range n.children {
		t.Children = append(t.Children, e.trace(c, f))
	}
	if len(n.children) > 0 {
		return t
	}
	at := firstOf(o.evidence)
	if at == nil && n.readsFiles() {
		at = firstOf(e.Totals.slots[n.slot].hits)
	}
	if at != nil {
		line := e.quoter.Line(at.Place)
		t.At = &line
	} else if near := e.nearestTo(n, f); near != nil {
		line := e.quoter.Line(*near)
		t.Nearest = &line
	}
	return t
}

// note says what a reader could not tell from a condition and its outcome.
func (e explainer) note(n *node, f *failure.Failure, o outcome) string {
	var total slotTotal
	if n.readsFiles() || n.op == opChain {
		total = e.totalOf(n)
	}
	switch {
	case o.truth == yes && total.count > 1 && n.op == opObject:
		return fmt.Sprintf("%d objects", total.count)
	case o.truth == yes && total.count > 1:
		return fmt.Sprintf("%d lines", total.count)
	case o.truth == yes:
		return ""
	case n.After != "" && total.count == 0 && e.Totals.slots[n.slot].count > 0:
		return "none of its hits is known to come after the turn-around"
	case n.WithinTime > 0 && e.evaluateAll(n.children, f).truth == yes:
		return "each holds, but no hits are known to be that close in time"
	case n.Adjacent && e.evaluateAll(n.children, f).truth == yes:
		return "each holds, but their lines are not adjacent in the output of " + f.String()
	case n.readsFiles() && total.count > 0:
		return fmt.Sprintf("%d of the %d lines needed in one file", total.count, n.minCount())
	case total.skipped:
		return "not read, as the rule cannot hold anyway"
	case o.truth == maybe:
		return "some of the input was not read"
	case (n.source() == NamedFiles || n.op == opObject) && !slices.ContainsFunc(e.files, func(name string) bool { return anyGlobMatches(n.files, name) }):
		return "no file matches"
	case n.op == opChain && e.evaluateAll(n.children, f).truth == yes:
		return "each holds, but their lines do not fall together in one file"
	case n.CauseLine && slices.ContainsFunc(f.Outputs, func(out *failure.Output) bool { return out.OutputHits[n.pattern].Count > 0 }):
		return "it matches, but not on the cause line of " + f.String()
	case n.op == opTest && !f.IsTest():
		return "no test failed"
	case n.op == opTest, n.op == opOutput:
		return "asked of " + f.String()
	case n.op == opStatus && e.Status == "":
		return "the run has no status text"
	case n.op == opScript && len(f.Script()) == 0:
		return "the log shows no script for " + f.String()
	}
	return ""
}

// String returns a condition as a rule file writes it, without its children.
func (n *node) String() string {
	quoted := func(key, text string) string { return key + ": '" + strings.ReplaceAll(text, "'", "''") + "'" }
	var parts []string
	for _, leaf := range [][2]string{
		{"regex", string(n.Regex)}, {"contains", n.Contains}, {"output", string(n.Output)},
		{"test", string(n.Test)}, {"step", string(n.Step)}, {"status", string(n.Status)}, {"script", string(n.Script)},
	} {
		if leaf[1] != "" {
			parts = append(parts, quoted(leaf[0], leaf[1]))
		}
	}
	var fields []string
	for _, f := range n.Object {
		fields = append(fields, quoted(f.Path, string(f.Pattern)))
	}
	switch {
	case n.Object != nil:
		parts = append(parts, "object: {"+strings.Join(fields, ", ")+"}")
	case n.Not != nil:
		parts = append(parts, "not")
	case len(n.Any) > 0:
		parts = append(parts, "any")
	case len(n.Sequence) > 0:
		parts = append(parts, "sequence")
	case len(n.All) > 0:
		parts = append(parts, "all")
	}
	if n.Within > 0 {
		parts = append(parts, "within: "+strconv.Itoa(n.Within))
	}
	if n.Adjacent {
		parts = append(parts, "adjacent: true")
	}
	if n.CauseLine {
		parts = append(parts, "cause_line: true")
	}
	if n.WithinTime > 0 {
		parts = append(parts, "within_time: "+n.WithinTime.String())
	}
	if n.After != "" {
		parts = append(parts, "after: "+n.After)
	}
	if n.MinCount > 1 {
		parts = append(parts, "min_count: "+strconv.Itoa(n.MinCount))
	}
	if n.Archive != "" {
		parts = append(parts, quoted("archive", n.Archive))
	}
	if len(n.Files) > 0 {
		parts = append(parts, "files: ["+strings.Join(n.Files, ", ")+"]")
	}
	return strings.Join(parts, ", ")
}
