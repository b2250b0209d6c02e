package triage

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Explain judges a run and shows how the rule with the given id fared, or with
// an empty id, every rule that held or nearly held. An unknown id is an error.
func (j *Judge) Explain(ctx context.Context, r *run.Run, id string) (*verdict.Explanation, error) {
	a := j.newAnalysis(r)
	shown := j.rules
	if id != "" {
		i := slices.IndexFunc(j.rules, func(r *rule) bool { return r.ID == id })
		if i < 0 {
			return nil, fmt.Errorf("no rule has the id %q", id)
		}
		a.focus, shown = j.rules[i], j.rules[i:i+1]
	}
	a.nearest = newNearest(slices.DeleteFunc(slices.Clone(shown), func(r *rule) bool { return id == "" && r.Pack != "" }))
	v, err := a.judge(ctx)
	if err != nil {
		return nil, err
	}
	e := &verdict.Explanation{Verdict: v, Files: []string{}, Rules: []verdict.RuleTrace{}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(a.read))) {
		e.Files = append(e.Files, a.quoteName(name))
	}
	if a.holdings == nil { // the analysis broke down
		return e, nil
	}
	for _, r := range shown {
		if t := a.traceRule(r, v); id != "" || t.Role != "" || nearlyHeld(t.Match) {
			e.Rules = append(e.Rules, t)
		}
	}
	roles := []verdict.Role{verdict.Cause, verdict.Seen, ""}
	slices.SortStableFunc(e.Rules, func(x, y verdict.RuleTrace) int { return slices.Index(roles, x.Role) - slices.Index(roles, y.Role) })
	return e, nil
}

// nearlyHeld reports whether a condition hit a line, or came close to one.
func nearlyHeld(t verdict.Trace) bool {
	return t.At != nil || t.Nearest != nil || t.Condition != "not" && slices.ContainsFunc(t.Children, nearlyHeld)
}

func (a *analysis) traceRule(r *rule, v *verdict.Verdict) verdict.RuleTrace {
	f := a.closestSubject(r)
	t := verdict.RuleTrace{Rule: r.ID, Match: a.trace(r.match, f)}
	if i := slices.IndexFunc(v.Findings, func(f verdict.Finding) bool { return f.Rule == r.ID }); i >= 0 {
		t.Role = v.Findings[i].Role
	}
	t.Why = a.quoteLine(a.why(r, t.Role, f), nil)
	return t
}

// closestSubject returns the failure for which a rule comes nearest to being a cause.
func (a *analysis) closestSubject(r *rule) *failure {
	closeness := func(f *failure) int {
		n := 0
		for _, leaf := range r.leaves {
			if o := a.evaluate(leaf, f); !leaf.negated && (o.anchor != 0 || a.hitIn(leaf, f)) {
				n++
			}
		}
		o := a.evaluate(r.match, f)
		for _, step := range []bool{o.truth == yes, o.truth == yes && o.anchor != 0, includes(f.causes, r)} {
			if step {
				n += len(r.leaves) + 1
			}
		}
		return n
	}
	subjects := a.subjects()
	best, most := subjects[0], -1
	for _, f := range subjects {
		if n := closeness(f); n > most {
			best, most = f, n
		}
	}
	return best
}

func (a *analysis) hitIn(leaf *node, f *failure) bool {
	return (leaf.op == opLine || leaf.op == opOutput) &&
		slices.ContainsFunc(f.passages, func(p *passage) bool { return p.hitsOf(leaf).count > 0 })
}

func (f *failure) String() string {
	if f.kind == verdict.FailedJob {
		return "the job's failure"
	}
	return fmt.Sprintf("the failed %s %q", f.kind, f.name)
}

func (a *analysis) why(r *rule, role verdict.Role, f *failure) string {
	if why := a.whyNotApplicable(r); why != "" {
		return "it does not apply: " + why
	}
	h, o := a.holdings[r], a.evaluate(r.match, f)
	switch {
	case role == verdict.Cause && o.anchor != 0:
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
	case !a.failed():
		return "the run did not fail"
	case h.lost != "":
		return h.lost
	case o.anchor != 0 && f.consequence:
		return fmt.Sprintf("it hits %s, which only follows from another failure", f)
	}
	return whyOnlySeen(r, f)
}

func whyOnlySeen(r *rule, f *failure) string {
	for _, leaf := range r.leaves {
		if leaf.negated || leaf.op != opLine && leaf.op != opOutput {
			continue
		}
		for _, p := range f.passages {
			for _, h := range slices.Backward(p.hitsOf(leaf).kept) {
				if why := whyNotCause(leaf, f, p, h.at); why != "" {
					return fmt.Sprintf("its hit at line %d of %s %s", p.lines[h.at].Number, p.file, why)
				}
			}
		}
	}
	return "none of its conditions hits the name or the output of a failure"
}

func (a *analysis) trace(n *node, f *failure) verdict.Trace {
	o := a.evaluate(n, f)
	t := verdict.Trace{Condition: n.String(), Held: o.truth == yes, Note: a.quoteName(a.note(n, f, o))}
	for _, c := range n.children {
		t.Children = append(t.Children, a.trace(c, f))
	}
	if len(n.children) > 0 {
		return t
	}
	at := firstOf(o.evidence)
	if at == nil && n.op == opLine {
		at = firstOf(a.totals.slots[n.slot].places)
	}
	if at != nil {
		line := a.quote(*at)
		t.At = &line
	} else if near := a.nearestTo(n, f); near != nil {
		line := a.quote(*near)
		t.Nearest = &line
	}
	return t
}

// note says what a reader could not tell from a condition and its outcome.
func (a *analysis) note(n *node, f *failure, o outcome) string {
	var total slotTotal
	if n.op == opLine || n.op == opChain {
		total = a.totals.slots[n.slot]
	}
	switch {
	case o.truth == yes && total.count > 1:
		return fmt.Sprintf("%d lines", total.count)
	case o.truth == yes:
		return ""
	case n.op == opLine && total.count > 0:
		return fmt.Sprintf("%d of the %d lines needed in one file", total.count, n.minCount())
	case total.skipped:
		return "not read, as the rule cannot hold anyway"
	case o.truth == maybe:
		return "some of the input was not read"
	case n.op == opLine && n.source() == namedFiles && !slices.ContainsFunc(a.read, func(name string) bool { return n.reads(fileName{name: name}) }):
		return "no file matches"
	case n.op == opChain && a.evaluateAll(n.children, f).truth == yes:
		return "each holds, but their lines do not fall together in one file"
	case n.op == opTest && f.kind != verdict.FailedTest:
		return "no test failed"
	case n.op == opTest, n.op == opOutput:
		return "asked of " + f.String()
	case n.op == opStatus && a.run.Status == "":
		return "the run has no status text"
	}
	return ""
}

// String returns a condition as a rule file writes it, without its children.
func (n *node) String() string {
	quoted := func(key, text string) string { return key + ": '" + strings.ReplaceAll(text, "'", "''") + "'" }
	var parts []string
	for _, leaf := range [][2]string{
		{"regex", string(n.Regex)}, {"contains", n.Contains}, {"output", string(n.Output)},
		{"test", string(n.Test)}, {"step", string(n.Step)}, {"status", string(n.Status)},
	} {
		if leaf[1] != "" {
			parts = append(parts, quoted(leaf[0], leaf[1]))
		}
	}
	switch {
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
