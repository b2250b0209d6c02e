package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	// headBytes is how much of a file is looked at to tell what it is.
	headBytes = 4 << 10
	// maxGzipLayers allows for a .gz file that was compressed again on upload.
	maxGzipLayers = 3
)

var (
	errFileLimit  = fmt.Errorf("the file is larger than %d GB unpacked, and the rest was skipped", run.MaxFileBytes>>30)
	errRunLimit   = fmt.Errorf("the run's files are larger than %d GB unpacked, and the rest was skipped", run.MaxRunBytes>>30)
	errGzipLayers = fmt.Errorf("the file is gzipped more than %d times over", maxGzipLayers)
)

// A Budget holds the files of one run to run.MaxRunBytes. The zero value is
// ready, and it is safe for concurrent use.
type Budget struct{ spent atomic.Int64 }

// An Input reads a file's content: gzip undone, whatever the file's name, and
// UTF-16 turned into UTF-8. Its errors, other than io.EOF, are fit for a notice.
type Input struct {
	head   []byte
	r      io.Reader
	wide   bool    // it was UTF-16
	packed *source // nil unless it was gzipped
}

// Open unpacks r, up to run.MaxFileBytes and what is left of budget, which may
// be nil. If r is already an *Input, Open returns it.
func Open(r io.Reader, budget *Budget) *Input {
	if in, ok := r.(*Input); ok {
		return in
	}
	in, _ := unpack(r, budget)
	if order, ok := utf16Order(in.head); ok {
		packed := in.packed
		in = peek(transform.NewReader(in, unicode.UTF16(order, unicode.UseBOM).NewDecoder()))
		in.wide, in.packed = true, packed
	}
	return in
}

// Head returns the first 4 KB of the content, without consuming them.
func (in *Input) Head() []byte { return in.head }

// Transcoded reports whether the content was turned into UTF-8, so that any
// encoding which it declares no longer holds.
func (in *Input) Transcoded() bool { return in.wide }

func (in *Input) Read(p []byte) (int, error) { return in.r.Read(p) }

// unpack undoes gzip and applies the size limits.
func unpack(r io.Reader, budget *Budget) (*Input, *limited) {
	in := peek(r)
	var packed *source
	for layers := 0; bytes.HasPrefix(in.head, []byte("\x1f\x8b\x08")); layers++ {
		if layers == maxGzipLayers {
			in = peek(failing{errGzipLayers})
			break
		}
		if layers == 0 {
			packed = &source{in}
			in = peek(&gunzip{packed: packed})
		} else { // an inner layer can be a bomb that unpacks to nothing
			in = peek(&gunzip{packed: &limited{r: in, left: run.MaxFileBytes, budget: budget}})
		}
	}
	limit := &limited{r: in.r, left: run.MaxFileBytes, budget: budget}
	in.r, in.packed = limit, packed
	return in, limit
}

func peek(r io.Reader) *Input {
	head := make([]byte, 0, headBytes)
	for len(head) < headBytes {
		n, err := r.Read(head[len(head):headBytes])
		head = head[:len(head)+n]
		if err != nil {
			r = failing{err}
			break
		}
	}
	return &Input{head: head, r: io.MultiReader(bytes.NewReader(head), r)}
}

// A limited reader fails once its own allowance or the budget is overdrawn.
type limited struct {
	r      io.Reader
	left   int64
	budget *Budget
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return int(max(0, int64(n)+l.left)), errFileLimit
	}
	if l.budget != nil && n > 0 {
		if over := l.budget.spent.Add(int64(n)) - run.MaxRunBytes; over > 0 {
			return int(max(0, int64(n)-over)), errRunLimit
		}
	}
	return n, err
}

// gunzip decompresses, and words the errors of damaged data.
type gunzip struct {
	packed io.Reader
	z      *gzip.Reader
}

func (g *gunzip) Read(p []byte) (n int, err error) {
	if g.z == nil {
		g.z, err = gzip.NewReader(bufio.NewReaderSize(g.packed, packedBufferBytes))
	}
	if err == nil {
		n, err = g.z.Read(p)
	}
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, errors.New("the gzip data ends early")
	}
	return n, fmt.Errorf("unpacking gzip data: %w", err)
}

// utf16Order recognises UTF-16 by its byte-order mark or, as most of any log
// is ASCII, by zeros in every second byte.
func utf16Order(head []byte) (unicode.Endianness, bool) {
	var little, big int
	for i := 0; i+1 < len(head); i += 2 {
		switch {
		case head[i] != 0 && head[i+1] == 0:
			little++
		case head[i] == 0 && head[i+1] != 0:
			big++
		}
	}
	third := len(head) / 2 / 3
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")) && little > 0, little > third && big <= little/8:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte("\xfe\xff")) && big > 0, big > third && little <= big/8:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}
