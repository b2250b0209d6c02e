// Package baseline finds which lines of a failed run a passing run printed too.
package baseline

import (
	"context"
	"hash/maphash"
	"io"
	"sync"

	"github.com/citriage/ci-triage/internal/scan"
)

// A Baseline is asked about some lines, and then reads a passing run's logs. It
// keeps only what it was asked, so its memory does not grow with those logs.
// The zero value is not ready; use New.
type Baseline struct {
	seed    maphash.Seed
	printed map[uint64]bool // by the hash of what is constant in a line
	buffer  []byte
}

// New returns a baseline that has been asked nothing.
func New() *Baseline {
	return &Baseline{seed: maphash.MakeSeed(), printed: map[uint64]bool{}}
}

// Ask has the line looked for in the logs that are read from now on.
func (b *Baseline) Ask(line string) { b.printed[b.hash(line)] = false }

// cleaner has no patterns, and so only turns bytes into clean lines.
var cleaner = sync.OnceValues(func() (*scan.Matcher, error) { return scan.Compile(nil) })

// Read goes through a log of the passing run, as scan.Matcher.Scan does.
func (b *Baseline) Read(ctx context.Context, log io.Reader) (scan.Result, error) {
	m, err := cleaner()
	if err != nil {
		return scan.Result{}, err
	}
	return m.Scan(ctx, log, func(block *scan.Block) error {
		for body := range block.Bodies() {
			b.buffer = appendConstant(b.buffer[:0], body)
			hash := maphash.Bytes(b.seed, b.buffer)
			if printed, asked := b.printed[hash]; asked && !printed {
				b.printed[hash] = true
			}
		}
		return nil
	})
}

// Printed reports whether the passing run printed a line that was asked about,
// apart from what varies between runs. A nil Baseline printed nothing. Once
// reading is over, it is safe for concurrent use.
func (b *Baseline) Printed(line string) bool { return b != nil && b.printed[b.hash(line)] }

func (b *Baseline) hash(line string) uint64 {
	_, body := scan.SplitPrefix(line)
	return maphash.Bytes(b.seed, appendConstant(make([]byte, 0, len(body)), []byte(body)))
}
