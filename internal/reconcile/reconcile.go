package reconcile

import (
	"context"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
)

// Reconcile is a pass: the one path from any event, command or timer to what we
// write. Its caller keeps other passes away from the pull request meanwhile.
func (b *Bot) Reconcile(ctx context.Context, r Request) (Result, error) {
	p := pass{b, r, b.Log.WithFields(logrus.Fields{"repo": r.Thread.Repo.Name(), "pull": r.Thread.Number})}
	state, err := r.Memory.Load(ctx)
	if err != nil {
		return Result{}, err
	}
	if matters, err := p.matters(state); !matters {
		return Result{}, err
	}
	if err := awaitDoubtfulWrites(state, b.Now()); err != nil {
		return Result{}, err
	}
	asked, err := p.takeCommands(ctx, state)
	if err != nil {
		return Result{}, err
	}
	asked.newRules = r.JudgeAgain
	v := view{pull: asked.pull, state: state}
	if r.Event.Comment == nil || len(asked.granted) > 0 {
		if v, err = p.look(ctx, state, asked); err != nil {
			return Result{}, err
		}
		if v, err = p.act(ctx, v, asked); err != nil {
			return v.result(), p.saveAfter(ctx, v.state, err)
		}
	}
	if err = p.answer(ctx, v, asked); err == nil {
		err = p.removeDuplicates(ctx, v.state)
	}
	return v.result(), p.saveAfter(ctx, v.state, err)
}

// act brings the retests, the comment and the labels in line with a view.
func (p pass) act(ctx context.Context, v view, asked commands) (_ view, err error) {
	if !v.pull.Open {
		return v, nil
	}
	v.state.Unfinished = true
	if v, err = p.retest(ctx, v); err != nil {
		return v, err
	}
	if v.state.Proposal, err = p.checkProposal(ctx, v, asked.judgeAgain()); err != nil {
		return v, err
	}
	v.state.Due = !v.wake.IsZero()
	if v.table, err = p.publish(ctx, v, asked); err != nil {
		return v, err
	}
	v.state.Unfinished = false
	if v.state.Due {
		err = p.Memory.Remind(ctx, v.wake)
	}
	return v, err
}

// A pass is what all stages share, and none changes.
type pass struct {
	*Bot
	Request
	log logrus.FieldLogger
}

// A Request asks for a pass over the pull request of Thread.
type Request struct {
	Thread *publish.Thread
	Memory Memory
	// Event is only a hint, and may be empty.
	Event    handlers.Event
	Received time.Time
	// Thorough asks every CI system, whichever the event came from.
	Thorough bool
	// JudgeAgain says that the rules have changed since the failures were judged.
	JudgeAgain bool
	// Stateless says that there is no database: the comment keeps the state,
	// and the CI systems' own counts bound the retests.
	Stateless bool
	// Preview asks only for the table, also of a closed pull request, and waits for nothing.
	Preview bool
}

// Memory keeps one pull request's state between passes.
type Memory interface {
	Load(ctx context.Context) (*pull.State, error)
	// Save returns once a later Load would see the state, even after a crash.
	Save(ctx context.Context, s *pull.State) error
	// Remind arranges another pass at a time, as durably as Save.
	Remind(ctx context.Context, at time.Time) error
}

// A Result is what came of a pass.
type Result struct {
	State *pull.State // nil unless the pull request was found open
	Table string      // the comment's body, written or not
	Wake  time.Time   // when to reconcile again; zero if only news calls for it
}
