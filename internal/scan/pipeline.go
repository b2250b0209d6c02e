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

// A feed lets workers take turns at reading chunks, and queues those in order.
type feed struct {
	m     *Matcher
	own   chan struct{} // the slots that are not spare
	queue chan *chunk   // closed after the last

	turn     sync.Mutex // guards the rest
	splitter *splitter
	ended    bool
}

func (m *Matcher) newFeed(s *splitter) *feed {
	return &feed{m: m, own: make(chan struct{}, ownChunks), queue: make(chan *chunk, ownChunks+cap(spareChunks)), splitter: s}
}

// freeSlot takes a slot if there is one, and returns its semaphore or nil.
func (f *feed) freeSlot() chan struct{} {
	select {
	case f.own <- struct{}{}:
		return f.own
	case spareChunks <- struct{}{}:
		return spareChunks
	default:
		return nil
	}
}

// awaitSlot is freeSlot, but waits for one until ctx is done.
func (f *feed) awaitSlot(ctx context.Context) chan struct{} {
	select {
	case f.own <- struct{}{}:
		return f.own
	case spareChunks <- struct{}{}:
		return spareChunks
	case <-ctx.Done():
		return nil
	}
}

// next returns a chunk that is queued but not yet ready, or nil at the end.
func (f *feed) next(ctx context.Context, w *worker, slot chan struct{}) *chunk {
	f.turn.Lock()
	defer f.turn.Unlock()
	if f.ended || ctx.Err() != nil {
		<-slot
		return nil
	}
	c := chunks.Get().(*chunk)
	c.slot, c.ready = slot, make(chan struct{})
	c.guard(func() { c.read(f.splitter, w) })
	f.queue <- c
	if f.ended = c.crash != nil || f.splitter.done(); f.ended {
		close(f.queue)
	}
	return c
}

// work reads a chunk into a slot, and processes it while it is in this core's cache.
// It reports whether there was a slot, and a chunk.
func (f *feed) work(ctx context.Context, w *worker, slot chan struct{}) bool {
	if slot == nil {
		return false
	}
	c := f.next(ctx, w, slot)
	if c == nil {
		return false
	}
	if c.crash == nil {
		c.guard(func() { f.m.process(c, w.raw) })
	}
	close(c.ready)
	return true
}

// await returns the next chunk once it is ready, or nil at the end. Meanwhile it works on
// later ones: to wait instead would have goroutines change cores, and wake one another.
func (f *feed) await(ctx context.Context, w *worker) *chunk {
	if len(f.queue) == 0 {
		f.work(ctx, w, f.freeSlot())
	}
	select {
	case c := <-f.queue:
		for c != nil && !c.isReady() {
			if !f.work(ctx, w, f.freeSlot()) {
				<-c.ready
			}
		}
		return c
	case <-ctx.Done():
		return nil
	}
}

// maxHelpers is how many goroutines besides its own a scan can keep busy.
func maxHelpers() int {
	return min(max(runtime.GOMAXPROCS(0), ownChunks), ownChunks+cap(spareChunks)) - 1
}

// each calls use with every chunk, processed and in order. Some other goroutines help to
// read and process them, and end before it returns.
func (f *feed) each(ctx context.Context, w *worker, helpers int, use func(*chunk) error) error {
	ctx, stop := context.WithCancel(ctx)
	var helping sync.WaitGroup
	for range helpers {
		helping.Go(func() {
			w := workers.Get().(*worker)
			defer workers.Put(w)
			for more := true; more; {
				more = f.work(ctx, w, f.awaitSlot(ctx))
			}
		})
	}
	defer func() {
		stop()
		helping.Wait()
		for len(f.queue) > 0 {
			(<-f.queue).release()
		}
	}()
	for c := f.await(ctx, w); c != nil; c = f.await(ctx, w) {
		if err := cmp.Or(c.useUp(use), ctx.Err()); err != nil {
			return err
		}
	}
	return ctx.Err()
}
