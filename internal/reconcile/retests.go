package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/source"
)

// runningRecheck is how long to wait after GitHub refuses to rerun a workflow that is still running.
const runningRecheck = time.Minute

func (p pass) decide(v view, holds map[string]retest.Hold) retest.Plan {
	return retest.Decide(retest.Situation{
		Now: p.Now(), State: v.state, Draft: v.pull.Draft, Reruns: v.reruns,
		Policy: v.rules.Policy.Retest, PolicyUnread: len(v.rules.Problems) > 0,
		Holds: holds,
	})
}

// retest carries out the plan, as far as history agrees. The intent is saved
// before anything is sent, so a crash can delay a retest but not repeat it.
func (p pass) retest(ctx context.Context, v view) (_ view, err error) {
	if slices.ContainsFunc(v.plan.Calls, v.plan.Automatic) && v.pull.Comments != 0 {
		if err := p.heedPause(ctx, v); err != nil {
			return v, err
		}
	}
	if v.plan, err = p.consultHistory(ctx, v); err != nil {
		return v, err
	}
	for key, d := range v.plan.Decisions {
		v.wake = postpone.Sooner(v.wake, d.At)
		if d.Reason != retest.TakesTurn && d.Reason != retest.AwaitsRun { // it goes in the ledger below, or is refused
			v.state.Job(key).Request = pull.Request{}
		}
	}
	if len(v.plan.Calls) == 0 {
		return v, nil
	}
	for _, call := range v.plan.Calls {
		for _, job := range call.Jobs {
			d := v.plan.Decisions[job.Key]
			v.state.Enter(job, pull.Retest{Call: call.Jobs[0].Run, Ordinal: d.Used, At: p.Now(), By: d.By, Outcome: pull.Intended})
		}
	}
	if err := p.Memory.Save(ctx, v.state); err != nil {
		return v, err
	}
	for _, s := range v.sources {
		for _, rerun := range s.Rerun(ctx, v.plan.Calls) {
			if v, err = p.enterOutcome(ctx, v, rerun); err != nil {
				return v, err
			}
		}
	}
	return v, nil
}

// consultHistory returns the plan once history has had its say on each
// automatic retest in it. Asking spends a trial or a turn, so no job is asked
// about twice, nor one that would not be retested anyway.
func (p pass) consultHistory(ctx context.Context, v view) (retest.Plan, error) {
	holds, asked := map[string]retest.Hold{}, map[string]bool{}
	for {
		plan, held := p.decide(v, holds), len(holds)
		for _, call := range plan.Calls {
			if first := call.Jobs[0]; p.Preview || !plan.Automatic(call) || v.state.RetestOf(first) != nil || asked[first.Key] {
				continue
			}
			hold, err := p.History.Hold(ctx, p.Thread.Repo.Name(), call.Jobs)
			if err != nil {
				return plan, err
			}
			for _, job := range call.Jobs {
				if asked[job.Key] = true; hold.Reason != "" {
					holds[job.Key] = hold
					job.Held = job.Held || hold.Reason == retest.Outage
				}
			}
		}
		if len(holds) == held {
			return plan, nil
		}
	}
}

// enterOutcome notes how a request to retest went, and returns its error if the pass must be repeated.
func (p pass) enterOutcome(ctx context.Context, v view, rerun source.Rerun) (view, error) {
	var err error
	for _, job := range rerun.Jobs {
		switch entry := v.state.RetestOf(job); {
		case rerun.Err == nil:
			entry.Outcome, v.plan.Decisions[job.Key] = pull.Sent, retest.Decision{Reason: retest.Done, By: entry.By, Used: entry.Ordinal}
			err = errors.Join(err, p.recordRetest(ctx, job, entry.By))
		case errors.Is(rerun.Err, source.ErrBusy):
			v.plan.Decisions[job.Key] = retest.Decision{Reason: retest.TakesTurn}
			v.wake = postpone.Sooner(v.wake, p.Now().Add(runningRecheck))
		case errors.Is(rerun.Err, source.ErrRefused):
			p.log.WithError(rerun.Err).WithField("job", job.Name).Warn("GitHub refused a rerun.")
			entry.Outcome, v.plan.Decisions[job.Key] = pull.Refused, retest.Decision{Reason: retest.Refused}
		default:
			err = rerun.Err
		}
	}
	return v, err
}
