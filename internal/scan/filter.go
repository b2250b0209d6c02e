package scan

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// A gram describes one pass of the prefilter: it looks up width bytes at every
// stride-th place. It so finds any literal of width+stride-1 bytes or more.
type gram struct {
	width, stride int
	cost          float64 // of one more literal; see cost
}

// grams go from the quickest and most selective to the least. A pass that has no
// literals is not made.
var grams = [...]gram{{8, 4, 1e-8}, {4, 2, 2e-6}, {3, 1, 1e-4}, {2, 1, 1e-3}}

// gramFor returns the index of the best gram for a literal's length, or -1.
func gramFor(length int) int {
	return slices.IndexFunc(grams[:], func(g gram) bool { return length >= g.width+g.stride-1 })
}

const (
	hashBits = 16
	// probeBytes is how much text is probed before the places found are checked.
	probeBytes = 4 << 10
	// caseBits makes a word the same in either case. It also confuses some other
	// bytes, which only lets a few more places through.
	caseBits = 0x2020202020202020
)

// A filter finds where any of many literals occurs, in time that hardly depends
// on their number.
type filter struct {
	gram
	multiplier uint64 // shifted left so that it ignores the bytes past width
	present    [1 << hashBits]byte
	first      [1<<(hashBits-bucketShift) + 1]int32 // each bucket's start in keys
	keys       []key
}

const bucketShift = 3

// A key is a piece of a literal.
type key struct {
	word    uint64
	offset  int // in the literal
	literal *needle
}

// A needle is a literal, and the patterns that need it.
type needle struct {
	literal
	patterns []int
}

func newFilter(g gram, needles []*needle) *filter {
	f := &filter{gram: g, multiplier: 0x9e3779b97f4a7c15 << (64 - 8*g.width)}
	for _, n := range needles {
		// Wherever the literal starts, one of these pieces meets a probe.
		for residue := range g.stride {
			offset := f.rarest(n.text, residue)
			var piece [8]byte
			copy(piece[:], n.text[offset:])
			f.keys = append(f.keys, key{f.word(piece[:]), offset, n})
		}
	}
	slices.SortFunc(f.keys, func(a, b key) int { return cmp.Compare(f.hash(a.word), f.hash(b.word)) })
	for _, k := range f.keys {
		f.present[f.hash(k.word)] = 1
		f.first[f.hash(k.word)>>bucketShift+1]++
	}
	for i := 1; i < len(f.first); i++ {
		f.first[i] += f.first[i-1]
	}
	return f
}

// rarest returns the offset of the least likely piece of text, among those at
// residue plus a multiple of the stride.
func (f *filter) rarest(text string, residue int) (offset int) {
	least := math.Inf(1)
	for i := residue; i+f.width <= len(text); i += f.stride {
		p := 1.0
		for _, c := range []byte(text[i : i+f.width]) {
			p *= max(byteChance[c], byteChance[c|caseBit])
		}
		if p < least {
			offset, least = i, p
		}
	}
	return offset
}

func (f *filter) word(b []byte) uint64 {
	return (binary.LittleEndian.Uint64(b) | caseBits) & (math.MaxUint64 >> (64 - 8*f.width))
}

func (f *filter) hash(word uint64) uint64 { return word * f.multiplier >> (64 - hashBits) }

// find calls found with every needle that lies within text[from:to], and perhaps
// some that overlap its ends. The text must have a margin beyond both.
func (f *filter) find(text []byte, from, to int, places *[probeBytes]uint16, found func(n *needle, start int)) {
	for ; from < to; from += probeBytes {
		n := f.probe(text[from:min(to, from+probeBytes)+8], places)
		for _, place := range places[:n] {
			at := from + int(place)
			word := f.word(text[at:])
			bucket := f.hash(word) >> bucketShift
			for _, k := range f.keys[f.first[bucket]:f.first[bucket+1]] {
				if k.word == word && k.literal.at(text, at-k.offset) {
					found(k.literal, at-k.offset)
				}
			}
		}
	}
}

// probe lists the places in text, but for its last 8 bytes, whose hash is
// present. It does not branch on what it finds, which could not be predicted.
func (f *filter) probe(text []byte, places *[probeBytes]uint16) (n int) {
	multiplier, stride, present := f.multiplier, f.stride, &f.present
	for i := 0; i < len(text)-8; i += stride {
		places[n&(probeBytes-1)] = uint16(i)
		n += int(present[(binary.LittleEndian.Uint64(text[i:i+8])|caseBits)*multiplier>>(64-hashBits)])
	}
	return n
}

// at reports whether the literal starts at an offset of text.
func (l *literal) at(text []byte, start int) bool {
	if start < 0 || start+len(l.text) > len(text) {
		return false
	}
	for i, c := range text[start : start+len(l.text)] {
		if c|l.fold[i] != l.text[i] {
			return false
		}
	}
	return true
}
