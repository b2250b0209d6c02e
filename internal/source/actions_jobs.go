package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/matrix"
	"github.com/citriage/ci-triage/internal/pull"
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
		case job.Actions.JobID == 0: // it stood for a run with no jobs
			o.State.Drop(func(j *pull.Job) bool { return j == job })
		case slices.ContainsFunc(attempt.Passed, named), job.Standing == pull.Passed:
			o.moveOn(job, pull.Passed)
		case job.Standing == pull.Failing && job.Actions.Attempt.Run == w.ID && o.State.RetestOf(job) == nil && !slices.ContainsFunc(attempt.All(), named):
			job.Actions.Attempt, job.Actions.Unfinished = attemptOf(w), false // it was not run again, so it still fails
		default:
			o.moveOn(job, pull.Stopped)
		}
	}
	for _, f := range failures {
		o.enterFailure(f, a.Stateless)
	}
	if e := a.Event.WorkflowRun; attempt.jobless && e != nil && e.ID == w.ID && e.Conclusion == "failure" {
		o.LookAgain = a.Now().Add(listLag) // its jobs may only be late
	} else {
		o.State.SetExamined(workflowKey(w), attemptOf(w))
	}
	return nil
}

// attempt lists the jobs of an attempt: once in a pass, if it has ended.
func (a workflows) attempt(ctx context.Context, o *Observation, w github.WorkflowRun) (listedAttempt, error) {
	if attempt, listed := a.attempts[attemptOf(w)]; listed && attempt.run.Completed {
		return attempt, nil
	}
	attempt, err := listAttempt(ctx, a.Repo, a.Rules, w)
	if err != nil {
		return attempt, err
	}
	for _, job := range attempt.Passed {
		r := jobRecord(a.Repo.Name(), w, job)
		r.Pull, r.Branch, r.Finished = a.Number, "", a.endOf(job.Finished, w.ID)
		o.Passed = append(o.Passed, r)
	}
	a.attempts[attemptOf(w)] = attempt
	return attempt, nil
}

// markOptional says of newly failed jobs whether they block merging into a
// branch. That cannot be told before their workflow has ended.
func (a workflows) markOptional(ctx context.Context, o *Observation, before *pull.State, branch string) error {
	required := sync.OnceValues(func() (github.Required, error) { return a.Repo.Required(ctx, branch) })
	for _, f := range o.Failures {
		job, was := o.State.Job(f.Job.Key), before.Job(f.Job.Key)
		known := was != nil && was.Record == f.Job.Record && !was.Actions.Unfinished && !a.Reopen
		attempt := a.attempts[f.Job.Actions.Attempt]
		if known || job == nil || job.Ignored || job.InMergeQueue() || !attempt.run.Completed || attempt.jobless {
			continue
		}
		r, err := required()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(attempt.Failed, func(j github.Job) bool { return j.ID == f.Job.Actions.JobID })
		job.Optional = !r.Blocks(attempt.run, attempt.Failed[i], attempt.All())
	}
	return nil
}

func (a workflows) failures(w github.WorkflowRun, attempt listedAttempt) []Failure {
	var failures []Failure
	namesakes := map[string]int{}
	passed, notPassed := names(attempt.Passed), names(slices.Concat(attempt.Failed, attempt.Cancelled, attempt.Running))
	for _, job := range attempt.Failed {
		key := workflowKey(w) + "/" + job.Name
		if namesakes[job.Name]++; namesakes[job.Name] > 1 {
			key += fmt.Sprintf("#%d", namesakes[job.Name])
		}
		suspicion := attempt.SuspectGate(a.Rules.Policy, job)
		failures = append(failures, Failure{
			Commit: w.HeadSHA, Gate: suspicion,
			Job: pull.Job{
				Key: key, Name: job.Name, Standing: pull.Failing, URL: job.URL, Began: cmp.Or(w.Created, w.Started), Finished: a.endOf(job.Finished, w.ID),
				Run: fmt.Sprintf("actions/%d/%d/%d", w.ID, w.Attempt, job.ID), Record: jobRecord(a.Repo.Name(), w, job).ID,
				Ignored: a.Rules.Policy.Ignores(job.Name),
				Actions: &pull.ActionsRun{
					Workflow: workflowKey(w), WorkflowID: w.WorkflowID, Title: w.Name, Attempt: attemptOf(w), JobID: job.ID,
					Started: job.Started, Ended: job.Finished, MergeQueue: w.QueuedPull() != 0, Unfinished: !w.Completed,
					HeadOnly: w.Event == "push" || w.Event == "workflow_dispatch", Only: matrix.Only(job.Name, passed, notPassed),
				},
			},
			Open: func(ctx context.Context) (Opened, error) {
				opened, err := attempt.open(ctx, job)
				if !suspicion.Raised && !attempt.jobless {
					opened.Passing = a.passes.of(w, job)
				}
				return opened, err
			},
		})
	}
	return failures
}

func names(jobs []github.Job) (names []string) {
	for _, job := range jobs {
		names = append(names, job.Name)
	}
	return names
}
