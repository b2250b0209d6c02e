// Package action is the bot with no database, for one run of a workflow. It
// rebuilds what it knows from the API and from its own comment.
package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/run"
)

const (
	// An Action waits this long in all for rate limits. Longer waits, as for a
	// delayed retest, are left to the scheduled run.
	patience = 75 * time.Second
	maxTries = 5
)

// Reconcile updates one pull request of e.Repo, after carrying out the commands
// that went unanswered. It returns the last pass's result.
func Reconcile(ctx context.Context, bot *reconcile.Bot, e handlers.Event, number int) (result reconcile.Result, err error) {
	thread := &publish.Thread{Repo: bot.GitHub.Repo(e.Repo), Number: number}
	comments, err := thread.All(ctx)
	if err != nil {
		bot.Log.WithError(err).Warn("Could not look for unanswered commands.")
	}
	missed := slices.DeleteFunc(bot.MissedCommands(e.Repo, number, comments), func(m handlers.Event) bool { return e.Comment != nil && m.Comment.ID >= e.Comment.ID })
	if ofBranch(e) { // it is no run of this pull request
		e.WorkflowRun = nil
	}
	r := newRequest(bot, thread)
	for _, r.Event = range append(missed, e) {
		if result, err = passUntilSettled(ctx, bot, r); err != nil {
			break
		}
	}
	return result, err
}

func newRequest(bot *reconcile.Bot, thread *publish.Thread) reconcile.Request {
	return reconcile.Request{Thread: thread, Memory: &inComment{thread: thread, log: bot.Log}, Received: bot.Now(), Thorough: true, Stateless: true}
}

// passUntilSettled runs passes until one leaves nothing that is worth a short wait.
func passUntilSettled(ctx context.Context, bot *reconcile.Bot, r reconcile.Request) (reconcile.Result, error) {
	for failures := 0; ; {
		result, err := bot.Reconcile(ctx, r)
		r.Thread.Forget()
		again, asked := postpone.Time(err)
		switch {
		case err == nil && result.State != nil && result.State.AwaitsVerdict():
			again, r.Event.Comment = result.Wake, nil // for its artifacts; the commands have been answered
		// Just after an event, the API may not know yet what it told of.
		case (errors.Is(err, run.ErrUnavailable) || errors.Is(err, github.ErrNotFound)) && !asked && failures+1 < maxTries:
			failures++
			again = bot.Now().Add(time.Duration(failures) * time.Second)
		}
		if again.IsZero() || asked && again.Sub(r.Received) > patience {
			return result, err
		}
		select {
		case <-time.After(again.Sub(bot.Now())):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}
