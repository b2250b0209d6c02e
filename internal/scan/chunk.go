package scan

import "sync"

// maxHits bounds the hits held for a chunk. A chunk with more is visited as
// several blocks, so memory does not grow when every pattern matches every line.
const maxHits = 16 << 10

// A chunk is the unit of work: whole lines of input, and what became of them.
type chunk struct {
	raw []byte
	page
	hits    []Hit // Index counts from 0 in the chunk, until they are visited
	matched int   // the lines before this one have been matched
}

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// A page holds clean text. It is a series of segments, each ended by \n, to
// which patterns apply one at a time. A line is the segment that a terminal
// would show, together with the hidden ones just before it.
type page struct {
	text     []byte
	segments []segment
	lines    []line
	newlines int // line ends in the raw text
}

type segment struct {
	end  int32 // offset of its \n in text
	line int32 // index in lines
}

type line struct {
	segment int32 // the one that shows
	number  int32 // from 1 in the page
}

func (p *page) start(segment int) int {
	if segment == 0 {
		return 0
	}
	return int(p.segments[segment-1].end) + 1
}

func (p *page) segment(i int) []byte {
	end := p.segments[i].end
	return p.text[p.start(i):end:end]
}
