package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// How much of a list of failures the text shows.
const (
	replayItems     = 10
	replayItemBytes = 110
)

// A replaySummary sets what the bot would have done beside what happened next.
type replaySummary struct {
	runs   []listedRun
	reruns []run.Result // of each run: how the job fared later on that commit
	policy rules.Policy

	byRule, learned, left      rerunCount
	blames                     map[verdict.Blame]int
	asked, retested, missed    map[string]*failureCount // by fingerprint
	ignored, unread, offBranch int
}

type rerunCount struct{ all, passed, failed int }

type failureCount struct {
	runs int
	what string
}

func newReplaySummary(runs []listedRun, policy rules.Policy) *replaySummary {
	s := &replaySummary{
		runs: runs, reruns: make([]run.Result, len(runs)), policy: policy,
		blames: map[verdict.Blame]int{}, asked: map[string]*failureCount{}, retested: map[string]*failureCount{}, missed: map[string]*failureCount{},
	}
	later := map[[3]string]run.Result{}
	for i, r := range slices.Backward(runs) {
		key := [3]string{strings.ToLower(r.Repository), r.Job, r.Commit}
		whole := [3]string{key[0], "\x00" + r.Workflow, r.Commit} // a workflow that passed, whose jobs were not listed
		if r.Job == "" {
			key = whole
		}
		if s.reruns[i] = cmp.Or(later[whole], later[key]); r.Commit != "" && later[key] != run.Passed {
			later[key] = r.Result
		}
	}
	return s
}

func (s *replaySummary) add(i int, v *verdict.Verdict) {
	r, rerun := s.runs[i], s.reruns[i]
	if s.policy.Ignores(r.Job) {
		s.ignored++
		return
	}
	s.blames[v.Blame]++
	if !v.Complete {
		s.unread++
	}
	count := &s.left
	switch {
	case v.Retest && len(v.LearnedCauses()) > 0:
		count = &s.learned
		countFailure(s.retested, v)
	case v.Retest:
		count = &s.byRule
		countFailure(s.asked, v)
	case rerun == run.Passed && v.Complete:
		countFailure(s.missed, v)
	}
	if v.Retest && r.Pull == 0 && r.Branch != "" && !s.policy.RetestsBranch(r.Branch) {
		s.offBranch++
	}
	count.all++
	switch rerun {
	case run.Passed:
		count.passed++
	case run.Failed:
		count.failed++
	}
}

func describeFailure(v *verdict.Verdict) string {
	if i := slices.IndexFunc(v.Failures, func(f verdict.Failure) bool { return f.Fingerprint == v.Fingerprint && f.Kind != verdict.FailedStep }); i >= 0 {
		return strings.TrimSuffix(v.Failures[i].Name+": "+v.Failures[i].Message, ": ")
	} else if v.Cause != nil {
		return v.Job + ": " + strings.TrimSpace(v.Cause.Text)
	}
	return v.Job
}

func countFailure(counts map[string]*failureCount, v *verdict.Verdict) {
	countAs(counts, cmp.Or(v.Fingerprint, describeFailure(v)), describeFailure(v))
}

func countAs(counts map[string]*failureCount, key, what string) {
	if counts[key] == nil {
		counts[key] = &failureCount{what: clip.Ellipsis(what, replayItemBytes)}
	}
	counts[key].runs++
}

func (s *replaySummary) page() *page {
	out := new(page)
	day := func(r listedRun) string { return cmp.Or(r.Started, r.At).UTC().Format(time.DateOnly) }
	failed := s.byRule.all + s.learned.all + s.left.all
	out.line("%s from %s to %s, of which %d failed.", english.Plural(len(s.runs), "run", ""),
		day(s.runs[0]), day(s.runs[len(s.runs)-1]), failed+s.ignored)
	if failed+s.ignored == 0 {
		return out
	}
	const row = "%-27s  %6v  %15v  %15v  %9v"
	out.line("")
	out.line(row, "THE BOT WOULD HAVE", "RUNS", "PASSED ON RERUN", "FAILED ON RERUN", "NOT RERUN")
	for _, r := range []struct {
		label string
		rerunCount
	}{{"retested, by a rule", s.byRule}, {"retested, by earlier runs", s.learned}, {"not retested", s.left}} {
		out.line(row, r.label, r.all, r.passed, r.failed, r.all-r.passed-r.failed)
	}
	out.line("")
	out.line("It would have blamed the change for %d, put %d down to something else, and been unsure of %d.",
		s.blames[verdict.BlameChange], s.blames[verdict.BlameElsewhere], s.blames[verdict.BlameUnsure])
	for _, note := range s.notes() {
		out.line("%s", note)
	}
	listFailures(out, "Retested most, by a rule", s.asked)
	listFailures(out, "Retested most, by earlier runs", s.retested)
	listFailures(out, "Not retested, yet passed on a rerun", s.missed)
	return out
}

func (s *replaySummary) notes() (notes []string) {
	note := func(n int, text string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(text, n))
		}
	}
	note(s.unread, "Failed runs whose log is missing or was not read in full, which are never retested: %d.")
	note(s.ignored, "Failed runs of jobs in ignore_jobs, which are not counted: %d.")
	note(s.offBranch, "Retests that would be made only with their branch in retest.branches: %d.")
	if !s.policy.Retest.Enabled {
		return append(notes, "retest.enabled is false, so none of these retests would be made.")
	}
	return append(notes, "Retests are counted before budgets and holds.")
}

func listFailures(out *page, heading string, counts map[string]*failureCount) {
	if len(counts) == 0 {
		return
	}
	sorted := slices.SortedFunc(maps.Values(counts), func(a, b *failureCount) int { return cmp.Or(b.runs-a.runs, cmp.Compare(a.what, b.what)) })
	out.line("")
	out.line("%s", heading)
	for _, c := range sorted[:min(len(sorted), replayItems)] {
		out.line("%6d  %s", c.runs, c.what)
	}
	if rest := len(sorted) - replayItems; rest > 0 {
		out.line("        and %d more", rest)
	}
}
