package scan

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
)

// windowBytes is how much a Window holds besides its oldest page: about that
// much text, unless the lines are very short.
const windowBytes = 3 << 20

// A Window keeps the latest lines of one scan, for a reader who learns only
// later which of them matter. The zero value is ready.
type Window struct {
	pages []keptPage // oldest first
	size  int
}

type keptPage struct {
	*sharedPage
	before position
}

// Add must be called with each block in turn.
func (w *Window) Add(b *Block) {
	if n := len(w.pages); n > 0 && w.pages[n-1].before == b.before {
		return // the blocks of one page come one after another
	}
	w.size += b.page.size()
	for len(w.pages) > 1 && w.size-w.pages[0].size() >= windowBytes {
		w.size -= w.pages[0].size()
		w.pages[0].release()
		w.pages = slices.Delete(w.pages, 0, 1)
	}
	w.pages = append(w.pages, keptPage{b.page.hold(), b.before})
}

// Lines returns the lines with indexes from first to last, as far as the window
// holds them. They stay valid, and may share memory: clone a text to keep it alone.
func (w *Window) Lines(first, last int) []Line { return w.AppendLines(nil, first, last) }

// AppendLines is Lines, after some others.
func (w *Window) AppendLines(lines []Line, first, last int) []Line {
	count := 0
	for _, p := range w.pages {
		from, to := p.share(first, last)
		count += max(0, to-from)
	}
	lines = slices.Grow(lines, count)
	for _, p := range w.pages {
		if from, to := p.share(first, last); from < to {
			lines = p.appendLines(lines, from, to)
		}
	}
	return lines
}

// share returns which of a page's lines have indexes from first to last.
func (p keptPage) share(first, last int) (from, to int) {
	return max(first-p.before.index-1, 0), min(last-p.before.index, len(p.lines))
}

func (p keptPage) appendLines(lines []Line, from, to int) []Line {
	offset := p.start(p.firstSegment(from))
	text := string(p.text[offset:p.start(p.firstSegment(to))])
	segment := func(i int) string { return text[p.start(i)-offset : int(p.segments[i].end)-offset] }
	for i := from; i < to; i++ {
		shown := int(p.lines[i].segment)
		l := Line{Index: p.before.index + i + 1, Number: p.before.number + int(p.lines[i].number), Text: segment(shown)}
		for s := p.firstSegment(i); s < shown; s++ {
			l.Hidden = append(l.Hidden, segment(s))
		}
		lines = append(lines, l)
	}
	return lines
}

// LineAt returns the clean text of the line with a number. An empty line is an error.
func LineAt(ctx context.Context, r io.Reader, number int) (text string, _ error) {
	m, err := Compile([]string{`\S`})
	if err != nil {
		return "", err
	}
	result, err := m.Scan(ctx, r, func(b *Block) error {
		for _, h := range b.Hits {
			if h.Number == number && text == "" {
				text = string(h.Text)
			}
		}
		return nil
	})
	if text == "" {
		return "", cmp.Or(err, result.Cut, fmt.Errorf("line %d is empty, or past the end", number))
	}
	return text, err
}
