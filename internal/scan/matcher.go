// Package scan turns bytes into clean lines, and clean lines into pattern
// hits, in one pass and in constant memory.
//
// A splitter cuts the input into chunks of whole lines. Workers clean and
// match them side by side, and they are visited in order. Matching has
// two stages: filters find the literals that a pattern's every match contains,
// and a DFA then confirms the pattern on those lines alone. Patterns that the start
// of a line rules out, and the few without a usable literal, share DFAs that try
// every line.
package scan

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// How many alternatives share a DFA. Anchored ones soon part ways, and add few states
// to one another. Floating ones can multiply them.
const maxAnchoredGroup, maxFloatingGroup = 512, 64

// prefixPattern is the number of prefixForms, which the first group looks for too.
const prefixPattern = 1<<fieldBits - 1

// A Matcher applies a set of patterns to every clean line of a log. It is safe
// for concurrent use.
type Matcher struct {
	patterns   int
	filters    []filter
	filtered   []group         // of one alternative each, which needles refer to
	sieves     []func() *sieve // for each of filtered
	sieveAfter int             // bytes; see sieveAfterBytes
	folding    []int           // those of filtered whose needles ignore case
	groups     []group         // for the alternatives that no filter serves
	timed      []bool          // by pattern; see WithTimes
	memory     stateMemory
	searches   sync.Pool
}

// A group returns the DFA that some alternatives share. It is compiled when first
// needed, as most never are.
type group func() *dfa

type alternative struct {
	pattern int
	re      *syntax.Regexp
}

// Compile prepares Go regular expressions for scanning. Hits name a pattern by
// its position in patterns.
func Compile(patterns []string) (*Matcher, error) {
	plans, err := makePlans(patterns)
	if err != nil {
		return nil, err
	}
	m := &Matcher{patterns: len(patterns), sieveAfter: sieveAfterBytes}
	var (
		needles            []*needle
		byLiteral          = map[literal]*needle{}
		anchored, floating []alternative
	)
	for pattern := range plans {
		for _, p := range plans[pattern] {
			switch a := (alternative{pattern, p.re}); {
			case p.anchored:
				anchored = append(anchored, a)
			case p.literals == nil:
				floating = append(floating, a)
			default:
				m.filtered = append(m.filtered, m.newGroup(a))
				m.sieves = append(m.sieves, sync.OnceValue(func() *sieve { return newSieve(p.re, p.literals, &m.memory) }))
			}
			for _, l := range p.literals {
				n := byLiteral[l]
				if n == nil {
					n = newNeedle(l)
					byLiteral[l], needles = n, append(needles, n)
				}
				n.users = append(n.users, len(m.filtered)-1)
			}
			if slices.ContainsFunc(p.literals, func(l literal) bool { return strings.Trim(l.fold, "\x00") != "" }) {
				m.folding = append(m.folding, len(m.filtered)-1)
			}
		}
	}
	m.filters = newFilters(needles)
	if len(anchored)+len(floating) > 0 {
		anchored = slices.Insert(anchored, 0, alternative{prefixPattern, prefixForms()})
	}
	for members := range slices.Chunk(anchored, maxAnchoredGroup) {
		m.groups = append(m.groups, m.newGroup(members...))
	}
	for members := range slices.Chunk(floating, maxFloatingGroup) {
		m.groups = append(m.groups, m.newGroup(members...))
	}
	return m, nil
}

func (m *Matcher) newGroup(members ...alternative) group {
	return sync.OnceValue(func() *dfa { return newDFA(members, &m.memory) })
}
