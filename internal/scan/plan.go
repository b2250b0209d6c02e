package scan

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"runtime"
	"slices"
	"sync"

	"github.com/citriage/ci-triage/internal/regex"
)

// The likeliest that literals may be, and still beat reading every line in full,
// the first words of every line, or its first few bytes.
const (
	maxChance         = 0.035
	maxAnchoredChance = 0.005
	maxEarlyChance    = 1e-5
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
				if re, err := regex.Parse(patterns[i]); err != nil {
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
	if bare := withoutPadding(re); bare != re {
		return appendPlans(plans, bare)
	}
	p, required := plan{re: re}, requiredLiterals(re)
	switch anchored, early := startsAnchored(re); {
	case anchored && required == nil,
		anchored && required.chance > maxAnchoredChance,
		early && (required.shortest < minLong || required.chance > maxEarlyChance):
		p.anchored = true
	case required != nil && required.chance <= maxChance:
		p.literals = required.literals
	}
	return append(plans, p)
}

// withoutPadding drops .* from the ends of re, with any anchor beyond it, since that
// changes no hit.
func withoutPadding(re *syntax.Regexp) *syntax.Regexp {
	if re.Op != syntax.OpConcat {
		return re
	}
	sub := re.Sub
	if i := slices.IndexFunc(sub, isPadding); i == 0 || i == 1 && sub[0].Op == syntax.OpBeginText {
		sub = sub[i+1:]
	}
	switch last := len(sub) - 1; {
	case last > 0 && isPadding(sub[last]):
		sub = sub[:last]
	case last > 1 && isPadding(sub[last-1]) && sub[last].Op == syntax.OpEndText:
		sub = sub[:last-1]
	}
	switch len(sub) {
	case 0, len(re.Sub):
		return re
	case 1:
		return sub[0]
	}
	return &syntax.Regexp{Op: syntax.OpConcat, Sub: sub}
}

func isPadding(re *syntax.Regexp) bool {
	if re.Op == syntax.OpCapture {
		return isPadding(re.Sub[0])
	}
	return re.Op == syntax.OpStar && re.Sub[0].Op == syntax.OpAnyCharNotNL
}

// startsAnchored reports whether re is tied to the start of a line, and whether it
// then rules out most lines early, without reading through their first words.
func startsAnchored(re *syntax.Regexp) (anchored, early bool) {
	first := re
	for first.Op == syntax.OpCapture || first.Op == syntax.OpConcat {
		first = first.Sub[0]
	}
	anchored = first.Op == syntax.OpBeginText
	_, skips := leadsWith(re)
	return anchored, anchored && !skips
}

// leadsWith reports whether every match of re has fixed text other than spaces, and
// whether it can skip over words before that.
func leadsWith(re *syntax.Regexp) (text, skips bool) {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.ContainsFunc(re.Rune, func(r rune) bool { return r != ' ' }), false
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			if text, skips = leadsWith(sub); text || skips {
				break
			}
		}
	case syntax.OpAlternate:
		text = true
		for _, sub := range re.Sub {
			t, s := leadsWith(sub)
			text, skips = text && t, skips || s
		}
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		text, skips = leadsWith(re.Sub[0])
		return text && (re.Op == syntax.OpPlus || re.Min > 0), skips || re.Op != syntax.OpQuest && takesLetters(re.Sub[0])
	default:
	}
	return text, skips
}

func takesLetters(re *syntax.Regexp) bool {
	return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL ||
		re.Op == syntax.OpCharClass && (&syntax.Inst{Rune: re.Rune}).MatchRune('t')
}
