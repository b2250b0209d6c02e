package scan

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// A needle is a literal, and the alternatives that need it.
type needle struct {
	literal
	users []int // in Matcher.filtered
	head  word
}

// A word has up to eight bytes of a literal's text and fold, and a mask of those
// that exist.
type word struct{ text, fold, mask uint64 }

func newNeedle(l literal) *needle { return &needle{literal: l, head: l.word(0)} }

func (l literal) word(offset int) word {
	return word{firstWord(l.text[offset:]), firstWord(l.fold[offset:]), 1<<(8*min(len(l.text)-offset, 8)) - 1}
}

func firstWord(s string) uint64 {
	var word [8]byte
	copy(word[:], s)
	return binary.LittleEndian.Uint64(word[:])
}

func (w *word) is(text uint64) bool { return (text|w.fold)&w.mask == w.text }

// at reports whether the needle starts at an offset, which may lie outside the text.
func (n *needle) at(text []byte, start int) bool {
	if start < 0 || start+len(n.text) > len(text) || !n.head.is(binary.LittleEndian.Uint64(text[start:])) {
		return false
	}
	for i := len(n.text) - 1; i >= 8; i-- {
		if text[start+i]|n.fold[i] != n.text[i] {
			return false
		}
	}
	return true
}

// A piece is the part of a needle that a filter looks for.
type piece struct {
	word
	needle *needle
	offset int32 // in the needle
	next   int32 // in a hashFilter, the next with the same hash, or 0
}

func newPiece(n *needle, offset int) piece {
	return piece{word: n.word(offset), needle: n, offset: int32(offset)}
}

// appendChances appends how likely each byte of text is, given the one before.
func appendChances(chances []float64, text string) []float64 {
	var last byte
	for _, c := range []byte(text) {
		p := chanceAfter(last, c)
		if isLetter(c) && !isLetter(last) {
			p /= 4 // the rest of a word follows from its start, but the next word does not
		}
		chances, last = append(chances, p), c
	}
	return chances
}

// predictWords corrects a text's appendChances for a piece that is as long as a word, and so
// is rare only if it spans two: logs are full of the words and hosts that rules name.
func predictWords(chances []float64, text string) {
	for i := 2; i < len(text); i++ {
		switch last := text[i-1]; {
		case isLetter(text[i-2]) && isLetter(last) && (isLetter(text[i]) || text[i] == ' '):
			chances[i] = max(chances[i], 0.5)
		case isLetter(text[i]) && !isLetter(last) && last != ' ':
			chances[i] = byteChance[text[i]]
		}
	}
}

// rarestPiece returns the offset of the least likely width bytes of text, among those
// at first plus a multiple of stride. It takes the text's appendChances.
func rarestPiece(text string, chances []float64, width, first, stride int) (offset int) {
	least := math.Inf(1)
	for i := first; i+width <= len(text); i += stride {
		p := byteChance[text[i]]
		for _, next := range chances[i+1 : i+width] {
			p *= next
		}
		if p < least {
			offset, least = i, p
		}
	}
	return offset
}

// A filter finds where any of many needles occurs.
type filter interface {
	// find calls found with every needle that lies within text[from:to], and
	// perhaps some near its ends. The text must have a margin beyond both.
	find(text []byte, from, to int, found func(n *needle, start int))
}

// newFilters shares out needles by length. Each filter is a pass over the text,
// and those for longer needles are the more selective.
func newFilters(needles []*needle) (filters []filter) {
	var long, medium, short []*needle
	for _, n := range needles {
		switch {
		case len(n.text) >= minLong && !isPadded(n.text):
			long = append(long, n)
		case len(n.text) >= minMedium:
			medium = append(medium, n)
		default:
			short = append(short, n)
		}
	}
	if len(long) > 0 {
		filters = append(filters, newHashFilter(long, 8, 4))
	}
	if len(medium) > 0 {
		if f := newNibbleFilter(slices.Concat(medium, short)); f != nil {
			return append(filters, f)
		}
		filters = append(filters, newHashFilter(medium, 4, 2))
	}
	if len(short) > 0 {
		filters = append(filters, newNibbleFilters(short)...)
	}
	return filters
}

// isPadded reports whether a long text is a few bytes and a run of one other, as a word in a table is. At
// some of the places where it may start, the long filter would look for the run alone, and logs are full of those.
func isPadded(text string) bool {
	uniform := func(s string) bool { return strings.Count(s, s[:1]) == len(s) }
	for residue := range probeStride {
		onlyRuns := true
		for i := residue; i+8 <= len(text); i += probeStride {
			onlyRuns = onlyRuns && uniform(text[i:i+8])
		}
		if onlyRuns {
			return !uniform(text)
		}
	}
	return false
}

// The shortest needles that each hash filter can find: its width and stride, less one.
const (
	minLong   = 8 + 4 - 1
	minMedium = 4 + 2 - 1
)
