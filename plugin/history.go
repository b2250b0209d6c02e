package plugin

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxFlakyNamed bounds the flaky tests that one row names, each with a drafted rule.
const maxFlakyNamed = 2

// A historian remembers runs. It informs the comment and can hold a retest
// back, but has no way to grant one.
type historian interface {
	record(ctx context.Context, r store.Run) error
	retested(ctx context.Context, repo string, job *pull.Job) error
	settle(ctx context.Context, job *pull.Job, passed bool) error
	marked(ctx context.Context, repo string, job *pull.Job) error
	precedent(ctx context.Context, job *pull.Job, r store.Run) (report.History, error)
	// hold returns the zero Hold to let one call go, which may spend a trial or a turn.
	hold(ctx context.Context, repo string, jobs []*pull.Job) (retest.Hold, error)
}

// noHistory is the historian of a bot with no database.
type noHistory struct{}

func (noHistory) record(context.Context, store.Run) error           { return nil }
func (noHistory) retested(context.Context, string, *pull.Job) error { return nil }
func (noHistory) settle(context.Context, *pull.Job, bool) error     { return nil }
func (noHistory) marked(context.Context, string, *pull.Job) error   { return nil }

func (noHistory) precedent(context.Context, *pull.Job, store.Run) (report.History, error) {
	return report.History{}, nil
}

func (noHistory) hold(context.Context, string, []*pull.Job) (retest.Hold, error) {
	return retest.Hold{}, nil
}

// storedHistory is the server's historian.
type storedHistory struct {
	store  *store.Store
	groups [][]string
	now    func() time.Time
}

// peers returns the repositories whose history repo may see, itself included.
func (h storedHistory) peers(repo string) []string {
	peers := []string{strings.ToLower(repo)}
	for _, group := range h.groups {
		if slices.ContainsFunc(group, func(name string) bool { return strings.EqualFold(name, repo) }) {
			for _, name := range group {
				peers = append(peers, strings.ToLower(name))
			}
		}
	}
	slices.Sort(peers)
	return slices.Compact(peers)
}

func (h storedHistory) record(ctx context.Context, r store.Run) error { return h.store.Record(ctx, r) }

func (h storedHistory) retested(ctx context.Context, repo string, job *pull.Job) error {
	return h.store.RecordRetest(ctx, repo, job.Record, job.Rules())
}

func (h storedHistory) settle(ctx context.Context, job *pull.Job, passed bool) error {
	return h.store.SettleRetest(ctx, job.Record, passed)
}

func (h storedHistory) marked(ctx context.Context, repo string, job *pull.Job) error {
	m := store.Mark{RunID: job.Record, Repository: repo, Job: job.Name, Was: rules.Unknown, Class: job.Mark.Class, Issue: job.Mark.Issue, By: job.Mark.By}
	if v := job.Verdict; v != nil {
		lead, _ := v.Lead()
		m.Job, m.Was, m.Rule = v.Job, v.Class, lead.Rule
	}
	return h.store.RecordMark(ctx, m)
}

func (h storedHistory) precedent(ctx context.Context, job *pull.Job, r store.Run) (report.History, error) {
	p, err := h.store.Precedent(ctx, store.In(h.peers(r.Repository)...), r)
	return report.History{
		Base: r.Branch, BaseSince: p.BaseSince, OtherPulls: p.OtherPulls, New: p.Unseen, Young: p.Young,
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

func flakyTests(ctx context.Context, job *pull.Job, ids []verdict.TestID) []report.FlakyTest {
	var tests []report.FlakyTest
	for _, id := range ids[:min(maxFlakyNamed, len(ids))] {
		rule, _ := draft.FromFlakyTest(ctx, job.Verdict.Job, id.Name) // the note stands without a draft
		tests = append(tests, report.FlakyTest{TestID: id, Rule: rule})
	}
	return tests
}

func (h storedHistory) hold(ctx context.Context, repo string, jobs []*pull.Job) (retest.Hold, error) {
	var ids []string
	for _, job := range jobs {
		ids = append(ids, job.Rules()...)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	peers, now := h.peers(repo), h.now()
	scope := store.In(peers...)

	var unprofitable string
	for _, id := range ids {
		authors, err := h.store.AuthorsStruck(ctx, scope, id, now.Add(-retest.OutageWindow), now.Add(retest.OutageWindow))
		if err != nil || authors >= retest.OutageAuthors {
			return retest.Hold{Reason: retest.Outage, Until: now.Add(retest.OutageRecheck)}, err
		}
		payoff, err := h.store.Payoff(ctx, scope, id)
		if err != nil {
			return retest.Hold{}, err
		}
		if !retest.Pays(payoff.Passed, payoff.Settled) {
			if now.Sub(payoff.Last) < retest.TrialInterval {
				return retest.Hold{Reason: retest.Unprofitable}, nil
			}
			unprofitable = cmp.Or(unprofitable, id)
		}
	}
	budget := func(kind, id string) string { return kind + "/" + peers[0] + "/" + id }
	if unprofitable != "" {
		if ok, _, err := h.store.Spend(ctx, budget("trial", unprofitable), 1, retest.TrialInterval); !ok {
			return retest.Hold{Reason: retest.Unprofitable}, err
		}
	}
	if len(ids) > 0 && slices.ContainsFunc(jobs, func(j *pull.Job) bool { return j.Held }) {
		if ok, turn, err := h.store.Spend(ctx, budget("release", ids[0]), 1, retest.ReleaseInterval); !ok {
			return retest.Hold{Reason: retest.Releasing, Until: turn}, err
		}
	}
	return retest.Hold{}, nil
}
