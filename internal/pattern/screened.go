package pattern

import (
	"iter"
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// A ScreenedList is a List for patterns that are tried on many texts, and fit few.
type ScreenedList struct {
	list   List
	screen scan.Screen
}

// NewScreenedList prepares some patterns.
func NewScreenedList(patterns ...rules.Pattern) ScreenedList {
	return ScreenedList{NewList(patterns...), scan.NewScreen(patterns...)}
}

// Match reports whether a name matches any of the patterns.
func (l ScreenedList) Match(name string) bool {
	return slices.ContainsFunc(l.screen(name), func(i int) bool { return l.list[i].Match(name) })
}

// Candidates yields the patterns that a name may match, in order.
func (l ScreenedList) Candidates(name string) iter.Seq[Regexp] {
	return func(yield func(Regexp) bool) {
		for _, i := range l.screen(name) {
			if !yield(l.list[i]) {
				return
			}
		}
	}
}

// First returns the groups of the first pattern that matches a line, as a scan
// would. They are empty if none does.
func (l ScreenedList) First(line string) Groups {
	_, body := scan.SplitPrefix(line)
	candidates := l.screen(body)
	if len(body) < len(line) {
		candidates = slices.Sorted(slices.Values(slices.Concat(candidates, l.screen(line))))
	}
	for _, i := range candidates {
		if texts := l.list[i].submatches(line); texts != nil {
			return Groups{l.list[i]().SubexpNames(), texts}
		}
	}
	return Groups{}
}
