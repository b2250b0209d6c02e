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

// addProgress is a quick way through plain pieces of progress that have no prefix, and
// each end in one carriage return. No segment may be open. It returns the rest of raw.
func (p *page) addProgress(raw []byte) []byte {
	text, segments := slices.Grow(p.text, len(raw)), p.segments
	for timestamp(raw) == 0 {
		start := len(text)
		n := copyPlain(text[start:start+len(raw)], raw)
		if n+1 >= len(raw) || raw[n] != '\r' || raw[n+1] < ' ' {
			break
		}
		piece, next := raw[:n], raw[n+1:]
		if spaces(piece) < n {
			if mayHavePrefix(piece) && prefixSize(piece) > 0 || !overwrites(next, piece) {
				break
			}
			text, segments = append(text[:start+n], '\n'), append(segments, segment{int32(start + n), int32(len(p.lines))})
		}
		raw = next
	}
	p.text, p.segments = text, segments
	return raw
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
