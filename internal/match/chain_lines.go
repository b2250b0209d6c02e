package match

import (
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
)

// mayExplain reports whether one of a chain's lines is fit to be a cause. A general excuse
// often pairs a reason with an address or a frame, and those explain nothing by themselves.
func (n *node) mayExplain(out *failure.Output, chain []int, at int) bool {
	tells := func(at int) bool {
		k := out.Kinds[at]
		return k.Has(cause.Crash|cause.Diagnosis|cause.Error|cause.Hint|cause.External|cause.Exit) && !k.Has(cause.Trace)
	}
	return !n.rule.General || !n.rule.Excuses() || tells(at) || !slices.ContainsFunc(chain, tells)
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
