// Package scan turns bytes into clean lines, and clean lines into pattern
// hits, in one pass and in constant memory.
package scan

import (
	"fmt"
	"regexp"
)

// A Matcher applies a set of patterns to every clean line of a log. It is safe
// for concurrent use.
type Matcher struct {
	patterns []*regexp.Regexp
}

// Compile prepares Go regular expressions for scanning. Hits name a pattern by
// its position in patterns.
func Compile(patterns []string) (*Matcher, error) {
	m := &Matcher{}
	for _, p := range patterns {
		re, err := regexp.Compile(p)
		if err != nil {
			return nil, fmt.Errorf("compiling pattern %q: %w", p, err)
		}
		m.patterns = append(m.patterns, re)
	}
	return m, nil
}

// Match reports whether one pattern matches a clean line.
func (m *Matcher) Match(pattern int, line string) bool {
	return m.patterns[pattern].MatchString(line)
}

// Captures returns the text of each named group that took part in a pattern's
// first match in a clean line. It is far slower than Match.
func (m *Matcher) Captures(pattern int, line string) map[string]string {
	re := m.patterns[pattern]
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

// match finds the hits of a chunk from line from on, until there are maxHits.
func (m *Matcher) match(c *chunk, from int) {
	c.hits = c.hits[:0]
	for c.matched = from; c.matched < len(c.lines) && len(c.hits) < maxHits; c.matched++ {
		text := c.segment(int(c.lines[c.matched].segment))
		for p, re := range m.patterns {
			if re.Match(text) {
				c.hits = append(c.hits, Hit{Pattern: p, Index: c.matched, Text: text})
			}
		}
	}
}
