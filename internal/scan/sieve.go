package scan

import (
	"regexp/syntax"
	"slices"
	"strings"
)

const (
	// sieveAfterBytes is how much text a DFA confirms before its sieve is worth making.
	sieveAfterBytes = 32 << 10
	// maxSieveFilters bounds the passes over one line, and maxSievePicks the search for them.
	maxSieveFilters, maxSievePicks = 3, 8
)

// A sieve knows the further literals that an alternative's every match has. No estimate
// can tell which texts a log is full of. Where the alternative's own are on most lines,
// looking for the others in those lines is many times quicker than its DFA.
type sieve []*nibbleFilter

func newSieve(re *syntax.Regexp, known []literal) (s sieve) {
	var o outline
	o.add(re)
	for range maxSievePicks {
		steps := o.cheapest()
		if steps == nil || len(s) == maxSieveFilters {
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
			s, known = append(s, f), slices.Concat(known, c.literals)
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

// passes reports whether a segment may match.
func (s sieve) passes(p *page, segment int) bool {
	from, to := p.start(segment), int(p.segments[segment].end)+1
	for _, f := range s {
		found := p.strange
		f.find(p.text, from, to, func(_ *needle, start int) { found = found || from <= start && start < to })
		if !found {
			return false
		}
	}
	return true
}
