package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/branch"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Bounds on a scheduled run's work on branches. It comes four times an hour, and its token has 1,000 calls.
const (
	// It looks at this many failed runs, for this long after their retest was due.
	maxBranchRuns = 3
	branchWindow  = 2 * time.Hour

	healthCalls = 60
	healthJobs  = 4 // failed ones of each attempt
	healthRuns  = 200
	// healthScheduled reaches back a week, although our own schedule makes 96 runs a day.
	healthScheduled = 800
)

// Branches is the work that an event brings beyond pull requests.
type Branches struct {
	bot     *reconcile.Bot
	repo    *github.Repo
	edition rulebook.Edition
	runs    []github.WorkflowRun // that may deserve a retest
	health  bool
}

// FindBranches returns the work for the end of a run, or for a scheduled run. It writes nothing.
func FindBranches(ctx context.Context, bot *reconcile.Bot, e handlers.Event, scheduled bool) (b Branches, err error) {
	w, ended := source.RunOf(e)
	if !scheduled && (!ended || !branch.IsTested(w, e.Repo) || w.Conclusion == "success") {
		return b, nil
	}
	b.bot, b.repo = bot, bot.GitHub.Repo(e.Repo)
	if b.edition, err = bot.Rules.For(ctx, b.repo, time.Time{}); err != nil {
		return b, err
	}
	b.health = scheduled && b.edition.Policy.HealthIssue
	switch {
	case scheduled && len(b.edition.Policy.RetestBranches) > 0:
		b.runs, err = b.dueRuns(ctx)
	case !scheduled && branch.MayRetest(w, e.Repo, b.edition.Policy):
		b.runs = []github.WorkflowRun{w}
	}
	return b, err
}

// dueRuns returns the failed runs whose delay is over, or whose event may have been lost.
func (b Branches) dueRuns(ctx context.Context) ([]github.WorkflowRun, error) {
	var runs, due []github.WorkflowRun
	now, policy := b.bot.Now(), b.edition.Policy
	for _, event := range source.BranchEvents {
		more, err := b.repo.RunsOfEvent(ctx, event, now.Add(-scheduleWindow), healthRuns)
		if err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	for _, w := range runs {
		newer := func(other github.WorkflowRun) bool {
			return other.ID > w.ID && other.WorkflowID == w.WorkflowID && other.HeadBranch == w.HeadBranch
		}
		waited := now.Sub(w.Updated)
		if w.Attempt > 1 {
			waited -= policy.Retest.Delay
		}
		if branch.MayRetest(w, b.repo.Name(), policy) && (waited >= 0 || w.Attempt == 1) && waited < branchWindow && !slices.ContainsFunc(runs, newer) {
			due = append(due, w)
		}
	}
	// One that has been retested before has most likely only waited for its delay.
	slices.SortStableFunc(due, func(a, b github.WorkflowRun) int { return b.Attempt - a.Attempt })
	return due[:min(len(due), maxBranchRuns)], nil
}

// Any reports whether there is work.
func (b Branches) Any() bool { return b.health || len(b.runs) > 0 }

// Do retests the runs that deserve it, and updates the health issue. It goes on past a failure.
func (b Branches) Do(ctx context.Context) (retested bool, err error) {
	var problems []error
	unread := func(context.Context, string) *verdict.Verdict { return nil }
	for _, w := range b.runs {
		made, err := branch.Retester{Bot: b.bot, Repo: b.repo, Edition: b.edition, Memory: noMemory{}, Judged: unread}.Retest(ctx, w.ID)
		if retested = retested || made; errors.Is(err, github.ErrDoubtful) {
			b.bot.Log.WithError(err).Warn("A rerun may not have started. The next scheduled run will look.")
		} else if err != nil {
			problems = append(problems, fmt.Errorf("retesting %s: %w", w.URL, err))
		}
	}
	if b.health {
		if err := b.keepHealth(ctx); err != nil {
			problems = append(problems, fmt.Errorf("updating the health issue: %w", err))
		}
	}
	return retested, errors.Join(problems...)
}

// keepHealth composes the issue as the server does, from a history that lasts only this long.
func (b Branches) keepHealth(ctx context.Context) error {
	bot := b.bot
	db, err := store.OpenMemory(ctx, store.Options{Now: bot.Now, Log: bot.Log})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // nothing in it is kept
	_, err = history.Recorder{Store: db, Rules: bot.Rules, Now: bot.Now}.Walk(ctx, history.Walk{
		Repo: b.repo, Since: branch.HealthSince(bot.Now()), Runs: healthRuns, Scheduled: healthScheduled,
		Jobs: healthJobs, Calls: healthCalls, RerunsOnly: true,
	})
	partial := errors.Is(err, github.ErrAllowanceSpent)
	if err != nil && !partial {
		return err
	}
	issue, err := branch.HealthIssue(ctx, db, b.repo.Name(), bot.Now(), partial)
	if err != nil {
		return err
	}
	return publish.WriteIssue(ctx, b.repo, issue)
}

// noMemory does for a run on a branch: its attempts count its retests, and the schedule is its timer.
type noMemory struct{}

func (noMemory) Load(context.Context) (*pull.State, error) { return &pull.State{}, nil }
func (noMemory) Save(context.Context, *pull.State) error   { return nil }
func (noMemory) Remind(context.Context, time.Time) error   { return nil }
