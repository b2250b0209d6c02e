package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/scan"
)

// maxHitsKept is how many of a pattern's first hits in a passage are kept, and
// how many of its last.
const maxHitsKept = 64

// A passage is some of a failure's output, from one file.
type passage struct {
	file  string
	lines []scan.Line
	// For a step of one of the job's logs: that log, and the indexes of all the
	// step's output, of which lines may be only the end.
	log      *jobLog
	from, to int
	cut      bool // some of the output was not read
	// For a test in a report: how many lines after its name are the failure's
	// own, before what the test printed.
	message int

	byLine, byOutput map[int]*hits // by pattern, in Judge.lines and Judge.outputs
	kinds            []cause.Kinds // by position in lines
	reach            reach
	located          *int // the result of likeliest, once asked
	// elsewhere marks the lines that are the output of a failed test, in the
	// passage of the step that ran it. It may be nil.
	elsewhere []bool
}

// hits are a pattern's hits in a passage.
type hits struct {
	count int
	kept  []hit
}

type hit struct {
	at   int // the position in lines
	text string
}

func (h *hits) add(next hit) {
	if n := len(h.kept); n > 0 && h.kept[n-1].at == next.at {
		return
	}
	h.count++
	if len(h.kept) == 3*maxHitsKept {
		h.kept = slices.Delete(h.kept, maxHitsKept, 2*maxHitsKept)
	}
	h.kept = append(h.kept, next)
}

// examine finds the hits in a passage, and the kinds of its lines.
func (j *Judge) examine(ctx context.Context, p *passage) (err error) {
	var text strings.Builder
	size := 0
	for _, l := range p.lines {
		size += len(l.Text) + 1
	}
	text.Grow(size)
	scanned := make([]hit, 0, len(p.lines)) // what each line of text is
	for i, l := range p.lines {
		for _, segment := range l.Hidden {
			scanned = append(scanned, hit{i, segment})
		}
		scanned = append(scanned, hit{i, l.Text})
	}
	for _, h := range scanned {
		text.WriteString(h.text)
		text.WriteByte('\n')
	}
	find := func(table *patternTable) (map[int]*hits, error) {
		found := map[int]*hits{}
		if len(table.sources) == 0 {
			return found, nil
		}
		_, err := table.matcher.ScanString(ctx, text.String(), func(b *scan.Block) error {
			for _, h := range b.Hits {
				if found[h.Pattern] == nil {
					found[h.Pattern] = new(hits)
				}
				found[h.Pattern].add(scanned[min(h.Number, len(scanned))-1])
			}
			return nil
		})
		return found, err
	}
	if p.byLine, err = find(&j.lines); err != nil {
		return err
	}
	if p.byOutput, err = find(&j.outputs); err != nil {
		return err
	}
	p.kinds, err = j.clues.Classify(ctx, p.lines)
	p.reach = measureReach(p.kinds)
	return err
}

// hitsOf returns a leaf's hits in the passage.
func (p *passage) hitsOf(leaf *node) hits {
	var found *hits
	switch {
	case leaf.op == opOutput:
		found = p.byOutput[leaf.pattern]
	case leaf.reads(fileName{name: p.file, own: true}):
		found = p.byLine[leaf.pattern]
	}
	if found == nil {
		return hits{}
	}
	return *found
}

func (p *passage) place(h hit, leaf *node) place {
	l := p.lines[h.at]
	return place{p.file, l.Index, l.Number, h.text, leaf}
}

// position returns where a place is among the passage's lines, or -1.
func (p *passage) position(at place) int {
	if at.file != p.file {
		return -1
	}
	return slices.IndexFunc(p.lines, func(l scan.Line) bool { return l.Index == at.index })
}

// early returns a leaf's hit in the part of a long step that was not kept.
func (p *passage) early(leaf *node) (place, bool) {
	if p.log == nil || len(p.lines) == 0 || leaf.op != opLine {
		return place{}, false
	}
	for _, first := range p.log.tally.slots[leaf.slot].places {
		if first.index >= p.from && first.index < p.lines[0].Index {
			return first, true
		}
	}
	return place{}, false
}

// mayHide reports whether an output condition could hit where it was not tried.
func (p *passage) mayHide(leaf *node) bool {
	if p.cut || p.log == nil || leaf.lookout == nil {
		return p.cut
	}
	trimmed := len(p.lines) < p.to-p.from+1
	return trimmed && slices.ContainsFunc(p.log.tally.slots[leaf.lookout.slot].places, func(first place) bool { return first.index <= p.to })
}
