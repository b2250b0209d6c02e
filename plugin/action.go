package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/action"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxActionWrites stands in for the hourly cap, which needs a database.
const maxActionWrites = 100

// An Action is the bot with no database, for one run of a workflow. It rebuilds
// what it knows from the API and from its own comment. It is not safe for
// concurrent use, and makes at most 100 writes in its life.
type Action struct {
	bot    *reconcile.Bot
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
	if a.bot, _, err = newBot(o, github.Options{FallbackLogin: github.ActionsLogin, BeforeWrite: a.spendWrite}); err != nil {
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

// Pulls returns the pull requests that an event concerns. For a run on a
// branch, they are those whose failure it may share, or have mended.
func (a *Action) Pulls(ctx context.Context, e handlers.Event) ([]int, error) {
	if !a.bot.Concerns(e) {
		return nil, nil
	}
	numbers, err := a.bot.Pulls(ctx, e, nil)
	if err != nil || len(numbers) > 0 {
		return numbers, err
	}
	return action.PullsOnBranch(ctx, a.bot, e)
}

// Reconcile updates one pull request of e.Repo, and carries out the event's
// commands. The event may be empty otherwise. The caller keeps other runs away
// from the pull request meanwhile. A concurrency group does so by cancelling
// all but one waiting run, so commands left unanswered are carried out too.
func (a *Action) Reconcile(ctx context.Context, e handlers.Event, number int) (Outcome, error) {
	start := a.bot.Now()
	result, err := action.Reconcile(ctx, a.bot, e, number)
	if wrong, ok := errors.AsType[publish.WrongLogin](err); ok {
		err = ConfigError{wrong}
	}
	o := Outcome{Class: rules.None, Summary: result.Table}
	if state := result.State; state != nil {
		o.Retested = slices.ContainsFunc(state.Retests, func(r pull.Retest) bool { return r.Outcome == pull.Sent && !r.At.Before(start) })
		o.CommentURL = state.Comment.URL
		for _, job := range state.Failed("") {
			if verdict.Gravity(job.Class()) > verdict.Gravity(o.Class) {
				o.Class = job.Class()
			}
		}
	}
	return o, err
}

// Unsettled returns the recent pull requests of a repository, named as owner/name,
// that a scheduled run should reconcile: those with a delayed retest, an
// unanswered command, or a result that the comment should show and does not.
// Judging all that fail again each time would use up the token's rate limit.
func (a *Action) Unsettled(ctx context.Context, repoName string) ([]int, error) {
	return action.Unsettled(ctx, a.bot, repoName)
}
