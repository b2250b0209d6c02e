package scan

import (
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

func (m *Matcher) scan(ctx context.Context, s *splitter, visit func(*Block) error) (Result, error) {
	block := &Block{past: new(history)}
	c := chunks.Get().(*chunk)
	defer chunks.Put(c)
	for !s.done() {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		c.raw = s.next(c.raw)
		c.clean(c.raw)
		m.match(c, 0)
		if err := m.deliver(c, block, visit); err != nil {
			return Result{}, err
		}
	}
	lines := block.before.index
	return Result{Bytes: s.bytes, Lines: lines, Tail: block.past.tail(lines), Cut: s.cut()}, ctx.Err()
}

// deliver visits a matched chunk, and moves b past it.
func (m *Matcher) deliver(c *chunk, b *Block, visit func(*Block) error) error {
	b.chunk = c
	for from := 0; from < len(c.lines); from = c.matched {
		if from > 0 {
			m.match(c, from)
		}
		for i := range c.hits {
			h := &c.hits[i]
			h.Number = b.before.number + int(c.lines[h.Index].number)
			h.Index += b.before.index + 1
		}
		b.First, b.Last, b.Hits = b.before.index+from+1, b.before.index+c.matched, c.hits
		if err := visit(b); err != nil {
			return err
		}
	}
	b.past.add(c, b.before)
	b.before.index += len(c.lines)
	b.before.number += c.newlines
	return nil
}
