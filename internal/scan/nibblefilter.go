package scan

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

const (
	nibbleWidth   = minMedium - 1
	nibbleBuckets = 8
	// maxNibbleNeedles is how many one filter takes before its buckets let so much
	// through that another pass is cheaper.
	maxNibbleNeedles = 4 * nibbleBuckets
)

// A nibbleFilter finds needles too short to hash. It tests every place, which
// vector instructions do 32 at a time. The method is known as Teddy.
type nibbleFilter struct {
	tables nibbleTables
	// byByte joins the tables: its i-th lowest byte is for offset i.
	byByte  [256]uint32
	buckets [nibbleBuckets][]*needle
}

// nibbleTables says, for each offset in a needle, which buckets allow each value
// of the low and the high half of the byte there.
type nibbleTables [nibbleWidth]struct{ low, high [16]byte }

func newNibbleFilters(needles []*needle) (filters []filter) {
	// Needles that are alike should share a bucket.
	slices.SortFunc(needles, func(a, b *needle) int {
		return cmp.Or(len(a.text)-len(b.text), strings.Compare(a.text, b.text))
	})
	for part := range slices.Chunk(needles, maxNibbleNeedles) {
		f := new(nibbleFilter)
		for i, n := range part {
			f.add(n, i*nibbleBuckets/len(part))
		}
		for c := range f.byByte {
			for i, t := range f.tables {
				f.byByte[c] |= uint32(t.low[c&15]&t.high[c>>4]) << (8 * i)
			}
		}
		filters = append(filters, f)
	}
	return filters
}

func (f *nibbleFilter) add(n *needle, bucket int) {
	f.buckets[bucket] = append(f.buckets[bucket], n)
	for i := range f.tables {
		t := &f.tables[i]
		for c := range 256 {
			if i >= len(n.text) || byte(c)|n.fold[i] == n.text[i] {
				t.low[c&15] |= 1 << bucket
				t.high[c>>4] |= 1 << bucket
			}
		}
	}
}

func (f *nibbleFilter) find(text []byte, from, to int, found func(*needle, int)) {
	var marks [spanBytes / groupBytes]uint32
	for ; from < to; from += spanBytes {
		groups := (min(to-from, spanBytes) + groupBytes - 1) / groupBytes
		f.mark(text[from:from+groups*groupBytes+nibbleWidth], marks[:groups])
		for i, set := range marks[:groups] {
			for ; set != 0; set &= set - 1 {
				at := from + i*groupBytes + bits.TrailingZeros32(set)
				for buckets := f.bucketsAt(text[at:]); buckets != 0; buckets &= buckets - 1 {
					for _, n := range f.buckets[bits.TrailingZeros8(buckets)] {
						if n.head.at(text, at) {
							found(n, at)
						}
					}
				}
			}
		}
	}
}

// bucketsAt returns those whose needles may start text.
func (f *nibbleFilter) bucketsAt(text []byte) byte {
	return byte(f.byByte[text[0]] & (f.byByte[text[1]] >> 8) & (f.byByte[text[2]] >> 16) & (f.byByte[text[3]] >> 24))
}

// markPortable sets a bit of marks for each place in text where a needle may start.
func (f *nibbleFilter) markPortable(text []byte, marks []uint32) {
	clear(marks)
	var alive uint32 // its i-th lowest byte has the buckets that allow the last i+1 bytes
	for i, c := range text[:len(marks)*groupBytes+nibbleWidth-1] {
		if alive = (alive<<8 | 0xff) & f.byByte[c]; alive>>24 != 0 {
			at := uint(i - (nibbleWidth - 1))
			marks[at/groupBytes] |= 1 << (at % groupBytes)
		}
	}
}
