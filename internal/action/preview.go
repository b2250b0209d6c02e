package action

import (
	"context"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/reconcile"
)

// Preview returns what a first pass would make of a pull request, even a closed
// one. The bot must be on a dry run.
func Preview(ctx context.Context, bot *reconcile.Bot, repo *github.Repo, number int) (reconcile.Result, error) {
	r := newRequest(bot, &publish.Thread{Repo: repo, Number: number})
	r.Preview, r.Memory = true, &inComment{state: &pull.State{}}
	return bot.Reconcile(ctx, r)
}
