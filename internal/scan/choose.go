package scan

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// best returns the cheapest choice that the outline offers, or nil.
func (o *outline) best() *choice { return choiceOf(o.cheapest()) }

// cheapest returns a part of o.steps or of o.inner.
func (o *outline) cheapest() (best []*choice) {
	least := math.Inf(1)
	consider := func(steps []*choice) {
		count, shortest, chance := 1, 0, 1.0
		for i, s := range steps {
			count, shortest, chance = count*len(s.literals), shortest+s.shortest, chance*s.chance
			if c := cost(count, shortest, chance); c < least {
				best, least = steps[:i+1], c
			}
		}
	}
	for i, c := range o.inner {
		if c != nil {
			consider(o.inner[i : i+1])
		}
	}
	for i := range o.steps {
		rest := o.steps[i:]
		consider(rest[:reach(slices.All(rest))])
	}
	return best
}

// choiceOf joins consecutive steps. It returns nil if they are of no use.
func choiceOf(steps []*choice) *choice {
	if steps == nil {
		return nil
	}
	literals := slices.Clone(multiply(steps))
	for i, l := range literals {
		literals[i] = l.withinLine()
	}
	if c := newChoice(literals...); c.shortest > 0 {
		return c
	}
	return nil
}

// cost estimates the work that a filter causes for each byte of a log, in units
// of one line confirmed.
func cost(count, shortest int, chance float64) float64 {
	if shortest == 0 {
		return math.Inf(1)
	}
	perLiteral := 3e-4
	switch {
	case shortest >= minLong:
		perLiteral = 3e-7
	case shortest >= minMedium:
		perLiteral = 4e-6
	}
	// Logs repeat themselves, so a text is far more common than its bytes suggest.
	return 0.1*math.Sqrt(chance) + float64(count)*perLiteral - float64(min(shortest, 100))*1e-12
}

// reach returns how many of the first steps can be multiplied out.
func reach(steps iter.Seq2[int, *choice]) int {
	n, count := 0, 1
	for _, s := range steps {
		if s == nil || n == maxSteps || count > 1 && len(s.literals) > 1 && count*len(s.literals) > maxProduct {
			break
		}
		n, count = n+1, count*len(s.literals)
	}
	return n
}

// multiply returns every way to take one literal from each step. The caller must not change them.
func multiply(steps []*choice) []literal {
	if len(steps) == 1 {
		return steps[0].literals
	}
	count := 1
	for _, s := range steps {
		count *= len(s.literals)
	}
	product := make([]literal, count)
	text, fold := make([]byte, 0, 128), make([]byte, 0, 128)
	for i := range product {
		text, fold = text[:0], fold[:0]
		digits := i
		for _, s := range steps {
			l := s.literals[digits%len(s.literals)]
			text, fold, digits = append(text, l.text...), append(fold, l.fold...), digits/len(s.literals)
		}
		product[i] = exactly(string(text))
		if slices.Contains(fold, caseBit) {
			product[i].fold = string(fold)
		}
	}
	return product
}

// withinLine drops repeated anchors, as in a$(b|$). A literal with nothing but
// anchors, or with one before its end, is no use and becomes empty.
func (l literal) withinLine() literal {
	core := strings.TrimRight(l.text, "\n")
	if core == "" || strings.Contains(core, "\n") {
		return literal{}
	}
	end := min(len(l.text), len(core)+1)
	return literal{l.text[:end], l.fold[:end]}
}

// chance estimates how often a text starts at a given place in a log.
func chance(text string) float64 {
	if text == ".go:" { // many Go programs print their place in the source on every line
		return 0.03
	}
	for _, address := range [...]string{"localhost", "127.0.0.1", "https://"} { // all over any service's log
		if len(text) <= len(address)+1 && strings.HasPrefix(text, address) {
			return 0.003
		}
	}
	p, last := 1.0, byte(0)
	for i := range min(len(text), 32) {
		p, last = p*chanceAfter(last, text[i]), text[i]
	}
	return p
}

// chanceAfter allows for the runs of spaces, zeros and rules that logs are full of.
func chanceAfter(last, c byte) float64 {
	if c == last && (c < 'a' || c > 'z') {
		return 0.7
	}
	return byteChance[c]
}

// byteChance ranks bytes as in English and program output. The figures are well
// above the bytes' frequencies, because letters predict their neighbours.
var byteChance = func() (table [256]float64) {
	for c := range table {
		table[c] = 0.03
	}
	for _, rank := range []struct {
		bytes  string
		chance float64
	}{
		{" ", 0.4}, {"etaoinsr", 0.25}, {"ldcumph-./", 0.15}, {"fgbywvk_:=\n", 0.1}, {"0123456789", 0.08},
		{`ETAOINSR"',()[]`, 0.06},
	} {
		for _, c := range []byte(rank.bytes) {
			table[c] = rank.chance
		}
	}
	return table
}()

// totalByteChance is about the sum of byteChance over the bytes of ordinary text.
const totalByteChance = 8
