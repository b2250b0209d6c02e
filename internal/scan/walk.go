package scan

import (
	"slices"
	"sync/atomic"
)

// A walk is a DFA's way through one segment, or through its body.
type walk struct {
	at, row         int32 // in the page's text, and in the DFA's table
	segment, prefix int32
}

// transitions is what a DFA knew at some time, in a form that is quick to follow.
type transitions struct {
	next        []atomic.Int32
	columnOf    *[256]int32
	start, dead int32
}

func (d *dfa) known() transitions {
	t := d.table.Load()
	if t == nil {
		t, _, _ = d.start(nil, cuts{})
	}
	return transitions{t.next, &d.columnOf, d.startRow(), d.deadRow()}
}

// tryAll records the matches of a DFA in the whole batch.
func (s *search) tryAll(d *dfa) {
	walks := s.starts
	if !d.seesStart() {
		walks = walks[:s.end-s.first]
	}
	if s.page.cuts == (cuts{}) {
		known := d.known()
		s.walks = slices.Grow(s.walks[:0], 2*len(walks))
		walks = known.notRuledOut(s.page.text, walks, s.walks[:2*len(walks)])
	}
	for _, w := range walks {
		s.try(d, int(w.segment), int(w.prefix))
	}
}

// findStarts fills s.starts with a walk for each segment, and then one for each body
// that follows a prefix.
func (s *search) findStarts() {
	text, segments, at := s.page.text, s.page.segments[s.first:s.end], int32(s.from)
	starts, n := slices.Grow(s.starts[:0], 2*len(segments))[:2*len(segments)], len(segments)
	for i, segment := range segments {
		w := walk{at: at, segment: int32(s.first + i)}
		starts[i], starts[n] = w, w
		n += oneIf(mayHavePrefix(text[at : at+3]))
		at = segment.end + 1
	}
	s.starts = starts[:len(segments)]
	for _, w := range starts[len(segments):n] {
		if size := int32(prefixSize(text[w.at:s.page.segments[w.segment].end])); size > 0 {
			s.starts = append(s.starts, walk{at: w.at + size, segment: w.segment, prefix: size})
		}
	}
}

// notRuledOutPortable returns the walks that match, or that need a transition which is
// not yet known, in any order. It uses room, which must be twice as long as walks.
func (t *transitions) notRuledOutPortable(text []byte, walks, room []walk) []walk {
	kept := room[:0]
	for _, w := range walks {
		row := t.start
		for at := w.at; row > t.dead; at++ {
			row = t.next[row+t.columnOf[text[at]]].Load()
		}
		if row != t.dead {
			kept = append(kept, w)
		}
	}
	return kept
}

// oneIf compiles to no branch.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
