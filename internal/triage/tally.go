package triage

import (
	"github.com/citriage/ci-triage/internal/scan"
)

// A fileName identifies a text that rules read.
type fileName struct {
	name    string
	archive string // the archive that holds it, if one does
	own     bool   // one of the job's own logs, or its failed tests' output
}

func (f fileName) String() string {
	if f.archive != "" {
		return f.archive + "/" + f.name
	}
	return f.name
}

// A place is a line that a condition hit. Its text is not yet masked.
type place struct {
	file          string
	index, number int
	text          string
	leaf          *node
}

// A tally sums up the hits in one file, in space that does not grow with it.
type tally struct {
	judge *Judge
	file  fileName
	slots []slotTally
	rules []ruleTally
	cut   bool // part of the file was not read
}

type slotTally struct {
	reads  bool
	count  int
	places []place // a leaf's first hit, or the lines that first completed a chain
	chain  *chainState
}

type ruleTally struct{ lines, lastIndex int }

func (j *Judge) newTally(file fileName) *tally {
	t := &tally{judge: j, file: file, slots: make([]slotTally, len(j.slots)), rules: make([]ruleTally, len(j.rules))}
	for i, n := range j.slots {
		t.slots[i].reads = n.op == opLine && n.reads(file)
	}
	return t
}

func (t *tally) addBlock(b *scan.Block) {
	for i := range b.Hits {
		t.add(&b.Hits[i])
	}
}

func (t *tally) add(h *scan.Hit) {
	for _, leaf := range t.judge.leavesOf[h.Pattern] {
		s := &t.slots[leaf.slot]
		if !s.reads {
			continue
		}
		if s.count++; s.count == 1 {
			s.places = []place{{t.file.String(), h.Index, h.Number, string(narrow(h.Text, leaf.expression)), leaf}}
		}
		if r := &t.rules[leaf.rule.index]; !leaf.negated && r.lastIndex != h.Index {
			r.lines, r.lastIndex = r.lines+1, h.Index
		}
		for _, l := range leaf.links {
			t.advance(l, leaf, h)
		}
	}
}

func (t *tally) advance(l link, leaf *node, h *scan.Hit) {
	s := &t.slots[l.chain.slot]
	if s.count > 0 {
		return
	}
	if s.chain == nil {
		s.chain = newChainState(l.chain)
	}
	for _, held := range s.chain.advance(l.position, &heldLine{leaf, h.Index, h.Number, narrow(h.Text, leaf.expression)}) {
		s.count = 1
		s.places = append(s.places, place{t.file.String(), held.index, held.number, string(held.text), held.leaf})
	}
}

// totals sums up the tallies of a run's files.
type totals struct {
	slots []slotTotal
	lines []int // matching lines, by rule
}

type slotTotal struct {
	count  int     // the most in any one file
	places []place // from the first file that has enough, else the one with most
	rank   int     // of that file
	cut    bool    // some file that the condition reads was not read in full
	// skipped says that its files were not fetched, as its rule could not hold.
	skipped bool
}

func (j *Judge) newTotals() *totals {
	return &totals{slots: make([]slotTotal, len(j.slots)), lines: make([]int, len(j.rules))}
}

// add takes a file's tally. Files may come in any order: rank is the order in
// which they are preferred as evidence.
func (all *totals) add(t *tally, rank int) {
	for i, r := range t.rules {
		all.lines[i] += r.lines
	}
	for i, s := range t.slots {
		total, need := &all.slots[i], t.judge.slots[i].minCount()
		total.cut = total.cut || s.reads && t.cut
		had, has := min(total.count, need), min(s.count, need)
		if has > had || has == had && has > 0 && rank < total.rank {
			total.places, total.rank = s.places, rank
		}
		total.count = max(total.count, s.count)
	}
}
