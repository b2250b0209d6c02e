package scan

import (
	"encoding/binary"
	"math/bits"
)

const (
	nibbleWidth   = minMedium - 1
	nibbleBuckets = 8
	// maxNibbleChance is how much a filter may let through before another pass, or one
	// of a hash filter, is cheaper. It never takes more than maxNibbleNeedles.
	maxNibbleChance  = 5e-4
	maxNibbleNeedles = 256
)

// A nibbleFilter finds a few needles, however short, by four bytes of each. It tests
// every place, which vector instructions do 32 at a time. The method is known as Teddy.
type nibbleFilter struct {
	// byByte says which buckets allow a byte: its i-th lowest byte is for offset i in a piece.
	// The tables say the same, as exactly as vector instructions can look it up.
	byByte  [256]uint32
	tables  nibbleTables
	ascii   asciiTables
	buckets [nibbleBuckets][]piece
	chance  float64 // estimated, of marking any given place
}

// nibbleTables says, for each offset in a piece, which buckets allow each value
// of the low and the high half of the byte there.
type nibbleTables [nibbleWidth]struct{ low, high [16]byte }

// asciiTables does so for all but the top bit of each byte.
type asciiTables [nibbleWidth][128]byte

// newNibbleFilters halves the needles until each part suits a filter.
func newNibbleFilters(needles []*needle) []filter {
	if f := newNibbleFilter(needles); f != nil {
		return []filter{f}
	}
	half := len(needles) / 2
	return append(newNibbleFilters(needles[:half]), newNibbleFilters(needles[half:])...)
}

// newNibbleFilter returns nil if the needles are too many for one filter.
func newNibbleFilter(needles []*needle) *nibbleFilter {
	if len(needles) > maxNibbleNeedles {
		return nil
	}
	pieces := make([]piece, len(needles))
	for i, n := range needles {
		pieces[i] = newPiece(n, rarestPiece(n.text, appendChances(make([]float64, 0, minLong), n.text), nibbleWidth, 0, 1))
	}
	f := new(nibbleFilter)
	for i, b := range shareOut(pieces) {
		f.buckets[i], f.chance = b.pieces, f.chance+b.chance
	}
	if f.chance > maxNibbleChance && len(needles) > 2*nibbleBuckets {
		return nil
	}
	for bucket, pieces := range f.buckets {
		for _, p := range pieces {
			f.allow(bucket, p)
		}
	}
	return f
}

func (f *nibbleFilter) allow(bucket int, p piece) {
	allow := func(offset int, c byte) {
		f.tables[offset].low[c&15] |= 1 << bucket
		f.tables[offset].high[c>>4] |= 1 << bucket
		f.ascii[offset][c&127] |= 1 << bucket
		f.byByte[c] |= 1 << (8*offset + bucket)
	}
	text, fold := p.needle.text[p.offset:], p.needle.fold[p.offset:]
	for i := range min(len(text), nibbleWidth) {
		allow(i, text[i])
		allow(i, text[i]&^fold[i])
	}
	for i := len(text); i < nibbleWidth; i++ {
		for c := range 256 {
			allow(i, byte(c))
		}
	}
}

func (f *nibbleFilter) find(text []byte, from, to int, found func(*needle, int)) {
	for from < to {
		at, set := f.next(text, from, to)
		f.check(text, at, set, found)
		from = at + max(groupBytes, bits.Len64(set))
	}
}

// check looks for needles at the places that a set marks, counting from an offset.
func (f *nibbleFilter) check(text []byte, from int, set uint64, found func(*needle, int)) {
	for ; set != 0; set &= set - 1 {
		at := from + bits.TrailingZeros64(set)
		word := binary.LittleEndian.Uint64(text[at:])
		for buckets := f.bucketsAt(text[at:]); buckets != 0; buckets &= buckets - 1 {
			pieces := f.buckets[bits.TrailingZeros8(buckets)]
			for i := range pieces {
				if p := &pieces[i]; p.is(word) && p.needle.at(text, at-int(p.offset)) {
					found(p.needle, at-int(p.offset))
				}
			}
		}
	}
}

// bucketsAt returns those whose pieces may start text.
func (f *nibbleFilter) bucketsAt(text []byte) byte {
	return byte(f.byByte[text[0]] & (f.byByte[text[1]] >> 8) & (f.byByte[text[2]] >> 16) & (f.byByte[text[3]] >> 24))
}

// nextPortable finds the first places from an offset where a piece may start. They are
// the bits of set, counting from at; none is left out up to the last of them, or in the
// first groupBytes. If there is none before to, at is to or beyond.
func (f *nibbleFilter) nextPortable(text []byte, from, to int) (at int, set uint64) {
	for at = from; at < to; at += groupBytes {
		var alive uint32 // its i-th lowest byte has the buckets that allow the last i+1 bytes
		for i, c := range (*[groupBytes + nibbleWidth - 1]byte)(text[at:]) {
			if alive = (alive<<8 | 0xff) & f.byByte[c]; alive>>24 != 0 {
				set |= 1 << uint(i-(nibbleWidth-1))
			}
		}
		if set != 0 {
			break
		}
	}
	return at, set
}
