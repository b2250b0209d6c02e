package source

import (
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
)

// maxPassedRuns is how many passing runs of a workflow are searched for a job,
// which any one of them may have skipped.
const maxPassedRuns = 2

// lastPasses finds jobs' last passes on a pull request's base branch.
type lastPasses struct {
	Request
	base string                 // empty until the pull request has been read
	runs map[int64][]*passedRun // by workflow
}

// A passedRun is a passing run of a workflow on the base branch.
type passedRun struct {
	github.WorkflowRun
	jobs []github.Job // nil until listed
}

// of has a weak verdict on a job helped by its last pass.
func (l *lastPasses) of(w github.WorkflowRun, job github.Job) triage.Passing {
	return triage.Passing{IfWeak: true, Open: func(ctx context.Context) *run.Run {
		r, err := l.find(ctx, w.WorkflowID, job.Name)
		l.noteNoPass(err)
		return r
	}}
}

// find returns a job's last pass, or nil.
func (l *lastPasses) find(ctx context.Context, workflowID int64, name string) (*run.Run, error) {
	runs, err := l.list(ctx, workflowID)
	if err != nil {
		return nil, err
	}
	for _, w := range runs {
		if w.jobs == nil {
			if w.jobs, err = l.Repo.Jobs(ctx, w.WorkflowRun); err != nil {
				l.runs[workflowID] = nil
				return nil, err
			}
		}
		i := slices.IndexFunc(w.jobs, func(j github.Job) bool { return j.Name == name && j.Conclusion == "success" })
		if i < 0 {
			continue
		}
		job, err := l.Repo.JobOpener(w.WorkflowRun, w.jobs).Open(ctx, w.jobs[i])
		if err != nil {
			return nil, err
		}
		return job.Run, nil // only its log is read, which leaves nothing to close
	}
	return nil, nil
}

// list returns a workflow's last passing runs. It tries once in a pass,
// however many of its jobs failed.
func (l *lastPasses) list(ctx context.Context, workflowID int64) ([]*passedRun, error) {
	if runs, tried := l.runs[workflowID]; tried || workflowID == 0 {
		return runs, nil
	}
	l.runs[workflowID] = nil
	if l.base == "" { // the event's run is judged before the pull request is read
		pr, err := l.Repo.Pull(ctx, l.Number)
		if err != nil {
			return nil, err
		}
		l.base = pr.BaseRef
	}
	runs, err := l.Repo.PassedRuns(ctx, workflowID, l.base, maxPassedRuns)
	for _, w := range runs {
		l.runs[workflowID] = append(l.runs[workflowID], &passedRun{WorkflowRun: w})
	}
	return l.runs[workflowID], err
}
