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

// tryWaiting records the matches of the alternatives whose literals were found. A DFA
// takes all its segments at once, since each step through one waits for the step before.
func (s *search) tryWaiting() {
	for _, i := range s.waiting {
		d, t := s.m.filtered[i](), &s.trials[i]
		walks := s.walks[:0]
		for _, segment := range t.segments {
			w := walk{at: int32(s.page.start(int(segment))), row: d.startRow(), segment: segment}
			if walks = append(walks, w); !d.seesStart() {
				continue
			}
			if w.prefix = int32(prefixSize(s.page.segment(int(segment)))); w.prefix > 0 {
				w.at += w.prefix
				walks = append(walks, w)
			}
		}
		s.follow(d, walks)
		s.walks, t.segments = walks, t.segments[:0]
	}
	s.waiting = s.waiting[:0]
}

// tryGroups records the matches of the DFAs that try every segment of the batch, and its
// body. The first of them also finds the prefixes.
func (s *search) tryGroups() {
	s.bodies = s.bodies[:0]
	for i, g := range s.m.groups {
		d := g()
		start, dead := d.startRow(), &s.deadStarts[i]
		segments := s.page.segments[s.first:s.end]
		walks := slices.Grow(s.walks[:0], len(segments))[:len(segments)]
		walks = walks[:dead.startWalks(s.page.text, segments, walk{at: int32(s.from), row: start, segment: int32(s.first)}, walks)]
		for i := s.clock % deadStartSample; i < len(walks); i += deadStartSample {
			dead.learn(d, s.page.text[walks[i].at:])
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
