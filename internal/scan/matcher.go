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
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

const (
	// maxGroup is how many patterns share a DFA. More would multiply its states.
	maxGroup = 48
	// maxChance is the likeliest that literals may be, and still spare enough lines.
	maxChance = 0.035
)

// A Matcher applies a set of patterns to every clean line of a log. It is safe
// for concurrent use.
type Matcher struct {
	patterns []pattern
	filters  []filter
	groups   []func() *dfa // for the patterns that no filter serves
	folding  []int         // patterns that a filter serves without regard to case
	memory   stateMemory
	searches sync.Pool
}

// A pattern is compiled when it is first needed. Most never are.
type pattern struct {
	source string
	dfa    func() *dfa
	regexp func() *regexp.Regexp
}

// Compile prepares Go regular expressions for scanning. Hits name a pattern by
// its position in patterns.
func Compile(patterns []string) (*Matcher, error) {
	m := &Matcher{patterns: make([]pattern, len(patterns))}
	var (
		needles            []*needle
		byLiteral          = map[literal]*needle{}
		anchored, floating []int
	)
	for i, source := range patterns {
		re, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			return nil, fmt.Errorf("compiling pattern %q: %w", source, err)
		}
		m.patterns[i] = pattern{source, m.lazyDFA([]int{i}), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}

		required := requiredLiterals(re)
		switch {
		case decidedEarly(re) && (required == nil || required.shortest < minMedium):
			anchored = append(anchored, i)
			continue
		case required == nil || required.chance > maxChance:
			floating = append(floating, i)
			continue
		}
		for _, l := range required.literals {
			n := byLiteral[l]
			if n == nil {
				n = newNeedle(l)
				byLiteral[l], needles = n, append(needles, n)
			}
			n.patterns = append(n.patterns, i)
		}
		if slices.ContainsFunc(required.literals, func(l literal) bool { return strings.Trim(l.fold, "\x00") != "" }) {
			m.folding = append(m.folding, i)
		}
	}
	m.filters = newFilters(needles)
	for _, kind := range [][]int{anchored, floating} {
		for group := range slices.Chunk(kind, maxGroup) {
			m.groups = append(m.groups, m.lazyDFA(group))
		}
	}
	return m, nil
}

// decidedEarly reports whether re is tied to the start of a line, and does not
// at once skip ahead with .* or the like.
func decidedEarly(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginText:
		return true
	case syntax.OpCapture:
		return decidedEarly(re.Sub[0])
	case syntax.OpConcat:
		second := re.Sub[1]
		return decidedEarly(re.Sub[0]) && (len(second.Sub) != 1 || second.Sub[0].Op != syntax.OpAnyCharNotNL)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !decidedEarly(sub) })
	}
	return false
}

func (m *Matcher) lazyDFA(patterns []int) func() *dfa {
	return sync.OnceValue(func() *dfa {
		var p program
		for _, i := range patterns {
			// Compile has parsed the pattern before, and compiling cannot fail.
			re, _ := syntax.Parse(m.patterns[i].source, syntax.Perl)
			prog, _ := syntax.Compile(re.Simplify())
			p.add(i, prog)
		}
		return newDFA(p, &m.memory)
	})
}

// Match reports whether one pattern matches a clean line.
func (m *Matcher) Match(pattern int, line string) bool {
	return m.patterns[pattern].dfa().run([]byte(line), nil)
}

// Captures returns the text of each named group that took part in a pattern's
// first match in a clean line. It is far slower than Match.
func (m *Matcher) Captures(pattern int, line string) map[string]string {
	re := m.patterns[pattern].regexp()
	at := re.FindStringSubmatchIndex(line)
	if at == nil {
		return nil
	}
	captures := map[string]string{}
	for i, name := range re.SubexpNames() {
		if name != "" && at[2*i] >= 0 {
			captures[name] = line[at[2*i]:at[2*i+1]]
		}
	}
	return captures
}
