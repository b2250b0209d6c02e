package scan

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
)

const (
	// sieveAfterBytes is how much text a DFA confirms before its sieve is worth making.
	sieveAfterBytes = 32 << 10
	// maxSieveFilters bounds the passes over one line, and maxSievePicks the search for them.
	maxSieveFilters, maxSievePicks = 3, 8
	// maxHeadBytes is how far a match is followed from each literal, which keeps the work linear.
	maxHeadBytes = 256
)

// A sieve spares an alternative's DFA the reading of whole lines. No estimate can tell
// which texts a log is full of, and the alternative's literals may be on most of them.
type sieve struct {
	others []*nibbleFilter // for the further literals that every match has
	// head is the alternative tied to where it starts, if that is always at one of its literals.
	head *dfa
}

func newSieve(re *syntax.Regexp, known []literal, memory *stateMemory) *sieve {
	s := new(sieve)
	var o outline
	o.add(re)
	if steps := o.cheapest(); startsWithText(re) && &steps[0] == &o.steps[0] {
		tied := &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{{Op: syntax.OpBeginText}, re}}
		s.head = newDFA([]alternative{{re: tied}}, memory)
	}
	for range maxSievePicks {
		steps := o.cheapest()
		if steps == nil || len(s.others) == maxSieveFilters {
			break
		}
		c := choiceOf(steps)
		clear(steps)
		if c == nil || c.chance > maxChance || overlap(c.literals, known) {
			continue
		}
		needles := make([]*needle, len(c.literals))
		for i, l := range c.literals {
			needles[i] = newNeedle(l)
		}
		if f := newNibbleFilter(needles); f != nil {
			s.others, known = append(s.others, f), slices.Concat(known, c.literals)
		}
	}
	return s
}

// overlap reports whether some literals would mostly find the same places as others.
func overlap(some, others []literal) bool {
	for _, a := range some {
		if slices.ContainsFunc(others, func(b literal) bool { return strings.Contains(b.text, a.text) || strings.Contains(a.text, b.text) }) {
			return true
		}
	}
	return false
}

// startsWithText reports whether re takes a rune before it tests any, so that what precedes it does not matter.
func startsWithText(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpCapture, syntax.OpConcat, syntax.OpPlus:
		return startsWithText(re.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !startsWithText(sub) })
	default:
		return re.Op == syntax.OpLiteral || re.Op == syntax.OpCharClass
	}
}

// mayStartAt reports whether the literal at an offset may be part of a match.
func (s *sieve) mayStartAt(p *page, offset, segment int) bool {
	if s.head == nil || p.strange {
		return true
	}
	text := p.text[offset:min(offset+maxHeadBytes, int(p.segments[segment].end)+1)]
	known := s.head.known()
	row := known.start
	for i := 0; i < len(text) && row > known.dead; i++ {
		row = known.next[row+known.columnOf[text[i]]].Load()
	}
	if row == 0 {
		s.head.run(bytes.TrimSuffix(text, []byte("\n")), cuts{}) // it learns the way for next time
	}
	return row != known.dead
}

// hasOthers reports whether a segment has all the further literals.
func (s *sieve) hasOthers(p *page, segment int) bool {
	from, to := p.start(segment), int(p.segments[segment].end)+1
	for _, f := range s.others {
		found := p.strange
		f.find(p.text, from, to, func(_ *needle, start int) { found = found || from <= start && start < to })
		if !found {
			return false
		}
	}
	return true
}
