package scan

import "slices"

// A walk is a DFA's way through one segment, or through its body.
type walk struct {
	at, row         int32 // in the page's text, and in the DFA's table
	segment, prefix int32
}

// transitions is what a DFA knew at some time, in a form that is quick to follow.
type transitions struct {
	*table
	columnOf    *[256]int32
	start, dead int32
}

func (d *dfa) known() transitions {
	t := d.table.Load()
	if t == nil {
		t, _, _ = d.start(nil, cuts{})
	}
	return transitions{t, &d.columnOf, d.startRow(), d.deadRow()}
}

// tryGroups records the matches of the DFAs that try every segment of the batch, and its
// body. The first of them also finds the prefixes.
func (s *search) tryGroups() {
	s.bodies = s.bodies[:0]
	for _, g := range s.m.groups {
		d := g()
		segments, at, start := s.page.segments[s.first:s.end], int32(s.from), d.startRow()
		walks := slices.Grow(s.walks[:0], len(segments))[:len(segments)]
		for i, segment := range segments {
			w := &walks[i]
			w.at, w.row, w.segment, w.prefix = at, start, int32(s.first+i), 0
			at = segment.end + 1
		}
		if s.follow(d, walks); d.seesStart() {
			walks = append(walks[:0], s.bodies...)
			for i := range walks {
				walks[i].row = start
			}
			s.follow(d, walks)
		}
		s.walks = walks
	}
}

// follow takes walks to their ends, and records what they match.
func (s *search) follow(d *dfa, walks []walk) {
	known := d.known()
	if s.page.cuts == (cuts{}) {
		s.kept = slices.Grow(s.kept[:0], len(walks))
		walks = known.notRuledOut(s.page.text, walks, s.kept)
		// A state is written, then counted, then linked to. Go's memory model knows nothing
		// of the loads in assembly, so this one orders our reads after those writes.
		known.bytes.Load()
	}
	for _, w := range walks {
		if w.row < 0 {
			s.record(known.states[w.row-final].matched, int(w.segment), int(w.prefix))
		} else {
			s.try(d, int(w.segment), int(w.prefix))
		}
	}
}

// noteBody adds a segment's body to s.bodies, if it has a prefix.
func (s *search) noteBody(segment int) {
	if size := prefixSize(s.page.segment(segment)); size > 0 {
		s.bodies = append(s.bodies, walk{at: int32(s.page.start(segment) + size), segment: int32(segment), prefix: int32(size)})
	}
}

// notRuledOutPortable returns the walks that match, or that need a transition which is
// not yet known, in any order and with the rows at which they ended. It may change
// walks, and puts the result in room, which must have the capacity for them all.
func (t *transitions) notRuledOutPortable(text []byte, walks, room []walk) []walk {
	kept := room[:0]
	for _, w := range walks {
		for at := w.at; w.row > t.dead; at++ {
			w.row = t.next[w.row+t.columnOf[text[at]]].Load()
		}
		if w.row != t.dead {
			kept = append(kept, w)
		}
	}
	return kept
}
