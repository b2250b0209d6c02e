package match

import (
	"cmp"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
)

// A File identifies a text that rules read.
type File struct {
	Name    string
	Archive string // the archive that holds it, if one does
	Own     bool   // one of the job's own logs, or its failed tests' output
	Report  bool   // the latter
	Objects bool   // it is read as Kubernetes objects, not as lines
}

func (f File) String() string {
	if f.Archive != "" {
		return f.Archive + "/" + f.Name
	}
	return f.Name
}

// A hit is a line that a leaf matched.
type hit struct {
	quote.Place
	leaf *node
}

func (n *node) hit(at quote.Place) hit {
	at.Matched, at.InArchive = n.regexp, n.archive != ""
	return hit{at, n}
}

func (n *node) hitAt(out *failure.Output, h failure.Hit) hit {
	at := out.Place(h.At)
	at.Text = h.Text
	return n.hit(at)
}

// hitsIn returns a leaf's hits in a failure's output.
func (n *node) hitsIn(out *failure.Output) failure.Hits {
	switch {
	case n.CauseLine:
		return out.AtCauseLine(out.OutputHits[n.pattern])
	case n.op == opOutput:
		return out.OutputHits[n.pattern]
	case n.op == opLine && n.reads(File{Name: out.File, Own: true}):
		return out.LineHits[n.pattern]
	}
	return failure.Hits{}
}

// A Tally sums up the hits in one file, in space that does not grow with it.
type Tally struct {
	Cut bool // part of the file was not read

	set   *Set
	file  File
	slots []slotTally
	rules []ruleTally

	searched int // the bytes of long lines that narrow has searched
}

type slotTally struct {
	reads bool
	count int
	hits  []hit // a leaf's first, or those that first completed a chain
	chain *chainState
	timed timedList
}

type ruleTally struct {
	lineCount
	lastIndex int
}

// A lineCount counts a rule's matching lines: those that match as they stand,
// which grep would find too, and those that match only behind a prefix.
type lineCount struct{ plain, prefixed int }

func (c lineCount) shown() int { return cmp.Or(c.plain, c.prefixed) }

// NewTally begins a file.
func (s *Set) NewTally(file File) *Tally {
	t := &Tally{set: s, file: file, slots: make([]slotTally, len(s.slots)), rules: make([]ruleTally, len(s.rules))}
	for i, n := range s.slots {
		t.slots[i].reads = n.reads(file)
	}
	return t
}

// Add takes the file's next hit.
func (t *Tally) Add(h *scan.Hit) {
	if h.Pattern >= len(t.set.leavesOf) {
		return
	}
	for _, leaf := range t.set.leavesOf[h.Pattern] {
		s := &t.slots[leaf.slot]
		if !s.reads {
			continue
		}
		if s.count++; s.count == 1 {
			s.hits = []hit{t.hit(leaf, h.Index, h.Number, string(leaf.regexp.Narrow(h.Text)))}
		}
		if leaf.timed {
			s.timed.add(timedHits{[]hit{t.hit(leaf, h.Index, h.Number, string(t.narrow(leaf, h.Text)))}, h.Time, 1})
		}
		if r := &t.rules[leaf.rule.index]; !leaf.negated && r.lastIndex != h.Index {
			if r.lastIndex = h.Index; h.BehindPrefix {
				r.prefixed++
			} else {
				r.plain++
			}
		}
		for _, l := range leaf.links {
			t.advance(l, leaf, h)
		}
	}
}

// maxSearchedBytes bounds the work on long lines that may never be quoted.
const maxSearchedBytes = 256 << 10

// narrow is Regexp.Narrow, which is slow, until a file has had its share of that.
// From then on a long line is held by its start.
func (t *Tally) narrow(leaf *node, line []byte) []byte {
	if len(line) <= pattern.MaxHeld || t.searched > maxSearchedBytes {
		return line[:min(len(line), pattern.MaxHeld)]
	}
	t.searched += len(line)
	return leaf.regexp.Narrow(line)
}

func (t *Tally) hit(leaf *node, index, number int, text string) hit {
	return leaf.hit(quote.Place{File: t.file.String(), Index: index, Number: number, Text: text})
}

func (t *Tally) advance(l link, leaf *node, h *scan.Hit) {
	s := &t.slots[l.chain.slot]
	if s.count > 0 {
		return
	}
	if s.chain == nil {
		s.chain = newChainState(l.chain)
	}
	for _, held := range s.chain.advance(l.position, &heldLine{leaf, h.Index, h.Number, t.narrow(leaf, h.Text)}) {
		s.count = 1
		s.hits = append(s.hits, t.hit(held.leaf, held.index, held.number, string(held.text)))
	}
}
