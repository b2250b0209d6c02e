package plugin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
)

// runningRecheck is how long to wait after GitHub refuses to rerun a workflow that is still running.
const runningRecheck = time.Minute

func (p *pass) situation(holds map[string]retest.Hold) retest.Situation {
	return retest.Situation{
		Now: p.now(), State: p.state, Draft: p.pull.Draft, Reruns: p.reruns,
		Policy: p.rules.Policy.Retest, PolicyUnread: len(p.rules.Problems) > 0,
		Holds: holds,
	}
}

// retest carries out the plan, as far as history agrees. The intent is saved
// before anything is sent, so a crash can delay a retest but not repeat it.
func (p *pass) retest(ctx context.Context) error {
	if err := p.heedPause(ctx); err != nil {
		return err
	}
	if err := p.consultHistory(ctx); err != nil {
		return err
	}
	for key, d := range p.plan.Decisions {
		p.wakeAt(d.At)
		if d.Reason != retest.TakesTurn { // it goes in the ledger below, or is refused
			p.state.Job(key).Request = pull.Request{}
		}
	}
	if len(p.plan.Calls) == 0 {
		return nil
	}
	var prowJobs []*pull.Job
	for _, call := range p.plan.Calls {
		for _, job := range call.Jobs {
			d := p.plan.Decisions[job.Key]
			p.state.Enter(job, pull.Retest{Call: call.Jobs[0].Run, Ordinal: d.Used, At: p.now(), By: d.By, Outcome: pull.Intended})
			if job.Prow != nil {
				prowJobs = append(prowJobs, job)
			}
		}
	}
	if err := p.memory.save(ctx, p.state); err != nil {
		return err
	}
	if len(prowJobs) > 0 {
		_, err := p.repo.CreateComment(ctx, p.number, report.RetestComment(prowJobs))
		if err := p.enterOutcome(ctx, prowJobs, err); err != nil {
			return err
		}
	}
	for _, call := range p.plan.Calls {
		if a := call.Jobs[0].Actions; a != nil {
			if err := p.enterOutcome(ctx, call.Jobs, p.rerun(ctx, a, call.AllFailed)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pass) rerun(ctx context.Context, a *pull.ActionsRun, allFailed bool) error {
	if allFailed {
		return p.repo.RerunFailedJobs(ctx, a.Attempt.Run)
	}
	return p.repo.RerunJob(ctx, a.JobID)
}

// consultHistory revises the plan until history has had its say on each
// automatic retest in it. Asking spends a trial or a turn, so no job is asked
// about twice, nor one that would not be retested anyway.
func (p *pass) consultHistory(ctx context.Context) error {
	holds, asked := map[string]retest.Hold{}, map[string]bool{}
	for revised := true; revised; {
		revised = false
		for _, call := range p.plan.Calls {
			if p.plan.Decisions[call.Jobs[0].Key].By != "" || p.state.RetestOf(call.Jobs[0]) != nil || asked[call.Jobs[0].Key] {
				continue
			}
			hold, err := p.history.hold(ctx, p.repo.Name(), call.Jobs)
			if err != nil {
				return err
			}
			for _, job := range call.Jobs {
				if asked[job.Key] = true; hold.Reason != "" {
					holds[job.Key], revised = hold, true
					job.Held = job.Held || hold.Reason == retest.Outage
				}
			}
		}
		p.plan = retest.Decide(p.situation(holds))
	}
	return nil
}

// enterOutcome notes the outcome of a request to retest, and returns the error if the pass must be repeated.
func (p *pass) enterOutcome(ctx context.Context, jobs []*pull.Job, sendErr error) error {
	for _, job := range jobs {
		entry := p.state.RetestOf(job)
		switch {
		case sendErr == nil:
			if err := p.sent(ctx, job); err != nil {
				return err
			}
			p.plan.Decisions[job.Key] = retest.Decision{Reason: retest.Done, By: entry.By, Used: entry.Ordinal}
		case errors.Is(sendErr, github.ErrAlreadyRunning):
			p.plan.Decisions[job.Key] = retest.Decision{Reason: retest.TakesTurn}
			p.wakeAt(p.now().Add(runningRecheck))
		case errors.Is(sendErr, github.ErrCannotRerun), job.Actions != nil && denied(sendErr):
			p.log.WithError(sendErr).WithField("job", job.Name).Warn("GitHub refused a rerun.")
			entry.Outcome, p.plan.Decisions[job.Key] = pull.Refused, retest.Decision{Reason: retest.Refused}
		default:
			for _, job := range jobs {
				p.state.RetestOf(job).At = p.now() // the wait for it to land starts now
			}
			return sendErr
		}
	}
	return nil
}

// sent notes that an intended retest has happened.
func (p *pass) sent(ctx context.Context, job *pull.Job) error {
	entry := p.state.RetestOf(job)
	entry.Outcome = pull.Sent
	p.log.WithField("job", job.Name).Info("Retested.")
	if entry.By != "" {
		p.metrics.retests.WithLabelValues("command").Inc()
		return nil
	}
	p.metrics.retests.WithLabelValues("rule").Inc()
	if p.opts.DryRun {
		return nil
	}
	return p.history.retested(ctx, p.repo.Name(), job)
}

// confirmRetests enters the retests that our comments show we asked Prow for.
// That settles a doubtful write, and holds even if the ledger has been lost.
func (p *pass) confirmRetests(ctx context.Context) error {
	if !p.hasProwJobs() || !p.mustListComments() {
		return nil
	}
	ours, err := p.ourComments(ctx)
	if err != nil {
		return err
	}
	for _, job := range p.state.Jobs {
		entry, marker := p.state.RetestOf(job), report.RetestMarker(job)
		asks := func(c github.Comment) bool {
			return strings.HasPrefix(c.Body, "/test ") && strings.Contains(c.Body, marker)
		}
		switch {
		case !slices.ContainsFunc(ours, asks):
		case entry == nil:
			p.state.Enter(job, pull.Retest{Call: job.Run, Ordinal: p.reruns.ByJob[job.Key] + 1, Outcome: pull.Sent})
		case entry.Outcome == pull.Intended:
			if err := p.sent(ctx, job); err != nil {
				return err
			}
		}
	}
	return nil
}
