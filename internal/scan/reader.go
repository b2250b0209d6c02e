package scan

import (
	"context"
	"fmt"
	"io"
	"sync"
)

// packedBufferBytes is how much compressed input is fetched at a time.
const packedBufferBytes = 64 << 10

// Cancelable returns a reader that fails once ctx is done.
func Cancelable(ctx context.Context, r io.Reader) io.Reader { return cancelable{ctx, r} }

type cancelable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancelable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

// A textsReader reads some texts as lines, without first joining them.
type textsReader struct {
	texts []string
	read  int // of the first
}

func (r *textsReader) Read(p []byte) (n int, _ error) {
	for len(r.texts) > 0 {
		copied := copy(p[n:], r.texts[0][r.read:])
		if n, r.read = n+copied, r.read+copied; n == len(p) {
			return n, nil
		}
		p[n], r.texts, r.read = '\n', r.texts[1:], 0
		n++
	}
	return n, io.EOF
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// A source is the compressed bytes behind an Input.
type source struct{ io.Reader }

// readAhead has a goroutine fetch the next bytes while the last ones are being
// unpacked. After stop, which waits for it, the source is of no more use. A nil
// source needs neither.
func (s *source) readAhead() (stop func()) {
	if s == nil {
		return func() {}
	}
	from := s.Reader
	r, w := io.Pipe()
	s.Reader = r
	var fetching sync.WaitGroup
	fetching.Go(func() {
		defer func() {
			if crash := recover(); crash != nil {
				w.CloseWithError(fmt.Errorf("reading crashed: %v", crash))
			}
		}()
		_, err := io.CopyBuffer(w, from, make([]byte, packedBufferBytes))
		w.CloseWithError(err)
	})
	return func() {
		_ = r.Close()
		fetching.Wait()
	}
}
