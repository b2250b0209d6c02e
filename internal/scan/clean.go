package scan

import (
	"bytes"
	"regexp"
	"strings"
)

var decoration = regexp.MustCompile(`^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z |[\x1b\x{FFFD}]\[[0-9;?]*[A-Za-z]|\x{FEFF}`)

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

func (p *page) clean(raw []byte) {
	*p = page{text: p.text[:0], segments: p.segments[:0], lines: p.lines[:0]}
	for l := range bytes.Lines(raw) {
		l = bytes.TrimRight(decoration.ReplaceAll(l, nil), "\r\n")
		p.text = append(p.text, bytes.ToValidUTF8(l[bytes.LastIndexByte(l, '\r')+1:], []byte("\uFFFD"))...)
		p.newlines++
		p.segments = append(p.segments, segment{int32(len(p.text)), int32(len(p.lines))})
		p.lines = append(p.lines, line{int32(len(p.lines)), int32(p.newlines)})
		p.text = append(p.text, '\n')
	}
}
