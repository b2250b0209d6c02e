package scan

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	hashBits   = 16
	bucketBits = 13
	// caseBits makes a word the same in either case. It also confuses some other
	// bytes, which only lets a few more places through.
	caseBits = 0x2020202020202020
	// The probe looks at every fourth place, and reports on 32 bytes at a time.
	probeStride = 4
	groupBytes  = 32
	// spanBytes is how much text is probed before the places found are checked.
	spanBytes = 64 * groupBytes
)

// A hashFilter looks up a hash of width bytes at every stride-th place. Its time
// hardly depends on the number of needles.
type hashFilter struct {
	width, stride int
	// multipliers are for the halves of a word. The second is zero if width is 4.
	multipliers [2]uint32
	present     [1 << hashBits]byte
	first       [1<<bucketBits + 1]int32 // each bucket's start in pieces
	pieces      []piece
}

// A piece is width bytes of a needle.
type piece struct {
	word   uint64
	offset int
	needle *needle
}

func newHashFilter(needles []*needle, width, stride int) *hashFilter {
	f := &hashFilter{width: width, stride: stride, multipliers: [2]uint32{0x9e3779b1, 0x85ebca6b * uint32(width/8)}}
	for _, n := range needles {
		// Wherever the needle starts, one of these pieces meets a probe.
		for residue := range stride {
			offset := f.rarest(n.text, residue)
			f.pieces = append(f.pieces, piece{f.word(firstWord(n.text[offset:])), offset, n})
		}
	}
	slices.SortFunc(f.pieces, func(a, b piece) int { return cmp.Compare(f.bucket(a.word), f.bucket(b.word)) })
	for _, p := range f.pieces {
		f.present[f.hash(p.word)] = 1
		f.first[f.bucket(p.word)+1]++
	}
	for i := 1; i < len(f.first); i++ {
		f.first[i] += f.first[i-1]
	}
	return f
}

// rarest returns the offset of the least likely piece of text, among those at
// residue plus a multiple of the stride.
func (f *hashFilter) rarest(text string, residue int) (offset int) {
	least := math.Inf(1)
	for i := residue; i+f.width <= len(text); i += f.stride {
		p := byteChance[text[i]|caseBit]
		for j := i + 1; j < i+f.width; j++ {
			p *= chanceAfter(text[j-1]|caseBit, text[j]|caseBit)
		}
		if p < least {
			offset, least = i, p
		}
	}
	return offset
}

func (f *hashFilter) word(w uint64) uint64 {
	return (w | caseBits) << uint(64-8*f.width) >> uint(64-8*f.width)
}

func (f *hashFilter) hash(word uint64) uint16 {
	return uint16((uint32(word)*f.multipliers[0] + uint32(word>>32)*f.multipliers[1]) >> (32 - hashBits))
}

func (f *hashFilter) bucket(word uint64) uint16 { return f.hash(word) >> (hashBits - bucketBits) }

func (f *hashFilter) find(text []byte, from, to int, found func(*needle, int)) {
	var marks [spanBytes / groupBytes]byte
	for ; from < to; from += spanBytes {
		groups := (min(to-from, spanBytes) + groupBytes - 1) / groupBytes
		clear(marks[groups:])
		for phase := 0; phase < probeStride; phase += f.stride {
			f.probe(text[from+phase:], marks[:groups])
			for i := 0; i < groups; i += 8 {
				for set := binary.LittleEndian.Uint64(marks[i:]); set != 0; set &= set - 1 {
					at := from + phase + i*groupBytes + bits.TrailingZeros64(set)*probeStride
					word := f.word(binary.LittleEndian.Uint64(text[at:]))
					bucket := f.bucket(word)
					for _, p := range f.pieces[f.first[bucket]:f.first[bucket+1]] {
						if p.word == word && p.needle.at(text, at-p.offset) {
							found(p.needle, at-p.offset)
						}
					}
				}
			}
		}
	}
}

// probePortable sets a bit of marks for each place in text whose hash is present. It
// does not branch on what it finds, which could not be predicted.
func (f *hashFilter) probePortable(text, marks []byte) {
	for i := range marks {
		group := (*[groupBytes + 4]byte)(text[i*groupBytes:])
		at := func(n int) uint32 {
			return uint32(f.present[f.hash(binary.LittleEndian.Uint64(group[n*probeStride:])|caseBits)])
		}
		marks[i] = byte(at(0) + 2*at(1) + 4*(at(2)+2*at(3)) + 16*(at(4)+2*at(5)+4*(at(6)+2*at(7))))
	}
}
