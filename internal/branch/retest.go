// Package branch looks after what has no pull request: it retests the runs of a
// repository's own branches, and composes its health issue.
package branch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// IsTested reports whether a run tests a branch of repo, and no pull request.
func IsTested(w github.WorkflowRun, repo string) bool {
	return slices.Contains(source.BranchEvents, w.Event) && w.IsOwn(repo) && (len(w.Pulls) == 0 || !w.TestsHead())
}

// MayRetest reports, without any call, whether a policy could have an attempt retested.
func MayRetest(w github.WorkflowRun, repo string, policy rules.Policy) bool {
	return IsTested(w, repo) && slices.Contains([]string{"failure", "timed_out", "cancelled"}, w.Conclusion) &&
		policy.RetestsBranch(w.HeadBranch) && policy.Retest.Enabled && w.Attempt <= policy.Retest.MaxPerJob
}

// A Retester retests one workflow run of a branch. Its caller keeps others away from the run meanwhile.
type Retester struct {
	*reconcile.Bot
	Repo    *github.Repo
	Edition rulebook.Edition
	// Memory keeps the run's failed jobs and our retests of them, as it would a pull request's.
	Memory reconcile.Memory
	// Judged returns the verdict on a job's run if that has been read before, else nil.
	Judged func(ctx context.Context, record string) *verdict.Verdict
}

// Retest reruns a run's latest attempt if each of its failures deserves that, and
// reports whether it did.
func (r Retester) Retest(ctx context.Context, id int64) (bool, error) {
	before, err := r.Memory.Load(ctx)
	if err != nil {
		return false, err
	}
	if landed := before.Doubted.Add(publish.LandingTime); r.Now().Before(landed) {
		return false, postpone.Until(landed, "waiting for a rerun to show")
	}
	w, err := r.Repo.WorkflowRun(ctx, id, 0)
	if err != nil || !w.Completed {
		return false, err
	}
	attempt, err := r.request().BranchAttempt(ctx, w)
	if err == nil {
		err = r.settle(ctx, before, w, attempt)
	}
	if err != nil || attempt.Stopped || !MayRetest(w, r.Repo.Name(), r.Edition.Policy) {
		return false, err
	}
	if superseded, err := r.Repo.Superseded(ctx, w); err != nil || superseded {
		return false, err
	}
	state, deserved, err := r.judge(ctx, before, w, attempt.Failures)
	if err != nil || !deserved {
		return false, err
	}
	call, wake, err := r.decide(ctx, state, w)
	switch {
	case err != nil:
		return false, err
	case len(call.Jobs) > 0:
		return r.send(ctx, state, w, call)
	case wake.IsZero():
		return false, nil
	}
	return false, errors.Join(r.Memory.Save(ctx, state), r.Memory.Remind(ctx, wake))
}

func (r Retester) request() source.Request {
	return source.Request{Repo: r.Repo, Rules: r.Edition, Received: r.Now(), Log: r.Log, Now: r.Now}
}

// settle tells history how our retests of an earlier attempt ended.
func (r Retester) settle(ctx context.Context, before *pull.State, w github.WorkflowRun, attempt source.BranchAttempt) error {
	for _, job := range before.Jobs {
		entry := before.RetestOf(job)
		if entry == nil || entry.Outcome == pull.Refused || job.Actions.Attempt.Number >= w.Attempt || r.DryRun {
			continue
		}
		passed := w.Conclusion == "success" || slices.Contains(attempt.Passed, job.Name)
		failed := slices.ContainsFunc(attempt.Failures, func(f source.Failure) bool { return f.Job.Key == job.Key })
		err := r.History.Retested(ctx, r.Repo.Name(), job) // its reply may have been lost
		if err == nil && (passed || failed) {
			err = r.History.Settle(ctx, job, passed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// judge returns the state of an attempt, and whether all its failures deserve a
// retest. It reads no further than the first that does not.
func (r Retester) judge(ctx context.Context, before *pull.State, w github.WorkflowRun, failures []source.Failure) (*pull.State, bool, error) {
	state := &pull.State{Head: w.HeadSHA, Retests: before.Retests}
	lookup := r.History.Lookup(history.Asker{Repo: r.Repo, Pull: github.Pull{BaseRef: w.HeadBranch}, Rules: r.Edition})
	for _, f := range failures {
		job := f.Job.Clone()
		state.Put(job)
		if job.Ignored {
			continue
		}
		if was := before.Job(job.Key); was != nil && was.Run == job.Run {
			job.Held = was.Held
		}
		v, err := r.Judged(ctx, job.Record), error(nil)
		if v == nil {
			if v, err = (source.Ended{Open: f.Open}).Judge(ctx, r.Edition); err != nil {
				return nil, false, err
			}
		}
		job.SetVerdict(v)
		if job.SumsUp = f.Gate.Confirmed(v); job.SumsUp {
			continue
		}
		q := history.QueryOf(store.Run{
			ID: job.Record, Repository: r.Repo.Name(), Workflow: w.Name, Job: job.Name, Branch: w.HeadBranch, Commit: w.HeadSHA, Verdict: v,
		}, job)
		q.NoLearning = !r.Edition.Policy.LearnedRetests
		if v, err = history.Weigh(ctx, lookup, q); err != nil {
			return nil, false, err
		}
		if job.Weighed = r.WithBugs(ctx, r.Repo, v, job.Began); !job.DeservesRetest() {
			return nil, false, nil
		}
	}
	return state, true, nil
}

// decide returns the attempt's one rerun, or else when to decide again, if ever.
func (r Retester) decide(ctx context.Context, state *pull.State, w github.WorkflowRun) (_ retest.Call, wake time.Time, _ error) {
	reruns := retest.Reruns{ByJob: map[string]int{}, Total: w.Attempt - 1}
	for _, job := range state.Jobs {
		reruns.ByJob[job.Key] = w.Attempt - 1
	}
	plan := retest.Decide(retest.Situation{
		Now: r.Now(), State: state, Reruns: reruns, Policy: r.Edition.Policy.Retest, PolicyUnread: len(r.Edition.Problems) > 0,
	})
	if len(plan.Calls) == 0 {
		for _, d := range plan.Decisions {
			wake = postpone.Sooner(wake, d.At)
		}
		return retest.Call{}, wake, nil
	}
	call := plan.Calls[0]
	if state.RetestOf(call.Jobs[0]) != nil { // granted before, and lost on the way
		return call, wake, nil
	}
	hold, err := r.History.Hold(ctx, r.Repo.Name(), call.Jobs)
	if err != nil || hold.Reason != "" {
		for _, job := range call.Jobs {
			job.Held = job.Held || hold.Reason == retest.Outage
		}
		return retest.Call{}, hold.Until, err
	}
	return call, wake, nil
}

// send asks for the rerun, if the attempt is still the branch's latest: reading
// its logs took time. The intent is saved first, so that neither a crash nor a
// lost reply has it sent again before it would show.
func (r Retester) send(ctx context.Context, state *pull.State, w github.WorkflowRun, call retest.Call) (bool, error) {
	if superseded, err := r.Repo.Superseded(ctx, w); err != nil || superseded {
		return false, err
	}
	if now, err := r.Repo.WorkflowRun(ctx, w.ID, 0); err != nil || now.Attempt != w.Attempt {
		return false, err
	}
	enter := func(ctx context.Context, outcome pull.Outcome, doubted time.Time) error {
		for _, job := range call.Jobs {
			state.Enter(job, pull.Retest{Call: call.Jobs[0].Run, Ordinal: w.Attempt, At: r.Now(), Outcome: outcome})
		}
		state.Doubted = doubted
		return r.Memory.Save(ctx, state)
	}
	if err := enter(ctx, pull.Intended, r.Now()); err != nil {
		return false, err
	}
	log := r.Log.WithField("run", w.URL)
	switch err := new(source.Actions).For(r.request()).Rerun(ctx, []retest.Call{call})[0].Err; {
	case errors.Is(err, source.ErrBusy): // somebody was quicker
		return false, nil
	case errors.Is(err, source.ErrRefused):
		log.WithError(err).Warn("GitHub refused a rerun.")
		return false, enter(ctx, pull.Refused, time.Time{})
	case err != nil:
		return false, errors.Join(err, enter(context.WithoutCancel(ctx), pull.Intended, r.Now()))
	}
	log.Info("Retested.")
	err := enter(ctx, pull.Sent, time.Time{})
	for _, job := range call.Jobs {
		if r.Metrics.Retests.WithLabelValues("rule").Inc(); !r.DryRun {
			err = errors.Join(err, r.History.Retested(ctx, r.Repo.Name(), job))
		}
	}
	return true, err
}
