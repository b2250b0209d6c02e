package scan

import (
	"cmp"
	"context"
	"io"
	"strings"
)

// A Result describes a finished scan.
type Result struct {
	Bytes int64  // of text, after unpacking
	Lines int    // clean lines, and so the last index
	Tail  []Line // the last Lookback lines, as Block.Line gives them
	// Cut is nil if every line was matched in full. Otherwise it says why not,
	// in words fit for a notice: a limit, corrupt gzip, a failed read, or ErrLongLine.
	Cut error
}

// Scan reads a log and calls visit with each block of its lines, in order, on
// the caller's goroutine. Unless r is an *Input, it is first given to Open.
//
// The error is ctx's or visit's. Trouble with the input is not an error: what
// could be read is visited, and Result.Cut says what went wrong.
func (m *Matcher) Scan(ctx context.Context, r io.Reader, visit func(*Block) error) (Result, error) {
	return m.scan(ctx, &splitter{r: Open(r, nil), size: chunkBytes}, visit)
}

// ScanString is Scan for text that is already in memory, such as a test's
// output. It costs little more than the matching.
func (m *Matcher) ScanString(ctx context.Context, text string, visit func(*Block) error) (Result, error) {
	return m.scan(ctx, &splitter{r: strings.NewReader(text), size: min(len(text)+1, chunkBytes)}, visit)
}

// Rescan matches the lines of b with indexes from first to last, as far as b has
// them, and visits them as one or more blocks. It does not clean them again.
func (m *Matcher) Rescan(b *Block, first, last int, visit func(*Block) error) error {
	c := chunks.Get().(*chunk)
	defer chunks.Put(c)
	part := &Block{page: b.page, before: b.before, past: b.past}
	from, to := max(first, b.First)-b.before.index-1, min(last, b.Last)-b.before.index
	if from >= to {
		return nil
	}
	c.hits, c.matched = m.match(b.page, from, to, c.hits[:0])
	return m.deliver(c, part, from, to, visit)
}

func (m *Matcher) scan(ctx context.Context, s *splitter, visit func(*Block) error) (Result, error) {
	b := &Block{past: new(history)}
	use := func(c *chunk) error {
		b.page = &c.page
		if err := m.deliver(c, b, 0, len(c.page.lines), visit); err != nil {
			return err
		}
		b.past.add(&c.page, b.before)
		b.before.index += len(c.page.lines)
		b.before.number += c.page.newlines
		return nil
	}

	// Most inputs fit in one chunk, and need no other goroutine.
	c := chunks.Get().(*chunk)
	c.raw = s.next(c.raw)
	m.process(c)
	err := use(c)
	chunks.Put(c)
	if err == nil && !s.done() {
		err = m.eachChunk(ctx, s, use)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	lines := b.before.index
	return Result{Bytes: s.bytes, Lines: lines, Tail: b.past.tail(lines), Cut: s.cut()}, nil
}

// deliver visits the lines in [from, to) of b's page. The first of their hits are
// in c; if there were too many, it finds the rest as it goes.
func (m *Matcher) deliver(c *chunk, b *Block, from, to int, visit func(*Block) error) error {
	for from < to {
		for i := range c.hits {
			h := &c.hits[i]
			h.Number = b.before.number + int(b.page.lines[h.Index].number)
			h.Index += b.before.index + 1
		}
		b.First, b.Last, b.Hits = b.before.index+from+1, b.before.index+c.matched, c.hits
		if err := visit(b); err != nil {
			return err
		}
		from = c.matched
		c.hits, c.matched = m.match(b.page, from, to, c.hits[:0])
	}
	return nil
}
