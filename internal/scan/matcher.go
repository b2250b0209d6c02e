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
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// maxGroup is how many patterns share a DFA: as many as a patternSet holds.
const maxGroup = 64

// A Matcher applies a set of patterns to every clean line of a log. It is safe
// for concurrent use.
type Matcher struct {
	confirm  []func() *dfa // for each pattern; compiled when first needed, as most never are
	filters  []filter
	groups   []group // for the patterns that no filter serves
	folding  []int   // patterns that a filter serves without regard to case
	memory   stateMemory
	searches sync.Pool
}

// A group is patterns that share a DFA.
type group struct {
	patterns []int
	dfa      func() *dfa
}

// Compile prepares Go regular expressions for scanning. Hits name a pattern by
// its position in patterns.
func Compile(patterns []string) (*Matcher, error) {
	patterns = slices.Clone(patterns)
	m := &Matcher{confirm: make([]func() *dfa, len(patterns))}
	var (
		needles            []*needle
		byLiteral          = map[literal]*needle{}
		anchored, floating []int
	)
	for i, p := range makePlans(patterns) {
		m.confirm[i] = m.lazyDFA(patterns, i)
		switch {
		case p.err != nil:
			return nil, fmt.Errorf("compiling pattern %q: %w", patterns[i], p.err)
		case p.anchored:
			anchored = append(anchored, i)
		case p.literals == nil:
			floating = append(floating, i)
		}
		for _, l := range p.literals {
			n := byLiteral[l]
			if n == nil {
				n = newNeedle(l)
				byLiteral[l], needles = n, append(needles, n)
			}
			n.patterns = append(n.patterns, i)
		}
		if slices.ContainsFunc(p.literals, func(l literal) bool { return strings.Trim(l.fold, "\x00") != "" }) {
			m.folding = append(m.folding, i)
		}
	}
	m.filters = newFilters(needles)
	for _, kind := range [][]int{anchored, floating} {
		for members := range slices.Chunk(kind, maxGroup) {
			m.groups = append(m.groups, group{members, m.lazyDFA(patterns, members...)})
		}
	}
	return m, nil
}

func (m *Matcher) lazyDFA(patterns []string, chosen ...int) func() *dfa {
	return sync.OnceValue(func() *dfa {
		var p program
		for _, i := range chosen {
			// Compile has parsed the pattern before, and compiling cannot fail.
			re, _ := syntax.Parse(patterns[i], syntax.Perl)
			prog, _ := syntax.Compile(re.Simplify())
			p.add(prog)
		}
		return newDFA(p, &m.memory)
	})
}
