package outline

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// maxBounds is how many of a format's latest markers are remembered, to find
// the output of a test that printed it long before its result.
const maxBounds = 2_000

// A testFinder follows the test markers in one stream of the open step.
type testFinder struct {
	*streams
	stream  string
	formats []formatState
	runners []runnerState // by the first format of each

	found       []*foundTest
	open        []*foundTest // those whose output has not yet ended
	listed      []*foundTest
	suites      []Test
	suiteEnds   []scan.Line // the lines that closed failed suites
	runs        []Span      // those that are over
	wrapperNext int
}

type formatState struct {
	headed  bool
	heading scan.Hit // the last, with a copy of its text
	bounds  []bound
}

// A bound is a marker at which one test's output ends and another's may begin.
type bound struct {
	index int
	start bool // it names the test whose output follows
}

type foundTest struct {
	Test
	format        int
	listedBy      int // the format that listed it, or else its own
	began, closed int // its runner's, when it was found
	passed        int // the index of the line on which a later attempt passed, or 0
}

func newTestFinder(s *streams, stream string) *testFinder {
	if len(s.spare) == 0 {
		n := len(s.markers.formats)
		return &testFinder{streams: s, stream: stream, formats: make([]formatState, n), runners: make([]runnerState, n)}
	}
	old := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	clear(old.runners)
	for i, format := range old.formats {
		old.formats[i] = formatState{bounds: format.bounds[:0]}
	}
	return &testFinder{streams: s, stream: stream, formats: old.formats, runners: old.runners}
}

func (f *testFinder) any() bool { return len(f.found)+len(f.listed)+len(f.suites) > 0 }

func (f *testFinder) mark(m marker, h *scan.Hit) {
	if m.role == testWrapperNext {
		f.wrapperNext = h.Index + 1
		return
	}
	state := &f.formats[m.format]
	if needsHeading := m.role == testFailed || m.role == testListed || m.role == testPassed; needsHeading &&
		!state.headed && len(f.markers.formats[m.format].Heading) > 0 {
		return
	}
	if m.role == testFailed && f.announcedByOther(m.format, h) {
		return // it must not draw this runner's run out to here
	}
	if m.role == testBegin {
		f.abandonRun(f.runner(m.format), h.Index)
	}
	f.runner(m.format).note(m, h.Index)
	switch m.role {
	case testHeading:
		// Where runners announce failures alike, they are those of the last to print its heading.
		for other, format := range f.markers.formats {
			if f.runner(other) != f.runner(m.format) && slices.Equal(format.Failed, f.markers.formats[m.format].Failed) {
				f.formats[other].headed = false
			}
		}
		text := append(state.heading.Text[:0], h.Text...)
		state.headed, state.heading = true, *h
		state.heading.Text = text
		if f.markers.formats[m.format].Output == rules.OutputAround { // the heading says what happened to its tests
			f.bound(m.format, bound{index: h.Index - 1})
			return
		}
	case testEnd:
		state.headed = false
	case testSuite:
		suite := &f.runner(m.format).suite
		suite.pattern, suite.text = h.Pattern, append(suite.text[:0], h.Text...)
	case testListed:
		if f.room.take() {
			t := f.newTest(m.format, h)
			t.Output = []scan.Line{t.At}
			f.listed = append(f.listed, t)
		}
		return
	case testPassed:
		f.dropInner(m.format)
		f.pass(m.format, h)
	case testFailed:
		if state.headed && f.markers.capture("name", state.heading.Pattern, state.heading.Text) != "" {
			state.headed = false // the heading announces one test, and this line is the first of its output
			f.fail(m.format, &state.heading)
			return
		}
		if f.retellsOpenTest(m.format, h) {
			return
		}
		f.fail(m.format, h)
	case testSuiteFailed, testSuitePassed:
		f.closeSuite(m, h)
	case testTotal:
		f.closeRun(m.format, h)
	}
	f.bound(m.format, bound{h.Index, m.role == testStart})
}

// announcedByOther reports whether another runner has taken a line for its failed test.
func (f *testFinder) announcedByOther(format int, h *scan.Hit) bool {
	n := len(f.found)
	return n > 0 && f.found[n-1].At.Index == h.Index && f.runner(f.found[n-1].format) != f.runner(format)
}

func (f *testFinder) newTest(format int, h *scan.Hit) *foundTest {
	f.room.bytes += len(h.Text)
	runner := f.runner(format)
	t := &foundTest{format: format, listedBy: format, began: runner.began, closed: runner.closed, Test: Test{
		Suite: cmp.Or(f.markers.capture("suite", h.Pattern, h.Text), runner.suite.name(f.markers)),
		Name:  f.markers.capture("name", h.Pattern, h.Text),
		At:    h.Line(), Wrapper: h.Index <= f.wrapperNext,
	}}
	if whole := f.markers.capture("whole", h.Pattern, h.Text); whole != "" {
		t.Name, t.Alias = strings.TrimPrefix(t.Suite+": "+whole, ": "), whole
	}
	return t
}

// pass forgives the earlier attempts at a test, in this run of its runner.
func (f *testFinder) pass(format int, h *scan.Hit) {
	runner := f.runner(format)
	for _, t := range slices.Concat(f.found, f.listed) {
		if t.Name == "" || t.At.Index < runner.began || f.runner(t.format) != runner || !bytes.Contains(h.Text, []byte(t.Name)) {
			continue
		}
		name, suite := f.markers.capture("name", h.Pattern, h.Text), f.markers.capture("suite", h.Pattern, h.Text)
		if (name == t.Name || strings.HasSuffix(name, "."+t.Name)) && MayShareSuite(suite, t.Suite) {
			t.passed = h.Index
		}
	}
}

func (f *testFinder) fail(format int, h *scan.Hit) {
	if n := len(f.found); n > 0 && f.found[n-1].At.Index == h.Index {
		return // two patterns know this line
	}
	f.dropInner(format)
	if !f.room.take() {
		return
	}
	t := f.newTest(format, h)
	side := f.markers.formats[format].Output
	f.takeStarted(t)
	if side == rules.OutputBefore || side == rules.OutputAround {
		f.take(&t.Test, max(f.lastBound(format)+1, h.Index-maxTestLines), h.Index-1)
	}
	f.take(&t.Test, h.Index, h.Index)
	f.found = append(f.found, t)
	if side != rules.OutputBefore {
		f.open = append(f.open, t)
	}
}

// retellsOpenTest reports whether a line repeats, in another of its runner's
// formats, the announcement of the test whose output it is in.
func (f *testFinder) retellsOpenTest(format int, h *scan.Hit) bool {
	return slices.ContainsFunc(f.open, func(t *foundTest) bool {
		return t.format != format && f.runner(t.format) == f.runner(format) &&
			t.Name != "" && t.Name == f.markers.capture("name", h.Pattern, h.Text)
	})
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
	for i := range f.runners {
		f.runners[i].totals = slices.DeleteFunc(f.runners[i].totals, func(t total) bool { return t.at.Index > since })
	}
}

func (f *testFinder) lastBound(format int) int {
	if b := f.formats[format].bounds; len(b) > 0 {
		return b[len(b)-1].index
	}
	return f.from - 1
}

// takeStarted gives a test what it printed after start markers with its name,
// since its runner last closed a suite: another may have a test of that name.
func (f *testFinder) takeStarted(t *foundTest) {
	var mine []bound
	end := t.At.Index
	for _, b := range slices.Backward(f.formats[t.format].bounds) {
		if b.index <= f.runner(t.format).closed {
			break
		}
		if b.start && end-b.index > 1 && f.names(b.index, t.Name) {
			mine = append(mine, bound{index: end - 1}, bound{index: max(b.index+1, end-maxTestLines)})
		}
		end = b.index
	}
	for i := len(mine) - 1; i > 0; i -= 2 {
		f.take(&t.Test, mine[i].index, mine[i-1].index)
	}
}

func (f *testFinder) names(index int, name string) bool {
	l := f.window.Lines(index, index)
	return len(l) == 1 && (strings.HasSuffix(l[0].Text, " "+name) || strings.Contains(l[0].Text, "'"+name+"'"))
}

// take adds the lines of the finder's stream to a test's output. A test outside
// any stream may itself print lines that have a prefix.
func (f *testFinder) take(t *Test, from, to int) {
	had := len(t.Output)
	t.Output = f.window.AppendLines(t.Output, from, to)
	lines := slices.DeleteFunc(t.Output[had:], func(l scan.Line) bool {
		stream, _ := scan.SplitPrefix(l.Text)
		return !scan.WithinStream(stream, f.stream)
	})
	f.room.bytes += size(lines)
	t.Output = t.Output[:had+len(lines)]
}

// bound ends the output of a runner's open test.
func (f *testFinder) bound(format int, b bound) {
	if len(f.open) > 0 {
		f.close(b.index-1, func(t *foundTest) bool { return f.runner(t.format) == f.runner(format) && t.At.Index < b.index })
	}
	state := &f.formats[format]
	if len(state.bounds) == 2*maxBounds {
		state.bounds = slices.Delete(state.bounds, 0, maxBounds)
	}
	state.bounds = append(state.bounds, b)
}

// expire ends the output of tests that have as much as is kept.
func (f *testFinder) expire(now int) {
	f.closeUnbounded(now, func(t *foundTest) bool { return now-t.At.Index >= maxTestLines })
}

func (f *testFinder) close(to int, which func(*foundTest) bool) (closed []*foundTest) {
	f.open = slices.DeleteFunc(f.open, func(t *foundTest) bool {
		if !which(t) {
			return false
		}
		f.take(&t.Test, t.At.Index+1, min(to, t.At.Index+maxTestLines))
		if continues := f.markers.continues[t.format]; len(continues) > 0 {
			t.cutAt(func(text string, _ int) bool { return !continues.Match(text) })
			f.cutAtOtherRunner(t)
		}
		if indented(body(t.At)) { // an indented report is over after three empty lines
			t.cutAt(func(_ string, empty int) bool { return empty >= 3 })
		}
		closed = append(closed, t)
		return true
	})
	return closed
}

// closeUnbounded ends tests that no marker of their runner has. What another
// program prints next must not pass for theirs, so a report ends where another
// runner speaks, and an indented one also at the first line that is not indented
// and comes after two empty ones.
func (f *testFinder) closeUnbounded(to int, which func(*foundTest) bool) {
	for _, t := range f.close(to, which) {
		f.cutAtOtherRunner(t)
		if indented(body(t.At)) {
			t.cutAt(func(text string, empty int) bool { return empty >= 2 && !indented(text) })
		}
	}
}

// cutAtOtherRunner ends a test's output where another runner announces another test's failure.
func (f *testFinder) cutAtOtherRunner(t *foundTest) {
	for _, other := range f.found {
		if other.At.Index > t.At.Index && f.runner(other.format) != f.runner(t.format) && !SameName(other.Name, t.Name) {
			t.Output = slices.DeleteFunc(t.Output, func(l scan.Line) bool { return l.Index >= other.At.Index })
			return
		}
	}
}

// cutAt ends a test's output at the first line after its announcement that is
// foreign, given how many empty lines come just before it.
func (t *foundTest) cutAt(foreign func(text string, empty int) bool) {
	empty := 0
	for i, l := range t.Output {
		switch text := body(l); {
		case l.Index <= t.At.Index:
		case strings.TrimSpace(text) == "":
			empty++
		case foreign(text, empty):
			t.Output = t.Output[:i]
			return
		default:
			empty = 0
		}
	}
}

func indented(text string) bool { return strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t") }

// finish returns the account of a step that ends at an index.
func (f *testFinder) finish(to int) Account {
	f.closeUnbounded(to, func(*foundTest) bool { return true })
	for _, t := range f.found {
		t.Name = t.fullName(f.markers.formats[t.format].NameUntil)
	}
	tests := f.mergeRetold(f.mergeListed(f.found, f.listed))
	account := Account{Suites: f.suites, Miscounts: f.miscounts(tests), Runs: f.allRuns(tests)}
	for _, t := range tests {
		if t.passed > 0 {
			account.Retried = append(account.Retried, t.Test)
		} else {
			account.Tests = append(account.Tests, t.Test)
		}
	}
	return account
}
