package scan

import "bytes"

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
	if code, ok := bytes.CutPrefix(raw, []byte("\x1b")); ok {
		n, _ := escape(code)
		return n > 0 && code[n-1] == 'K'
	}
	rest := bytes.TrimLeft(raw, " ")
	return len(raw)-len(rest) >= minWipe && bytes.HasPrefix(rest, []byte("\r"))
}

// minWipe tells spaces that erase a line from a blank line's indentation.
const minWipe = 9

func hasPercentage(text []byte) bool {
	i := bytes.IndexByte(text, '%')
	return i > 0 && '0' <= text[i-1] && text[i-1] <= '9'
}

// countsOn reports whether text has a number, and next starts with the same letters.
func countsOn(text, next []byte) bool {
	isLetter := func(c byte) bool { return 'a' <= c|caseBit && c|caseBit <= 'z' }
	number := false
	for _, c := range text {
		if number = number || '0' <= c && c <= '9'; !isLetter(c) {
			continue
		}
		for len(next) > 0 && next[0] >= ' ' && !isLetter(next[0]) {
			next = next[1:]
		}
		if len(next) == 0 || next[0] != c {
			return false
		}
		next = next[1:]
	}
	return number
}
