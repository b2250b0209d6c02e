package source

import (
	"context"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
)

// BranchEvents start the runs that test a branch. Others merely carry its commit.
var BranchEvents = []string{"push", "schedule", "workflow_dispatch"}

// RunOf returns the workflow run whose end an event tells of.
func RunOf(e handlers.Event) (github.WorkflowRun, bool) {
	if e.WorkflowRun == nil {
		return github.WorkflowRun{}, false
	}
	return workflowRun(e.WorkflowRun), true
}

// A BranchAttempt is how the jobs of a run on a branch ended.
type BranchAttempt struct {
	Failures []Failure
	// Passed names jobs. It is empty if the whole run passed.
	Passed []string
	// Stopped says that the run was cancelled or never began, so that a rerun is not ours to ask for.
	Stopped bool
}

// BranchAttempt lists the jobs of an attempt, if it may have failed.
func (r Request) BranchAttempt(ctx context.Context, w github.WorkflowRun) (BranchAttempt, error) {
	if !mayHaveFailed(w) {
		return BranchAttempt{}, nil
	}
	attempt, err := listAttempt(ctx, r.Repo, r.Rules, w)
	if err != nil {
		return BranchAttempt{}, err
	}
	found := BranchAttempt{
		Failures: workflows{Request: r, passes: &lastPasses{Request: r, base: w.HeadBranch, runs: map[int64][]*passedRun{}}}.failures(w, attempt),
		Stopped:  attempt.jobless || w.Conclusion == "cancelled" && len(attempt.Cancelled) > 0,
	}
	for _, job := range attempt.Passed {
		found.Passed = append(found.Passed, job.Name)
	}
	return found, nil
}
