package scan

import (
	"math"
	"math/bits"
	"slices"
)

// A nibbleSet is what one bucket allows: a bit for each value in nibbleTables.
type nibbleSet [nibbleWidth]struct{ low, high uint16 }

// A bucket is some pieces that share a bit of a nibbleFilter's tables. It allows every
// mixture of their bytes' halves, so it had best hold pieces that are alike.
type bucket struct {
	pieces []piece
	set    nibbleSet
	chance float64 // of set
}

func newBucket(p piece) bucket {
	var s nibbleSet
	text, fold := p.needle.text[p.offset:], p.needle.fold[p.offset:]
	for i := range s {
		if i >= len(text) {
			s[i].low, s[i].high = math.MaxUint16, math.MaxUint16
			continue
		}
		s[i].low = 1 << (text[i] & 15)
		s[i].high = 1<<(text[i]>>4) | 1<<(text[i]&^fold[i]>>4)
	}
	return bucket{[]piece{p}, s, s.chance()}
}

func (b *bucket) absorb(other *bucket) {
	b.pieces, b.set = append(b.pieces, other.pieces...), b.set.union(other.set)
	b.chance = b.set.chance()
}

// waste estimates what two buckets would let through as one, and neither does alone.
func (b *bucket) waste(other *bucket) float64 {
	return b.set.union(other.set).chance() - b.chance - other.chance
}

// maxOpenBuckets bounds the pairs that shareOut compares.
const maxOpenBuckets = 3 * nibbleBuckets

// shareOut puts pieces into at most nibbleBuckets buckets, by joining the two that
// waste the least for as long as there are too many.
func shareOut(pieces []piece) []bucket {
	var buckets []bucket
	var wastes [][]float64 // of each bucket with those before it
	add := func(b bucket) {
		row := make([]float64, len(buckets))
		for i := range row {
			row[i] = b.waste(&buckets[i])
		}
		buckets, wastes = append(buckets, b), append(wastes, row)
	}
	remove := func(i int) bucket {
		b := buckets[i]
		buckets, wastes = slices.Delete(buckets, i, i+1), slices.Delete(wastes, i, i+1)
		for later := i; later < len(wastes); later++ {
			wastes[later] = slices.Delete(wastes[later], i, i+1)
		}
		return b
	}
	for len(pieces) > 0 || len(buckets) > nibbleBuckets {
		if len(pieces) > 0 && len(buckets) < maxOpenBuckets {
			add(newBucket(pieces[0]))
			pieces = pieces[1:]
			continue
		}
		later, earlier := 1, 0
		for i, row := range wastes {
			for j, waste := range row {
				if waste < wastes[later][earlier] {
					later, earlier = i, j
				}
			}
		}
		b, joined := remove(later), remove(earlier)
		joined.absorb(&b)
		add(joined)
	}
	return buckets
}

func (s nibbleSet) union(other nibbleSet) nibbleSet {
	for i := range s {
		s[i].low |= other[i].low
		s[i].high |= other[i].high
	}
	return s
}

func (s nibbleSet) chance() float64 {
	chance := 1.0
	for _, allowed := range s {
		sum := 0.0
		for high := allowed.high; high != 0; high &= high - 1 {
			row := &rowChances[bits.TrailingZeros16(high)]
			sum += row[0][allowed.low&15] + row[1][allowed.low>>4&15] + row[2][allowed.low>>8&15] + row[3][allowed.low>>12]
		}
		chance *= sum / totalByteChance
	}
	return chance
}

// rowChances sums byteChance in advance: for a high half, for each quarter of the
// low halves, and for each set of those four.
var rowChances = func() (sums [16][4][16]float64) {
	for c, chance := range byteChance {
		for set := range 16 {
			sums[c>>4][c>>2&3][set] += chance * float64(set>>(c&3)&1)
		}
	}
	return sums
}()
