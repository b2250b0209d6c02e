package triage

import (
	"cmp"
	"context"
	"path"
	"strings"
	"sync/atomic"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxReportBytes bounds the output of failed tests that is kept of all of a
// run's reports.
const maxReportBytes = 24 << 20

// A reportRoom is what is left of maxReportBytes.
type reportRoom struct{ atomic.Int64 }

func newReportRoom() *reportRoom {
	room := new(reportRoom)
	room.Store(maxReportBytes)
	return room
}

// readReport returns nothing if the file cannot be opened, or is no report.
func (r *reader) readReport(ctx context.Context, name string, rank int, room *reportRoom) (ownFiles, error) {
	tally := r.judge.rules.NewTally(match.File{Name: name, Own: true, Report: true})
	defer r.totals.Add(tally, rank)
	content := r.open(ctx, name)
	if tally.Cut = content == nil; tally.Cut {
		return ownFiles{}, nil
	}
	defer content.Close()

	report := failure.Report{Name: name}
	var cases []junit.Case
	var listed listing
	summary, err := junit.ReadAll(ctx, scan.Open(content, &r.budget), func(c *junit.Case) error {
		listed.addFailed(c)
		switch {
		case c.Informing && len(report.Forgiven) < outline.MaxTests:
			report.Forgiven = append(report.Forgiven, testID(c))
		case c.Informing:
		case len(cases) < 2*outline.MaxTests && room.Add(-int64(len(c.Output))) >= 0:
			cases = append(cases, *c)
		}
		return nil
	}, listed.addPassed)
	if err != nil || summary.NoReport {
		return ownFiles{}, err
	}
	if summary.Cut != nil {
		tally.Cut = true
		r.journal.noteTrouble(name, summary.Cut)
	}

	seen, lines := r.judge.signs.NewSightings(""), 0
	// Attempts that failed alike make one failure. Others may be of two tests with one name.
	type attempt struct {
		junit.ID
		fingerprint string
	}
	positions, kept := map[attempt]int{}, map[junit.ID]bool{}
	for _, c := range cases {
		if summary.Flaked(c.ID) {
			report.Forgiven = append(report.Forgiven, testID(&c))
			continue
		}
		output, err := r.readCase(ctx, &c, lines, tally, seen)
		if err != nil {
			return ownFiles{}, err
		}
		lines += len(output) + 1
		if c.Cut && summary.Cut == nil {
			tally.Cut = true
			r.journal.note(run.Notice{Text: name + ": only the start and end of a test's long output were read"}, nil)
		}
		message, _, _ := strings.Cut(c.Output, "\n")
		key := attempt{c.ID, signature.Fingerprint(message)}
		if _, known := positions[key]; !known {
			kept[c.ID], positions[key] = true, len(report.Failed)
			report.Failed = append(report.Failed, failure.ReportedTest{
				Name: c.Name, Class: c.Class, Suite: testID(&c).Suite, Message: c.FailureLines,
				Source: verdict.Location{File: c.File, Line: c.SourceLine},
			})
		}
		t := &report.Failed[positions[key]]
		t.Output, t.Cut = append(t.Output, output...), t.Cut || c.Cut
	}
	report.Overflow, report.Unlisted = len(kept) < summary.Failed, summary.Unlisted
	return ownFiles{
		reports: []failure.Report{report}, sightings: []*phase.Sightings{seen}, results: listed.results(summary),
		tests: verdict.Tests{Total: summary.Total, Failed: summary.Failed, Flaky: summary.Flaky, Skipped: summary.Skipped},
	}, nil
}

// repeatsOthers reports whether a report is TestNG's own, and has no failure that
// the JUnit reports beside it lack. Surefire has both written of one run.
func repeatsOthers(r failure.Report, files []ownFiles) bool {
	if path.Base(r.Name) != "testng-results.xml" || r.Overflow || r.Unlisted > 0 {
		return false
	}
	others := map[verdict.TestID]int{}
	beside := false
	for _, file := range files {
		for _, other := range file.reports {
			if path.Dir(other.Name) != path.Dir(r.Name) || !strings.HasPrefix(path.Base(other.Name), "TEST-") {
				continue
			}
			beside = true
			for _, t := range other.Failed {
				method, _, _ := strings.Cut(t.Name, "[") // Surefire adds a row of data
				others[verdict.TestID{Suite: t.Suite, Name: method}]++
			}
		}
	}
	for _, t := range r.Failed {
		id := verdict.TestID{Suite: t.Suite, Name: t.Name}
		if others[id]--; others[id] < 0 {
			return false
		}
	}
	return beside
}

func testID(c *junit.Case) verdict.TestID {
	return verdict.TestID{Suite: cmp.Or(c.Class, c.Suite), Name: c.Name}
}

// readCase tallies a failed test's name and output, and returns them as clean
// lines, the name first. Indexes go on from those of the cases before.
func (r *reader) readCase(ctx context.Context, c *junit.Case, before int, tally *match.Tally, seen *phase.Sightings) ([]scan.Line, error) {
	fileLine := func(number int) int {
		if number == 1 {
			return c.Line
		}
		return c.FileLine(number - 1)
	}
	var output []scan.Line
	var window scan.Window
	text := strings.Join(strings.Fields(c.Name), " ") + "\n" + c.Output
	_, err := r.judge.tables.Lines.ScanString(ctx, text, func(b *scan.Block) error {
		for _, h := range b.Hits {
			h.Index, h.Number = before+h.Index, fileLine(h.Number)
			tally.Add(&h)
			seen.Add(&h)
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
