package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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
	return mayHaveFailed(w) || newHead || len(jobsOf(p.state, w)) > 0
}

// jobsOf returns the state's jobs of a run's workflow.
func jobsOf(state *pull.State, w github.WorkflowRun) []*pull.Job {
	return slices.DeleteFunc(slices.Clone(state.Jobs), func(j *pull.Job) bool {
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
		for _, job := range jobsOf(p.state, w) {
			// A job that began before this attempt has only been carried into it,
			// and the attempts that reran other jobs are not its own.
			if carried := job.Actions.Started.Before(w.Started) && p.rerunsOthers(w, job); !carried {
				p.reruns.ByJob[job.Key] = w.Attempt - 1
			}
		}
	}
	return nil
}

// rerunsOthers reports whether we have rerun another job of w's workflow on this head.
func (p *pass) rerunsOthers(w github.WorkflowRun, job *pull.Job) bool {
	return slices.ContainsFunc(p.state.Retests, func(r pull.Retest) bool {
		return r.Head == p.state.Head && r.Job != job.Key && strings.HasPrefix(r.Job, workflowKey(w)+"/")
	})
}

// latestRuns returns the latest attempt of each workflow that tests the pull request.
func (p *pass) latestRuns(ctx context.Context) ([]github.WorkflowRun, error) {
	runs, err := p.repo.WorkflowRuns(ctx, p.state.Head)
	if err != nil && !denied(err) { // a token for Prow alone may not see Actions
		return nil, err
	}
	// A merge queue's runs are on commits of their own, so the list lacks them.
	first := earliest(runs)
	if p.thorough && len(runs) > 0 {
		queued, err := p.repo.QueueRuns(ctx, first.Created)
		if err != nil && !denied(err) {
			return nil, err
		}
		runs = append(runs, queued...)
	}
	if e := p.event.WorkflowRun; e != nil {
		runs = append(runs, workflowRun(e))
	}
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
	return latestOf(runs, p.pull, first), nil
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
	for _, job := range jobsOf(p.state, w) {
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
	if err := p.recallEarlierAttempt(ctx, w); err != nil {
		return err
	}
	jobs := slices.DeleteFunc(jobsOf(p.state, w), func(j *pull.Job) bool { return j.Standing != pull.Failing && j.Standing != pull.Running })
	asked := func(j *pull.Job) bool { return j.Actions.Attempt.Run == w.ID && p.state.RetestOf(j) != nil }
	someAsked := slices.ContainsFunc(jobs, asked)
	for _, job := range jobs {
		if asked(job) || !someAsked || job.Verdict == nil && !job.Ignored && p.failures[job.Run] == nil {
			if err := p.moveOn(ctx, job, pull.Running); err != nil {
				return err
			}
		}
	}
	return nil
}

// recallEarlierAttempt examines the attempt before w if the verdicts on its
// failures have not been kept, so that a rerun of one job hides no other.
func (p *pass) recallEarlierAttempt(ctx context.Context, w github.WorkflowRun) error {
	before := pull.Attempt{Run: w.ID, Number: w.Attempt - 1}
	if !slices.ContainsFunc(jobsOf(p.state, w), func(j *pull.Job) bool { return j.Verdict == nil && !j.Ignored && j.Actions.Attempt == before }) {
		return nil
	}
	earlier, err := p.repo.WorkflowRun(ctx, before.Run, before.Number)
	if err == nil && earlier.Completed {
		err = p.examine(ctx, earlier)
	}
	if denied(err) {
		return nil
	}
	return err
}
