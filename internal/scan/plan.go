package scan

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"runtime"
	"sync"
)

// The likeliest that literals may be, and still beat reading every line in full,
// or trying the start of every line.
const (
	maxChance         = 0.035
	maxAnchoredChance = 0.005
)

// A plan says how one of a pattern's alternatives is found. Each has its own, so
// that a common literal in one does not make a line be tried for them all. With
// no literals and no anchor, every line is read in full.
type plan struct {
	re       *syntax.Regexp
	literals []literal // look only at lines that have one of these
	anchored bool      // try the start of every line
}

// makePlans uses all cores, since it is much of the time that a small log takes.
func makePlans(patterns []string) ([][]plan, error) {
	plans, errs := make([][]plan, len(patterns)), make([]error, len(patterns))
	workers := min(runtime.GOMAXPROCS(0), len(patterns))
	var planning sync.WaitGroup
	for first := range workers {
		planning.Go(func() {
			for i := first; i < len(patterns); i += workers {
				if re, err := syntax.Parse(patterns[i], syntax.Perl); err != nil {
					errs[i] = fmt.Errorf("compiling pattern %q: %w", patterns[i], err)
				} else {
					plans[i] = appendPlans(nil, re)
				}
			}
		})
	}
	planning.Wait()
	return plans, errors.Join(errs...)
}

func appendPlans(plans []plan, re *syntax.Regexp) []plan {
	if re.Op == syntax.OpAlternate || re.Op == syntax.OpCapture {
		for _, sub := range re.Sub {
			plans = appendPlans(plans, sub)
		}
		return plans
	}
	p := plan{re: re}
	switch required := requiredLiterals(re); {
	case decidedEarly(re) && (required == nil || required.shortest < minMedium || required.chance > maxAnchoredChance):
		p.anchored = true
	case required != nil && required.chance <= maxChance:
		p.literals = required.literals
	}
	return append(plans, p)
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
	}
	return false
}
