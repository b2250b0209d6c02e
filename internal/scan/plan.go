package scan

import (
	"regexp/syntax"
	"runtime"
	"slices"
	"sync"
)

// maxChance is the likeliest that literals may be, and still spare enough lines.
const maxChance = 0.035

// A plan says how a pattern is found. The zero plan is to read every line in full.
type plan struct {
	literals []literal // look only at lines that have one of these
	anchored bool      // try the start of every line
	err      error
}

// makePlans uses all cores, since it is much of the time that a small log takes.
func makePlans(patterns []string) []plan {
	plans := make([]plan, len(patterns))
	workers := min(runtime.GOMAXPROCS(0), len(patterns))
	var planning sync.WaitGroup
	for first := range workers {
		planning.Go(func() {
			for i := first; i < len(patterns); i += workers {
				plans[i] = makePlan(patterns[i])
			}
		})
	}
	planning.Wait()
	return plans
}

func makePlan(pattern string) plan {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return plan{err: err}
	}
	required := requiredLiterals(re)
	switch {
	case decidedEarly(re) && (required == nil || required.shortest < minMedium):
		return plan{anchored: true}
	case required == nil || required.chance > maxChance:
		return plan{}
	}
	return plan{literals: required.literals}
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
