package plugin

import (
	"context"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
)

// A scheduled run looks at the pull requests last updated within scheduleWindow.
const (
	scheduleWindow    = 24 * time.Hour
	maxScheduledPulls = 30
)

// results is what the CI systems say now of a head commit, as far as it could need a row.
type results struct {
	runs     []github.WorkflowRun // that failed or have been rerun
	statuses []github.Status      // of Prow's
}

// Unsettled returns the recent pull requests of a repository, named as owner/name,
// that a scheduled run should reconcile: those with a delayed retest, an
// unanswered command, or a result that the comment does not show. Judging all
// that fail again each time would use up the token's rate limit.
func (a *Action) Unsettled(ctx context.Context, repoName string) ([]int, error) {
	repo, since := a.github.Repo(repoName), a.now().Add(-scheduleWindow)
	recent, err := repo.RecentPulls(ctx, since, maxScheduledPulls)
	if err != nil {
		return nil, err
	}
	queued, err := repo.QueueRuns(ctx, since)
	if err != nil && !denied(err) {
		return nil, err
	}
	var numbers []int
	for _, p := range recent {
		r, err := a.resultsOf(ctx, repo, p, queued)
		if err != nil {
			return nil, err
		}
		if len(r.runs)+len(r.statuses) == 0 {
			continue
		}
		settled, err := a.settled(ctx, repo, p, r)
		if err != nil {
			return nil, err
		}
		if !settled {
			numbers = append(numbers, p.Number)
		}
	}
	return numbers, nil
}

func (a *Action) resultsOf(ctx context.Context, repo *github.Repo, p github.Pull, queued []github.WorkflowRun) (results, error) {
	runs, err := repo.WorkflowRuns(ctx, p.HeadSHA)
	if err != nil {
		return results{}, err
	}
	r := results{runs: slices.DeleteFunc(latestOf(slices.Concat(runs, queued), p, earliest(runs)), func(w github.WorkflowRun) bool {
		return !mayHaveFailed(w) && w.Attempt == 1
	})}
	if len(a.opts.Buckets) > 0 {
		r.statuses, err = repo.Statuses(ctx, p.HeadSHA)
		r.statuses = slices.DeleteFunc(r.statuses, func(s github.Status) bool {
			_, foreign := a.locate(repo.Name(), s.URL)
			return foreign != nil && !podNeverRan(s)
		})
	}
	return r, err
}

// settled reports whether the comment's state already reflects the results.
func (a *Action) settled(ctx context.Context, repo *github.Repo, p github.Pull, r results) (bool, error) {
	isOurs, err := a.isOurs(ctx)
	if err != nil {
		return false, err
	}
	comments, err := repo.Comments(ctx, p.Number)
	if err != nil || len(a.missedCommands(repo.Name(), p.Number, comments)) > 0 {
		return false, err
	}
	state, unreadable := stateIn(slices.DeleteFunc(comments, func(c github.Comment) bool { return !isOurs(c.Author) }))
	if unreadable != nil || state.Due || state.Head != "" && state.Head != p.HeadSHA {
		return false, nil //nolint:nilerr // a pass deals with it
	}
	return !slices.ContainsFunc(r.runs, func(w github.WorkflowRun) bool { return !showsRun(state, w) }) &&
		!slices.ContainsFunc(r.statuses, func(s github.Status) bool { return !showsStatus(state, s) }), nil
}

func showsRun(state *pull.State, w github.WorkflowRun) bool {
	if !w.Completed { // its end is what matters
		return true
	}
	unmended := slices.DeleteFunc(jobsOf(state, w), func(j *pull.Job) bool { return j.Standing != pull.Failing && j.Standing != pull.Running })
	if !mayHaveFailed(w) {
		return len(unmended) == 0
	}
	return slices.ContainsFunc(unmended, func(j *pull.Job) bool { return j.Actions.Attempt == attemptOf(w) })
}
