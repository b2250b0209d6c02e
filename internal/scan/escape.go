package scan

import (
	"bytes"
	"strings"
)

// maxCommandBytes bounds the search for the end of a title or hyperlink code.
const maxCommandBytes = 2 << 10

// escape measures the terminal code that follows an ESC, and says whether it
// returns to the start of the line. A code never takes a line end with it.
func escape(b []byte) (n int, overwrite bool) {
	if len(b) == 0 {
		return 0, false
	}
	switch b[0] {
	case '[':
		n = 1
		for n < len(b) && '0' <= b[n] && b[n] <= '?' {
			n++
		}
		if n == len(b) || b[n] < '@' || b[n] > '~' {
			return n, false
		}
		return n + 1, b[n] == 'G' && (n == 1 || n == 2 && b[1] <= '1')
	case ']':
		for n = 1; n < min(len(b), maxCommandBytes) && b[n] != '\n' && b[n] != '\r'; n++ {
			if b[n] == '\a' || b[n] == '\x1b' {
				return n, false
			}
		}
		return 1, false
	case '(', ')': // a character set
		if len(b) > 1 && isPlain(b[1]) {
			return 2, false
		}
		return 1, false
	case '7', '8', '=', '>', '\\', 'M', 'c':
		return 1, false
	}
	return 0, false
}

// mangledEscape is escape for an ESC that was replaced, as XML writers do. It
// takes only the common codes, since the replacement may stand for anything.
func mangledEscape(b []byte) (n int, overwrite bool) {
	if len(b) >= 2 && b[0] == '(' && b[1] == 'B' {
		return 2, false
	}
	if len(b) == 0 || b[0] != '[' {
		return 0, false
	}
	n, overwrite = escape(b)
	if final := b[n-1]; final == 'm' || final == 'K' || n > 2 && strings.IndexByte("ABCDGHJhl", final) >= 0 {
		return n, overwrite
	}
	return 0, false
}

// dropCaretCodes removes, in place, the codes whose ESC is spelt ^[, as the gh
// command prints it in the logs of Actions.
func dropCaretCodes(text []byte) []byte {
	if bytes.IndexByte(text, '^') < 0 {
		return text
	}
	kept := text[:0]
	for {
		before, after, found := bytes.Cut(text, []byte("^["))
		if kept = append(kept, before...); !found {
			return kept
		}
		n, _ := mangledEscape(after)
		if n == 0 {
			kept = append(kept, "^["...)
		}
		text = after[n:]
	}
}
