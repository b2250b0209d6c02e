package triage

import (
	"cmp"
	"github.com/citriage/ci-triage/internal/verdict"
	"slices"
	"strings"
)

// A truth says whether a condition holds. It is maybe where the answer lies in
// input that has not been, or could not be, read.
type truth int

const (
	no truth = iota
	maybe
	yes
)

// An anchor says how a condition bears on the failure of which it is asked.
type anchor int

const (
	onLine   anchor = 1 << iota // a regex or contains hit its output
	onOutput                    // an output condition did
	onName                      // its name was hit
	onStep                      // the name of the failed step was
	onStatus                    // the job's status text was
)

// An outcome is how a condition fared for one failure.
type outcome struct {
	truth    truth
	anchor   anchor
	evidence []place // a line for each leaf that held
	cause    *place  // the first of them that is in the failure's output
}

func (o *outcome) join(other outcome) {
	o.anchor |= other.anchor
	o.evidence = append(o.evidence, other.evidence...)
	o.cause = cmp.Or(o.cause, other.cause)
}

func anchored(how anchor, at place) outcome {
	return outcome{truth: yes, anchor: how, evidence: []place{at}, cause: &at}
}

// evaluate asks a condition of one failure.
func (a *analysis) evaluate(n *node, f *failure) outcome {
	switch n.op {
	case opLine:
		return a.evaluateLine(n, f)
	case opOutput:
		return evaluateOutput(n, f)
	case opTest, opStep:
		return evaluateName(n, f)
	case opStatus:
		return a.evaluateStatus(n, f)
	case opNot:
		return outcome{truth: yes - a.evaluate(n.children[0], f).truth}
	case opChain:
		return a.evaluateChain(n, f)
	case opAny:
		return a.evaluateAny(n.children, f)
	default:
		return a.evaluateAll(n.children, f)
	}
}

func (a *analysis) evaluateAll(children []*node, f *failure) outcome {
	all := outcome{truth: yes}
	for _, c := range children {
		o := a.evaluate(c, f)
		if o.truth == no {
			return outcome{}
		}
		all.truth = min(all.truth, o.truth)
		all.join(o)
	}
	return all
}

func (a *analysis) evaluateAny(children []*node, f *failure) outcome {
	var some outcome
	for _, c := range children {
		o := a.evaluate(c, f)
		some.truth = max(some.truth, o.truth)
		if o.truth == yes {
			some.join(o)
		}
	}
	return some
}

// unsettled reports whether a leaf may have hits that have not been seen.
func (a *analysis) unsettled(leaf *node) bool {
	total := a.totals.slots[leaf.slot]
	return total.cut || total.skipped || leaf.source() >= a.pending
}

func (a *analysis) evaluateLine(n *node, f *failure) outcome {
	total := a.totals.slots[n.slot]
	switch {
	case total.count < n.minCount() && a.unsettled(n):
		return outcome{truth: maybe}
	case total.count < n.minCount():
		return outcome{}
	}
	at, ok := causeIn(n, f)
	switch {
	case !ok:
		return outcome{truth: yes, evidence: total.places}
	case f.kind == verdict.FailedTest && !f.event && n.expression().MatchString(f.name):
		return anchored(onLine|onName, at)
	}
	return anchored(onLine, at)
}

// causeIn returns a leaf's hit that explains a failure. For a fault of the code
// that is the first, which the others follow from; otherwise it is the last,
// which nothing recovered from.
func causeIn(leaf *node, f *failure) (place, bool) {
	first := leaf.rule.blamesCode()
	for _, p := range f.passages {
		early, ok := p.early(leaf)
		if ok = ok && p.countsEarly(leaf.rule); ok && first {
			return early, true
		}
		kept := p.hitsOf(leaf).kept
		for i := range kept {
			if !first {
				i = len(kept) - 1 - i
			}
			if whyNotCause(leaf, f, p, kept[i].at) == "" {
				return p.place(kept[i], leaf), true
			}
		}
		if ok {
			return early, true
		}
	}
	return place{}, false
}

func evaluateOutput(n *node, f *failure) outcome {
	for _, p := range f.passages {
		if h := p.hitsOf(n); h.count >= n.minCount() {
			if at, ok := causeIn(n, f); ok {
				return anchored(onOutput, at)
			}
			return outcome{truth: yes, evidence: []place{p.place(h.kept[0], n)}}
		}
	}
	if f.unread || slices.ContainsFunc(f.passages, func(p *passage) bool { return p.mayHide(n) }) {
		return outcome{truth: maybe}
	}
	return outcome{}
}

func evaluateName(n *node, f *failure) outcome {
	named, how := f, onStep
	switch {
	case n.op == opTest && f.kind == verdict.FailedTest:
		how = onName
	case n.op == opTest:
		return outcome{}
	case f.kind == verdict.FailedTest:
		named, how = f.step, 0
	}
	if named == nil || named.kind == verdict.FailedJob {
		return outcome{}
	}
	for _, name := range []string{named.name, named.alias} {
		if name != "" && n.expression().MatchString(name) {
			at := named.at
			at.text, at.leaf = name, n
			return outcome{truth: yes, anchor: how, evidence: []place{at}}
		}
	}
	return outcome{}
}

func (a *analysis) evaluateStatus(n *node, f *failure) outcome {
	lines := a.statusHits(n)
	if len(lines) < n.minCount() {
		return outcome{}
	}
	at := place{text: lines[0], leaf: n}
	if f.kind == verdict.FailedTest {
		return outcome{truth: yes, evidence: []place{at}}
	}
	return anchored(onStatus, at)
}

func (a *analysis) statusHits(n *node) (lines []string) {
	for line := range strings.Lines(a.run.Status) {
		if line = strings.TrimRight(line, "\r\n"); n.expression().MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}
