package outline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// maxBounds is how many of a format's latest markers are remembered, to find
// the output of a test that printed it long before its result.
const maxBounds = 2_000

// A testFinder follows the test markers of the open step.
type testFinder struct {
	markers *Markers
	window  *scan.Window
	formats []formatState

	from        int // where the step began
	found       []*foundTest
	open        []*foundTest // those whose output has not yet ended
	listed      []*foundTest
	passed      map[string]bool // by runners that try again
	wrapperNext int
	stopped     bool
	overflow    bool

	kept, keptBytes int // in the whole log, so that its work is bounded too
}

type formatState struct {
	headed bool
	bounds []bound
}

// A bound is a marker at which one test's output ends and another's may begin.
type bound struct {
	index int
	start bool // it names the test whose output follows
}

type foundTest struct {
	Test
	format int
}

func newTestFinder(m *Markers, w *scan.Window) testFinder {
	return testFinder{markers: m, window: w, from: 1, formats: make([]formatState, len(m.formats)), passed: map[string]bool{}}
}

// reset begins a step.
func (f *testFinder) reset(from int) {
	for i := range f.formats {
		f.formats[i] = formatState{bounds: f.formats[i].bounds[:0]}
	}
	clear(f.passed)
	f.from, f.found, f.open, f.listed, f.overflow = from, nil, nil, nil, false
}

func (f *testFinder) any() bool { return len(f.found)+len(f.listed) > 0 || f.overflow }

// stopIfAny ignores the rest of the log if it could only repeat tests.
func (f *testFinder) stopIfAny() { f.stopped = f.any() }

func (f *testFinder) mark(m marker, h *scan.Hit) {
	if f.stopped {
		return
	}
	if m.role == testWrapperNext {
		f.wrapperNext = h.Index + 1
		return
	}
	state := &f.formats[m.format]
	heeded := state.headed || len(f.markers.formats[m.format].Heading) == 0
	switch m.role {
	case testHeading:
		state.headed = true
	case testEnd:
		state.headed = false
	case testListed:
		if heeded && f.hasRoom() {
			t := f.newTest(m.format, h)
			t.Output = []scan.Line{t.At}
			f.listed = append(f.listed, t)
		}
		return
	case testPassed:
		f.dropInner(m.format)
		f.pass(h)
	case testFailed:
		if !heeded {
			return
		}
		f.fail(m.format, h)
	}
	f.bound(m.format, bound{h.Index, m.role == testStart})
}

func (f *testFinder) hasRoom() bool {
	if f.kept == MaxTests || f.keptBytes > maxTestBytes {
		f.overflow = true
		return false
	}
	return true
}

func (f *testFinder) newTest(format int, h *scan.Hit) *foundTest {
	f.kept++
	f.keptBytes += len(h.Text)
	name := strings.TrimSpace(f.markers.name(h.Pattern, h.Text))
	return &foundTest{Test{Name: name, At: h.Line(), Wrapper: h.Index <= f.wrapperNext}, format}
}

// pass notes a pass, if it cancels a failure. Runners try a test again only
// after it has failed, so earlier passes need not be remembered.
func (f *testFinder) pass(h *scan.Hit) {
	for _, t := range f.found {
		if t.Name != "" && bytes.Contains(h.Text, []byte(t.Name)) && f.markers.name(h.Pattern, h.Text) == t.Name {
			f.passed[t.Name] = true
		}
	}
}

func (f *testFinder) fail(format int, h *scan.Hit) {
	if n := len(f.found); n > 0 && f.found[n-1].At.Index == h.Index {
		return // two patterns know this line
	}
	f.dropInner(format)
	if !f.hasRoom() {
		return
	}
	t := f.newTest(format, h)
	side := f.markers.formats[format].Output
	f.takeStarted(t)
	if side == rules.OutputBefore || side == rules.OutputAround {
		f.take(t, max(f.lastBound(format)+1, h.Index-maxTestLines), h.Index-1)
	}
	f.take(t, h.Index, h.Index)
	f.found = append(f.found, t)
	if side != rules.OutputBefore {
		f.open = append(f.open, t)
	}
}

// dropInner forgets the failures within the output of a test that has just
// ended, if its runner prints output first: they come from a runner inside it.
func (f *testFinder) dropInner(format int) {
	if f.markers.formats[format].Output != rules.OutputBefore {
		return
	}
	since := f.lastBound(format)
	inner := func(t *foundTest) bool { return t.At.Index > since }
	f.found, f.open, f.listed = slices.DeleteFunc(f.found, inner), slices.DeleteFunc(f.open, inner), slices.DeleteFunc(f.listed, inner)
}

func (f *testFinder) lastBound(format int) int {
	if b := f.formats[format].bounds; len(b) > 0 {
		return b[len(b)-1].index
	}
	return f.from - 1
}

// takeStarted gives a test what it printed after start markers with its name.
func (f *testFinder) takeStarted(t *foundTest) {
	bounds := f.formats[t.format].bounds
	var mine []bound
	end := t.At.Index
	for _, b := range slices.Backward(bounds) {
		if b.start && end-b.index > 1 && f.names(b.index, t.Name) {
			mine = append(mine, bound{index: end - 1}, bound{index: max(b.index+1, end-maxTestLines)})
		}
		end = b.index
	}
	for i := len(mine) - 1; i > 0; i -= 2 {
		f.take(t, mine[i].index, mine[i-1].index)
	}
}

func (f *testFinder) names(index int, name string) bool {
	l := f.window.Lines(index, index)
	return len(l) == 1 && (strings.HasSuffix(l[0].Text, " "+name) || strings.Contains(l[0].Text, "'"+name+"'"))
}

func (f *testFinder) take(t *foundTest, from, to int) {
	lines := f.window.Lines(from, to)
	f.keptBytes += size(lines)
	t.Output = append(t.Output, lines...)
}

// bound ends the output of a format's open test.
func (f *testFinder) bound(format int, b bound) {
	f.close(b.index-1, func(t *foundTest) bool { return t.format == format && t.At.Index < b.index })
	state := &f.formats[format]
	if len(state.bounds) == 2*maxBounds {
		state.bounds = slices.Delete(state.bounds, 0, maxBounds)
	}
	state.bounds = append(state.bounds, b)
}

// expire ends the output of tests that have as much as is kept.
func (f *testFinder) expire(now int) {
	f.close(now, func(t *foundTest) bool { return now-t.At.Index >= maxTestLines })
}

func (f *testFinder) close(to int, which func(*foundTest) bool) {
	f.open = slices.DeleteFunc(f.open, func(t *foundTest) bool {
		if !which(t) {
			return false
		}
		f.take(t, t.At.Index+1, min(to, t.At.Index+maxTestLines))
		return true
	})
}

// finish returns the failed tests of a step that ends at an index, and whether
// there were more.
func (f *testFinder) finish(to int) (tests []Test, overflow bool) {
	f.close(to, func(*foundTest) bool { return true })
	for _, t := range f.found {
		t.Name = t.fullName(f.markers.formats[t.format].NameUntil)
	}
	for _, t := range mergeListed(f.found, f.listed) {
		if !f.passed[t.Name] {
			tests = append(tests, t.Test)
		}
	}
	overflow = f.overflow
	f.reset(to + 1)
	return tests, overflow
}
