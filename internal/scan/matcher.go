// Package scan turns bytes into clean lines, and clean lines into pattern
// hits, in one pass and in constant memory.
//
// A splitter cuts the input into chunks of whole lines. Each is cleaned and
// matched on a goroutine of its own, and they are visited in order. Matching has
// two stages: filters find the literals that a pattern's every match contains,
// and a DFA then confirms the pattern on those lines alone. The few patterns
// without a usable literal share DFAs that read every line.
package scan

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// maxGroup is how many alternatives share a DFA: as many as a patternSet holds.
const maxGroup = 64

// A Matcher applies a set of patterns to every clean line of a log. It is safe
// for concurrent use.
type Matcher struct {
	patterns int
	filters  []filter
	filtered []group // of one alternative each, which needles refer to
	folding  []int   // those of filtered whose needles ignore case
	groups   []group // for the alternatives that no filter serves
	memory   stateMemory
	searches sync.Pool
}

// A group is alternatives that share a DFA.
type group struct {
	patterns []int       // the one that each belongs to
	dfa      func() *dfa // compiled when first needed, as most never are
}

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
	m := &Matcher{patterns: len(patterns)}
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
	for _, kind := range [][]alternative{anchored, floating} {
		for members := range slices.Chunk(kind, maxGroup) {
			m.groups = append(m.groups, m.newGroup(members...))
		}
	}
	return m, nil
}

func (m *Matcher) newGroup(members ...alternative) (g group) {
	for _, a := range members {
		g.patterns = append(g.patterns, a.pattern)
	}
	g.dfa = sync.OnceValue(func() *dfa {
		var p program
		for _, a := range members {
			prog, _ := syntax.Compile(a.re.Simplify()) // what parses, compiles
			p.add(prog)
		}
		return newDFA(p, &m.memory)
	})
	return g
}
