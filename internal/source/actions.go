package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
)

// Actions is the [System] of GitHub's own workflows.
type Actions struct {
	mu   sync.Mutex
	runs map[int64]*runPulls
}

// Concerns implements [System].
func (*Actions) Concerns(e handlers.Event) bool {
	return e.WorkflowRun != nil || e.WorkflowJob != nil && (e.WorkflowJob.Conclusion == "failure" || e.WorkflowJob.Conclusion == "timed_out")
}

// Pulls implements [System].
func (a *Actions) Pulls(ctx context.Context, repo *github.Repo, e handlers.Event, index FailureIndex) ([]int, error) {
	if e.WorkflowJob != nil {
		return a.pullsOfJob(ctx, repo, e.WorkflowJob)
	}
	if e.WorkflowRun == nil {
		return nil, nil
	}
	w := workflowRun(e.WorkflowRun)
	if index != nil && w.TestsHead() && len(w.Pulls) == 0 && !mayHaveFailed(w) {
		return index.PullsFailedOn(ctx, e.Repo, w.HeadSHA)
	}
	return repo.PullsOfRun(ctx, w)
}

// Matters implements [System].
func (*Actions) Matters(e handlers.Event, state *pull.State) (bool, time.Duration) {
	if e.WorkflowJob != nil {
		return jobMatters(e.WorkflowJob, state)
	}
	return e.WorkflowRun != nil && runMatters(workflowRun(e.WorkflowRun), state), 0
}

func runMatters(w github.WorkflowRun, state *pull.State) bool {
	if !state.Examined[workflowKey(w)].Before(attemptOf(w)) {
		return false
	}
	newHead := len(state.Jobs) > 0 && w.QueuedPull() == 0 && w.HeadSHA != state.Head
	return mayHaveFailed(w) || newHead || len(jobsOf(state, w)) > 0
}

// Results implements [System]. It returns the runs that failed or have been rerun.
func (*Actions) Results(ctx context.Context, repo *github.Repo, pulls []github.Pull, since time.Time) (map[int][]Result, error) {
	queued, err := repo.QueueRuns(ctx, since)
	if err != nil && !github.Denied(err) {
		return nil, err
	}
	results := map[int][]Result{}
	for _, pr := range pulls {
		runs, err := repo.WorkflowRuns(ctx, pr.HeadSHA)
		if err != nil {
			return nil, err
		}
		for _, w := range latestOf(slices.Concat(runs, queued), pr, earliest(runs)) {
			if mayHaveFailed(w) || w.Attempt > 1 {
				results[pr.Number] = append(results[pr.Number], func(state *pull.State) bool { return showsRun(state, w) })
			}
		}
	}
	return results, nil
}

func showsRun(state *pull.State, w github.WorkflowRun) bool {
	if !w.Completed { // its end is what matters
		return true
	}
	unmended := slices.DeleteFunc(jobsOf(state, w), (*pull.Job).Over)
	if !mayHaveFailed(w) {
		return len(unmended) == 0
	}
	return slices.ContainsFunc(unmended, func(j *pull.Job) bool { return j.Actions.Attempt == attemptOf(w) })
}

func workflowRun(w *handlers.WorkflowRun) github.WorkflowRun {
	return github.WorkflowRun{
		ID: w.ID, Attempt: w.Attempt, WorkflowID: w.WorkflowID, Name: w.Name, Path: w.Path, URL: w.URL,
		Event: w.Event, Completed: true, Conclusion: w.Conclusion, Started: w.Started, Updated: w.Updated,
		HeadSHA: w.HeadSHA, HeadBranch: w.HeadBranch, HeadRepo: w.HeadRepo, Pulls: w.Pulls,
	}
}

// workflowKey is shared by the runs of which each supersedes the one before.
func workflowKey(w github.WorkflowRun) string {
	if w.WorkflowID == 0 {
		return "actions/" + w.Name + "/" + w.Event
	}
	return fmt.Sprintf("actions/%d/%s", w.WorkflowID, w.Event)
}

func attemptOf(w github.WorkflowRun) pull.Attempt { return pull.Attempt{Run: w.ID, Number: w.Attempt} }

// mayHaveFailed reports whether a run's jobs are worth listing. One whose only
// failure is a timeout is called cancelled.
func mayHaveFailed(w github.WorkflowRun) bool {
	return w.Completed && slices.Contains([]string{"failure", "timed_out", "cancelled", "startup_failure"}, w.Conclusion)
}

// jobsOf returns the state's jobs of a run's workflow.
func jobsOf(state *pull.State, w github.WorkflowRun) []*pull.Job {
	return slices.DeleteFunc(slices.Clone(state.Jobs), func(j *pull.Job) bool {
		return j.Actions == nil || j.Actions.Workflow != workflowKey(w)
	})
}

// earliest returns the first of a commit's runs, or the zero run.
func earliest(runs []github.WorkflowRun) github.WorkflowRun {
	if len(runs) == 0 {
		return github.WorkflowRun{}
	}
	return slices.MinFunc(runs, func(a, b github.WorkflowRun) int { return cmp.Compare(a.ID, b.ID) })
}

// latestOf keeps the latest attempt of each workflow among the runs that test a
// pull request's head. A merge queue's run from well before first tested an earlier one.
func latestOf(runs []github.WorkflowRun, p github.Pull, first github.WorkflowRun) []github.WorkflowRun {
	runs = slices.DeleteFunc(runs, func(w github.WorkflowRun) bool {
		if w.QueuedPull() == p.Number {
			return w.ID < first.ID && first.Created.Sub(w.Started) > time.Minute
		}
		return w.HeadSHA != p.HeadSHA || !w.TestsHead()
	})
	// An attempt only ever moves on, so the word that is furthest along is the newest.
	slices.SortStableFunc(runs, func(a, b github.WorkflowRun) int {
		return cmp.Or(cmp.Compare(workflowKey(a), workflowKey(b)), cmp.Compare(b.ID, a.ID), cmp.Compare(b.Attempt, a.Attempt), cmp.Compare(b.Conclusion, a.Conclusion))
	})
	return slices.CompactFunc(runs, func(a, b github.WorkflowRun) bool { return workflowKey(a) == workflowKey(b) })
}
