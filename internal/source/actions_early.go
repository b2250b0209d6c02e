package source

// A job that fails is reported at once, while the rest of its workflow runs on.
// The workflow's own event follows in any case, so nothing here is relied on.

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/matrix"
	"github.com/citriage/ci-triage/internal/pull"
)

const (
	// legDelay lets the further legs of a failing matrix share a pass.
	legDelay = 30 * time.Second
	// maxRunsRemembered bounds the memory of which pull requests a run tests.
	maxRunsRemembered = 1000
)

// runPulls are the pull requests of one workflow run. A job's event does not
// name them, and a matrix sends many such events at once.
type runPulls struct {
	mu      sync.Mutex
	known   bool
	numbers []int
}

func (a *Actions) pullsOfJob(ctx context.Context, repo *github.Repo, job *handlers.WorkflowJob) ([]int, error) {
	a.mu.Lock()
	if a.runs == nil || len(a.runs) >= maxRunsRemembered {
		a.runs = map[int64]*runPulls{}
	}
	if a.runs[job.RunID] == nil {
		a.runs[job.RunID] = &runPulls{}
	}
	found := a.runs[job.RunID]
	a.mu.Unlock()

	found.mu.Lock()
	defer found.mu.Unlock()
	if found.known {
		return found.numbers, nil
	}
	w, err := repo.WorkflowRun(ctx, job.RunID, 0)
	if err == nil && w.TestsHead() {
		found.numbers, err = repo.PullsOfRun(ctx, w)
	}
	found.known = err == nil
	return found.numbers, err
}

func jobMatters(e *handlers.WorkflowJob, state *pull.State) (matters bool, after time.Duration) {
	attempt := pull.Attempt{Run: e.RunID, Number: e.Attempt}
	for _, examined := range state.Examined {
		if examined.Run == attempt.Run && !examined.Before(attempt) {
			return false, 0
		}
	}
	for _, job := range state.Jobs {
		switch {
		case job.Actions == nil || job.Actions.Attempt != attempt:
		case job.Actions.JobID == e.ID:
			return false, 0
		case matrix.Name(job.Name) == matrix.Name(e.Name):
			after = legDelay
		}
	}
	return true, after
}

// enterEarlyFailures enters the jobs that have failed in an attempt that has not ended.
func (a workflows) enterEarlyFailures(ctx context.Context, o *Observation, w github.WorkflowRun) error {
	announced := a.Event.WorkflowJob != nil && a.Event.WorkflowJob.RunID == w.ID
	unread := slices.ContainsFunc(jobsOf(o.State, w), func(j *pull.Job) bool {
		return j.Actions.Attempt == attemptOf(w) && (a.Reopen || j.Verdict == nil || !j.Waiting.IsZero())
	})
	if !announced && !unread {
		return nil
	}
	attempt, err := a.attempt(ctx, o, w)
	if err != nil {
		return err
	}
	for _, f := range a.failures(w, attempt) {
		if known := o.State.Job(f.Job.Key); known == nil || known.Record != f.Job.Record || known.Run == f.Job.Run { // not carried over
			o.enterFailure(f, a.Stateless)
		}
	}
	for _, job := range jobsOf(o.State, w) {
		job.Actions.Unfinished = job.Actions.Attempt.Run == w.ID
	}
	return nil
}
