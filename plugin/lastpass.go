package plugin

import (
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
)

// maxPassedRuns is how many passing runs of a workflow are searched for a job,
// which any one of them may have skipped.
const maxPassedRuns = 2

// actionsPassing has a weak verdict helped by the job's last pass on the base branch.
func (p *pass) actionsPassing(w github.WorkflowRun, job github.Job) triage.Passing {
	return triage.Passing{IfWeak: true, Open: func(ctx context.Context) *run.Run {
		r, err := p.lastActionsPass(ctx, w.WorkflowID, job.Name)
		p.noteNoPass(err)
		return r
	}}
}

// prowPassing does the same for a presubmit, whose only passes are of other people's changes.
func (p *pass) prowPassing(failed *prow.Run) triage.Passing {
	return triage.Passing{IfWeak: true, Untrusted: true, Open: func(ctx context.Context) *run.Run {
		r, err := p.buckets.LastPass(ctx, failed)
		if p.noteNoPass(err); r == nil {
			return nil
		}
		return r.Run
	}}
}

// noteNoPass only logs an error. A verdict does without a passing run on any
// trouble, a rate limit included.
func (p *pass) noteNoPass(err error) {
	if err != nil {
		p.log.WithError(err).Info("Could not look for the job's last pass.")
	}
}

// A passedRun is a passing run of a workflow on the base branch.
type passedRun struct {
	github.WorkflowRun
	jobs []github.Job // nil until listed
}

// lastActionsPass returns a job's last pass on the pull request's base branch, or nil.
func (p *pass) lastActionsPass(ctx context.Context, workflowID int64, name string) (*run.Run, error) {
	runs, err := p.passedRuns(ctx, workflowID)
	if err != nil {
		return nil, err
	}
	for _, w := range runs {
		if w.jobs == nil {
			if w.jobs, err = p.repo.Jobs(ctx, w.WorkflowRun); err != nil {
				p.passed[workflowID] = nil
				return nil, err
			}
		}
		i := slices.IndexFunc(w.jobs, func(j github.Job) bool { return j.Name == name && j.Conclusion == "success" })
		if i < 0 {
			continue
		}
		job, err := p.repo.OpenJob(ctx, w.WorkflowRun, w.jobs[i], w.jobs)
		if err != nil {
			return nil, err
		}
		return job.Run, nil // only its log is read, which leaves nothing to close
	}
	return nil, nil
}

// passedRuns lists a workflow's last passing runs. It tries once in a pass,
// however many of its jobs failed.
func (p *pass) passedRuns(ctx context.Context, workflowID int64) ([]*passedRun, error) {
	if runs, tried := p.passed[workflowID]; tried || workflowID == 0 {
		return runs, nil
	}
	p.passed[workflowID] = nil
	if p.pull.BaseRef == "" { // the event's run is judged before the pull request is read
		var err error
		if p.pull, err = p.repo.Pull(ctx, p.number); err != nil {
			return nil, err
		}
	}
	runs, err := p.repo.PassedRuns(ctx, workflowID, p.pull.BaseRef, maxPassedRuns)
	for _, w := range runs {
		p.passed[workflowID] = append(p.passed[workflowID], &passedRun{WorkflowRun: w})
	}
	return p.passed[workflowID], err
}
