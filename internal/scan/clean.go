package scan

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
)

// Clean returns a line as patterns see it. Several lines come back joined by \n.
func Clean(text string) string {
	var p page
	p.clean([]byte(text))
	lines := make([]string, len(p.lines))
	for i, l := range p.lines {
		lines[i] = string(p.segment(int(l.segment)))
	}
	return strings.Join(lines, "\n")
}

// clean replaces the page with the clean form of raw.
func (p *page) clean(raw []byte) {
	p.reset(len(raw))
	for len(raw) > 0 {
		var ended bool
		if raw, ended = p.cleanLine(raw, 0); ended {
			p.newlines++
		}
	}
	p.text = append(p.text, margin...)
}

// cleanLine adds the first line of raw, which is inside so many JSON records.
// It returns what follows, and whether a \n came between.
func (p *page) cleanLine(raw []byte, depth int) (rest []byte, ended bool) {
	start := len(p.text) // of the open segment
	raw = skipTimestamp(raw)
	for !ended {
		if len(raw) > 0 && raw[0] != '\x1b' { // codes often come in runs
			p.text = slices.Grow(p.text, len(raw))
			end := len(p.text)
			n := copyPlain(p.text[end:end+len(raw)], raw)
			p.text, raw = p.text[:end+n], raw[n:]
		}
		if len(raw) == 0 {
			break
		}
		n, overwrite := 1, false
		switch c := raw[0]; {
		case c == '\n':
			ended = true
		case c == '\r' && len(raw) > 1 && raw[1] == '\n':
			n, ended = 2, true
		case c == '\r':
			overwrite = len(raw) > 1 && raw[1] != '\r'
		case c == '\x1b':
			n, overwrite = escape(raw[1:])
			n++
		case c == '\b':
			_, size := utf8.DecodeLastRune(p.text[start:])
			p.text = p.text[:len(p.text)-size]
		case c >= utf8.RuneSelf:
			n, overwrite = p.nonASCII(raw, start)
		}
		raw = raw[n:]
		if overwrite {
			if blank(p.text[start:]) {
				p.text = p.text[:start]
			} else {
				p.endSegment()
				start = len(p.text)
			}
		}
		if len(p.text) == start && !ended {
			raw = skipTimestamp(raw)
		}
	}

	switch text := p.text[start:]; {
	case p.hiding() && blank(text): // what was only wiped out still shows
		p.text = p.text[:start]
	case isObject(text) && depth < maxRecordDepth && p.unwrap(start, depth):
		return raw, ended
	default:
		p.endSegment()
	}
	p.endLine()
	return raw, ended
}

// nonASCII handles the start of raw, and returns how much of it was used.
func (p *page) nonASCII(raw []byte, start int) (n int, overwrite bool) {
	r, n := utf8.DecodeRune(raw)
	switch {
	case r == '\uFEFF':
		return n, false
	case r == utf8.RuneError && n == 1:
		n = invalidPrefix(raw)
		// At either end of a line, a stand-in would only defeat anchors.
		if len(p.text) > start && n < len(raw) && raw[n] != '\n' && raw[n] != '\r' {
			p.text = append(p.text, "\uFFFD"...)
		}
		return n, false
	case r == utf8.RuneError || r == '␛':
		if size, overwrite := mangledEscape(raw[n:]); size > 0 {
			return n + size, overwrite
		}
	}
	for n < len(raw) && raw[n] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(raw[n:])
		if r == utf8.RuneError || r == '\uFEFF' || r == '␛' {
			break
		}
		n += size
	}
	p.text = append(p.text, raw[:n]...)
	return n, false
}

func invalidPrefix(b []byte) (n int) {
	for n < len(b) {
		if r, size := utf8.DecodeRune(b[n:]); r != utf8.RuneError || size > 1 {
			break
		}
		n++
	}
	return n
}

func blank(text []byte) bool {
	for _, c := range text {
		if c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

// skipTimestamp drops the time that Actions puts before each line, and the like
// one of container runtimes. They have seven to nine decimals, which tells them
// from a program's own.
func skipTimestamp(raw []byte) []byte {
	const shortest = "2006-01-02T15:04:05.0000000Z"
	if len(raw) < len(shortest) || raw[10] != 'T' || raw[19] != '.' {
		return raw
	}
	return cutTimestamp(raw)
}

func cutTimestamp(raw []byte) []byte {
	const form = "0000-00-00T00:00:00.0000000"
	// Each mask leaves out the low half of the digits.
	word := binary.LittleEndian.Uint64
	if word(raw)&0xfff0f0fff0f0f0f0 != word([]byte(form)) || word(raw[8:])&0xf0f0fff0f0fff0f0 != word([]byte(form[8:])) ||
		raw[16] != ':' || !isDigit(raw[17]) || !isDigit(raw[18]) || word(raw[19:])&0xf0f0f0f0f0f0f0ff != word([]byte(form[19:])) {
		return raw
	}
	n := len(form)
	for n < len(raw) && n < len(form)+2 && isDigit(raw[n]) {
		n++
	}
	rest, ok := bytes.CutPrefix(raw[n:], []byte("Z"))
	switch {
	case ok && len(rest) > 0 && rest[0] == ' ':
		return rest[1:]
	case ok && (len(rest) == 0 || rest[0] == '\r' || rest[0] == '\n'):
		return rest
	}
	return raw
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isPlain reports whether cleaning copies a byte without a second look.
func isPlain(c byte) bool { return ' ' <= c && c <= '~' || c == '\t' }
