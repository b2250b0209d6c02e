package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
)

// A chainHit is a leaf's hit in a failure's output, and that leaf's place in a chain.
type chainHit struct {
	failure.Hit
	leaf     *node
	position int
}

// evaluateLines says how the lines that complete a chain, if any do, bear on a failure.
func (e *evaluation) evaluateLines(n *node, f *failure.Failure, out *failure.Output, chain []chainHit) (o outcome) {
	byLine := func(x, y chainHit) int { return cmp.Compare(x.At, y.At) }
	if len(chain) == 0 || n.Adjacent && !adjacent(out, slices.MinFunc(chain, byLine).At, slices.MaxFunc(chain, byLine).At) {
		return o
	}
	tells := func(h chainHit) bool {
		k := out.Kinds[h.At]
		return k.Has(cause.Crash|cause.Diagnosis|cause.Error|cause.Hint|cause.External|cause.Exit) && !k.Has(cause.Trace)
	}
	// A general excuse often pairs a reason with an address or a frame, and those explain nothing by themselves.
	pairs := n.rule.General && n.rule.Excuses() && slices.ContainsFunc(chain, tells)
	for _, h := range chain {
		at := h.leaf.hitAt(out, h.Hit)
		o.truth, o.evidence = yes, append(o.evidence, at)
		if pairs && !tells(h) || e.whyNotCause(h.leaf, f, out, h.At) != "" {
			continue
		}
		o.join(outcome{target: h.leaf.target(), cause: &at})
		if pairs && out.Kinds[h.At].Has(cause.External) && len(strings.Fields(h.Text)) > 2 {
			o.cause = &at // a reason says more than what failed, unless it is a bare field
		}
	}
	return o
}

// hasCompany reports whether a leaf's hit at a position has the other lines of its chains within
// their reach. One that does not, such as a download long after a reset, is no part of the trouble.
func (n *node) hasCompany(out *failure.Output, at int) bool {
	for _, l := range n.links {
		if l.chain.Within == 0 {
			continue
		}
		before, after := min(l.chain.Within, len(out.Lines)), min(l.chain.Within, len(out.Lines))
		if l.chain.Adjacent {
			before, after = reach(out, at, -1, before), reach(out, at, +1, after)
		}
		near := func(leaf *node) bool { return leaf.hitsIn(out).HasBetween(at-before, at+after) }
		for position, child := range l.chain.chained() {
			if position != l.position && !slices.ContainsFunc(child.textLeaves(), near) {
				return false
			}
		}
	}
	return true
}

// adjacent reports whether one program printed the lines at two positions, and did no other work between them.
func adjacent(out *failure.Output, from, to int) bool {
	return cause.OneProgram(out.Streams[from], out.Streams[to]) && reach(out, from, +1, to-from) == to-from
}

// reach returns how far from a position, in one direction and up to a limit, the first line of other work is.
func reach(out *failure.Output, from, step, limit int) int {
	for distance := 1; distance < limit; distance++ {
		at := from + distance*step
		if at < 0 || at >= len(out.Lines) || cause.OneProgram(out.Streams[from], out.Streams[at]) && isOtherWork(out.Kinds[at]) {
			return distance
		}
	}
	return limit
}

// isOtherWork reports whether a line is no part of an error's report.
func isOtherWork(k cause.Kinds) bool {
	const ofReport = cause.Blank | cause.Trace | cause.Echo | cause.Error | cause.Heading | cause.Hint | cause.External | cause.Retry | cause.Warning
	return k.Has(cause.Command|cause.Recovery|cause.Exit) || !k.Has(ofReport)
}
