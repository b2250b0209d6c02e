package junit

import (
	"bytes"
	"slices"
	"strings"
)

// Of a long text, this much is kept at the start, and as much or up to twice as
// much at the end.
const (
	keptBytes = 2 << 20
	keptLines = 50_000
)

// A text gathers character data, and the file's line for each of its lines.
type text struct {
	bytes []byte
	lines []int
	// Once the start is full, these mark its end.
	headBytes, headLines int
	cut                  bool
}

func (t *text) reset() { *t = text{bytes: t.bytes[:0], lines: t.lines[:0]} }

func (t *text) midLine() bool { return len(t.bytes) > 0 && t.bytes[len(t.bytes)-1] != '\n' }

// write appends data, all of which comes from one line of the file. A nil text
// discards it.
func (t *text) write(data []byte, fileLine int) {
	if t == nil {
		return
	}
	for line := range bytes.Lines(data) {
		if !t.midLine() {
			t.lines = append(t.lines, fileLine)
		}
		t.bytes = append(t.bytes, line...)
		t.shrink()
	}
}

// writeString appends a decoded string, whose lines may end in \r\n.
func (t *text) writeString(s string, fileLine int) {
	t.write([]byte(strings.ReplaceAll(s, "\r\n", "\n")), fileLine)
}

func (t *text) endLine() {
	if t.midLine() {
		t.bytes = append(t.bytes, '\n')
	}
}

// shrink drops the middle of a text that has grown too long.
func (t *text) shrink() {
	if t.headBytes == 0 {
		if len(t.bytes) >= 2*keptBytes {
			t.endLine()
			t.cut = true
		}
		if (len(t.bytes) >= keptBytes || len(t.lines) >= keptLines) && !t.midLine() {
			t.headBytes, t.headLines = len(t.bytes), len(t.lines)
		}
		return
	}
	tail := t.bytes[t.headBytes:]
	if len(tail) < 2*keptBytes && len(t.lines)-t.headLines < 2*keptLines {
		return
	}
	drop := len(tail) / 2
	if end := bytes.IndexByte(tail[drop:], '\n'); end >= 0 {
		drop += end + 1
	}
	t.lines = slices.Delete(t.lines, t.headLines, t.headLines+bytes.Count(tail[:drop], []byte("\n")))
	t.bytes = slices.Delete(t.bytes, t.headBytes, t.headBytes+drop)
	t.cut = true
}

// appendTo adds t to the end of another text, without the blank lines and the
// indentation that XML's layout puts around it.
func (t *text) appendTo(to *text) {
	start := len(t.bytes) - len(bytes.TrimLeft(t.bytes, spaces))
	n := bytes.Count(t.bytes[:start], []byte("\n"))
	for line := range bytes.Lines(bytes.TrimRight(t.bytes[start:], spaces)) {
		to.write(line, t.lines[n])
		n++
	}
	to.endLine()
	to.cut = to.cut || t.cut
}
