package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const (
	// An Action waits this long in all for rate limits. Longer waits, as for a
	// delayed retest, are left to the scheduled run.
	actionPatience = 75 * time.Second
	maxActionTries = 5
	// maxActionWrites stands in for the hourly cap, which needs a database.
	maxActionWrites = 100
)

// An Action is the bot with no database, for one run of a workflow. It rebuilds
// what it knows from the API and from its own comment. It is not safe for
// concurrent use, and makes at most 100 writes in its life.
type Action struct {
	*bot
	writes int
}

// An Outcome is what an Action made of one pull request.
type Outcome struct {
	// Class is the most serious among the failing jobs, or [rules.None].
	Class      rules.Class
	Retested   bool   // in this run
	CommentURL string // empty if there is no comment
	Summary    string // the table as Markdown, whether or not it was posted
}

// NewAction checks the options and loads the rules. A fault in them is a [ConfigError].
func NewAction(o Options) (*Action, error) {
	a := &Action{}
	var err error
	if a.bot, err = newBot(o, github.Options{FallbackLogin: github.ActionsLogin, BeforeWrite: a.spendWrite}); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Action) spendWrite(context.Context, string) error {
	if a.writes++; a.writes > maxActionWrites {
		return fmt.Errorf("one run may make only %d writes", maxActionWrites)
	}
	return nil
}

// Pulls returns the pull requests that an event concerns.
func (a *Action) Pulls(ctx context.Context, e handlers.Event) ([]int, error) {
	if !a.concerns(e) {
		return nil, nil
	}
	return a.pullsOf(ctx, e, nil)
}

// Reconcile updates one pull request of e.Repo, and carries out the event's
// commands. The event may be empty otherwise. The caller keeps other runs away
// from the pull request meanwhile. A concurrency group does so by cancelling
// all but one waiting run, so commands left unanswered are carried out too.
func (a *Action) Reconcile(ctx context.Context, e handlers.Event, number int) (Outcome, error) {
	comments, err := a.github.Repo(e.Repo).Comments(ctx, number)
	if err != nil {
		a.log.WithError(err).Warn("Could not look for unanswered commands.")
	}
	missed := slices.DeleteFunc(a.missedCommands(e.Repo, number, comments), func(m handlers.Event) bool { return e.Comment != nil && m.Comment.ID >= e.Comment.ID })
	var outcome Outcome
	memory, start := &inComment{}, a.now()
	for _, e := range append(missed, e) {
		if outcome, err = a.passUntilSettled(ctx, e, number, memory, start); err != nil {
			break
		}
	}
	return outcome, err
}

// passUntilSettled runs passes until one leaves nothing that is worth a short wait.
func (a *Action) passUntilSettled(ctx context.Context, e handlers.Event, number int, memory *inComment, start time.Time) (Outcome, error) {
	for failures := 0; ; {
		p := a.newPass(e.Repo, number, e, start, memory)
		p.thorough, p.stateless = true, true
		err := p.reconcile(ctx)
		again, asked := postponed(err)
		switch {
		case err == nil && p.pull.Open && p.awaitsVerdict():
			again, e.Comment = p.wake, nil // for its artifacts; the commands have been answered
		case errors.Is(err, run.ErrUnavailable) && !asked && failures+1 < maxActionTries:
			failures++
			again = a.now().Add(time.Duration(failures) * time.Second)
		}
		if again.IsZero() || asked && again.Sub(start) > actionPatience {
			return p.outcome(start), err
		}
		select {
		case <-time.After(again.Sub(a.now())):
		case <-ctx.Done():
			return p.outcome(start), ctx.Err()
		}
	}
}

func (p *pass) outcome(start time.Time) Outcome {
	o := Outcome{Class: rules.None, Summary: p.body}
	if p.state == nil || !p.pull.Open {
		return o
	}
	o.Retested = slices.ContainsFunc(p.state.Retests, func(r pull.Retest) bool { return r.Outcome == pull.Sent && !r.At.Before(start) })
	o.CommentURL = p.state.Comment.URL
	for _, job := range p.state.Failed("") {
		if verdict.Gravity(job.Class()) > verdict.Gravity(o.Class) {
			o.Class = job.Class()
		}
	}
	return o
}

// inComment is an Action's memory of a pull request. It is read from the
// comment once, and goes back there as part of the table.
type inComment struct{ state *pull.State }

func (m *inComment) load(ctx context.Context, p *pass) (*pull.State, error) {
	if m.state != nil {
		return m.state, nil
	}
	ours, err := p.ourComments(ctx)
	if err != nil {
		return nil, err
	}
	if m.state, err = stateIn(ours); err != nil {
		p.log.WithError(err).Warn("The state in the comment cannot be read, so nothing is retested until a push or a resume.")
		m.state = &pull.State{Lost: true}
	}
	return m.state, nil
}

// stateIn returns the state that our comments hold, which is empty if there is no table.
func stateIn(ours []github.Comment) (*pull.State, error) {
	comment, ok := findSummary(ours)
	if !ok {
		return &pull.State{}, nil
	}
	packed, _ := report.PackedState(comment.Body)
	return pull.Unpack(packed)
}

// save has nothing to do: whether a run has been retested shows in the API.
func (*inComment) save(context.Context, *pull.State) error { return nil }

// remind has nothing to do either: the workflow's schedule is the timer.
func (*inComment) remind(context.Context, time.Time) error { return nil }
