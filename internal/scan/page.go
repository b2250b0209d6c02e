package scan

import (
	"bytes"
	"slices"
)

// margin surrounds a page's text, so that every segment follows a \n and the
// filters may load whole groups at either end.
var margin = bytes.Repeat([]byte("\n"), 3*groupBytes)

// A page holds clean text. It is a series of segments, each ended by \n, to
// which patterns apply one at a time. A line is the segment that a terminal
// would show, together with the hidden ones just before it.
type page struct {
	text     []byte
	segments []segment
	lines    []line
	newlines int  // line ends in the raw text
	strange  bool // it may have strangeLetters
	cuts     cuts // of its first segment's start, and its last one's end
}

type segment struct {
	end  int32 // offset of its \n in text
	line int32 // index in lines
}

type line struct {
	segment int32 // the one that shows
	number  int32 // from 1 in the page
}

// reset empties the page, and makes room for size bytes of text.
func (p *page) reset(size int) {
	text := append(withRoom(p.text, size+2*len(margin)+1), margin...)
	const shortLine = 64 // room for these spares most pages growing step by step
	*p = page{text: text, segments: slices.Grow(p.segments[:0], size/shortLine), lines: slices.Grow(p.lines[:0], size/shortLine)}
}

// withRoom returns an empty buffer for size bytes. Past a small size it makes room
// for any usual chunk, so that a reused buffer does not grow again and again.
func withRoom(buf []byte, size int) []byte {
	if size <= cap(buf) {
		return buf[:0]
	}
	if size > chunkBytes/4 {
		size = max(size, chunkBytes+chunkBytes/8) // cleaning may repeat prefixes
	}
	return make([]byte, 0, size)
}

func (p *page) endSegment() {
	p.segments = append(p.segments, segment{int32(len(p.text)), int32(len(p.lines))})
	p.text = append(p.text, '\n')
}

// endLine makes the last segment the one that shows.
func (p *page) endLine() {
	p.lines = append(p.lines, line{int32(len(p.segments) - 1), int32(p.newlines + 1)})
}

// hiding reports whether the open line has any segments.
func (p *page) hiding() bool {
	return len(p.segments) > 0 && int(p.segments[len(p.segments)-1].line) == len(p.lines)
}

// firstSegment returns that of a line, which may be the one past the last.
func (p *page) firstSegment(line int) int {
	if line == 0 {
		return 0
	}
	return int(p.lines[line-1].segment) + 1
}

// start returns the offset of a segment, which may be the one past the last.
func (p *page) start(segment int) int {
	if segment == 0 {
		return len(margin)
	}
	return int(p.segments[segment-1].end) + 1
}

func (p *page) segment(i int) []byte {
	end := p.segments[i].end
	return p.text[p.start(i):end:end]
}

func (p *page) clone() page {
	c := *p
	c.text, c.segments, c.lines = slices.Clone(p.text), slices.Clone(p.segments), slices.Clone(p.lines)
	return c
}

// size returns about how much memory the page needs.
func (p *page) size() int {
	const entryBytes = 8
	return len(p.text) + entryBytes*(len(p.segments)+len(p.lines))
}
