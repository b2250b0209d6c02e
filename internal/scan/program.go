package scan

import (
	"maps"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A program is the NFA of one or more patterns, and the classes of runes that
// it cannot tell apart.
type program struct {
	insts    []syntax.Inst
	owner    []patternSet // the pattern of each instruction
	starts   []uint32     // of all patterns
	floating []uint32     // of those that may start anywhere in a line
	tests    syntax.EmptyOp

	bounds []rune // the lowest rune of each class
	ascii  [utf8.RuneSelf]uint8
}

// A patternSet has a bit for each pattern of a program, in the order added.
type patternSet uint64

// add appends a pattern.
func (p *program) add(prog *syntax.Prog) {
	pattern := patternSet(1) << len(p.starts)
	base := uint32(len(p.insts))
	for _, inst := range prog.Inst {
		inst.Out += base
		switch inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			inst.Arg += base
		case syntax.InstEmptyWidth:
			p.tests |= syntax.EmptyOp(inst.Arg)
		}
		p.insts, p.owner = append(p.insts, inst), append(p.owner, pattern)
	}
	start := base + uint32(prog.Start)
	p.starts = append(p.starts, start)
	if prog.StartCond()&syntax.EmptyBeginText == 0 {
		p.floating = append(p.floating, start)
	}
}

// classify works out the classes, once all patterns have been added.
func (p *program) classify() {
	// No line holds a \n, so it must not stand for a class of runes that they do.
	bounds := map[rune]bool{0: true, '\n': true, '\n' + 1: true}
	addRanges := func(ranges ...rune) {
		for i := 0; i < len(ranges); i += 2 {
			bounds[ranges[i]], bounds[ranges[i+1]+1] = true, true
		}
	}
	if p.testsWords() {
		addRanges('0', '9', 'A', 'Z', '_', '_', 'a', 'z')
	}
	for _, inst := range p.insts {
		if len(inst.Rune) != 1 {
			addRanges(inst.Rune...)
			continue
		}
		r := inst.Rune[0]
		addRanges(r, r)
		for other := unicode.SimpleFold(r); other != r && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
			addRanges(other, other)
		}
	}
	p.bounds = slices.Sorted(maps.Keys(bounds))
	for c := range p.ascii {
		p.ascii[c] = uint8(p.class(rune(c)))
	}
}

func (p *program) testsWords() bool {
	return p.tests&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
}

// seesStart reports whether a line's body can match where the line does not.
func (p *program) seesStart() bool {
	return p.tests&(syntax.EmptyBeginText|syntax.EmptyBeginLine|syntax.EmptyNoWordBoundary) != 0
}

func (p *program) class(r rune) int {
	i, found := slices.BinarySearch(p.bounds, r)
	if !found {
		i--
	}
	return i
}

// endClass is the class of the end of a line.
func (p *program) endClass() int { return len(p.bounds) }

// A state is where the NFA may be between two runes.
type state struct {
	threads []uint32   // sorted instructions, before empty moves
	last    rune       // stands for the rune before, as far as tests tell; -1 at the start
	matched patternSet // so far; these are followed no further
}

// standIn returns one rune for all that no test tells apart from r.
func (p *program) standIn(r rune) rune {
	if p.testsWords() && syntax.IsWordChar(r) {
		return 'a'
	}
	return ' '
}

// step returns the state after a rune of a class. Seen is scratch space, with a
// false for each instruction.
func (p *program) step(from state, class int, seen []bool) state {
	r := rune(-1)
	if class != p.endClass() {
		r = p.bounds[class]
	}
	to := state{last: p.standIn(r), matched: from.matched}

	context := syntax.EmptyOpContext(from.last, r)
	queue := make([]uint32, 0, 2*(len(from.threads)+len(p.floating)))
	follow := func(pcs ...uint32) {
		for _, pc := range pcs {
			if !seen[pc] && p.owner[pc]&from.matched == 0 {
				seen[pc], queue = true, append(queue, pc)
			}
		}
	}
	follow(from.threads...)
	follow(p.floating...)
	for i := 0; i < len(queue); i++ {
		switch inst := &p.insts[queue[i]]; inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			to.matched |= p.owner[queue[i]]
		case syntax.InstAlt, syntax.InstAltMatch:
			follow(inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			follow(inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				follow(inst.Out)
			}
		default:
			if r >= 0 && inst.MatchRune(r) {
				to.threads = append(to.threads, inst.Out)
			}
		}
	}
	for _, pc := range queue {
		seen[pc] = false
	}

	to.threads = slices.DeleteFunc(to.threads, func(pc uint32) bool { return p.owner[pc]&to.matched != 0 })
	slices.Sort(to.threads)
	to.threads = slices.Compact(to.threads)
	return to
}

// settled reports whether no further pattern can match after a state.
func (p *program) settled(s state) bool {
	return len(s.threads) == 0 && !slices.ContainsFunc(p.floating, func(pc uint32) bool { return p.owner[pc]&s.matched == 0 })
}
