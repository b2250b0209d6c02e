package plugin

import (
	"context"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
)

// examine goes through the jobs of a completed attempt.
func (p *pass) examine(ctx context.Context, w github.WorkflowRun) error {
	attempt, err := p.attempt(ctx, w)
	if err != nil {
		return err
	}
	failures := p.actionsFailures(w, attempt)
	for _, job := range jobsOf(p.state, w) {
		named := func(j github.Job) bool { return j.Name == job.Name }
		standing := pull.Stopped
		switch {
		case slices.ContainsFunc(failures, func(f *failure) bool { return f.job.Key == job.Key }):
			continue
		case slices.ContainsFunc(attempt.Gates, named):
			p.state.Drop(func(j *pull.Job) bool { return j == job })
			continue
		case slices.ContainsFunc(attempt.Passed, named), job.Standing == pull.Passed:
			standing = pull.Passed
		case job.Standing == pull.Failing && job.Actions.Attempt.Run == w.ID && p.state.RetestOf(job) == nil && !slices.ContainsFunc(allJobs(attempt), named):
			job.Actions.Attempt = attemptOf(w) // it was not run again, so it still fails
			continue
		}
		if err := p.moveOn(ctx, job, standing); err != nil {
			return err
		}
	}
	for _, f := range failures {
		if err := p.enterFailure(ctx, f); err != nil {
			return err
		}
	}
	p.state.SetExamined(workflowKey(w), attemptOf(w))
	return nil
}

// attempt lists the jobs of a completed attempt, once in a pass.
func (p *pass) attempt(ctx context.Context, w github.WorkflowRun) (github.Attempt, error) {
	if attempt, listed := p.attempts[attemptOf(w)]; listed {
		return attempt, nil
	}
	jobs, err := p.repo.Jobs(ctx, w)
	if err != nil {
		return github.Attempt{}, err
	}
	attempt := github.SortJobs(jobs, p.rules.Policy.IsGate)
	for _, job := range attempt.Passed {
		r := jobRecord(p.repo.Name(), w, job)
		r.Pull, r.Branch, r.Finished = p.number, "", p.endOf(job.Finished, w.ID)
		if err := p.history.record(ctx, r); err != nil {
			return attempt, err
		}
	}
	p.attempts[attemptOf(w)] = attempt
	return attempt, nil
}

func allJobs(a github.Attempt) []github.Job {
	return slices.Concat(a.Failed, a.Gates, a.Cancelled, a.Passed, a.Skipped, a.Running)
}

func (p *pass) actionsFailures(w github.WorkflowRun, attempt github.Attempt) []*failure {
	var failures []*failure
	namesakes := map[string]int{}
	for _, job := range attempt.Failed {
		key := workflowKey(w) + "/" + job.Name
		if namesakes[job.Name]++; namesakes[job.Name] > 1 {
			key += fmt.Sprintf("#%d", namesakes[job.Name])
		}
		failures = append(failures, p.meet(&failure{
			commit: w.HeadSHA,
			job: pull.Job{
				Key: key, Name: job.Name, Standing: pull.Failing, URL: job.URL, Finished: p.endOf(job.Finished, w.ID),
				Run: fmt.Sprintf("actions/%d/%d/%d", w.ID, w.Attempt, job.ID), Record: jobRecord(p.repo.Name(), w, job).ID,
				Ignored: p.rules.Policy.Ignores(job.Name),
				Actions: &pull.ActionsRun{
					Workflow: workflowKey(w), Title: w.Name, Attempt: attemptOf(w), JobID: job.ID,
					Started: job.Started, Ended: job.Finished, MergeQueue: w.QueuedPull() != 0,
				},
			},
			open: func(ctx context.Context) (openedRun, error) {
				r, err := p.repo.OpenJob(ctx, w, job, allJobs(attempt))
				if err != nil {
					return openedRun{}, err
				}
				return openedRun{Run: r.Run, late: r.LogMissing, close: r.Close, passing: p.actionsPassing(w, job)}, nil
			},
		}))
	}
	return failures
}
