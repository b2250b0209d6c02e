package cause

import (
	"math"
	"slices"
	"strings"
)

// Limits on an excerpt.
const (
	maxLines  = 30
	maxBlocks = 3
)

// How the lines of an excerpt are shared out.
const (
	causeBefore, causeAfter   = 4, 8 // around the cause
	secondBefore, secondAfter = 2, 4 // around the next most telling line
	endLines                  = 10   // the last that the step said
)

// Excerpt returns the positions of the lines to quote, in order. It shows the
// cause in its context, how the step ended, and the most telling line that is
// in neither. Lines left over lengthen the blocks.
func Excerpt(lines []Line, cause int) []int {
	e := excerpt{lines: lines, shown: make([]bool, len(lines))}
	e.show(cause, causeBefore, causeAfter)
	end := lastWords(ownLines(lines))
	e.show(end, endLines-1, 0)

	weights := weigh(lines)
	for e.blocks() < maxBlocks && e.count < maxLines {
		for i, l := range lines {
			if e.shown[i] || strength(l.Kinds) <= weightPlain {
				weights[i] = math.Inf(-1)
			}
		}
		next := heaviest(weights)
		if next < 0 {
			break
		}
		e.show(next, secondBefore, secondAfter)
	}
	e.show(cause, causeBefore, maxLines)
	e.show(cause, maxLines, 0)
	e.show(end, maxLines, 0)
	return e.positions()
}

// lastWords returns the last line that is more than an echo of the failure.
func lastWords(lines []Line) int {
	kinds := kindsOf(lines)
	for i, k := range slices.Backward(kinds[:CleanupStart(kinds)]) {
		if strength(k) > weightEcho {
			return i
		}
	}
	return len(lines) - 1
}

type excerpt struct {
	lines []Line
	shown []bool
	count int
}

// show adds a line and those around it, as far as the limits allow.
func (e *excerpt) show(at, before, after int) {
	if !e.shown[at] && e.blocks() == maxBlocks {
		return
	}
	e.add(at)
	for i := at + 1; i <= at+after && e.follows(i); i++ {
		e.add(i)
	}
	for i := at - 1; i >= at-before && e.follows(i+1); i-- {
		e.add(i)
	}
}

func (e *excerpt) add(at int) {
	if !e.shown[at] && e.count < maxLines {
		e.shown[at] = true
		e.count++
	}
}

// follows reports whether a line comes straight after the one before it in its file.
func (e *excerpt) follows(at int) bool {
	return at > 0 && at < len(e.lines) && e.lines[at].Number-e.lines[at-1].Number <= 1
}

func (e *excerpt) blocks() (n int) {
	for i, shown := range e.shown {
		if shown && (!e.follows(i) || !e.shown[i-1]) {
			n++
		}
	}
	return n
}

func (e *excerpt) empty(at int) bool { return strings.TrimSpace(e.lines[at].Text) == "" }

// positions returns the lines shown, without empty ones at a block's edge.
func (e *excerpt) positions() []int {
	for i := range e.lines {
		if e.empty(i) && (!e.follows(i) || !e.shown[i-1]) {
			e.shown[i] = false
		}
	}
	var at []int
	for i := range slices.Backward(e.lines) {
		if e.empty(i) && (!e.follows(i+1) || !e.shown[i+1]) {
			e.shown[i] = false
		}
		if e.shown[i] {
			at = append(at, i)
		}
	}
	slices.Reverse(at)
	return at
}
