package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
)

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
	return w.Completed && slices.Contains([]string{"failure", "timed_out", "cancelled"}, w.Conclusion)
}

func (p *pass) workflowMatters(w github.WorkflowRun) bool {
	if !p.state.Examined[workflowKey(w)].Before(attemptOf(w)) {
		return false
	}
	newHead := len(p.state.Jobs) > 0 && w.QueuedPull() == 0 && w.HeadSHA != p.state.Head
	return mayHaveFailed(w) || newHead || len(p.jobsOf(w)) > 0
}

// jobsOf returns the state's jobs of a run's workflow.
func (p *pass) jobsOf(w github.WorkflowRun) []*pull.Job {
	return slices.DeleteFunc(slices.Clone(p.state.Jobs), func(j *pull.Job) bool {
		return j.Actions == nil || j.Actions.Workflow != workflowKey(w)
	})
}

// observeActions brings the state in line with the head's workflow runs.
func (p *pass) observeActions(ctx context.Context) error {
	known := slices.ContainsFunc(p.state.Jobs, func(j *pull.Job) bool { return j.Actions != nil })
	if !known && !p.thorough && p.event.WorkflowRun == nil {
		return nil
	}
	runs, err := p.latestRuns(ctx)
	if err != nil {
		return err
	}
	for _, w := range runs {
		if w.QueuedPull() == 0 {
			p.reruns.Total += w.Attempt - 1
		}
		if err := p.observeRun(ctx, w); err != nil {
			return err
		}
		for _, job := range p.jobsOf(w) {
			p.reruns.ByJob[job.Key] = w.Attempt - 1
		}
	}
	return nil
}

// latestRuns returns the latest attempt of each workflow that tests the pull request.
func (p *pass) latestRuns(ctx context.Context) ([]github.WorkflowRun, error) {
	runs, err := p.repo.WorkflowRuns(ctx, p.state.Head)
	if err != nil && !denied(err) { // a token for Prow alone may not see Actions
		return nil, err
	}
	if e := p.event.WorkflowRun; e != nil {
		runs = append(runs, workflowRun(e))
	}
	// A merge queue's runs are on commits of their own, so the list lacks them.
	for _, job := range p.state.Jobs {
		listed := func(w github.WorkflowRun) bool { return w.ID == job.Actions.Attempt.Run }
		if job.Actions == nil || job.Standing != pull.Failing || slices.ContainsFunc(runs, listed) {
			continue
		}
		w, err := p.repo.WorkflowRun(ctx, job.Actions.Attempt.Run, 0)
		if err != nil && !denied(err) {
			return nil, err
		}
		runs = append(runs, w)
	}
	runs = slices.DeleteFunc(runs, func(w github.WorkflowRun) bool {
		return w.QueuedPull() != p.number && (w.HeadSHA != p.state.Head || !w.TestsHead())
	})
	// An attempt only ever moves on, so the word that is furthest along is the newest.
	slices.SortStableFunc(runs, func(a, b github.WorkflowRun) int {
		return cmp.Or(cmp.Compare(workflowKey(a), workflowKey(b)), cmp.Compare(b.ID, a.ID), cmp.Compare(b.Attempt, a.Attempt), cmp.Compare(b.Conclusion, a.Conclusion))
	})
	return slices.CompactFunc(runs, func(a, b github.WorkflowRun) bool { return workflowKey(a) == workflowKey(b) }), nil
}

func (p *pass) observeRun(ctx context.Context, w github.WorkflowRun) error {
	examined := p.state.Examined[workflowKey(w)]
	switch {
	case attemptOf(w).Before(examined), attemptOf(w) == examined && !p.errand.reopen:
		return nil
	case !w.Completed:
		return p.observeRerun(ctx, w)
	case mayHaveFailed(w):
		return p.examine(ctx, w)
	}
	standing := pull.Stopped
	if w.Conclusion == "success" {
		standing = pull.Passed
	}
	for _, job := range p.jobsOf(w) {
		if err := p.moveOn(ctx, job, standing); err != nil {
			return err
		}
	}
	p.state.SetExamined(workflowKey(w), attemptOf(w))
	return nil
}

// observeRerun notes which failed jobs an unfinished attempt is running again:
// those that we asked for, else all of them.
func (p *pass) observeRerun(ctx context.Context, w github.WorkflowRun) error {
	jobs := slices.DeleteFunc(p.jobsOf(w), func(j *pull.Job) bool { return j.Standing != pull.Failing && j.Standing != pull.Running })
	asked := func(j *pull.Job) bool { return j.Actions.Attempt.Run == w.ID && p.state.RetestOf(j) != nil }
	someAsked := slices.ContainsFunc(jobs, asked)
	for _, job := range jobs {
		if asked(job) || !someAsked || job.Verdict == nil {
			if err := p.moveOn(ctx, job, pull.Running); err != nil {
				return err
			}
		}
	}
	return nil
}

// examine goes through the jobs of a completed attempt.
func (p *pass) examine(ctx context.Context, w github.WorkflowRun) error {
	attempt, err := p.attempt(ctx, w)
	if err != nil {
		return err
	}
	failures := p.actionsFailures(w, attempt)
	for _, job := range p.jobsOf(w) {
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
		}
		if err := p.moveOn(ctx, job, standing); err != nil {
			return err
		}
	}
	for _, f := range failures {
		if err := p.fail(ctx, f); err != nil {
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
			open: func(ctx context.Context) (evidence, error) {
				r, err := p.repo.OpenJob(ctx, w, job, allJobs(attempt))
				if err != nil {
					return evidence{}, err
				}
				return evidence{Run: r.Run, late: r.LogMissing, close: r.Close}, nil
			},
		}))
	}
	return failures
}
