package scan

import "encoding/binary"

// A needle is a literal, and the alternatives that need it.
type needle struct {
	literal
	users []int // in Matcher.filtered
	head  head
}

// A head has the first eight bytes of a literal's text and fold, and a mask of
// those that exist.
type head struct{ text, fold, mask uint64 }

func newNeedle(l literal) *needle {
	return &needle{literal: l, head: head{firstWord(l.text), firstWord(l.fold), 1<<(8*min(len(l.text), 8)) - 1}}
}

func firstWord(s string) uint64 {
	var word [8]byte
	copy(word[:], s)
	return binary.LittleEndian.Uint64(word[:])
}

func (h *head) at(text []byte, start int) bool {
	return (binary.LittleEndian.Uint64(text[start:])|h.fold)&h.mask == h.text
}

// restAt reports whether what follows the needle's head is there too.
func (n *needle) restAt(text []byte, start int) bool {
	if start+len(n.text) > len(text) {
		return false
	}
	for i := 8; i < len(n.text); i++ {
		if text[start+i]|n.fold[i] != n.text[i] {
			return false
		}
	}
	return true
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
		case len(n.text) >= minLong:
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
		filters = append(filters, newHashFilter(medium, 4, 2))
	}
	return append(filters, newNibbleFilters(short)...)
}

// The shortest needles that each hash filter can find: its width and stride, less one.
const (
	minLong   = 8 + 4 - 1
	minMedium = 4 + 2 - 1
)
