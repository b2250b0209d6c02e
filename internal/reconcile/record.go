package reconcile

import (
	"context"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// record adds what has been judged to history, superseded commits included.
func (p pass) record(ctx context.Context, v view, readings []reading) error {
	for _, r := range readings {
		if r.verdict.Unavailable != nil || r.Gate.Confirmed(r.verdict) {
			continue
		}
		stored := p.storedRun(v, &r.Job, r.verdict)
		stored.Commit, stored.Started = r.Commit, r.started
		if err := p.History.Record(ctx, stored); err != nil {
			return err
		}
	}
	return nil
}

// storedRun describes a job's failed run as history keeps it.
func (p pass) storedRun(v view, job *pull.Job, judged *verdict.Verdict) store.Run {
	r := store.Run{
		ID: job.Record, Repository: p.Thread.Repo.Name(), Job: judged.Job, URL: job.URL, Finished: job.Finished, Result: run.Failed, Verdict: judged,
		Pull: p.Thread.Number, Author: v.pull.Author, Trusted: v.pull.Trusted, Branch: v.pull.BaseRef, Commit: v.state.Head,
	}
	if job.Actions != nil {
		r.Workflow = job.Actions.Title
	}
	return r
}

// remember tells history of the jobs that passed, and of what became of our retests.
func (p pass) remember(ctx context.Context, o source.Observation) error {
	for _, r := range o.Passed {
		if err := p.History.Record(ctx, r); err != nil {
			return err
		}
	}
	for _, s := range o.Sequels {
		if s.Confirmed {
			if err := p.recordRetest(ctx, &s.Job, s.By); err != nil {
				return err
			}
		}
		if s.Ended {
			if err := p.History.Settle(ctx, &s.Job, s.Job.Standing == pull.Passed); err != nil {
				return err
			}
		}
	}
	return nil
}

// recordRetest notes that a retest has happened. by is empty if it was automatic.
func (p pass) recordRetest(ctx context.Context, job *pull.Job, by string) error {
	p.log.WithField("job", job.Name).Info("Retested.")
	if by != "" {
		p.Metrics.Retests.WithLabelValues("command").Inc()
		return nil
	}
	p.Metrics.Retests.WithLabelValues("rule").Inc()
	if p.DryRun {
		return nil
	}
	return p.History.Retested(ctx, p.Thread.Repo.Name(), job)
}
