package scan

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = '\uFEFF'
	noBreakSpace  = '\u00A0'
	escapeSymbol  = '␛'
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
	var ends [256]int32
	for len(raw) > 0 {
		raw = p.addSimpleLines(raw, ends[:])
		var ended bool
		if raw, ended = p.cleanLine(raw, nil, 0); ended {
			p.newlines++
		}
	}
	p.text = append(p.text, margin...)
}

// addSimpleLines is a quick way to the result of cleanLine, for most lines. It returns
// the rest of raw, which is never empty.
func (p *page) addSimpleLines(raw []byte, ends []int32) []byte {
	p.text = slices.Grow(p.text, len(raw))
	start := len(p.text)
	read, n := copyLines(p.text[start:start+len(raw)], raw, ends)
	if n == 0 {
		return raw
	}
	firstSegment, firstLine, firstNumber := int32(len(p.segments)), int32(len(p.lines)), int32(p.newlines+1)
	p.segments, p.lines = slices.Grow(p.segments, n)[:len(p.segments)+n], slices.Grow(p.lines, n)[:len(p.lines)+n]
	segments, lines := p.segments[firstSegment:][:n], p.lines[firstLine:][:n]
	for i, end := range ends[:n] {
		segments[i] = segment{int32(start) + end, firstLine + int32(i)}
		lines[i] = line{firstSegment + int32(i), firstNumber + int32(i)}
	}
	p.text, p.newlines = p.text[:start+int(ends[n-1])+1], p.newlines+n
	return raw[read:]
}

// cleanLine adds the first line of raw, which is inside so many JSON records.
// It returns what follows, and whether a \n came between.
//
// A prefix is printed once for a line of the file, so it is repeated before every
// segment that comes of the line. Outer is that of the record around raw.
func (p *page) cleanLine(raw, outer []byte, depth int) (rest []byte, ended bool) {
	start := len(p.text) // of the open segment
	stamped, tabs := false, 0
	var prefix []byte // of the segment before
	for !ended {
		if len(p.text) == start && !stamped {
			n := timestamp(raw)
			raw, stamped = raw[n:], n > 0
		}
		if len(raw) > 0 && raw[0] > '\r' { // controls often come in runs
			p.text = slices.Grow(p.text, len(raw))
			end := len(p.text)
			read, written := copyText(p.text[end:end+len(raw)], raw)
			p.text, raw = p.text[:end+written], raw[read:]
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
			for n < len(raw) && (raw[n] == '\r' || raw[n] == 0) { // output in UTF-16 has zeros between \r and \n
				n++
			}
			overwrite = n < len(raw) && raw[n] != '\n'
			if overwrite && !isProgress(body(p.text[start:]), raw[n:]) {
				for range min(bytes.Count(raw[:n], []byte("\r")), maxBlankPieces) {
					prefix, _ = p.restorePrefix(start, outer, prefix)
					p.endSegment()
					p.endLine()
					start = len(p.text)
				}
				overwrite, stamped, tabs = false, false, 0
			}
		case c == '\x1b':
			n, overwrite = escape(raw[1:])
			n++
		case c == '\t':
			p.text = append(p.text, c)
			// "gh run view --log" puts the job and the step before the timestamp.
			if tabs++; tabs == 2 && !stamped && timestamp(bytes.TrimPrefix(raw[1:], []byte(string(byteOrderMark)))) > 0 {
				p.text = p.text[:start]
			}
		case c == '\b':
			_, size := utf8.DecodeLastRune(p.text[start:])
			p.text = p.text[:len(p.text)-size]
		case c >= utf8.RuneSelf:
			n, overwrite = p.nonASCII(raw, start)
		}
		raw = raw[n:]
		if overwrite {
			var text []byte
			if prefix, text = p.restorePrefix(start, outer, prefix); blank(text) {
				p.text = p.text[:start]
			} else {
				p.endSegment()
			}
			if start = len(p.text); len(outer)+len(prefix) == 0 {
				raw, start = p.addProgress(raw)
			}
		}
	}
	if stamped {
		p.text = p.text[:start+len(dropCaretCodes(p.text[start:]))]
	}

	if len(outer)+len(prefix) > 0 {
		p.restorePrefix(start, outer, prefix)
	}

	switch text := p.text[start:]; {
	case p.hiding() && blank(body(text)): // what was only wiped out still shows
		p.text = p.text[:start]
	case bytes.HasSuffix(text, []byte("}")) && depth < maxRecordDepth && p.unwrap(start, depth):
		return raw, ended
	default:
		p.endSegment()
	}
	p.endLine()
	return raw, ended
}

// restorePrefix puts outer before the open segment, and after it the prefix of the
// segment before, unless this one has its own. It returns which of those it has, and its body.
func (p *page) restorePrefix(start int, outer, before []byte) (prefix, body []byte) {
	n := prefixSize(p.text[start:])
	size := len(p.text) - start - n
	switch {
	case n > 0:
		prefix = bytes.Clone(p.text[start : start+n])
	case len(before) > 0:
		prefix, p.text = before, slices.Insert(p.text, start, before...)
	}
	if len(outer) > 0 {
		p.text = slices.Insert(p.text, start, outer...)
	}
	return prefix, p.text[len(p.text)-size:]
}

// nonASCII handles the start of raw, and returns how much of it was used.
func (p *page) nonASCII(raw []byte, start int) (n int, overwrite bool) {
	r, n := utf8.DecodeRune(raw)
	switch {
	case r == byteOrderMark:
		return n, false
	case r == noBreakSpace: // as in a log that was copied from a web page
		p.text = append(p.text, ' ')
		return n, false
	case r == utf8.RuneError && n == 1:
		n = invalidPrefix(raw)
		// At either end of a line, a stand-in would only defeat anchors.
		if len(p.text) > start && n < len(raw) && raw[n] != '\n' && raw[n] != '\r' {
			p.text = append(p.text, "\uFFFD"...)
		}
		return n, false
	case r == utf8.RuneError || r == escapeSymbol:
		if size, overwrite := mangledEscape(raw[n:]); size > 0 {
			return n + size, overwrite
		}
	}
	for {
		p.strange = p.strange || r == kelvin || r == longS
		var size int
		if r, size = utf8.DecodeRune(raw[n:]); r < utf8.RuneSelf || r == utf8.RuneError || r == byteOrderMark || r == noBreakSpace || r == escapeSymbol {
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
	for _, c := range text[spaces(text):] {
		if c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

// isPlain reports whether cleaning copies a byte without a second look.
func isPlain(c byte) bool { return ' ' <= c && c <= '~' }
