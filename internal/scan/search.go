package scan

import (
	"bytes"
	"slices"
)

const (
	// maxHits bounds the hits held at once. Lines with more are visited as several
	// blocks, so memory does not grow when every pattern matches every line.
	maxHits = 16 << 10
	// batchLines are taken through all filters while they are in a near cache. A match
	// has room for no more.
	batchLines = 256
)

// strangeLetters are the Kelvin sign and the long s. They alone are not ASCII,
// yet equal an ASCII letter when case is ignored, so the filters would miss them.
var strangeLetters = [][]byte{[]byte(string(kelvin)), []byte(string(longS))}

const kelvin, longS = '\u212a', '\u017f'

// A search is the state of matching one batch of lines.
type search struct {
	m           *Matcher
	page        *page
	first, end  int // the batch's segments
	from, to    int // and its text
	current     int // the segment of the last literal found
	found       []match
	waiting     []int              // those of m.filtered whose trials have segments
	bodies      []walk             // of the segments that have a prefix
	walks, kept []walk             // room for tryGroups
	deadStarts  []deadStarts       // for each of m.groups
	onNeedle    func(*needle, int) // s.needle, bound once

	// The clock goes up with each segment of each batch, so that what was noted
	// of a pattern in earlier batches need not be cleared.
	clock  int
	trials []trial // for each of m.filtered
	latest []int   // for each pattern, where in found its last match may be
}

// A trial is what a search notes of one alternative.
type trial struct {
	settled, sieved int     // the clocks of the last segments that were decided, and that passed hasOthers
	bytes           int     // of the segments that its DFA was given
	futile          int     // how many segments in a row have passed hasOthers
	segments        []int32 // those that it has yet to be given
}

// A match packs a line of the batch, a pattern, a segment of the batch and whether
// the whole of that matched into a number that sorts in that order.
type match uint64

const fieldBits = 28

func (m match) pattern() int { return int(m >> fieldBits & (1<<fieldBits - 1)) }
func (m match) segment() int { return int(m & (1<<fieldBits - 1) >> 1) }
func (m match) whole() bool  { return m&1 != 0 }

// sameHit reports whether two matches have one line and one pattern.
func (m match) sameHit(other match) bool { return m>>fieldBits == other>>fieldBits }

// A pageHit is what a Hit is made from, once the lines before its page are counted.
type pageHit struct {
	pattern, segment int32
	behindPrefix     bool
}

// match appends the hits of a page's lines, starting at from. It stops early after
// maxHits, and returns the next line.
func (m *Matcher) match(p *page, from int, hits []pageHit) (_ []pageHit, next int) {
	to := len(p.lines)
	s, ok := m.searches.Get().(*search)
	if !ok {
		s = &search{m: m, clock: 1, trials: make([]trial, len(m.filtered)), latest: make([]int, m.patterns), deadStarts: make([]deadStarts, len(m.groups))}
		s.onNeedle = s.needle
	}
	s.page = p
	for ; from < to && len(hits) < maxHits; from = min(to, from+batchLines) {
		s.first, s.end = p.firstSegment(from), p.firstSegment(min(to, from+batchLines))
		s.batch()
		for i, f := range s.found {
			if i+1 == len(s.found) || !f.sameHit(s.found[i+1]) { // the text that shows comes last
				hits = append(hits, pageHit{int32(f.pattern()), int32(s.first + f.segment()), !f.whole()})
			}
		}
	}
	s.page = nil
	m.searches.Put(s)
	return hits, from
}

// batch fills s.found, in order.
func (s *search) batch() {
	s.found, s.current = s.found[:0], s.first
	s.from, s.to = s.page.start(s.first), s.page.start(s.end)
	for _, f := range s.m.filters {
		f.find(s.page.text, s.from, s.to, s.onNeedle)
	}
	for _, letter := range strangeLetters {
		for at := s.from; s.page.strange; at = int(s.page.segments[s.current].end) {
			n := bytes.Index(s.page.text[at:s.to], letter)
			if n < 0 {
				break
			}
			s.confirm(s.m.folding, at+n)
		}
	}
	s.tryWaiting()
	s.tryGroups()
	s.clock += s.end - s.first
	slices.Sort(s.found)
}

func (s *search) needle(n *needle, start int) {
	if s.from <= start && start < s.to {
		s.confirm(n.users, start)
	}
}

// confirm notes that some of m.filtered are to be tried on the segment that holds an offset.
func (s *search) confirm(alternatives []int, offset int) {
	for offset < s.page.start(s.current) {
		s.current--
	}
	for offset > int(s.page.segments[s.current].end) {
		s.current++
	}
	now := s.clock + s.current - s.first
	for _, i := range alternatives {
		t := &s.trials[i]
		if t.settled == now {
			continue
		}
		if t.bytes >= s.m.sieveAfter {
			sieve := s.m.sieves[i]()
			if t.sieved != now && !t.passes(sieve, s.page, s.current) {
				t.settled = now
				continue
			}
			if t.sieved = now; !sieve.mayStartAt(s.page, offset, s.current) {
				continue
			}
		}
		t.settled, t.bytes = now, t.bytes+len(s.page.segment(s.current))
		if len(t.segments) == 0 {
			s.waiting = append(s.waiting, i)
		}
		t.segments = append(t.segments, int32(s.current))
	}
}

// passes is hasOthers. While that rules out nothing, it is only asked now and then.
func (t *trial) passes(sieve *sieve, p *page, segment int) bool {
	const patience = 16
	if t.futile++; t.futile > patience && t.futile%patience != 0 || sieve.hasOthers(p, segment) {
		return true
	}
	t.futile = 0
	return false
}

// try records the matches of a DFA in a segment, past a prefix of some size.
func (s *search) try(d *dfa, segment, prefix int) {
	p := s.page
	cut := cuts{p.cuts.start && segment == 0, p.cuts.end && segment == len(p.segments)-1}
	if prefix == 0 || !cut.start {
		s.record(d.run(p.segment(segment)[prefix:], cut), segment, prefix)
	}
}

// record notes the patterns that match a segment, past a prefix of some size.
func (s *search) record(patterns []int, segment, prefix int) {
	for _, pattern := range patterns {
		switch {
		case pattern != prefixPattern && prefix == 0:
			s.add(pattern, segment, 1)
		case pattern != prefixPattern:
			s.add(pattern, segment, 0)
		case prefix == 0:
			s.noteBody(segment)
		}
	}
}

func (s *search) add(pattern, segment int, whole match) {
	line := s.page.segments[segment].line - s.page.segments[s.first].line
	f := match(line)<<(2*fieldBits) | match(pattern)<<fieldBits | match(segment-s.first)<<1 | whole
	if at := &s.latest[pattern]; *at < len(s.found) && s.found[*at].sameHit(f) {
		s.found[*at] = max(s.found[*at], f)
	} else {
		*at, s.found = len(s.found), append(s.found, f)
	}
}
