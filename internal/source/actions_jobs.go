package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
)

// examine goes through the jobs of a completed attempt.
func (a workflows) examine(ctx context.Context, o *Observation, w github.WorkflowRun) error {
	attempt, err := a.attempt(ctx, o, w)
	if err != nil {
		return err
	}
	failures := a.failures(w, attempt)
	for _, job := range jobsOf(o.State, w) {
		named := func(j github.Job) bool { return j.Name == job.Name }
		switch {
		case slices.ContainsFunc(failures, func(f Failure) bool { return f.Job.Key == job.Key }):
		case slices.ContainsFunc(attempt.Gates, named):
			o.State.Drop(func(j *pull.Job) bool { return j == job })
		case slices.ContainsFunc(attempt.Passed, named), job.Standing == pull.Passed:
			o.moveOn(job, pull.Passed)
		case job.Standing == pull.Failing && job.Actions.Attempt.Run == w.ID && o.State.RetestOf(job) == nil && !slices.ContainsFunc(allJobs(attempt), named):
			job.Actions.Attempt = attemptOf(w) // it was not run again, so it still fails
		default:
			o.moveOn(job, pull.Stopped)
		}
	}
	for _, f := range failures {
		o.enterFailure(f, a.Stateless)
	}
	o.State.SetExamined(workflowKey(w), attemptOf(w))
	return nil
}

// attempt lists the jobs of a completed attempt, once in a pass.
func (a workflows) attempt(ctx context.Context, o *Observation, w github.WorkflowRun) (github.Attempt, error) {
	if attempt, listed := a.attempts[attemptOf(w)]; listed {
		return attempt, nil
	}
	jobs, err := a.Repo.Jobs(ctx, w)
	if err != nil {
		return github.Attempt{}, err
	}
	attempt := github.SortJobs(jobs, a.Policy.IsGate)
	for _, job := range attempt.Passed {
		r := jobRecord(a.Repo.Name(), w, job)
		r.Pull, r.Branch, r.Finished = a.Number, "", a.endOf(job.Finished, w.ID)
		o.Passed = append(o.Passed, r)
	}
	a.attempts[attemptOf(w)] = attempt
	return attempt, nil
}

func allJobs(a github.Attempt) []github.Job {
	return slices.Concat(a.Failed, a.Gates, a.Cancelled, a.Passed, a.Skipped, a.Running)
}

func (a workflows) failures(w github.WorkflowRun, attempt github.Attempt) []Failure {
	var failures []Failure
	namesakes := map[string]int{}
	for _, job := range attempt.Failed {
		key := workflowKey(w) + "/" + job.Name
		if namesakes[job.Name]++; namesakes[job.Name] > 1 {
			key += fmt.Sprintf("#%d", namesakes[job.Name])
		}
		failures = append(failures, Failure{
			Commit: w.HeadSHA,
			Job: pull.Job{
				Key: key, Name: job.Name, Standing: pull.Failing, URL: job.URL, Finished: a.endOf(job.Finished, w.ID),
				Run: fmt.Sprintf("actions/%d/%d/%d", w.ID, w.Attempt, job.ID), Record: jobRecord(a.Repo.Name(), w, job).ID,
				Ignored: a.Policy.Ignores(job.Name),
				Actions: &pull.ActionsRun{
					Workflow: workflowKey(w), Title: w.Name, Attempt: attemptOf(w), JobID: job.ID,
					Started: job.Started, Ended: job.Finished, MergeQueue: w.QueuedPull() != 0,
				},
			},
			Open: func(ctx context.Context) (Opened, error) {
				opened, err := openJob(ctx, a.Repo, w, job, allJobs(attempt))
				opened.Passing = a.passes.of(w, job)
				return opened, err
			},
		})
	}
	return failures
}

func openJob(ctx context.Context, repo *github.Repo, w github.WorkflowRun, job github.Job, all []github.Job) (Opened, error) {
	r, err := repo.OpenJob(ctx, w, job, all)
	if err != nil {
		return Opened{}, err
	}
	return Opened{Run: r.Run, late: r.LogMissing, close: r.Close}, nil
}

// jobRecord describes an Actions job as a pass on the run's branch. Its id is
// the same in each attempt that repeats the job's result without running it.
func jobRecord(repo string, w github.WorkflowRun, job github.Job) store.Run {
	execution := job.ID
	if !job.Started.IsZero() {
		execution = job.Started.Unix()
	}
	return store.Run{
		ID:         fmt.Sprintf("actions/%s/%d/%s/%d", strings.ToLower(repo), w.ID, job.Name, execution),
		Repository: repo, Workflow: w.Name, Job: job.Name, Branch: w.HeadBranch, Commit: w.HeadSHA, URL: job.URL,
		Started: job.Started, Finished: job.Finished, Result: run.Passed,
	}
}
