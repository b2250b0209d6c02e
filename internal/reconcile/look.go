package reconcile

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/source"
)

// maxLooks bounds how often one pass starts over because jobs keep failing.
const maxLooks = 4

// A view is a pull request as a pass has found it, and what follows from that.
type view struct {
	rules    rulebook.Edition
	sources  []source.Source
	lookup   history.StampedLookup
	pull     github.Pull
	state    *pull.State
	failures map[string]source.Failure // by run; those that can be opened
	reruns   retest.Reruns

	plan  retest.Plan
	table string
	wake  time.Time
}

func (v view) result() Result {
	if !v.pull.Open {
		return Result{}
	}
	return Result{v.state, v.table, v.wake}
}

// look returns a view that is true to the pull request, with its failures
// judged and weighed. Reading logs takes time, in which the head can move or a job be
// restarted. So the event's run is judged before GitHub is asked, and if a
// retest is due after any more judging, GitHub is asked again.
func (p pass) look(ctx context.Context, state *pull.State, asked commands) (view, error) {
	v, err := p.newView(ctx, state, asked)
	if err != nil {
		return v, err
	}
	runs := newReader(v.rules.Judge, p.Metrics, p.log)
	if err := p.judgeEvent(ctx, v, runs); err != nil {
		return v, err
	}
	for range maxLooks {
		if runs.count() > 0 {
			p.Thread.Forget()
		}
		if v, err = p.observe(ctx, v, asked); err != nil {
			return v, err
		}
		before := runs.count()
		if v.pull.Open {
			if v, err = p.judgeFailures(ctx, v, runs, asked.judgeAgain()); err != nil {
				return v, err
			}
		}
		if err := p.record(ctx, v, runs.takeNew()); err != nil || !v.pull.Open {
			return v, err
		}
		if v, err = p.weigh(ctx, v, asked.judgeAgain()); err != nil {
			return v, err
		}
		asked.apply(v.state)
		if v.plan = p.decide(v, nil); runs.count() == before || len(v.plan.Calls) == 0 {
			return v, nil
		}
	}
	return v, fmt.Errorf("jobs of %s#%d failed faster than they could be judged", p.Thread.Repo.Name(), p.Thread.Number)
}

func (p pass) newView(ctx context.Context, state *pull.State, asked commands) (view, error) {
	if asked.judgeAgain() {
		p.Rules.Forget(p.Thread.Repo.Name())
	}
	edition, err := p.Rules.For(ctx, p.Thread.Repo, p.Received)
	v := view{rules: edition, state: state.Clone(), failures: map[string]source.Failure{}}
	for _, system := range p.Systems {
		v.sources = append(v.sources, system.For(source.Request{
			Repo: p.Thread.Repo, Number: p.Thread.Number, Rules: edition, Event: p.Event, Received: p.Received, Log: p.log, Now: p.Now,
			Thorough: p.Thorough || len(asked.granted) > 0, Reopen: asked.reopen(), Stateless: p.Stateless,
		}))
	}
	return v, err
}

// observe reads the pull request and the present results of its jobs.
func (p pass) observe(ctx context.Context, v view, asked commands) (_ view, err error) {
	v.pull, err = p.Thread.Repo.Pull(ctx, p.Thread.Number)
	v.pull.Open = v.pull.Open || p.Preview
	if v.state.Closed = !v.pull.Open; err != nil || v.state.Closed {
		return v, err
	}
	v.state.MoveTo(v.pull.HeadSHA)
	v.reruns = retest.Reruns{ByJob: map[string]int{}}
	head := source.Head{Pull: v.pull}
	if p.mustListComments(v, asked) && !p.Preview {
		head.OurComments = p.Thread.Ours
	}
	for _, s := range v.sources {
		o, err := s.Observe(ctx, head, v.state)
		if err == nil {
			err = p.remember(ctx, o)
		}
		if err != nil {
			return v, err
		}
		v.state, v.wake = o.State, postpone.Sooner(v.wake, o.LookAgain)
		v.reruns.Total += o.Reruns.Total
		maps.Copy(v.reruns.ByJob, o.Reruns.ByJob)
		for _, f := range o.Failures {
			v.failures[f.Job.Run] = f
		}
	}
	v.state.Drop(func(j *pull.Job) bool { // remembered as failing, but GitHub knows no such run
		_, found := v.failures[j.Run]
		return j.Standing == pull.Failing && j.Verdict == nil && !j.Ignored && !found
	})
	return v, nil
}
