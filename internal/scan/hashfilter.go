package scan

import (
	"encoding/binary"
	"math/bits"
)

const (
	// A table has a word or two for each piece, and from 4 to 32 KB, so that it
	// stays in the nearest cache.
	minPresentBits, maxPresentBits = 10, 13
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
	present     []uint32 // three bits for each hash; see place
	spare       uint32   // the bits of a hash's high half that present has no use for
	first       []int32  // the first piece for each value of a hash's high bits, or 0
	pieces      []piece  // the first is unused
}

func newHashFilter(needles []*needle, width, stride int) *hashFilter {
	presentBits := min(max(bits.Len(uint(len(needles)*stride)), minPresentBits), maxPresentBits)
	f := &hashFilter{
		width: width, stride: stride,
		multipliers: [2]uint32{0x9e3779b1, 0x85ebca6b * uint32(width/8)},
		present:     make([]uint32, 1<<presentBits),
		spare:       uint32(16 - presentBits),
		first:       make([]int32, 4<<bits.Len(uint(len(needles)*stride))),
		pieces:      make([]piece, 1, 1+len(needles)*stride),
	}
	var chances []float64
	for _, n := range needles {
		if chances = appendChances(chances[:0], n.text); width == 8 {
			predictWords(chances, n.text)
		}
		// Wherever the needle starts, one of these pieces meets a probe.
		for residue := range stride {
			p := newPiece(n, rarestPiece(n.text, chances, width, residue, stride))
			hash := f.hash(p.text)
			word, a, b, c := f.place(hash)
			f.present[word] |= 1<<31>>a | 1<<31>>b | 1<<31>>c
			first := f.chain(hash)
			p.next, *first = *first, int32(len(f.pieces))
			f.pieces = append(f.pieces, p)
		}
	}
	return f
}

func (f *hashFilter) hash(word uint64) uint32 {
	word |= caseBits
	return uint32(word)*f.multipliers[0] + uint32(word>>32)*f.multipliers[1]
}

// place returns a hash's word of present, and the shifts that bring its three bits to the top.
func (f *hashFilter) place(hash uint32) (word, a, b, c uint32) {
	hash >>= f.spare & 31
	return hash >> 16, hash >> 11 & 31, hash >> 6 & 31, hash & 31
}

func (f *hashFilter) chain(hash uint32) *int32 {
	return &f.first[uint64(hash)*uint64(len(f.first))>>32]
}

// A suspect is a place whose hash is present, and the first piece of its chain.
type suspect struct{ at, piece int32 }

func (f *hashFilter) find(text []byte, from, to int, found func(*needle, int)) {
	var (
		marks [spanBytes / groupBytes]byte
		room  [128]suspect // twice as many as a word of marks has
	)
	suspects := room[:0]
	for ; from < to; from += spanBytes {
		groups := (min(to-from, spanBytes) + groupBytes - 1) / groupBytes
		clear(marks[groups:])
		for phase := 0; phase < probeStride; phase += f.stride {
			f.probe(text[from+phase:], marks[:groups])
			for i := 0; i < groups; i += 8 {
				for set := binary.LittleEndian.Uint64(marks[i:]); set != 0; set &= set - 1 {
					suspects = append(suspects, suspect{at: int32(from + phase + i*groupBytes + bits.TrailingZeros64(set)*probeStride)})
				}
				if len(suspects) >= len(room)/2 {
					f.check(text, suspects, found)
					suspects = room[:0]
				}
			}
		}
	}
	f.check(text, suspects, found)
}

// check looks for needles at some places. The chains are looked up first, in a loop of their
// own, so that their cache misses overlap.
func (f *hashFilter) check(text []byte, suspects []suspect, found func(*needle, int)) {
	for i, s := range suspects {
		word := binary.LittleEndian.Uint64(text[s.at:])
		first := *f.chain(f.hash(word))
		p := &f.pieces[first]
		if next := p.next; !p.is(word) {
			first = next
		}
		suspects[i].piece = first
	}
	for _, s := range suspects {
		word, at := binary.LittleEndian.Uint64(text[s.at:]), int(s.at)
		for i := s.piece; i != 0; i = f.pieces[i].next {
			if p := &f.pieces[i]; p.is(word) && p.needle.at(text, at-int(p.offset)) {
				found(p.needle, at-int(p.offset))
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
			word, a, b, c := f.place(f.hash(binary.LittleEndian.Uint64(group[n*probeStride:])))
			return (f.present[word] << a) & (f.present[word] << b) & (f.present[word] << c) >> 31
		}
		marks[i] = byte(at(0) + 2*at(1) + 4*(at(2)+2*at(3)) + 16*(at(4)+2*at(5)+4*(at(6)+2*at(7))))
	}
}
