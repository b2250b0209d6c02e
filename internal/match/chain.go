package match

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
)

// A chainState follows a sequence, or an all with within, through one text.
//
// For a sequence, stage i holds the latest-starting run of hits on children 0
// to i, since no other run is more likely to fit. For an all, it holds child
// i's latest hit.
type chainState struct {
	ordered bool
	within  int
	stages  []chainStage
}

type chainStage struct {
	// A line may hit two children but fills only one place in a sequence, so
	// the stage as it was before the current line is kept too.
	now, before []heldLine
}

func newChainState(n *node) *chainState {
	return &chainState{ordered: len(n.Sequence) > 0, within: n.Within, stages: make([]chainStage, len(n.chained()))}
}

// advance takes a hit on the child at a position. It returns a line for each
// child if that completes the chain; they are valid until the next call.
func (c *chainState) advance(position int, l *heldLine) []heldLine {
	var prefix []heldLine
	if c.ordered && position > 0 {
		prefix = c.stages[position-1].earlierThan(l.index)
		if len(prefix) == 0 || !c.fits(prefix[0].index, l.index) {
			return nil
		}
	}
	stage := &c.stages[position]
	stage.set(prefix, l)
	switch {
	case !c.ordered:
		return c.together(l.index)
	case position == len(c.stages)-1:
		return stage.now
	}
	return nil
}

func (c *chainState) fits(first, last int) bool { return c.within == 0 || last-first <= c.within }

func (c *chainState) together(now int) []heldLine {
	for _, s := range c.stages {
		if len(s.now) == 0 || !c.fits(s.now[0].index, now) {
			return nil
		}
	}
	lines := make([]heldLine, len(c.stages))
	for i, s := range c.stages {
		lines[i] = s.now[0]
	}
	return lines
}

func (s *chainStage) earlierThan(index int) []heldLine {
	if len(s.now) > 0 && s.now[len(s.now)-1].index == index {
		return s.before
	}
	return s.now
}

func (s *chainStage) set(prefix []heldLine, l *heldLine) {
	if len(s.now) == 0 || s.now[len(s.now)-1].index != l.index {
		s.now, s.before = s.before, s.now
	}
	s.now = slices.Grow(s.now[:0], len(prefix)+1)[:len(prefix)+1]
	for i := range prefix {
		s.now[i].copyFrom(&prefix[i])
	}
	s.now[len(prefix)].copyFrom(l)
}

// A heldLine is a leaf's hit, in a buffer that is reused so that following a
// chain allocates nothing.
type heldLine struct {
	leaf          *node
	index, number int
	text          []byte
}

func (h *heldLine) copyFrom(l *heldLine) {
	h.leaf, h.index, h.number = l.leaf, l.index, l.number
	h.text = append(h.text[:0], l.text...)
}

// evaluateChain asks that the children hold, and that their lines fall together.
func (e *evaluation) evaluateChain(n *node, f *failure.Failure) outcome {
	all := e.evaluateAll(n.children, f)
	if all.truth != yes || len(n.chained()) == 0 {
		return all
	}
	var o outcome
	if total := e.Totals.slots[n.slot]; total.count > 0 {
		o = outcome{truth: yes, evidence: slices.Clone(total.hits)}
	}
	for _, out := range f.Outputs {
		if found := e.chainIn(n, f, out); o.cause == nil && (found.cause != nil || found.truth > o.truth) {
			o = found
		}
	}
	if o.truth == no {
		if slices.ContainsFunc(n.textLeaves(), func(l *node) bool { return l.op == opLine && e.unsettled(l) }) {
			o.truth = maybe
		}
		return o
	}
	for _, c := range n.children {
		if len(c.textLeaves()) == 0 {
			o.join(e.evaluate(c, f))
		}
	}
	return o
}

// chainIn finds where a chain is complete in an output, if it can with a line
// that explains the failure. As causeIn does, it takes the first or the last.
func (e *evaluation) chainIn(n *node, f *failure.Failure, out *failure.Output) (found outcome) {
	var steps []chainHit
	for position, child := range n.chained() {
		for _, leaf := range child.textLeaves() {
			for _, h := range leaf.hitsIn(out).Kept {
				steps = append(steps, chainHit{h, leaf, position})
			}
		}
	}
	slices.SortStableFunc(steps, func(x, y chainHit) int { return cmp.Compare(x.At, y.At) })
	state := newChainState(n)
	for i, s := range steps {
		var chain []chainHit
		for _, held := range state.advance(s.position, &heldLine{index: out.Lines[s.At].Index, number: i}) {
			chain = append(chain, steps[held.number])
		}
		o := e.evaluateLines(n, f, out, chain)
		if o.cause != nil || o.truth > found.truth {
			found = o
		}
		if o.cause != nil && n.rule.blamesCode() {
			break
		}
	}
	return found
}

// target says how a leaf's hit in a failure's output bears on it.
func (n *node) target() target {
	if n.Output != "" {
		return onOutput
	}
	return onLine
}
