package outline

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
)

// maxStreams bounds the interleaved streams of one step in which tests are sought.
const maxStreams = 200

// streams follows the tests of the open step. Each of the streams that are
// interleaved in it, such as the services of docker compose, has its own finder.
type streams struct {
	markers *Markers
	window  *scan.Window
	room    room

	from    int // where the step began
	finders []*testFinder
	spare   []*testFinder // of earlier steps, for their memory
	stopped bool
}

// room bounds what is kept of the tests in one log, and so the work on them too.
type room struct {
	tests, bytes int
	overflow     bool // in the open step
}

// take reports whether one more test may be kept.
func (r *room) take() bool {
	if r.tests == MaxTests || r.bytes > maxTestBytes {
		r.overflow = true
		return false
	}
	r.tests++
	return true
}

func newStreams(m *Markers, w *scan.Window) *streams {
	return &streams{markers: m, window: w, from: 1}
}

// reset begins a step.
func (s *streams) reset(from int) {
	s.spare = append(s.spare, s.finders...)
	s.from, s.finders, s.room.overflow = from, nil, false
}

// any reports whether anything has failed in the open step.
func (s *streams) any() bool {
	return s.room.overflow || slices.ContainsFunc(s.finders, (*testFinder).any)
}

// stopIfAny ignores the rest of the log if it could only repeat tests.
func (s *streams) stopIfAny() { s.stopped = s.any() }

func (s *streams) mark(m marker, h *scan.Hit) {
	if s.stopped {
		return
	}
	stream := h.Stream()
	i := slices.IndexFunc(s.finders, func(f *testFinder) bool { return f.stream == stream })
	switch {
	case i >= 0:
		s.finders[i].mark(m, h)
	case len(s.finders) < maxStreams:
		s.finders = append(s.finders, newTestFinder(s, stream))
		s.finders[len(s.finders)-1].mark(m, h)
	case m.role == testFailed, m.role == testListed, m.role == testSuiteFailed:
		s.room.overflow = true
	}
}

// expire ends the output of tests that have as much as is kept.
func (s *streams) expire(now int) {
	for _, f := range s.finders {
		f.expire(now)
	}
}

// finish returns the account of a step between two indexes, and whether more
// tests failed than are kept.
func (s *streams) finish(from, to int) (all Account, overflow bool) {
	told := map[string]bool{}
	// The unnamed stream comes last: buildx and turbo repeat a failed task's output there.
	slices.SortStableFunc(s.finders, func(x, y *testFinder) int { return cmp.Compare(y.stream, x.stream) })
	for _, f := range s.finders {
		skip := func(at scan.Line) bool { return at.Index < from || f.stream == "" && told[body(at)] }
		one := f.finish(to)
		all.Tests = append(all.Tests, slices.DeleteFunc(one.Tests, func(t Test) bool { return skip(t.At) })...)
		all.Suites = append(all.Suites, slices.DeleteFunc(one.Suites, func(t Test) bool { return skip(t.At) })...)
		all.Miscounts = append(all.Miscounts, slices.DeleteFunc(one.Miscounts, func(m Miscount) bool { return skip(m.At) })...)
		all.Retried, all.Runs = append(all.Retried, one.Retried...), append(all.Runs, one.Runs...)
		for _, at := range f.failureLines() {
			told[body(at)] = true
		}
	}
	slices.SortStableFunc(all.Tests, func(x, y Test) int { return cmp.Compare(x.At.Index, y.At.Index) })
	overflow = s.room.overflow
	s.reset(to + 1)
	return all, overflow
}

func body(l scan.Line) string {
	_, text := scan.SplitPrefix(l.Text)
	return text
}
