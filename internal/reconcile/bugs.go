package reconcile

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
)

// WithBugs gives a weighed verdict the state of its bugs. repo may be nil.
func (b *Bot) WithBugs(ctx context.Context, repo *github.Repo, v *verdict.Verdict, tested time.Time) *verdict.Verdict {
	return new(insight.WithBugs(*v, b.Trackers.Look(ctx, repo, v.Issues()), tested))
}

// tested returns how recent the code is that a job's run tested. Most runs test a merge with
// the base branch as it was when they began. One of the head alone lacks all since that branched off.
func (p pass) tested(ctx context.Context, v view, job *pull.Job, bugs map[string]verdict.Bug) time.Time {
	began := cmp.Or(job.Began, job.Finished)
	fixedBefore := func(b verdict.Bug) bool { return b.State == verdict.BugFixed && b.Closed.Before(began) }
	if job.Actions == nil || !job.Actions.HeadOnly || !slices.ContainsFunc(slices.Collect(maps.Values(bugs)), fixedBefore) {
		return began
	}
	branched, err := p.Thread.Repo.BranchedOff(ctx, v.pull.BaseRef, v.state.Head)
	if err != nil {
		p.log.WithError(err).Warn("Could not tell whether the head has a bug's fix.")
	}
	return cmp.Or(branched, began)
}

// knowsBugs reports whether a weighed verdict shows its bugs as they stand now.
func (p pass) knowsBugs(ctx context.Context, v *verdict.Verdict) bool {
	bugs := p.Trackers.Look(ctx, p.Thread.Repo, v.Issues())
	current := func(issue string, shown *verdict.Bug) bool {
		return bugs[issue].State == "" || shown != nil && shown.Describe() == bugs[issue].Describe()
	}
	return !slices.ContainsFunc(v.Causes(), func(f verdict.Finding) bool { return !current(f.Issue, f.Bug) }) &&
		!slices.ContainsFunc(v.Failures, func(f verdict.Failure) bool {
			return f.History != nil && f.History.Mark != nil && !current(f.History.Mark.Issue, f.History.Mark.Bug)
		})
}
