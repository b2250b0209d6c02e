package scan

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
)

// A Result describes a finished scan.
type Result struct {
	Bytes int64 // of text, after unpacking
	Lines int   // clean lines, and so the last index
	// Cut is nil if all of the input was matched. Otherwise it says why not, in
	// words fit for a notice: a limit, damaged data, a format or a failed read.
	Cut error
}

// Scan reads a log and calls visit with each block of its lines, in order, on
// the caller's goroutine. Unless r is an *Input, it is first given to Open.
//
// The error is ctx's or visit's. Trouble with the input is not an error: what
// could be read is visited, and Result.Cut says what went wrong.
func (m *Matcher) Scan(ctx context.Context, r io.Reader, visit func(*Block) error) (Result, error) {
	in := Open(r, nil)
	if zipFormat.starts(in.head) {
		return Result{Cut: zipFormat.refusal()}, ctx.Err()
	}
	defer in.packed.readAhead()()
	return m.scan(ctx, &splitter{r: Cancelable(ctx, in), size: chunkBytes}, maxHelpers(), visit)
}

// ScanString is Scan for text that is already in memory, such as a test's
// output. It costs little more than the matching, and uses no other goroutine.
func (m *Matcher) ScanString(ctx context.Context, text string, visit func(*Block) error) (Result, error) {
	return m.scan(ctx, &splitter{r: strings.NewReader(text), size: min(len(text)+1, chunkBytes)}, 0, visit)
}

// ScanTexts is ScanString for some texts, each with a \n after it.
func (m *Matcher) ScanTexts(ctx context.Context, texts []string, visit func(*Block) error) (Result, error) {
	size := 1
	for _, text := range texts {
		size += len(text) + 1
	}
	return m.scan(ctx, &splitter{r: &textsReader{texts: texts}, size: min(size, chunkBytes)}, 0, visit)
}

func (m *Matcher) scan(ctx context.Context, s *splitter, helpers int, visit func(*Block) error) (Result, error) {
	w := workers.Get().(*worker)
	b := &Block{Hits: w.hits}
	defer func() {
		w.hits = b.Hits
		workers.Put(w)
	}()
	var long longLine
	use := func(c *chunk) error {
		long.dropRepeats(c)
		return m.deliver(c, b, visit)
	}

	// Most inputs fit in one chunk, and need no other goroutine.
	c := chunks.Get().(*chunk)
	c.read(s, w)
	m.process(c, w.raw)
	err := use(c)
	c.recycle()
	if err == nil && !s.done() {
		err = m.newFeed(s).each(ctx, w, helpers, use)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	return Result{Bytes: s.bytes, Lines: b.before.index, Cut: s.cut()}, nil
}

// deliver visits a processed chunk, and moves b past it. If the chunk had too many
// hits to hold, it finds the rest as it goes.
func (m *Matcher) deliver(c *chunk, b *Block, visit func(*Block) error) error {
	b.page = c.page
	if c.renumber {
		b.before.number = 0
	}
	clock := lineClock{rest: c.raw}
	for from := 0; from < len(c.page.lines); {
		b.First, b.Last = b.before.index+from+1, b.before.index+c.matched
		b.Hits = slices.Grow(b.Hits[:0], len(c.hits))[:len(c.hits)]
		for i, h := range c.hits {
			line := int(c.page.segments[h.segment].line)
			number := int(c.page.lines[line].number)
			b.Hits[i] = Hit{
				Pattern: int(h.pattern), Index: b.before.index + line + 1, Number: b.before.number + number,
				Text: c.page.segment(int(h.segment)), BehindPrefix: h.behindPrefix,
			}
			if m.isTimed(h) {
				b.Hits[i].Time = clock.timeOf(number)
			}
		}
		if err := visit(b); err != nil {
			return err
		}
		from = c.matched
		c.hits, c.matched = m.match(&c.page.page, from, c.hits[:0])
	}
	b.before.index += len(c.page.lines)
	b.before.number += c.page.newlines
	return nil
}
