package scan

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxClassRunes = 12 // a larger class is a gap; \d and \s are not
	maxProduct    = 64 // literals that multiplying out alternatives may give
	maxSteps      = 24 // that one literal is put together from
	maxRepeats    = 12 // copies of a counted repeat that are written out
)

// A literal is text that a match contains. A \n at the end of it stands for
// an anchor, since that is what ends each segment of a page.
type literal struct {
	text string
	// fold has caseBit for each letter of text that matches in either case, and
	// zero for other bytes.
	fold string
}

const caseBit = 0x20

func exactly(text string) literal { return literal{text, strings.Repeat("\x00", len(text))} }

// asciiLiterals spare the many small classes, such as \d, their allocations.
var asciiLiterals = func() (literals [utf8.RuneSelf]literal) {
	for c := range literals {
		literals[c] = exactly(string(rune(c)))
	}
	return literals
}()

// A choice is a set of literals of which a match has at least one.
type choice struct {
	literals []literal
	shortest int
	chance   float64 // estimated, of finding one at any given place in a log
}

func newChoice(literals ...literal) *choice {
	c := &choice{literals: literals, shortest: math.MaxInt32}
	for _, l := range literals {
		c.shortest = min(c.shortest, len(l.text))
		c.chance += chance(l.text)
	}
	return c
}

// An outline is what is known of every match of an expression.
type outline struct {
	steps []*choice // they follow each other without a gap, except at a nil
	inner []*choice // these lie somewhere in the gaps
}

// requiredLiterals returns the choice that makes the best filter for re, or nil
// if it has none.
func requiredLiterals(re *syntax.Regexp) *choice {
	o := outline{steps: make([]*choice, 0, 2*len(re.Sub)+1)}
	o.add(re)
	return o.best()
}

func (o *outline) gap() { o.steps = append(o.steps, nil) }

func (o *outline) step(literals ...literal) { o.steps = append(o.steps, newChoice(literals...)) }

func (o *outline) add(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
	case syntax.OpBeginText, syntax.OpBeginLine: // a prefix may come before
	case syntax.OpEndText, syntax.OpEndLine:
		o.step(exactly("\n"))
	case syntax.OpLiteral:
		o.addRunes(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		o.addClass(re.Rune)
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			o.add(sub)
		}
	case syntax.OpAlternate:
		o.addAlternatives(re.Sub)
	case syntax.OpQuest:
		o.addAlternatives([]*syntax.Regexp{re.Sub[0], {Op: syntax.OpEmptyMatch}})
	case syntax.OpPlus:
		o.addRepeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		o.addRepeat(re.Sub[0], re.Min, re.Max)
	default:
		o.gap()
	}
}

func (o *outline) addRunes(runes []rune, foldCase bool) {
	if !foldCase {
		o.step(exactly(string(runes)))
		return
	}
	text, fold := make([]byte, 0, 128), make([]byte, 0, 128)
	for _, r := range runes {
		switch {
		case unicode.SimpleFold(r) == r:
			text = utf8.AppendRune(text, r)
			fold = append(fold, make([]byte, len(text)-len(fold))...)
		case r < utf8.RuneSelf: // see strangeLetters for the other forms of k and s
			text, fold = append(text, byte(r)|caseBit), append(fold, caseBit)
		default:
			o.step(literal{string(text), string(fold)})
			text, fold = nil, nil
			cases := []literal{exactly(string(r))}
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				cases = append(cases, exactly(string(other)))
			}
			o.step(cases...)
		}
	}
	o.step(literal{string(text), string(fold)})
}

// digitChoice is that of \d, which is most classes.
var digitChoice = newChoice(asciiLiterals['0' : '9'+1]...)

func (o *outline) addClass(ranges []rune) {
	if slices.Equal(ranges, []rune{'0', '9'}) {
		o.steps = append(o.steps, digitChoice)
		return
	}
	runes := make([]rune, 0, maxClassRunes+1)
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1] && len(runes) <= maxClassRunes; r++ {
			if r >= ' ' || r == '\t' { // no other control survives cleaning
				runes = append(runes, r)
			}
		}
	}
	if len(runes) == 0 || len(runes) > maxClassRunes {
		o.gap()
		return
	}
	literals := make([]literal, len(runes))
	for i, r := range runes {
		if r < utf8.RuneSelf {
			literals[i] = asciiLiterals[r]
		} else {
			literals[i] = exactly(string(r))
		}
	}
	o.step(literals...)
}

func (o *outline) addRepeat(re *syntax.Regexp, least, most int) {
	var one outline
	one.add(re)
	o.inner = append(o.inner, one.inner[:len(one.inner)*min(least, 1)]...)
	if len(one.steps) > maxSteps { // nested repeats must not multiply
		if least > 0 {
			o.steps = append(o.steps, one.steps...)
		}
		o.gap()
		return
	}
	copies := slices.Repeat(one.steps, min(least, maxRepeats))
	o.steps = append(o.steps, copies...)
	if least != most || least > maxRepeats {
		o.gap()
		o.steps = append(o.steps, copies...)
	}
}

// addAlternatives adds one step if it can list every alternative. Otherwise it
// adds how they start, a gap, and how they end.
func (o *outline) addAlternatives(alternatives []*syntax.Regexp) {
	branches := make([]outline, len(alternatives))
	starts := make([]literal, 0, len(alternatives))
	var ends, inner []literal
	whole := true
	for i, re := range alternatives {
		b := &branches[i]
		b.add(re)
		n := reach(slices.All(b.steps))
		starts = append(starts, multiply(b.steps[:n])...)
		whole = whole && n == len(b.steps)
	}
	o.step(starts...)
	if whole {
		return
	}
	everyBranch := true
	for _, b := range branches {
		ends = append(ends, multiply(b.steps[len(b.steps)-reach(slices.Backward(b.steps)):])...)
		if best := b.best(); best != nil {
			inner = append(inner, best.literals...)
		} else {
			everyBranch = false
		}
	}
	o.gap()
	o.step(ends...)
	if everyBranch {
		o.inner = append(o.inner, newChoice(inner...))
	}
}
