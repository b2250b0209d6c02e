package scan

import (
	"regexp/syntax"
	"strings"
	"sync"
)

// A Screen returns the positions, in order, of the patterns that a text may match. It errs
// only towards more, and is many times quicker than package regexp, so it suits patterns that
// most texts fail. It is safe for concurrent use, and the caller must not change its result.
type Screen func(text string) []int

// NewScreen prepares some patterns, which are compiled when first needed.
func NewScreen[Pattern ~string](patterns ...Pattern) Screen {
	all := make([]int, len(patterns))
	for i := range all {
		all[i] = i
	}
	compiled := sync.OnceValue(func() *dfa {
		var members []alternative
		for i, pattern := range patterns {
			re, err := syntax.Parse(string(pattern), syntax.Perl)
			if err != nil {
				return nil
			}
			members = append(members, alternative{i, re})
		}
		return newDFA(members, new(stateMemory))
	})
	return func(text string) []int {
		if d := compiled(); d != nil && !strings.Contains(text, "\n") {
			return d.run([]byte(text), cuts{})
		}
		return all
	}
}
