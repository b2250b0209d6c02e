package plugin

import (
	"context"
	"errors"
	"time"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A patience bounds the wait for a run's artifacts. During quiet the run has no
// row. After that its row shows what can be told so far, and the run is judged
// again from time to time until limit.
type patience struct{ quiet, limit time.Duration }

var (
	// Prow uploads an aborted or evicted job's artifacts after its status, or never.
	forLateArtifacts = patience{quiet: 12 * time.Second, limit: 5 * time.Minute}
	forOutages       = patience{quiet: 30 * time.Second, limit: time.Hour}
)

// nextLook spaces the looks at a run further apart as the wait goes on.
func nextLook(waited time.Duration) time.Duration { return max(time.Second, waited/2) }

// A failure is a failed run as this pass met it.
type failure struct {
	job    pull.Job // as the CI system lists it, with no verdict
	commit string
	// open returns errForeign for a run that turns out to be another's.
	open func(ctx context.Context) (openedRun, error)

	// Set once it is judged.
	judged   bool
	foreign  bool
	verdict  *verdict.Verdict
	wait     *patience // nil if all was read that ever will be
	started  time.Time
	recorded bool
}

// An openedRun is a failed run that is ready to be read.
type openedRun struct {
	*run.Run
	optional bool
	testName string
	// late reports, once the run has been read, whether more of it may yet arrive.
	late  func() bool
	close func() error
	// passing finds the job's last pass.
	passing triage.Passing
}

// meet returns this pass's one record of a failed run.
func (p *pass) meet(f *failure) *failure {
	if p.failures[f.job.Run] == nil {
		p.failures[f.job.Run] = f
	}
	return p.failures[f.job.Run]
}

// judgeEvent judges the runs that the event announces, unless that has been done before.
func (p *pass) judgeEvent(ctx context.Context) error {
	var announced []*failure
	switch e := p.event; {
	case e.Status != nil:
		if f := p.prowFailure(e.Status.SHA, commitStatus(e.Status)); f != nil {
			announced = append(announced, f)
		}
	case e.WorkflowRun != nil && e.WorkflowRun.Conclusion == "failure":
		w := workflowRun(e.WorkflowRun)
		if p.state.Examined[workflowKey(w)].Before(attemptOf(w)) {
			attempt, err := p.attempt(ctx, w)
			if err != nil {
				return err
			}
			announced = p.actionsFailures(w, attempt)
		}
	}
	for _, f := range announced {
		known := p.state.Job(f.job.Key)
		if !f.job.Ignored && (known == nil || known.Run != f.job.Run || known.Verdict == nil) {
			if err := p.judge(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// judgeFailures gives each failing job its verdict, and reports whether that took any reading.
func (p *pass) judgeFailures(ctx context.Context) (read bool, err error) {
	for _, job := range p.state.Jobs {
		f := p.failures[job.Run]
		settled := job.Verdict != nil && job.Waiting.IsZero() && !p.errand.judgeAgain
		unmended := job.Standing == pull.Failing || job.Standing == pull.Running
		if !unmended || job.Ignored || f == nil || settled {
			continue
		}
		if !f.judged {
			read = true
			if err := p.judge(ctx, f); err != nil {
				return read, err
			}
		}
		if !f.foreign {
			p.adopt(job, f)
		}
		if job.Actions != nil && !job.Waiting.IsZero() {
			delete(p.state.Examined, job.Actions.Workflow)
		}
	}
	p.state.Drop(func(j *pull.Job) bool { return p.failures[j.Run] != nil && p.failures[j.Run].foreign })
	return read, nil
}

func (p *pass) judge(ctx context.Context, f *failure) error {
	e, err := f.open(ctx)
	if errors.Is(err, errForeign) {
		p.log.WithField("url", f.job.URL).Warn("Ignored a run that tested another repository or pull request.")
		f.judged, f.foreign = true, true
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = e.close() }() // it only discards downloads
	if f.verdict, err = p.rules.Judge.AnalyzeWith(ctx, e.Run, e.passing); err != nil {
		return err
	}
	if _, limited := postponed(f.verdict.Unavailable); limited {
		return f.verdict.Unavailable
	}
	switch {
	case f.verdict.Unavailable != nil:
		f.wait = &forOutages
	case e.late() && !f.verdict.Retest:
		f.wait = &forLateArtifacts
	}
	f.judged, f.started, f.job.Optional = true, e.Started, e.optional
	if f.job.Prow != nil {
		f.job.Prow.TestName = e.testName
	}
	p.metrics.verdicts.WithLabelValues(string(f.verdict.Class)).Inc()
	return nil
}

// adopt gives a job the verdict on its run, or has it wait for a better one.
func (p *pass) adopt(job *pull.Job, f *failure) {
	now, waited := p.now(), time.Duration(0)
	if !job.Waiting.IsZero() {
		waited = now.Sub(job.Waiting)
	}
	if p.stateless && f.wait == &forLateArtifacts { // earlier runs of the Action have waited too
		waited = max(waited, now.Sub(job.Finished))
	}
	if f.wait == nil || waited >= f.wait.limit {
		job.Waiting = time.Time{}
	} else {
		job.Waiting = now.Add(-waited)
		p.wakeAt(now.Add(nextLook(waited)))
	}
	// A verdict already shown is not given up for one with a hole in it.
	if f.wait != nil && waited < f.wait.quiet || job.Verdict != nil && f.verdict.Unavailable != nil {
		return
	}
	job.SetVerdict(f.verdict)
	job.Optional = f.job.Optional
	if job.Prow != nil {
		job.Prow.TestName = f.job.Prow.TestName
	}
}

// recordFailures adds what this pass judged to history, superseded commits included.
func (p *pass) recordFailures(ctx context.Context) error {
	for _, f := range p.failures {
		if f.verdict == nil || f.recorded || f.verdict.Unavailable != nil {
			continue
		}
		r := p.storedRun(&f.job, f.verdict)
		r.Commit, r.Started = f.commit, f.started
		if err := p.history.record(ctx, r); err != nil {
			return err
		}
		f.recorded = true
	}
	return nil
}

// storedRun describes a job's failed run as history keeps it.
func (p *pass) storedRun(job *pull.Job, v *verdict.Verdict) store.Run {
	r := store.Run{
		ID: job.Record, Repository: p.repo.Name(), Job: v.Job, URL: job.URL, Finished: job.Finished, Result: run.Failed, Verdict: v,
		Pull: p.number, Author: p.pull.Author, Branch: p.pull.BaseRef, Commit: p.state.Head,
	}
	if job.Actions != nil {
		r.Workflow = job.Actions.Title
	}
	return r
}

// enterFailure puts a failed run in the state, as its job's latest.
func (p *pass) enterFailure(ctx context.Context, f *failure) error {
	job, fresh := p.state.Job(f.job.Key), f.job
	if job != nil && job.Run == fresh.Run {
		job.Standing, job.Gate, job.Ignored, job.Name, job.URL, job.Actions = pull.Failing, fresh.Gate, fresh.Ignored, fresh.Name, fresh.URL, fresh.Actions
		if p.stateless { // the comment's word is not taken for when a delay ends
			job.Finished = fresh.Finished
		}
		return nil
	}
	if job != nil {
		if err := p.moveOn(ctx, job, pull.Failing); err != nil {
			return err
		}
		if job.Record == fresh.Record {
			fresh.Mark, fresh.Request = job.Mark, job.Request
		}
	}
	p.state.Put(&fresh)
	return nil
}

// moveOn notes that a job has had another run since the one that failed, and how that stands.
func (p *pass) moveOn(ctx context.Context, job *pull.Job, standing pull.Standing) error {
	was := job.Standing
	job.Standing, job.Waiting = standing, time.Time{}
	entry := p.state.RetestOf(job)
	if entry == nil || entry.Outcome == pull.Refused || was != pull.Failing && was != pull.Running {
		return nil
	}
	if entry.Outcome == pull.Intended {
		if err := p.sent(ctx, job); err != nil {
			return err
		}
	}
	if standing == pull.Passed || standing == pull.Failing {
		return p.history.settle(ctx, job, standing == pull.Passed)
	}
	return nil
}
