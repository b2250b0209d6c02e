package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A truth says whether a condition holds. It is maybe where the answer lies in
// input that has not been, or could not be, read.
type truth int

const (
	no truth = iota
	maybe
	yes
)

// A target says what of a failure a condition hit.
type target int

const (
	onLine   target = 1 << iota // a regex or contains hit its output
	onOutput                    // an output condition did
	onName                      // its name was hit
	onStep                      // the name of the failed step was
	onStatus                    // the job's status text was
)

// An outcome is how a condition fared for one failure.
type outcome struct {
	truth    truth
	target   target
	evidence []hit // a line for each leaf that held
	cause    *hit  // the first of them that is in the failure's output
}

func (o *outcome) join(other outcome) {
	o.target |= other.target
	o.evidence = append(o.evidence, other.evidence...)
	o.cause = cmp.Or(o.cause, other.cause)
}

func hitting(how target, at hit) outcome {
	return outcome{truth: yes, target: how, evidence: []hit{at}, cause: &at}
}

// evaluate asks a condition of one failure.
func (e *evaluation) evaluate(n *node, f *failure.Failure) outcome {
	switch n.op {
	case opLine, opObject:
		return e.evaluateLine(n, f)
	case opOutput:
		return e.evaluateOutput(n, f)
	case opTest, opStep:
		return evaluateName(n, f)
	case opStatus:
		return e.evaluateStatus(n, f)
	case opScript:
		return evaluateScript(n, f)
	case opNot:
		return outcome{truth: yes - e.evaluate(n.children[0], f).truth}
	case opChain:
		return e.evaluateChain(n, f)
	case opAny:
		return e.evaluateAny(n.children, f)
	}
	if n.WithinTime > 0 {
		return e.evaluateTogether(n, f)
	}
	return e.evaluateAll(n.children, f)
}

func (e *evaluation) evaluateAll(children []*node, f *failure.Failure) outcome {
	all := outcome{truth: yes}
	for _, c := range children {
		o := e.evaluate(c, f)
		if o.truth == no {
			return outcome{}
		}
		all.truth = min(all.truth, o.truth)
		all.join(o)
	}
	return all
}

func (e *evaluation) evaluateAny(children []*node, f *failure.Failure) outcome {
	var some outcome
	for _, c := range children {
		o := e.evaluate(c, f)
		some.truth = max(some.truth, o.truth)
		if o.truth == yes {
			some.join(o)
		}
	}
	return some
}

// lacksHits reports whether a condition holds for no failure, as the run has too few of the
// lines that it needs. That is so of most rules, which then need not be asked of each.
func (e *evaluation) lacksHits(n *node) bool {
	switch n.op {
	case opLine, opObject:
		return e.totalOf(n).count < n.minCount()
	case opAll, opChain:
		return slices.ContainsFunc(n.children, e.lacksHits)
	case opAny:
		return !slices.ContainsFunc(n.children, func(c *node) bool { return !e.lacksHits(c) })
	}
	return false
}

// unsettled reports whether a leaf may have hits that have not been seen.
func (e *evaluation) unsettled(leaf *node) bool {
	total := e.totalOf(leaf)
	return total.cut || total.skipped || leaf.source() > e.Totals.read
}

func (e *evaluation) evaluateLine(n *node, f *failure.Failure) outcome {
	total := e.totalOf(n)
	switch {
	case total.count < n.minCount() && e.unsettled(n):
		return outcome{truth: maybe}
	case total.count < n.minCount():
		return outcome{}
	}
	at, ok := e.causeIn(n, f)
	switch {
	case !ok:
		return outcome{truth: yes, evidence: total.hits}
	case f.IsTest() && !f.Event && n.regexp.Match(f.Name):
		return hitting(onLine|onName, at)
	}
	return hitting(onLine, at)
}

// causeIn returns a leaf's hit that explains a failure. For a fault of the code
// that is the first, which the others follow from; otherwise it is the last,
// which nothing recovered from.
func (e *evaluation) causeIn(leaf *node, f *failure.Failure) (hit, bool) {
	first := leaf.rule.blamesCode()
	for _, out := range f.Outputs {
		early, ok := e.earlyHit(leaf, out)
		if ok = ok && e.countsEarly(leaf.rule, f, out); ok && first {
			return early, true
		}
		kept := leaf.hitsIn(out).Kept
		for i := range kept {
			if !first {
				i = len(kept) - 1 - i
			}
			if e.whyNotCause(leaf, f, out, kept[i].At) == "" {
				return leaf.hitAt(out, kept[i]), true
			}
		}
		if ok {
			return early, true
		}
	}
	return hit{}, false
}

func (e *evaluation) evaluateOutput(n *node, f *failure.Failure) outcome {
	for _, out := range f.Outputs {
		if h := n.hitsIn(out); h.Count >= n.minCount() {
			if at, ok := e.causeIn(n, f); ok {
				return hitting(n.target(), at)
			}
			return outcome{truth: yes, evidence: []hit{n.hitAt(out, h.Kept[0])}}
		}
	}
	if f.Unread || slices.ContainsFunc(f.Outputs, func(out *failure.Output) bool { return e.mayHide(n, out) }) {
		return outcome{truth: maybe}
	}
	return outcome{}
}

func evaluateName(n *node, f *failure.Failure) outcome {
	named, how := f, onStep
	switch {
	case n.op == opTest && f.IsTest():
		how = onName
	case n.op == opTest:
		return outcome{}
	case f.IsTest(), f.Kind == verdict.FailedSuite:
		named, how = f.Step, 0
	}
	if named == nil || named.Kind == verdict.FailedJob {
		return outcome{}
	}
	for _, name := range []string{named.Name, named.Alias} {
		if name != "" && n.regexp.Match(name) {
			at := named.At
			at.Text = name
			return outcome{truth: yes, target: how, evidence: []hit{n.hit(at)}}
		}
	}
	return outcome{}
}

// evaluateScript hits nothing of a failure: what a step meant to do only corroborates.
func evaluateScript(n *node, f *failure.Failure) outcome {
	for _, line := range f.Script() {
		if n.regexp.MatchLine(line.Text) {
			return outcome{truth: yes, evidence: []hit{n.hit(line)}}
		}
	}
	return outcome{}
}

func (e *evaluation) evaluateStatus(n *node, f *failure.Failure) outcome {
	lines := e.statusHits(n)
	if len(lines) < n.minCount() {
		return outcome{}
	}
	at := n.hit(quote.Place{Text: lines[0]})
	if f.IsTest() || f.Kind == verdict.FailedSuite {
		return outcome{truth: yes, evidence: []hit{at}}
	}
	return hitting(onStatus, at)
}

func (e *evaluation) statusHits(n *node) (lines []string) {
	for line := range strings.Lines(e.Status) {
		if line = strings.TrimRight(line, "\r\n"); n.regexp.Match(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// earlyHit returns a leaf's hit in the part of a long step that was not kept.
func (e *evaluation) earlyHit(leaf *node, out *failure.Output) (hit, bool) {
	if !out.InLog() || len(out.Lines) == 0 || leaf.op != opLine || leaf.After != "" {
		return hit{}, false
	}
	for _, first := range e.Totals.logs[out.File].slots[leaf.slot].hits {
		if first.Index >= out.From && first.Index < out.Lines[0].Index && !e.Baseline.Printed(first.Text) {
			return first, true
		}
	}
	return hit{}, false
}

// mayHide reports whether an output condition could hit where it was not tried.
func (e *evaluation) mayHide(leaf *node, out *failure.Output) bool {
	if out.Cut || !out.InLog() || leaf.inWholeLog == nil {
		return out.Cut
	}
	trimmed := len(out.Lines) < out.To-out.From+1
	return trimmed && slices.ContainsFunc(e.Totals.logs[out.File].slots[leaf.inWholeLog.slot].hits, func(first hit) bool { return first.Index <= out.To })
}
