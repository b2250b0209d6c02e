package scan

import "sync"

// A chunk is the unit of work: whole lines of input, and what became of them.
type chunk struct {
	cuts cuts
	// renumber says that the chunks before were all one line after all: a file
	// that seemed to end its lines with \r began with a long progress bar.
	renumber bool
	page     *sharedPage
	hits     []pageHit
	raw      []byte // only if a hit needs its time
	matched  int    // the lines before this one have been matched

	slot  chan struct{} // the semaphore that admitted it
	ready chan struct{} // closed once it is processed
	crash any           // a panic on another goroutine, for the scan's own to repeat
}

var chunks = sync.Pool{New: func() any { return new(chunk) }}

func (c *chunk) read(s *splitter, w *worker) {
	wasCROnly := s.crOnly
	c.page = w.newPage()
	w.raw = s.next(w.raw)
	c.cuts = s.cuts
	c.renumber = wasCROnly && !s.crOnly
}

func (m *Matcher) process(c *chunk, raw []byte) {
	c.page.clean(raw)
	c.page.cuts = c.cuts
	c.hits, c.matched = m.match(&c.page.page, 0, c.hits[:0])
	m.keepRaw(c, raw)
}

// guard runs work, and keeps any panic in the chunk.
func (c *chunk) guard(work func()) {
	defer func() { c.crash = recover() }()
	work()
}

func (c *chunk) recycle() {
	c.page.release()
	c.page = nil
	chunks.Put(c)
}

func (c *chunk) isReady() bool {
	select {
	case <-c.ready:
		return true
	default:
		return false
	}
}

// useUp gives a ready chunk to use, or repeats its panic, and then releases it.
func (c *chunk) useUp(use func(*chunk) error) error {
	defer c.release()
	if c.crash != nil {
		panic(c.crash)
	}
	return use(c)
}

// release gives up a queued chunk, and its slot.
func (c *chunk) release() {
	<-c.slot
	c.recycle()
}
