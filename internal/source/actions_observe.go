package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
)

// workflows is the [Source] of Actions. It remembers what it has listed.
type workflows struct {
	Request
	attempts map[pull.Attempt]listedAttempt
	passes   *lastPasses
}

// For implements [System].
func (*Actions) For(r Request) Source {
	return workflows{r, map[pull.Attempt]listedAttempt{}, &lastPasses{Request: r, runs: map[int64][]*passedRun{}}}
}

func (a workflows) Announced(ctx context.Context, state *pull.State) (o Observation, err error) {
	e := a.Event.WorkflowRun
	if e == nil || e.Conclusion != "failure" {
		return o, nil
	}
	if w := workflowRun(e); state.Examined[workflowKey(w)].Before(attemptOf(w)) {
		attempt, err := a.attempt(ctx, &o, w)
		if err != nil {
			return o, err
		}
		o.Failures = a.failures(w, attempt)
	}
	return o, nil
}

func (a workflows) Observe(ctx context.Context, head Head, state *pull.State) (Observation, error) {
	o := newObservation(state)
	known := slices.ContainsFunc(state.Jobs, func(j *pull.Job) bool { return j.Actions != nil })
	if !known && !a.Thorough && a.Event.WorkflowRun == nil && a.Event.WorkflowJob == nil {
		return *o, nil
	}
	a.passes.base = head.BaseRef
	runs, err := a.latestRuns(ctx, head.Pull, state)
	if err != nil {
		return Observation{}, err
	}
	for _, w := range runs {
		if err := a.enterRun(ctx, o, w); err != nil {
			return Observation{}, err
		}
		o.countReruns(w)
	}
	return *o, a.markOptional(ctx, o, state, head.BaseRef)
}

func (o *Observation) countReruns(w github.WorkflowRun) {
	if w.QueuedPull() == 0 {
		o.Reruns.Total += w.Attempt - 1
	}
	for _, job := range jobsOf(o.State, w) {
		rerunsOther := func(r pull.Retest) bool {
			return r.Head == o.State.Head && r.Job != job.Key && strings.HasPrefix(r.Job, workflowKey(w)+"/")
		}
		// A job that began before this attempt has only been carried into it,
		// and the attempts that reran other jobs are not its own.
		if carried := job.Actions.Started.Before(w.Started) && slices.ContainsFunc(o.State.Retests, rerunsOther); !carried {
			o.Reruns.ByJob[job.Key] = w.Attempt - 1
		}
	}
}

// latestRuns returns the latest attempt of each workflow that tests the pull request.
func (a workflows) latestRuns(ctx context.Context, pr github.Pull, state *pull.State) ([]github.WorkflowRun, error) {
	runs, err := a.Repo.WorkflowRuns(ctx, pr.HeadSHA)
	if err != nil && !github.Denied(err) { // a token for Prow alone may not see Actions
		return nil, err
	}
	// A merge queue's runs are on commits of their own, so the list lacks them.
	first := earliest(runs)
	if a.Thorough && len(runs) > 0 {
		queued, err := a.Repo.QueueRuns(ctx, first.Created)
		if err != nil && !github.Denied(err) {
			return nil, err
		}
		runs = append(runs, queued...)
	}
	if e := a.Event.WorkflowRun; e != nil {
		runs = append(runs, workflowRun(e))
	}
	for _, job := range state.Jobs {
		listed := func(w github.WorkflowRun) bool { return w.ID == job.Actions.Attempt.Run }
		if job.Actions == nil || job.Standing != pull.Failing || slices.ContainsFunc(runs, listed) {
			continue
		}
		w, err := a.Repo.WorkflowRun(ctx, job.Actions.Attempt.Run, 0)
		if err != nil && !github.Denied(err) {
			return nil, err
		}
		runs = append(runs, w)
	}
	return latestOf(runs, pr, first), nil
}

func (a workflows) enterRun(ctx context.Context, o *Observation, w github.WorkflowRun) error {
	examined := o.State.Examined[workflowKey(w)]
	awaited := slices.ContainsFunc(jobsOf(o.State, w), func(j *pull.Job) bool { return !j.Waiting.IsZero() })
	switch {
	case attemptOf(w).Before(examined), attemptOf(w) == examined && !a.Reopen && !awaited:
		return nil
	case !w.Completed:
		if err := a.enterRerun(ctx, o, w); err != nil {
			return err
		}
		return a.enterEarlyFailures(ctx, o, w)
	case mayHaveFailed(w):
		return a.examine(ctx, o, w)
	}
	standing := pull.Stopped
	if w.Conclusion == "success" {
		standing = pull.Passed
	}
	for _, job := range jobsOf(o.State, w) {
		o.moveOn(job, standing)
	}
	o.State.SetExamined(workflowKey(w), attemptOf(w))
	return nil
}

// enterRerun notes which failed jobs an unfinished attempt is running again:
// those that we asked for, else all of them.
func (a workflows) enterRerun(ctx context.Context, o *Observation, w github.WorkflowRun) error {
	if err := a.recallEarlierAttempt(ctx, o, w); err != nil {
		return err
	}
	jobs := slices.DeleteFunc(jobsOf(o.State, w), func(j *pull.Job) bool { return j.Over() || j.Actions.Attempt == attemptOf(w) })
	asked := func(j *pull.Job) bool { return j.Actions.Attempt.Run == w.ID && o.State.RetestOf(j) != nil }
	someAsked := slices.ContainsFunc(jobs, asked)
	for _, job := range jobs {
		_, listed := a.attempts[job.Actions.Attempt]
		if asked(job) || !someAsked || job.Verdict == nil && !job.Ignored && !listed {
			o.moveOn(job, pull.Running)
		}
	}
	return nil
}

// recallEarlierAttempt examines the attempt before w if the verdicts on its
// failures have not been kept, so that a rerun of one job hides no other.
func (a workflows) recallEarlierAttempt(ctx context.Context, o *Observation, w github.WorkflowRun) error {
	before := pull.Attempt{Run: w.ID, Number: w.Attempt - 1}
	if !slices.ContainsFunc(jobsOf(o.State, w), func(j *pull.Job) bool { return j.Verdict == nil && !j.Ignored && j.Actions.Attempt == before }) {
		return nil
	}
	earlier, err := a.Repo.WorkflowRun(ctx, before.Run, before.Number)
	if err == nil && earlier.Completed {
		err = a.examine(ctx, o, earlier)
	}
	if github.Denied(err) {
		return nil
	}
	return err
}

func (a workflows) Rerun(ctx context.Context, calls []retest.Call) (made []Rerun) {
	for _, call := range calls {
		var err error
		switch job := call.Jobs[0].Actions; {
		case job == nil:
			continue
		case call.AllFailed:
			err = a.Repo.RerunFailedJobs(ctx, job.Attempt.Run)
		default:
			err = a.Repo.RerunJob(ctx, job.JobID)
		}
		switch {
		case errors.Is(err, github.ErrAlreadyRunning):
			err = ErrBusy
		case github.Denied(err):
			err = fmt.Errorf("%w: %w", ErrRefused, err)
		case err != nil:
			return append(made, Rerun{call.Jobs, err})
		}
		made = append(made, Rerun{call.Jobs, err})
	}
	return made
}
