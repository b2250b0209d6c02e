package scan

import "unicode/utf8"

const (
	// Lookback is how many lines before its start a block can still give.
	Lookback = 128
	// maxContextBytes is how much of a line Block.Line and Result.Tail give.
	maxContextBytes = 8 << 10
)

// A Line is a clean line of a log.
//
// Index is the coordinate to compute with: clean lines are indexed from 1
// without gaps. Number is the one to show. The two differ only in a JSON-wrapped
// log, where a line of the file may hold several lines, or none.
type Line struct {
	Index  int
	Number int // from 1, counting \n in the unpacked file
	Text   string
}

// A Hit says that a pattern matches a line. A line has at most one hit for
// each pattern.
type Hit struct {
	Pattern       int
	Index, Number int // as in Line
	// Text is what matched, and is valid only until visit returns. It is the
	// line's text, or else text that the line hides: what a carriage return
	// overwrote, or the JSON record around a message.
	Text []byte
}

// Line returns a copy of the hit's line, which may be kept.
func (h Hit) Line() Line { return Line{h.Index, h.Number, string(h.Text)} }

// A Block is a run of consecutive lines. It is valid only until visit returns.
type Block struct {
	First, Last int   // the indexes of its first and last lines
	Hits        []Hit // ordered by line, then by pattern

	page   *page
	before position // of the page
	past   *history // nil in a copy
}

// Line returns the line with an index from First-Lookback to Last, cut to 8 KB.
// It reports false for any other index, and for one below 1.
func (b *Block) Line(index int) (Line, bool) {
	if index < max(1, b.First-Lookback) || index > b.Last || index <= b.before.index && b.past == nil {
		return Line{}, false
	}
	if index <= b.before.index {
		return b.past.line(index), true
	}
	l := b.page.lines[index-b.before.index-1]
	return Line{index, b.before.number + int(l.number), string(clip(b.page.segment(int(l.segment))))}, true
}

// CopyTo makes dst a copy of the block's own lines, without hits, that outlives
// the visit. It reuses the memory of dst, which must be new or an earlier copy.
func (b *Block) CopyTo(dst *Block) {
	if dst.page == nil {
		dst.page = new(page)
	}
	dst.page.copyLines(b.page, b.First-b.before.index-1, b.Last-b.before.index)
	*dst = Block{First: b.First, Last: b.Last, page: dst.page, before: position{b.First - 1, b.before.number}}
}

// Size returns about how much memory a copy of the block takes.
func (b *Block) Size() int {
	const perEntry = 8
	first, end := b.page.firstSegment(b.First-b.before.index-1), b.page.firstSegment(b.Last-b.before.index)
	return b.page.start(end) - b.page.start(first) + perEntry*(end-first+b.Last-b.First+1)
}

// A position counts the clean lines and the line ends before some place.
type position struct{ index, number int }

// A history is a ring of the last lines of the pages that have been visited.
type history [Lookback]struct {
	number int
	text   []byte
}

func (h *history) add(p *page, before position) {
	for i := max(0, len(p.lines)-Lookback); i < len(p.lines); i++ {
		slot := &h[(before.index+i+1)%Lookback]
		slot.number = before.number + int(p.lines[i].number)
		slot.text = append(slot.text[:0], clip(p.segment(int(p.lines[i].segment)))...)
	}
}

func (h *history) line(index int) Line {
	slot := &h[index%Lookback]
	return Line{index, slot.number, string(slot.text)}
}

// tail returns what the history holds of a log of n lines.
func (h *history) tail(n int) []Line {
	lines := make([]Line, 0, min(n, Lookback))
	for i := max(1, n-Lookback+1); i <= n; i++ {
		lines = append(lines, h.line(i))
	}
	return lines
}

func clip(text []byte) []byte {
	if len(text) <= maxContextBytes {
		return text
	}
	n := maxContextBytes
	for !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}
