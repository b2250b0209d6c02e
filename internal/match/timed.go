package match

// This file has the conditions on time: after, and within_time.

import (
	"cmp"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/logtime"
	"github.com/citriage/ci-triage/internal/quote"
)

// maxTimedBytes bounds what is kept of one condition's hits, in a file and in a run.
const maxTimedBytes = 2 << 20

// timedHits stands for the matching lines of one second, or for one object, by the last of them.
type timedHits struct {
	hits  []hit
	at    time.Time // zero if unknown
	count int
}

func (t timedHits) size() int { return 200 + len(t.hits[0].Text) }

// A timedList holds a condition's hits, file by file and in order.
type timedList struct {
	list    []timedHits
	size    int
	thinned bool // some were dropped, more of the older, to keep within bounds
}

func (l *timedList) add(t timedHits) {
	if n := len(l.list); n > 0 && !t.at.IsZero() && l.list[n-1].at.Equal(t.at) && l.list[n-1].hits[0].File == t.hits[0].File {
		t.count, l.size, l.list = t.count+l.list[n-1].count, l.size-l.list[n-1].size(), l.list[:n-1]
	}
	if l.list, l.size = append(l.list, t), l.size+t.size(); l.size <= maxTimedBytes {
		return
	}
	all := l.list
	*l = timedList{thinned: true}
	for i := (len(all) - 1) % 2; i < len(all); i += 2 {
		l.list, l.size = append(l.list, all[i]), l.size+all[i].size()
	}
}

func (l *timedList) addAll(more timedList) {
	for _, t := range more.list {
		l.add(t)
	}
	l.thinned = l.thinned || more.thinned
}

// totalOf returns what a leaf hit in the run, which with after is only what came after the turn-around.
func (e *evaluation) totalOf(leaf *node) slotTotal {
	all := e.Totals.slots[leaf.slot]
	if leaf.After == "" {
		return all
	}
	if total, ok := e.afterTurn[leaf]; ok {
		return total
	}
	total := slotTotal{cut: all.cut || all.timed.thinned, skipped: all.skipped}
	counts := map[string]int{}
	for _, t := range inFileOrder(all.timed.list) {
		after, known := e.Situation.AfterTurn(t.hits[0].Place, t.at)
		if total.cut = total.cut || !known; !after {
			continue
		}
		if total.hits == nil {
			total.hits = t.hits
		}
		counts[t.hits[0].File] += t.count
		total.count, total.timed.list = max(total.count, counts[t.hits[0].File]), append(total.timed.list, t)
	}
	e.afterTurn[leaf] = total
	return total
}

// inFileOrder undoes the order in which files happened to be read.
func inFileOrder(list []timedHits) []timedHits {
	return slices.SortedStableFunc(slices.Values(list), func(a, b timedHits) int { return cmp.Compare(a.hits[0].File, b.hits[0].File) })
}

// isAfterTurn reports whether one of a leaf's hits is known to come after the turn-around.
func (e *evaluation) isAfterTurn(leaf *node, at quote.Place) bool {
	list := e.Totals.slots[leaf.slot].timed.list
	var when time.Time
	if i := slices.IndexFunc(list, func(t timedHits) bool { return t.hits[0].File == at.File && t.hits[0].Index >= at.Index }); i >= 0 {
		when = list[i].at
	}
	after, _ := e.Situation.AfterTurn(at, when)
	return after
}

// A sighting is a timed hit of one of a group's conditions.
type sighting struct {
	timedHits
	child int
}

// evaluateTogether asks that the children hold, and that those with times have hits close together.
func (e *evaluation) evaluateTogether(n *node, f *failure.Failure) outcome {
	all := e.evaluateAll(n.children, f)
	if all.truth != yes {
		return all
	}
	var sightings []sighting
	var others []hit
	timed, otherwise := 0, no
	for _, c := range n.children {
		evidence := e.evaluate(c, f).evidence
		leaves := slices.DeleteFunc(slices.Clone(n.rule.leaves), func(leaf *node) bool {
			return !leaf.timed || !slices.ContainsFunc(evidence, func(h hit) bool { return h.leaf == leaf })
		})
		if len(leaves) == 0 {
			others = append(others, evidence...)
			continue
		}
		for _, leaf := range leaves {
			total := e.totalOf(leaf)
			for _, t := range inFileOrder(total.timed.list) {
				if t.at.IsZero() {
					otherwise = maybe
				} else {
					sightings = append(sightings, sighting{t, timed})
				}
			}
			if total.timed.thinned || e.unsettled(leaf) {
				otherwise = maybe
			}
		}
		timed++
	}
	window := together(sightings, timed, n.WithinTime)
	if window == nil {
		return outcome{truth: otherwise}
	}
	all.evidence = nil
	for _, s := range window {
		all.evidence = append(all.evidence, s.hits...)
	}
	all.evidence = append(all.evidence, others...)
	return all
}

// together returns the earliest sightings, one for each child, that lie within some time, or nil.
func together(sightings []sighting, children int, within time.Duration) []sighting {
	slices.SortStableFunc(sightings, func(a, b sighting) int { return cmp.Compare(logtime.Sub(a.at, b.at), 0) })
	latest := make([]sighting, children)
	for _, s := range sightings {
		latest[s.child] = s
		if !slices.ContainsFunc(latest, func(other sighting) bool { return other.hits == nil || logtime.Sub(s.at, other.at) > within }) {
			return latest
		}
	}
	return nil
}
