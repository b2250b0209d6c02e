package failure

import (
	"context"
	"math/bits"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/parallel"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
)

// maxHitsKept is how many of a pattern's first hits in an output are kept, and
// how many of its last.
const maxHitsKept = 64

// An Output is what one file shows of a failure.
type Output struct {
	File    string
	Lines   []scan.Line
	Kinds   []cause.Kinds // by position in Lines
	Streams []string      // likewise
	Cut     bool          // some of it was not read

	// From and To are set for a step of a log. They are the indexes of all its
	// output, of which Lines may be only the end.
	From, To int
	// Message is set for a test in a report. It is how many lines after the name
	// are the failure's own, before what the test printed.
	Message int
	// Epilogue marks the CI system's closing summary of a step.
	Epilogue bool

	// Owners says whose each line is, and Ledger lists those that show something
	// going wrong. A test that wraps no other has neither.
	Owners []Owner
	Ledger []Entry
	live   []bool // by position: the step had not got over the line when it ended

	// Hits by pattern, in pattern.Tables.Lines and pattern.Tables.Outputs.
	LineHits, OutputHits map[int]Hits

	ownLog  bool         // the file is the log of this step alone
	step    outline.Step // that it was cut from, if any
	earlier *Output      // the step's Earlier lines, if it has any

	causeLine func() int
}

// Hits are a pattern's hits in an output.
type Hits struct {
	Count int
	Kept  []Hit    // the first and the last, in order
	lines []uint64 // a bit for each position
}

// A Hit is a line that a pattern matches.
type Hit struct {
	At   int    // the position in Output.Lines
	Text string // the line's, or one of its hidden texts
}

func (h Hits) with(next Hit) Hits {
	if n := len(h.Kept); n > 0 && h.Kept[n-1].At == next.At {
		return h
	}
	if len(h.Kept) == 3*maxHitsKept {
		h.Kept = slices.Delete(h.Kept, maxHitsKept, 2*maxHitsKept)
	}
	for len(h.lines) <= next.At/64 {
		h.lines = append(h.lines, 0)
	}
	h.lines[next.At/64] |= 1 << (next.At % 64)
	return Hits{h.Count + 1, append(h.Kept, next), h.lines}
}

// Has reports whether the line at a position was hit.
func (h Hits) Has(at int) bool {
	return at >= 0 && at/64 < len(h.lines) && h.lines[at/64]&(1<<(at%64)) != 0
}

// HasBetween reports whether a line was hit, from one position up to and including another.
func (h Hits) HasBetween(from, to int) bool {
	for i := max(0, from); i <= to && i/64 < len(h.lines); i += 64 - i%64 {
		if rest := h.lines[i/64] >> (i % 64); rest != 0 {
			return i+bits.TrailingZeros64(rest) <= to
		}
	}
	return false
}

// InLog reports whether the output is a step's, in one of the job's logs.
func (o *Output) InLog() bool { return o.From > 0 }

// Place returns the line at a position.
func (o *Output) Place(at int) quote.Place { return place(o.File, o.Lines[at]) }

func place(file string, l scan.Line) quote.Place {
	return quote.Place{File: file, Index: l.Index, Number: l.Number, Text: l.Text}
}

// Position returns where a place is among the lines, or -1.
func (o *Output) Position(at quote.Place) int {
	if at.File != o.File {
		return -1
	}
	return slices.IndexFunc(o.Lines, func(l scan.Line) bool { return l.Index == at.Index })
}

// examineAll gives each goroutine several outputs, as most take less time than starting one.
func (fi *Finder) examineAll(ctx context.Context, outputs []*Output) error {
	const maxTasks = 16
	var tasks []func() error
	for some := range slices.Chunk(outputs, len(outputs)/maxTasks+1) {
		tasks = append(tasks, func() error {
			for _, o := range some {
				if err := fi.examine(ctx, o); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return parallel.Run(tasks...)
}

// examine finds the hits in an output, and the kinds of its lines.
func (fi *Finder) examine(ctx context.Context, o *Output) (err error) {
	texts, positions := make([]string, 0, len(o.Lines)), make([]int, 0, len(o.Lines))
	o.Streams = make([]string, len(o.Lines))
	for i, l := range o.Lines {
		for texts = append(append(texts, l.Hidden...), l.Text); len(positions) < len(texts); {
			positions = append(positions, i)
		}
		o.Streams[i], _ = scan.SplitPrefix(l.Text)
	}
	if o.LineHits, err = findHits(ctx, &fi.tables.Lines, texts, positions); err != nil {
		return err
	}
	if o.OutputHits, err = findHits(ctx, &fi.tables.Outputs, texts, positions); err != nil {
		return err
	}
	o.Kinds, err = fi.clues.Classify(ctx, o.Lines)
	return err
}

// findHits scans texts, each of which is of the line at some position.
func findHits(ctx context.Context, table *pattern.Table, texts []string, positions []int) (map[int]Hits, error) {
	found := map[int]Hits{}
	if table.Len() == 0 {
		return found, nil
	}
	_, err := table.ScanTexts(ctx, texts, func(b *scan.Block) error {
		for _, h := range b.Hits {
			i := min(h.Number, len(texts)) - 1
			found[h.Pattern] = found[h.Pattern].with(Hit{positions[i], texts[i]})
		}
		return nil
	})
	return found, err
}
