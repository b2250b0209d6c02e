package outline

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
)

// maxRuns bounds the runs and the totals that are remembered of one stream. The
// oldest runs lie before the output that is kept; the totals count failures, and
// so past it there are too many.
const maxRuns = 2_000

// A runnerState is where one test runner stands in a stream.
type runnerState struct {
	suite       suiteLine // of the tests that follow
	began       int       // the index of its last begin marker
	closed      int       // of the last line that closed a suite or a run
	first, last int       // of its first and last markers since then, or 0
	lastSure    int       // of its last marker that is no end, which may be another program's line
	format      int       // of the first marker on that last line
	// busy is the index of its last marker if that began a test or told of a
	// failed one, or else 0. It is as of the line before last.
	busy, nextBusy int
	totals         []total
	failedSuites   int // that are failures themselves
}

// A total is a runner's own count of the tests that failed.
type total struct {
	at     scan.Line
	failed int
}

func (f *testFinder) runner(format int) *runnerState { return &f.runners[f.markers.runners[format]] }

// note takes a marker. An end marker may be any rule of dashes, so it opens a run
// only if another marker of its format is on the next line.
func (r *runnerState) note(m marker, index int) {
	if m.role == testBegin {
		r.began, r.suite = index, suiteLine{}
	}
	if r.first == 0 && m.role != testEnd {
		if r.first = index; r.last == index-1 && r.last > r.closed && r.format == m.format {
			r.first = r.last
		}
	}
	if m.role != testEnd {
		r.lastSure = index
	}
	if index > r.last {
		r.last, r.format, r.busy, r.nextBusy = index, m.format, r.nextBusy, 0
	}
	if m.role == testStart || m.role == testFailed {
		r.nextBusy = index
	}
}

// endRun notes a stretch in which a runner was at work.
func (f *testFinder) endRun(r *runnerState) {
	if len(f.runs) == 2*maxRuns {
		f.runs = slices.Delete(f.runs, 0, maxRuns)
	}
	f.runs = append(f.runs, Span{r.first, r.lastSure, f.stream})
	r.closed, r.first = r.last, 0
}

// forgetRunsWithin drops the runs that other runners seem to have opened during one that is
// ending. Runners print some lines alike, and such a run would take in whatever comes next.
func (f *testFinder) forgetRunsWithin(ending *runnerState) {
	for i := range f.runners {
		if r := &f.runners[i]; r != ending && r.first >= ending.first {
			r.first = 0
		}
	}
}

// abandonRun ends a run that nothing closed before its runner began again. What
// came after its last marker may be any program's.
func (f *testFinder) abandonRun(r *runnerState, next int) {
	if r.first > 0 && r.last < next {
		f.endRun(r)
	}
}

// closeSuite gives a suite its failed tests. It is a failure itself if it has
// none, as when a Go package deadlocks, or if it broke off after them.
func (f *testFinder) closeSuite(m marker, h *scan.Hit) {
	runner := f.runner(m.format)
	f.forgetRunsWithin(runner)
	defer f.endRun(runner)
	if m.role == testSuitePassed {
		return
	}
	f.close(h.Index-1, func(t *foundTest) bool { return f.runner(t.format) == runner && t.At.Index < h.Index })
	if len(f.suiteEnds) < 2*MaxTests {
		f.suiteEnds = append(f.suiteEnds, h.Line())
	}
	name, told := f.markers.capture("suite", h.Pattern, h.Text), 0 // up to this index, by failed tests
	for _, t := range slices.Concat(f.found, f.listed) {
		if f.runner(t.format) == runner && t.At.Index > runner.closed {
			t.Suite, told = cmp.Or(t.Suite, name), max(told, t.Output[len(t.Output)-1].Index)
		}
	}
	from := max(runner.closed+1, f.from)
	if told > 0 {
		if runner.busy == 0 {
			return
		}
		from = max(told+1, runner.busy)
	}
	suite := Test{Suite: name, Name: name, At: h.Line()}
	f.take(&suite, max(from, h.Index-maxTestLines), h.Index)
	if (told == 0 || len(suite.Output) > 1) && f.room.take() {
		runner.failedSuites++
		f.suites = append(f.suites, suite)
	}
}

func (f *testFinder) closeRun(format int, h *scan.Hit) {
	runner := f.runner(format)
	if runner.closed == h.Index {
		return // two patterns know this line
	}
	f.forgetRunsWithin(runner)
	f.endRun(runner)
	switch failed := f.markers.patterns.Regexp(h.Pattern).Sum("failed", string(h.Text)); {
	case failed == 0:
	case len(runner.totals) == maxRuns:
		f.room.overflow = true
	default:
		runner.totals = append(runner.totals, total{h.Line(), failed})
	}
}

// miscounts checks each runner's totals against the tests found. A total may
// come before its tests or after, so they are compared over the whole step. A
// test that one run tells of twice counts once.
func (f *testFinder) miscounts(tests []*foundTest) (wrong []Miscount) {
	type identity struct {
		suite, name string
		run         int
	}
	for i := range f.runners {
		runner := &f.runners[i]
		if len(runner.totals) == 0 {
			continue
		}
		found, counted, last := map[identity]bool{}, 0, runner.totals[len(runner.totals)-1].at
		for _, t := range tests {
			if (f.runner(t.format) == runner || f.runner(t.listedBy) == runner) && (t.passed == 0 || t.passed > last.Index) {
				run := slices.IndexFunc(runner.totals, func(total total) bool { return total.at.Index > t.At.Index })
				found[identity{t.Suite, t.Name, run}] = true
			}
		}
		for _, total := range runner.totals {
			counted += total.failed
		}
		if missing := counted - len(found) - runner.failedSuites; missing > 0 {
			wrong = append(wrong, Miscount{last, missing})
		}
	}
	return wrong
}

// allRuns adds the runs that nothing closed, if a test failed in them.
func (f *testFinder) allRuns(tests []*foundTest) []Span {
	for _, t := range tests {
		if runner := f.runner(t.format); runner.first > 0 && t.At.Index >= runner.first {
			f.endRun(runner)
		}
	}
	return f.runs
}

// failureLines returns the lines on which runners said that something failed.
func (f *testFinder) failureLines() (lines []scan.Line) {
	for _, t := range slices.Concat(f.found, f.listed) {
		lines = append(lines, t.At)
	}
	for _, runner := range f.runners {
		for _, total := range runner.totals {
			lines = append(lines, total.at)
		}
	}
	return append(lines, f.suiteEnds...)
}

// A suiteLine announces a suite. Most suites pass, so the name is read only when a test fails.
type suiteLine struct {
	pattern int
	text    []byte
}

func (l suiteLine) name(m *Markers) string {
	if len(l.text) == 0 {
		return ""
	}
	return m.capture("suite", l.pattern, l.text)
}
