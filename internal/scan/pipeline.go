package scan

import (
	"cmp"
	"context"
	"runtime"
	"sync"
)

// ownChunks is how many chunks any scan may have in hand: one being visited and
// one being read. More come out of spareChunks.
const ownChunks = 2

// spareChunks has a slot for each further chunk in the process. One scan can so
// keep every core busy, while many at once take little more memory.
var spareChunks = make(chan struct{}, min(3*runtime.GOMAXPROCS(0), 10))

// A chunk is the unit of work: whole lines of input, and what became of them.
type chunk struct {
	raw  []byte
	cuts cuts
	// renumber says that the chunks before were all one line after all: a file
	// that seemed to end its lines with \r began with a long progress bar.
	renumber bool
	page     page
	hits     []Hit
	matched  int // the lines before this one have been matched

	slot  chan struct{} // the semaphore that admitted it
	ready sync.WaitGroup
	crash any // a panic on another goroutine, for the scan's own to repeat
}

var chunks = sync.Pool{New: func() any { return new(chunk) }}

func (c *chunk) read(s *splitter) {
	wasCROnly := s.crOnly
	c.raw = s.next(c.raw)
	c.cuts = s.cuts
	c.renumber = wasCROnly && !s.crOnly
}

func (m *Matcher) process(c *chunk) {
	c.page.clean(c.raw)
	c.page.cuts = c.cuts
	c.hits, c.matched = m.match(&c.page, 0, c.hits[:0])
}

// guard runs work, and keeps any panic in the chunk.
func (c *chunk) guard(work func()) {
	defer func() { c.crash = recover() }()
	work()
}

func (c *chunk) release() {
	c.ready.Wait()
	<-c.slot
	chunks.Put(c)
}

// produce queues the next chunk, or closes the queue. It leaves the chunk after that
// to another goroutine, and processes its own while that is in this core's cache.
func (m *Matcher) produce(ctx context.Context, s *splitter, own chan struct{}, queue chan<- *chunk) {
	var slot chan struct{}
	if !s.done() && ctx.Err() == nil {
		select {
		case own <- struct{}{}:
			slot = own
		case spareChunks <- struct{}{}:
			slot = spareChunks
		case <-ctx.Done():
		}
	}
	if slot == nil {
		close(queue)
		return
	}
	c := chunks.Get().(*chunk)
	c.slot = slot
	c.ready.Add(1)
	defer c.ready.Done()
	c.guard(func() { c.read(s) })
	if queue <- c; c.crash != nil {
		close(queue)
		return
	}
	go m.produce(ctx, s, own, queue)
	c.guard(func() { m.process(c) })
}

// eachChunk calls use with every chunk, processed and in order. Reading and
// processing run ahead on other goroutines, which end before it returns.
func (m *Matcher) eachChunk(ctx context.Context, s *splitter, use func(*chunk) error) error {
	own := make(chan struct{}, ownChunks)
	queue := make(chan *chunk, ownChunks+cap(spareChunks))
	ctx, stop := context.WithCancel(ctx)
	go m.produce(ctx, s, own, queue)

	var c *chunk
	defer func() {
		stop()
		if c != nil {
			c.release()
		}
		for c := range queue {
			c.release()
		}
	}()
	for c = range queue {
		if c.ready.Wait(); c.crash != nil {
			panic(c.crash)
		}
		if err := cmp.Or(use(c), ctx.Err()); err != nil {
			return err
		}
		c.release()
		c = nil
	}
	return ctx.Err()
}
