// Package history keeps and looks up what is known beyond one run.
package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxFlakyNamed bounds the flaky tests that one row names, each with a drafted rule.
const maxFlakyNamed = 2

// Stored is history in a database.
type Stored struct {
	Store *store.Store
	// Groups lists repositories that may see each other's history.
	Groups [][]string
	Now    func() time.Time
}

// peers returns the repositories whose history repo may see, itself included.
func (h Stored) peers(repo string) []string {
	peers := []string{strings.ToLower(repo)}
	for _, group := range h.Groups {
		if slices.ContainsFunc(group, func(name string) bool { return strings.EqualFold(name, repo) }) {
			for _, name := range group {
				peers = append(peers, strings.ToLower(name))
			}
		}
	}
	slices.Sort(peers)
	return slices.Compact(peers)
}

// Record adds a run.
func (h Stored) Record(ctx context.Context, r store.Run) error { return h.Store.Record(ctx, r) }

// Retested notes an automatic retest of a job's failed run.
func (h Stored) Retested(ctx context.Context, repo string, job *pull.Job) error {
	return h.Store.RecordRetest(ctx, repo, job.Record, job.Rules())
}

// Settle notes how the retest of a job ended.
func (h Stored) Settle(ctx context.Context, job *pull.Job, passed bool) error {
	return h.Store.SettleRetest(ctx, job.Record, passed)
}

// Marked notes a maintainer's correction of a job's verdict.
func (h Stored) Marked(ctx context.Context, repo string, job *pull.Job) error {
	m := store.Mark{RunID: job.Record, Repository: repo, Job: job.Name, Was: rules.Unknown, Class: job.Mark.Class, Issue: job.Mark.Issue, By: job.Mark.By}
	if v := job.Verdict; v != nil {
		lead, _ := v.Lead()
		m.Job, m.Was, m.Rule = v.Job, v.Class, lead.Rule
	}
	return h.Store.RecordMark(ctx, m)
}

// Precedent returns what other runs say of a job's failed run r.
func (h Stored) Precedent(ctx context.Context, job *pull.Job, r store.Run) (report.History, error) {
	p, err := h.Store.Precedent(ctx, store.In(h.peers(r.Repository)...), r)
	return report.History{
		OtherPulls: p.OtherPulls, New: p.Unseen, Young: p.Young,
		Flaky: flakyTests(ctx, job, slices.DeleteFunc(unexplainedTests(r.Verdict), func(test verdict.TestID) bool { return !slices.Contains(p.FlakyTests, test) })),
	}, err
}

// unexplainedTests returns the failed tests of which nothing is known but that they failed.
func unexplainedTests(v *verdict.Verdict) []verdict.TestID {
	var tests []verdict.TestID
	for _, f := range v.Failures {
		if f.Kind == verdict.FailedTest && !f.Consequence && (f.Class == rules.Code || f.Class == rules.Unknown) {
			tests = append(tests, f.TestID())
		}
	}
	return tests
}

// Mended returns the tests of a job that has passed since, which are thus flaky.
func Mended(ctx context.Context, job *pull.Job) []report.FlakyTest {
	return flakyTests(ctx, job, unexplainedTests(job.Verdict))
}

func flakyTests(ctx context.Context, job *pull.Job, ids []verdict.TestID) []report.FlakyTest {
	var tests []report.FlakyTest
	for _, id := range ids[:min(maxFlakyNamed, len(ids))] {
		rule, _ := draft.FromFlakyTest(ctx, job.Verdict.Job, id.Name) // the note stands without a draft
		tests = append(tests, report.FlakyTest{TestID: id, Rule: rule})
	}
	return tests
}
