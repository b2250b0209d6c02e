package scan

import "sync"

// maxIdlePages bounds what a worker keeps for later. Any more go to sparePages.
const maxIdlePages = 4

var sparePages = sync.Pool{New: func() any { return new(sharedPage) }}

// A worker is the memory that one goroutine reads and cleans chunks into. It gets its
// own pages back, since memory that another core wrote last is slow to write.
type worker struct {
	raw  []byte // of no use once it is clean, so every chunk is read into the same
	hits []Hit  // room for the blocks of a scan that it leads

	mu   sync.Mutex
	idle []*sharedPage
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// A sharedPage goes back to its worker when the last of its holders releases it.
// They must all be on the scan's own goroutine.
type sharedPage struct {
	page
	home    *worker // nil for a copy
	holders int
}

// newPage returns a page that has one holder.
func (w *worker) newPage() *sharedPage {
	w.mu.Lock()
	defer w.mu.Unlock()
	var p *sharedPage
	if n := len(w.idle); n > 0 {
		p, w.idle = w.idle[n-1], w.idle[:n-1]
	} else {
		p = sparePages.Get().(*sharedPage)
	}
	p.home, p.holders = w, 1
	return p
}

// hold returns the page for one more holder, or a copy if it uses little of its memory.
func (p *sharedPage) hold() *sharedPage {
	if len(p.text) <= chunkBytes/4 {
		return &sharedPage{page: p.clone(), holders: 1}
	}
	p.holders++
	return p
}

func (p *sharedPage) release() {
	if p.holders--; p.holders > 0 || p.home == nil {
		return
	}
	w := p.home
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.idle) < maxIdlePages {
		w.idle = append(w.idle, p)
	} else {
		sparePages.Put(p)
	}
}
