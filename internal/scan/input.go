package scan

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	// headBytes is how much of a file is looked at to tell what it is.
	headBytes = 4 << 10
	// maxLayers allows for a compressed file that was compressed again on upload.
	maxLayers = 3
)

var (
	errFileLimit = fmt.Errorf("the file is larger than %d GB unpacked, and the rest was skipped", run.MaxFileBytes>>30)
	errRunLimit  = fmt.Errorf("the run's files are larger than %d GB unpacked, and the rest was skipped", run.MaxRunBytes>>30)
	errLayers    = fmt.Errorf("the file is compressed more than %d times over", maxLayers)
)

// A Budget holds the files of one run to run.MaxRunBytes. The zero value is
// ready, and it is safe for concurrent use.
type Budget struct{ spent atomic.Int64 }

// An Input reads a file's content: decompressed, whatever the file's name, and
// turned into UTF-8 if it has the byte-order mark of UTF-16. Its errors, other than
// io.EOF, are fit for a notice. They name any known format that is not read.
type Input struct {
	head   []byte
	r      io.Reader
	wide   bool    // it was UTF-16
	packed *source // nil unless it was compressed
}

// Open unpacks r, up to run.MaxFileBytes and what is left of budget, which may
// be nil. If r is already an *Input, Open returns it.
func Open(r io.Reader, budget *Budget) *Input {
	if in, ok := r.(*Input); ok {
		return in
	}
	in, _ := unpack(r, budget)
	// Other text is spared the decoder, which copies it twice, 4 KB at a time.
	if bytes.HasPrefix(in.head, []byte("\xff\xfe")) || bytes.HasPrefix(in.head, []byte("\xfe\xff")) {
		packed := in.packed
		in = peek(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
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

// unpack decompresses, and applies the size limits.
func unpack(r io.Reader, budget *Budget) (*Input, *limited) {
	in := peek(r)
	var packed *source
	for layers, f := 0, formatOf(in.head); f != nil; layers, f = layers+1, formatOf(in.head) {
		switch {
		case f.open == nil:
			in = peek(failing{f.refusal()})
		case layers == maxLayers:
			in = peek(failing{errLayers})
		case layers == 0:
			packed = &source{in}
			in = peek(&unpacker{format: f, packed: packed})
		default: // an inner layer can be a bomb that unpacks to nothing
			in = peek(&unpacker{format: f, packed: &limited{r: in, left: run.MaxFileBytes, budget: budget}})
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
