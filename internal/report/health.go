package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
)

// HealthMarker begins a repository's health issue, and HealthTitle is its first title.
const (
	HealthMarker = markerStart + "health -->"
	HealthTitle  = "CI health"
)

const (
	maxRedRows   = 50
	maxFlakyRows = 10
)

// Health is the issue on the state of a repository's CI. It names no time, so
// that it changes only when the state does.
type Health struct {
	Days    int // that it covers
	Red     []RedJob
	Flaky   []FlakeCount // the flakiest first
	Retests RetestTotals
	// Partial says that some runs of those days were not read.
	Partial bool
}

// A RedJob is a job that fails on a branch.
type RedJob struct {
	Branch, Job, URL      string
	Verdict               *verdict.Verdict // of its latest run; nil if that was not read
	Failures              int              // in a row
	FirstCommit, FirstURL string
}

// A FlakeCount says how often a test failed and then passed on the same commit.
type FlakeCount struct {
	verdict.TestID
	Times int
}

// RetestTotals counts the failed jobs that were run again on the same commit.
type RetestTotals struct {
	Made, Passed int
	Automatic    int           // of Made, those that are known to be ours
	Took, InVain time.Duration // going by the runs that were repeated
}

// Render returns the body, with as many red jobs as fit.
func (h Health) Render() string {
	for shown := min(len(h.Red), maxRedRows); ; shown-- {
		if body := h.render(shown); len(body) <= MaxComment || shown == 0 {
			return body
		}
	}
}

func (h Health) render(shown int) string {
	var b strings.Builder
	b.WriteString(HealthMarker + "\n### Red on branches and scheduled runs\n\n")
	h.writeRed(&b, shown)
	b.WriteString("\n### Flakiest tests\n\n")
	h.writeFlaky(&b)
	fmt.Fprintf(&b, "\n### Retests\n\n%s\n\n<sub>This covers the last %d days.", h.Retests.sentences(), h.Days)
	if h.Partial {
		b.WriteString(" Not every run could be read, so the counts are lower bounds.")
	}
	b.WriteString(" ci-triage rewrites this description when it changes. Comments are left alone.</sub>\n")
	return b.String()
}

func (h Health) writeRed(b *strings.Builder, shown int) {
	const shortCommit = 7
	if len(h.Red) == 0 {
		b.WriteString("Nothing is red.\n")
		return
	}
	b.WriteString("| Branch | Job | Why | Since | Failures in a row |\n|---|---|---|---|---|\n")
	for _, r := range h.Red[:shown] {
		why, since := "Not read", "this run"
		if r.Verdict != nil {
			row := Row{Job: &pull.Job{Standing: pull.Failing, Verdict: r.Verdict}}
			why = strings.Join(append([]string{row.cause(Source{})}, row.otherFaults()...), "; ")
		}
		if r.FirstCommit != "" {
			since = cellCode(r.FirstCommit[:min(shortCommit, len(r.FirstCommit))])
		}
		fmt.Fprintf(b, "| %s | %s | %s | %s | %d |\n", cellCode(clip.Ellipsis(r.Branch, maxName)),
			link(plain(clip.Ellipsis(r.Job, maxName)), r.URL), why, link(since, r.FirstURL), r.Failures)
	}
	if more := len(h.Red) - shown; more > 0 {
		fmt.Fprintf(b, "\nAnd %d more.\n", more)
	}
}

func (h Health) writeFlaky(b *strings.Builder) {
	if len(h.Flaky) == 0 {
		b.WriteString("No test failed and then passed on the same commit.\n")
		return
	}
	b.WriteString("| Test | Failed and then passed |\n|---|---|\n")
	for _, t := range h.Flaky[:min(len(h.Flaky), maxFlakyRows)] {
		fmt.Fprintf(b, "| %s%s | %s |\n", cellCode(clip.Ellipsis(t.Name, maxName)), inSuite(t.TestID, cellCode), english.Plural(t.Times, "time", ""))
	}
}

func (t RetestTotals) sentences() string {
	if t.Made == 0 {
		return "No failed job was run again."
	}
	minutes := func(d time.Duration) string { return english.Plural(int((d+time.Minute-1)/time.Minute), "minute", "") }
	by := ""
	if t.Automatic > 0 {
		by = fmt.Sprintf(", %d by ci-triage", t.Automatic)
	}
	return fmt.Sprintf("- Made: %s of a failed job%s.\n- Saved: %d passed, with no new commit.\n- Cost: about %s of job time, %s of it on those that failed again.",
		english.Plural(t.Made, "retest", ""), by, t.Passed, minutes(t.Took), minutes(t.InVain))
}
