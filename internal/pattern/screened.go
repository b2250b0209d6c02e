package pattern

import (
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// A ScreenedList is a List for patterns that are tried on many texts, and fit few.
type ScreenedList []screened

type screened struct {
	re       Regexp
	mayMatch scan.Screen
}

// NewScreenedList prepares some patterns.
func NewScreenedList(patterns ...rules.Pattern) ScreenedList {
	var list ScreenedList
	for _, p := range patterns {
		list = append(list, screened{New(p), scan.NewScreen(string(p))})
	}
	return list
}

// Match reports whether a name matches any of the patterns.
func (l ScreenedList) Match(name string) bool {
	return slices.ContainsFunc(l, func(s screened) bool { return s.mayMatch(name) && s.re.Match(name) })
}

// First returns the groups of the first pattern that matches a line, as a scan
// would. They are empty if none does.
func (l ScreenedList) First(line string) Groups {
	_, body := scan.SplitPrefix(line)
	for _, s := range l {
		if s.mayMatch(body) || len(body) < len(line) && s.mayMatch(line) {
			if texts := s.re.submatches(line); texts != nil {
				return Groups{s.re().SubexpNames(), texts}
			}
		}
	}
	return Groups{}
}
