package triage

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxReportBytes bounds the output of failed tests that is kept of all of a
// run's reports.
const maxReportBytes = 24 << 20

// A report is a JUnit file, once read.
type report struct {
	name     string
	tests    verdict.Tests
	failed   []reportedTest
	forgiven []string // the names of tests whose failure did not fail the job
	overflow bool     // more tests failed than are kept
	signs    sightings
}

type reportedTest struct {
	id      junit.ID
	name    string
	class   string
	output  []scan.Line
	message int // as in passage
	cut     bool
}

// A reportRoom is what is left of maxReportBytes.
type reportRoom struct{ atomic.Int64 }

func newReportRoom() *reportRoom {
	room := new(reportRoom)
	room.Store(maxReportBytes)
	return room
}

// isOtherXML reports whether a file was only swept up by the globs for reports,
// as a coverage file is. One that is named for JUnit is taken to be broken.
func isOtherXML(name string, head []byte) bool {
	return bytes.Contains(head, []byte(">")) && !junit.Sniff(head) && !strings.Contains(strings.ToLower(path.Base(name)), "junit")
}

// readReport returns nil if the file cannot be opened, or is no report.
func (a *analysis) readReport(ctx context.Context, name string, rank int, room *reportRoom) (*report, error) {
	// A report's files conditions read its XML, later, like any other file's.
	t := a.newTally(fileName{name: name, own: true})
	for i, n := range a.slots {
		t.slots[i].reads = t.slots[i].reads && len(n.files) == 0
	}
	defer a.count(t, rank)
	content := a.open(ctx, t)
	if content == nil {
		return nil, nil
	}
	defer content.Close()

	in := scan.Open(content, &a.budget)
	if isOtherXML(name, in.Head()) {
		return nil, nil
	}
	r := &report{name: name, signs: sightings{}}
	var cases []junit.Case
	summary, err := junit.Read(ctx, in, func(c *junit.Case) error {
		switch {
		case c.Informing && len(r.forgiven) < outline.MaxTests:
			r.forgiven = append(r.forgiven, c.Name)
		case c.Informing:
		case len(cases) < 2*outline.MaxTests && room.Add(-int64(len(c.Output))) >= 0:
			cases = append(cases, *c)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if summary.Cut != nil {
		t.cut = true
		a.trouble(name, summary.Cut)
	}
	r.tests = verdict.Tests{Total: summary.Total, Failed: summary.Failed, Flaky: summary.Flaky, Skipped: summary.Skipped}

	lines := 0
	for _, c := range cases {
		if summary.Flaked(c.ID) {
			r.forgiven = append(r.forgiven, c.Name)
			continue
		}
		output, err := a.readCase(ctx, &c, lines, t, r.signs)
		if err != nil {
			return nil, err
		}
		lines += len(output) + 1
		if c.Cut && summary.Cut == nil {
			t.cut = true
			a.notice(notice{Notice: run.Notice{Text: name + ": only the start and end of a test's long output were read"}})
		}
		r.add(&c, output)
	}
	r.overflow = len(r.failed) < summary.Failed
	return r, nil
}

// add takes a failed attempt. All attempts at a test make one failure.
func (r *report) add(c *junit.Case, output []scan.Line) {
	i := slices.IndexFunc(r.failed, func(t reportedTest) bool { return t.id == c.ID })
	if i < 0 {
		i = len(r.failed)
		r.failed = append(r.failed, reportedTest{id: c.ID, name: c.Name, class: c.Class, message: c.FailureLines})
	}
	t := &r.failed[i]
	t.output, t.cut = append(t.output, output...), t.cut || c.Cut
}

// readCase tallies a failed test's name and output, and returns them as clean
// lines, the name first. Indexes go on from those of the cases before.
func (a *analysis) readCase(ctx context.Context, c *junit.Case, before int, t *tally, seen sightings) ([]scan.Line, error) {
	fileLine := func(number int) int {
		if number == 1 {
			return c.Line
		}
		return c.FileLine(number - 1)
	}
	var output []scan.Line
	var window scan.Window
	text := strings.Join(strings.Fields(c.Name), " ") + "\n" + c.Output
	_, err := a.lines.matcher.ScanString(ctx, text, func(b *scan.Block) error {
		for _, h := range b.Hits {
			h.Index, h.Number = before+h.Index, fileLine(h.Number)
			t.add(&h)
			a.signs.note(seen, &h)
		}
		window.Add(b)
		for _, l := range window.Lines(b.First, b.Last) {
			l.Index, l.Number = before+l.Index, fileLine(l.Number)
			output = append(output, l)
		}
		return nil
	})
	return output, err
}
