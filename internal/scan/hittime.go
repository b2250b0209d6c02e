package scan

import (
	"bytes"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/logtime"
)

// maxUntimedLines is how far below a line with a time one without still belongs to it.
const maxUntimedLines = 20

// WithTimes has the hits of some patterns carry their lines' times. It must be called before any scan.
func (m *Matcher) WithTimes(patterns []int) {
	m.timed = make([]bool, m.patterns)
	for _, p := range patterns {
		m.timed[p] = true
	}
}

func (m *Matcher) isTimed(h pageHit) bool { return int(h.pattern) < len(m.timed) && m.timed[h.pattern] }

// keepRaw keeps a chunk's raw text if a hit will need it, since cleaning drops some timestamps.
func (m *Matcher) keepRaw(c *chunk, raw []byte) {
	if c.raw = c.raw[:0]; slices.ContainsFunc(c.hits, m.isTimed) || len(m.timed) > 0 && c.matched < len(c.page.lines) {
		c.raw = append(c.raw, raw...)
	}
}

// A lineClock finds the times of a chunk's raw lines, which are asked for in order.
type lineClock struct {
	rest   []byte
	number int // of the last line that was taken from rest
	latest time.Time
	from   int // the line that gave latest
}

func (c *lineClock) timeOf(number int) time.Time {
	for c.number < number && len(c.rest) > 0 {
		var line []byte
		line, c.rest, _ = bytes.Cut(c.rest, []byte("\n"))
		if c.number++; number-c.number > maxUntimedLines {
			continue
		}
		if t := logtime.Parse(line); !t.IsZero() {
			c.latest, c.from = t, c.number
		}
	}
	if number-c.from > maxUntimedLines {
		return time.Time{}
	}
	return c.latest
}
