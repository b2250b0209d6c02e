package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// maxBlankPieces bounds the lines that a run of carriage returns stands for.
const maxBlankPieces = 3

// isProgress reports whether the text before a carriage return was there only to
// be overwritten by the raw text after it. In doubt it is a line of its own, for
// one test's output must never be taken for another's.
func isProgress(text, next []byte) bool {
	return blank(text) || overwrites(next, text)
}

func overwrites(next, text []byte) bool {
	return next[0] <= ' ' && wipes(next) || hasPercentage(text) || countsOn(text, next)
}

// addProgress is a quick way through pieces of progress that have no prefix, and each end
// in one carriage return. No segment may be open. It returns the rest of raw, and the
// start of the segment that it leaves open.
func (p *page) addProgress(raw []byte) (rest []byte, start int) {
	p.text = slices.Grow(p.text, len(raw))
	for timestamp(raw) == 0 {
		start = len(p.text)
		read, written := copyText(p.text[start:start+len(raw)], raw)
		p.text = p.text[:start+written]
		if read+1 >= len(raw) || raw[read] != '\r' || raw[read+1] <= '\r' {
			return raw[read:], start
		}
		piece, next := p.text[start:], raw[read+1:]
		switch {
		case spaces(piece) == written:
			p.text, raw = p.text[:start], next
		case mayHavePrefix(piece) && prefixSize(piece) > 0 || !overwrites(next, piece):
			return raw[read:], start
		case read == written && len(next) > read && next[read] == '\r':
			p.endSegment()
			raw = next[p.addRepeats(raw, read+1):]
		default:
			p.endSegment()
			raw = next
		}
	}
	return raw, len(p.text)
}

// addRepeats follows the piece that starts raw, which is progress as it stands and has some
// size with its carriage return. Most pieces differ from the one before in their digits
// alone, and then all but the last are progress too. It adds those, and returns their size.
func (p *page) addRepeats(raw []byte, size int) int {
	if piece := raw[:size]; !slices.ContainsFunc(piece, isDigit) || mayHavePrefix(piece) && hasTaskDigit(piece) {
		return 0
	}
	next := raw[size:]
	total := int(max(uint32(sameForm(raw, next))/uint32(size), 1)-1) * size
	end := len(p.text) + size - 1
	text, segments, line := append(p.text, next[:total]...), p.segments, int32(len(p.lines))
	for ; end < len(text); end += size {
		text[end], segments = '\n', append(segments, segment{int32(end), line})
	}
	p.text, p.segments = text, segments
	return total
}

// wipes reports whether raw starts by erasing the line.
func wipes(raw []byte) bool {
	if len(raw) > 0 && raw[0] == '\x1b' {
		n, _ := escape(raw[1:])
		return raw[n] == 'K'
	}
	n := spaces(raw)
	return n >= minWipe && n < len(raw) && raw[n] == '\r'
}

// minWipe tells spaces that erase a line from a blank line's indentation.
const minWipe = 9

func hasPercentage(text []byte) bool {
	i := bytes.IndexByte(text, '%')
	return i > 0 && '0' <= text[i-1] && text[i-1] <= '9'
}

// countsOn reports whether text has a number, and next starts with the same letters.
func countsOn(text, next []byte) bool {
	if !slices.ContainsFunc(text, isDigit) {
		return false
	}
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i+8 <= len(text) && j+8 <= len(next) { // they differ in few places
			if differ := wordsDiffer(text[i:], next[j:]); differ != 0 {
				same := bits.TrailingZeros64(differ) / 8
				i, j = i+same, j+same
				break
			}
			i, j = i+8, j+8
		}
		if back := i + 8 - len(text); 0 < back && back <= min(i, j) && j-back+8 <= len(next) &&
			wordsDiffer(text[i-back:], next[j-back:])>>(8*back) == 0 {
			return true
		}
		for i < len(text) && !isLetter(text[i]) {
			i++
		}
		if i == len(text) {
			return true
		}
		for j < len(next) && next[j] >= ' ' && !isLetter(next[j]) {
			j++
		}
		if j == len(next) || next[j] != text[i] {
			return false
		}
	}
}

// wordsDiffer compares eight bytes, and has bits set in those that differ. Digits and
// the signs around them in ASCII count as equal.
func wordsDiffer(a, b []byte) uint64 {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(a)
	figures := word >> 5 &^ (word >> 6) & ones
	return (word ^ binary.LittleEndian.Uint64(b)) &^ (0x1f * figures)
}
