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
	cuts cuts
	// renumber says that the chunks before were all one line after all: a file
	// that seemed to end its lines with \r began with a long progress bar.
	renumber bool
	page     page
	hits     []Hit
	raw      []byte // only if a hit needs its time
	matched  int    // the lines before this one have been matched

	slot  chan struct{} // the semaphore that admitted it
	ready sync.WaitGroup
	crash any // a panic on another goroutine, for the scan's own to repeat
}

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// buffers hold raw text. That is of no use once it is clean, so a worker reads all its
// chunks into one, which stays in its core's cache.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *chunk) read(s *splitter, raw *[]byte) {
	wasCROnly := s.crOnly
	*raw = s.next(*raw)
	c.cuts = s.cuts
	c.renumber = wasCROnly && !s.crOnly
}

func (m *Matcher) process(c *chunk, raw []byte) {
	c.page.clean(raw)
	c.page.cuts = c.cuts
	c.hits, c.matched = m.match(&c.page, 0, c.hits[:0])
	m.keepRaw(c, raw)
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

// A feed lets workers take turns at reading chunks, and queues those in order.
type feed struct {
	own   chan struct{} // the slots that are not spare
	queue chan *chunk

	turn     sync.Mutex // guards the rest
	splitter *splitter
	crashed  bool
}

// next returns a chunk that is queued but not yet ready, or nil at the end.
func (f *feed) next(ctx context.Context, raw *[]byte) *chunk {
	f.turn.Lock()
	defer f.turn.Unlock()
	if f.crashed || f.splitter.done() || ctx.Err() != nil {
		return nil
	}
	slot := f.own
	select {
	case f.own <- struct{}{}:
	case spareChunks <- struct{}{}:
		slot = spareChunks
	case <-ctx.Done():
		return nil
	}
	c := chunks.Get().(*chunk)
	c.slot = slot
	c.guard(func() { c.read(f.splitter, raw) })
	f.crashed = c.crash != nil
	c.ready.Add(1)
	f.queue <- c
	return c
}

// work processes the chunks that it reads, while they are in this core's cache.
func (m *Matcher) work(ctx context.Context, f *feed) {
	raw := buffers.Get().(*[]byte)
	defer buffers.Put(raw)
	for c := f.next(ctx, raw); c != nil; c = f.next(ctx, raw) {
		if c.crash == nil {
			c.guard(func() { m.process(c, *raw) })
		}
		c.ready.Done()
	}
}

// eachChunk calls use with every chunk, processed and in order. Reading and
// processing run ahead on other goroutines, which end before it returns.
func (m *Matcher) eachChunk(ctx context.Context, s *splitter, use func(*chunk) error) error {
	queue := make(chan *chunk, ownChunks+cap(spareChunks))
	f := &feed{own: make(chan struct{}, ownChunks), queue: queue, splitter: s}
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer close(queue)
		var workers sync.WaitGroup
		for range min(max(runtime.GOMAXPROCS(0), ownChunks), cap(queue)) {
			workers.Go(func() { m.work(ctx, f) })
		}
		workers.Wait()
	}()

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
