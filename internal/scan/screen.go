package scan

import (
	"regexp/syntax"
	"strings"
	"sync"
)

// A Screen reports whether a text may match a pattern. It errs only towards yes, and
// is many times quicker than package regexp, so it suits a pattern that most texts
// fail. It is safe for concurrent use.
type Screen func(text string) bool

// NewScreen prepares a pattern, which is compiled when first needed.
func NewScreen(pattern string) Screen {
	compiled := sync.OnceValue(func() *dfa {
		re, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return nil
		}
		return newDFA([]alternative{{re: re}}, new(stateMemory))
	})
	return func(text string) bool {
		d := compiled()
		return d == nil || strings.Contains(text, "\n") || d.run([]byte(text), cuts{}) != nil
	}
}
