package scan

import (
	"iter"
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A program is the NFA of one or more patterns. It follows all its threads at once,
// with a bit for each instruction, so a step takes time in proportion to its size.
type program struct {
	insts []syntax.Inst // each pattern's end with its match, whose Arg is the pattern
	tests syntax.EmptyOp

	starts   bitset // of all patterns
	floating bitset // the starts of those that may start anywhere in a line
	pending  bitset // and their matches
	matches  bitset
	empty    bitset // the instructions that go on without a rune
	straight bitset // those that go on to the next instruction

	// Runes that the program cannot tell apart are one class. The end of a line is
	// the last class.
	bounds  []rune               // the lowest rune of each class
	ascii   [utf8.RuneSelf]uint8 // the class of each
	accepts []bitset             // the instructions that take each class

	takes       []asciiClasses // accepts, by instruction
	wordClasses asciiClasses   // those that standIn tells from the rest
}

// asciiClasses is a bitset of the classes that have ASCII runes.
type asciiClasses [2]uint64

// sideOf returns the set or its complement, whichever has a class.
func (c asciiClasses) sideOf(class int) asciiClasses {
	flip := c[class/64]>>(class%64)&1 - 1
	return asciiClasses{c[0] ^ flip, c[1] ^ flip}
}

type bitset []uint64

func (b bitset) add(i uint32)      { b[i/64] |= 1 << (i % 64) }
func (b bitset) remove(i uint32)   { b[i/64] &^= 1 << (i % 64) }
func (b bitset) has(i uint32) bool { return b[i/64]&(1<<(i%64)) != 0 }

// appendBits appends the members of one word of a bitset.
func appendBits(members []uint32, word int, set uint64) []uint32 {
	for ; set != 0; set &= set - 1 {
		members = append(members, uint32(word*64+bits.TrailingZeros64(set)))
	}
	return members
}

func newProgram(members []alternative) *program {
	progs, size := make([]*syntax.Prog, len(members)), 0
	for i, a := range members {
		progs[i], _ = syntax.Compile(a.re.Simplify()) // what parses, compiles
		size += len(progs[i].Inst)
	}
	p := &program{insts: make([]syntax.Inst, 0, size)}
	for _, set := range []*bitset{&p.starts, &p.floating, &p.pending, &p.matches, &p.empty, &p.straight} {
		*set = make(bitset, size/64+1)
	}
	for i, prog := range progs {
		p.add(prog, members[i].pattern)
	}
	p.classify()
	return p
}

func (p *program) add(prog *syntax.Prog, pattern int) {
	base := uint32(len(p.insts))
	floats := prog.StartCond()&syntax.EmptyBeginText == 0
	if p.starts.add(base + uint32(prog.Start)); floats {
		p.floating.add(base + uint32(prog.Start))
	}
	for _, inst := range prog.Inst {
		pc := uint32(len(p.insts))
		if inst.Out += base; inst.Out == pc+1 {
			p.straight.add(pc)
		}
		switch inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			inst.Arg += base
			p.empty.add(pc)
		case syntax.InstEmptyWidth:
			p.tests |= syntax.EmptyOp(inst.Arg)
			p.empty.add(pc)
		case syntax.InstCapture, syntax.InstNop:
			p.empty.add(pc)
		case syntax.InstMatch:
			inst.Arg = uint32(pattern)
			if p.matches.add(pc); floats {
				p.pending.add(pc)
			}
		default:
		}
		p.insts = append(p.insts, inst)
	}
}

// runeRanges yields the first and last rune of each range that an instruction takes.
func runeRanges(inst *syntax.Inst) iter.Seq2[rune, rune] {
	return func(yield func(rune, rune) bool) {
		if len(inst.Rune) != 1 {
			for i := 0; i < len(inst.Rune); i += 2 {
				if !yield(inst.Rune[i], inst.Rune[i+1]) {
					return
				}
			}
			return
		}
		for r := inst.Rune[0]; yield(r, r) && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; {
			if r = unicode.SimpleFold(r); r == inst.Rune[0] {
				return
			}
		}
	}
}

func (p *program) classify() {
	// No line holds a \n, so it must not stand for a class of runes that they do.
	p.bounds = []rune{0, '\n', '\n' + 1}
	if p.testsWords() {
		p.bounds = append(p.bounds, '0', '9'+1, 'A', 'Z'+1, '_', '_'+1, 'a', 'z'+1)
	}
	var isCut [utf8.RuneSelf]bool // spares most searches
	cut := func(r rune) {
		if r < utf8.RuneSelf {
			if isCut[r] {
				return
			}
			isCut[r] = true
		}
		if i, found := slices.BinarySearch(p.bounds, r); !found {
			p.bounds = slices.Insert(p.bounds, i, r)
		}
	}
	for i := range p.insts {
		for low, high := range runeRanges(&p.insts[i]) {
			cut(low)
			cut(high + 1)
		}
	}
	for c := range p.ascii {
		if p.ascii[c] = uint8(p.class(rune(c))); p.standIn(rune(c)) != ' ' {
			bitset(p.wordClasses[:]).add(uint32(p.ascii[c]))
		}
	}
	p.takes = make([]asciiClasses, 0, len(p.insts))
	words := len(p.starts)
	p.accepts = slices.Collect(slices.Chunk(make(bitset, words*(p.endClass()+1)), words))
	for i := range p.insts {
		var takes asciiClasses
		for low, high := range runeRanges(&p.insts[i]) {
			for class := p.class(low); p.bounds[class] <= high; class++ {
				if p.accepts[class].add(uint32(i)); class <= p.lastASCIIClass() {
					bitset(takes[:]).add(uint32(class))
				}
			}
		}
		p.takes = append(p.takes, takes)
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

// firstClass returns the class and the size of the rune that starts text.
func (p *program) firstClass(text []byte) (class, size int) {
	if text[0] < utf8.RuneSelf {
		return int(p.ascii[text[0]]), 1
	}
	r, size := utf8.DecodeRune(text)
	return p.class(r), size
}

func (p *program) lastASCIIClass() int { return int(p.ascii[unicode.MaxASCII]) }
func (p *program) endClass() int       { return len(p.bounds) }

// standIn returns one rune for all that no test tells apart from r.
func (p *program) standIn(r rune) byte {
	if p.testsWords() && syntax.IsWordChar(r) {
		return 'a'
	}
	return ' '
}

// lineStart stands in for the rune before a line.
const lineStart = 0

// A state is where the NFA may be between two runes.
type state struct {
	threads bitset // before empty moves; those that reach a match stay there
	last    byte   // stands in for the rune before
	stack   []uint32
}

// step moves a state over a rune of a class, and reports whether any thread took it.
func (p *program) step(s *state, class int) bool {
	p.followEmpty(s, class)
	return p.take(s, class)
}

// sample returns a rune of a class, or -1 for the end of the line.
func (p *program) sample(class int) rune {
	if class == p.endClass() {
		return -1
	}
	return p.bounds[class]
}

// appendAlike appends the classes that lead where one does, from a state after followEmpty.
// It looks only among those that have ASCII runes.
func (p *program) appendAlike(classes []uint32, s *state, class int) []uint32 {
	if class > p.lastASCIIClass() {
		return append(classes, uint32(class))
	}
	alike := p.wordClasses.sideOf(class)
	for i, threads := range s.threads {
		for threads &^= p.empty[i]; threads != 0; threads &= threads - 1 {
			side := p.takes[i*64+bits.TrailingZeros64(threads)].sideOf(class)
			alike = asciiClasses{alike[0] & side[0], alike[1] & side[1]}
		}
	}
	classes = appendBits(appendBits(classes, 0, alike[0]), 1, alike[1])
	end, _ := slices.BinarySearch(classes, uint32(p.lastASCIIClass()+1))
	return classes[:end]
}

// take is step, after followEmpty.
func (p *program) take(s *state, class int) bool {
	var carry, taken uint64
	jumps := s.stack[:0]
	for i, accepts := range p.accepts[class] {
		took := s.threads[i] & accepts
		straight := took & p.straight[i]
		jumps = appendBits(jumps, i, took&^straight)
		s.threads[i] = s.threads[i]&p.matches[i] | straight<<1 | carry
		carry, taken = straight>>63, taken|took
	}
	for _, pc := range jumps {
		s.threads.add(p.insts[pc].Out)
	}
	s.last, s.stack = p.standIn(p.sample(class)), jumps
	return taken != 0
}

// followEmpty starts the floating patterns, and adds every thread that needs no rune before one of a class.
func (p *program) followEmpty(s *state, class int) {
	last := rune(s.last)
	if s.last == lineStart {
		last = -1
	}
	context := syntax.EmptyOpContext(last, p.sample(class))
	threads, stack := s.threads, s.stack[:0]
	for i := range threads {
		threads[i] |= p.floating[i]
		stack = appendBits(stack, i, threads[i]&p.empty[i])
	}
	follow := func(pc uint32) {
		if p.empty.has(pc) && !threads.has(pc) {
			stack = append(stack, pc)
		}
		threads.add(pc)
	}
	for i := 0; i < len(stack); i++ {
		inst := &p.insts[stack[i]]
		if inst.Op == syntax.InstAlt || inst.Op == syntax.InstAltMatch {
			follow(inst.Arg)
		}
		if inst.Op != syntax.InstEmptyWidth || syntax.EmptyOp(inst.Arg)&^context == 0 {
			follow(inst.Out)
		}
	}
	s.stack = stack
}

// matched returns the patterns that have matched, and ends their other threads.
func (p *program) matched(s *state) (patterns []int) {
	for i := range s.threads {
		s.stack = appendBits(s.stack[:0], i, s.threads[i]&p.matches[i])
		for _, pc := range s.stack {
			patterns = append(patterns, int(p.insts[pc].Arg))
			for ; pc > 0 && !p.matches.has(pc-1); pc-- {
				s.threads.remove(pc - 1)
			}
		}
	}
	return patterns
}

// settled reports whether no further pattern can match after a state.
func (p *program) settled(s *state) bool {
	for i, threads := range s.threads {
		if threads&^p.matches[i] != 0 || p.pending[i]&^threads != 0 {
			return false
		}
	}
	return true
}

// simulate runs the rest of a line from a state, and returns the patterns that match.
func (p *program) simulate(s *state, text []byte, cut cuts) []int {
	for len(text) > 0 {
		class, size := p.firstClass(text)
		if text = text[size:]; !p.step(s, class) && p.settled(s) {
			break
		}
	}
	if !cut.end {
		p.step(s, p.endClass())
	}
	return p.matched(s)
}
