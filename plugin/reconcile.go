package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/rulebook"
)

const (
	// maxLooks bounds how often one pass starts over because jobs keep failing.
	maxLooks = 4
	// landingTime is how long a write whose reply was lost is given to show up.
	landingTime = 3 * time.Second
)

// A memory keeps one pull request's state between passes.
type memory interface {
	load(ctx context.Context, p *pass) (*pull.State, error)
	// save returns once a later load would see the state, even after a crash.
	save(ctx context.Context, s *pull.State) error
	// remind arranges another pass at a time, as durably as save.
	remind(ctx context.Context, at time.Time) error
}

// A pass reconciles one pull request once. Its caller keeps other passes away
// from that pull request meanwhile.
type pass struct {
	*bot
	repo   *github.Repo
	number int
	log    logrus.FieldLogger
	memory memory
	// event is only a hint: of where to look, and of what GitHub's lists may not show yet.
	event    handlers.Event
	received time.Time
	// thorough asks both CI systems, whichever the event came from.
	thorough bool
	// stateless says that there is no database: the comment keeps the state,
	// and the CI systems' own counts bound the retests.
	stateless bool

	rules    rulebook.Edition
	state    *pull.State
	pull     github.Pull
	comments *[]github.Comment // nil until listed
	errand   errand
	failures map[string]*failure             // by run; those met in this pass
	attempts map[pull.Attempt]github.Attempt // listed in this pass
	passed   map[int64][]*passedRun          // by workflow; listed in this pass
	reruns   retest.Reruns

	// What came of it.
	plan retest.Plan
	body string    // of the comment, written or not
	wake time.Time // when to reconcile again; zero if only news calls for it
}

func (b *bot) newPass(repo string, number int, e handlers.Event, received time.Time, m memory) *pass {
	return &pass{
		bot: b, repo: b.github.Repo(repo), number: number, event: e, received: received, memory: m,
		log:      b.log.WithFields(logrus.Fields{"repo": repo, "pull": number}),
		failures: map[string]*failure{}, attempts: map[pull.Attempt]github.Attempt{}, passed: map[int64][]*passedRun{},
	}
}

// reconcile is the one path from any event, command or timer to what we write.
func (p *pass) reconcile(ctx context.Context) error {
	var err error
	if p.state, err = p.memory.load(ctx, p); err != nil {
		return err
	}
	if !p.thorough && !p.state.Unfinished && !p.newsMatters() {
		return nil
	}
	if err := p.awaitDoubtfulWrites(); err != nil {
		return err
	}
	if p.event.Comment != nil {
		if err := p.takeCommands(ctx); err != nil {
			return err
		}
	}
	if p.event.Comment == nil || len(p.errand.granted) > 0 {
		if err := p.update(ctx); err != nil {
			return err
		}
	}
	if err := p.answer(ctx); err != nil {
		return err
	}
	return p.memory.save(ctx, p.state)
}

// update brings retests, comment and labels in line with the pull request.
func (p *pass) update(ctx context.Context) error {
	var err error
	if p.rules, err = p.rulebook.For(ctx, p.repo, p.received); err != nil {
		return err
	}
	if err := p.look(ctx); err != nil || !p.pull.Open {
		return err
	}
	// What has been judged is kept even if a write fails.
	p.state.Unfinished = true
	if err := p.write(ctx); err != nil {
		return errors.Join(err, p.memory.save(ctx, p.state))
	}
	p.state.Unfinished = false
	if p.wake.IsZero() {
		return nil
	}
	return p.memory.remind(ctx, p.wake)
}

func (p *pass) write(ctx context.Context) error {
	if err := p.retest(ctx); err != nil {
		return err
	}
	if err := p.checkProposal(ctx); err != nil {
		return err
	}
	p.state.Due = !p.wake.IsZero()
	// With no database, the verdict that is awaited may be one that the table already shows.
	if p.stateless && p.awaitsVerdict() {
		return nil
	}
	if err := p.comment(ctx); err != nil {
		return err
	}
	return p.label(ctx)
}

// look leaves the state true to the pull request and its failures judged.
// Reading logs takes time, in which the head can move or a job be restarted.
// So the event's run is judged before GitHub is asked, and if a retest is due
// after any more judging, GitHub is asked again.
func (p *pass) look(ctx context.Context) error {
	if err := p.judgeEvent(ctx); err != nil {
		return err
	}
	for range maxLooks {
		if err := p.observe(ctx); err != nil {
			return err
		}
		if !p.pull.Open {
			return p.recordFailures(ctx)
		}
		judged, err := p.judgeFailures(ctx)
		if err != nil {
			return err
		}
		if err := p.recordFailures(ctx); err != nil {
			return err
		}
		p.applyCommands()
		if p.plan = retest.Decide(p.situation(nil)); !judged || len(p.plan.Calls) == 0 {
			return nil
		}
	}
	return fmt.Errorf("jobs of %s#%d failed faster than they could be judged", p.repo.Name(), p.number)
}

// observe reads the pull request and the present results of its jobs.
func (p *pass) observe(ctx context.Context) error {
	var err error
	if p.pull, err = p.repo.Pull(ctx, p.number); err != nil || !p.pull.Open {
		return err
	}
	p.state.MoveTo(p.pull.HeadSHA)
	p.comments, p.reruns = nil, retest.Reruns{ByJob: map[string]int{}}
	if err := p.observeProw(ctx); err != nil {
		return err
	}
	if err := p.observeActions(ctx); err != nil {
		return err
	}
	p.state.Drop(func(j *pull.Job) bool { // remembered as failing, but GitHub knows no such run
		return j.Standing == pull.Failing && j.Verdict == nil && !j.Ignored && p.failures[j.Run] == nil
	})
	return p.confirmRetests(ctx)
}

// newsMatters reports whether the event could change anything. Most are of jobs
// that never failed, or tell what is already known, and those cost no call to GitHub.
func (p *pass) newsMatters() bool {
	switch e := p.event; {
	case e.Status != nil:
		return p.statusMatters(e.Status)
	case e.WorkflowRun != nil:
		return p.workflowMatters(workflowRun(e.WorkflowRun))
	}
	return true
}

// awaitDoubtfulWrites puts the pass off while a write may still be on its way,
// since looking for it now could miss it.
func (p *pass) awaitDoubtfulWrites() error {
	latest := p.state.Comment.Creating
	for _, r := range p.state.Retests {
		if r.Outcome == pull.Intended && r.At.After(latest) {
			latest = r.At
		}
	}
	if landed := latest.Add(landingTime); p.now().Before(landed) {
		return notBefore{landed, "waiting for a write to land"}
	}
	return nil
}

func (p *pass) awaitsVerdict() bool {
	return slices.ContainsFunc(p.state.Failed(""), func(j *pull.Job) bool { return j.Verdict == nil })
}

// wakeAt asks for another pass at t at the latest.
func (p *pass) wakeAt(t time.Time) {
	if !t.IsZero() && (p.wake.IsZero() || t.Before(p.wake)) {
		p.wake = t
	}
}
