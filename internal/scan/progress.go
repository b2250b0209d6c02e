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
	return blank(text) || wipes(next) || hasPercentage(text) || countsOn(text, next)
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
			differ := binary.LittleEndian.Uint64(text[i:]) ^ binary.LittleEndian.Uint64(next[j:])
			same := bits.TrailingZeros64(differ) / 8
			if i, j = i+same, j+same; differ != 0 {
				break
			}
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
