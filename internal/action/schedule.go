package action

import (
	"context"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/source"
)

// A scheduled run looks at the pull requests last updated within scheduleWindow.
const (
	scheduleWindow    = 24 * time.Hour
	maxScheduledPulls = 30
)

// Unsettled returns the recent pull requests that a scheduled run should reconcile.
func Unsettled(ctx context.Context, bot *reconcile.Bot, repoName string) ([]int, error) {
	repo, since := bot.GitHub.Repo(repoName), bot.Now().Add(-scheduleWindow)
	recent, err := repo.RecentPulls(ctx, since, maxScheduledPulls)
	if err != nil {
		return nil, err
	}
	results := map[int][]source.Result{}
	for _, system := range bot.Systems {
		found, err := system.Results(ctx, repo, recent, since)
		if err != nil {
			return nil, err
		}
		for number, more := range found {
			results[number] = append(results[number], more...)
		}
	}
	var numbers []int
	for _, pr := range recent {
		if len(results[pr.Number]) == 0 {
			continue
		}
		settled, err := settled(ctx, bot, repo, pr, results[pr.Number])
		if err != nil {
			return nil, err
		}
		if !settled {
			numbers = append(numbers, pr.Number)
		}
	}
	return numbers, nil
}

// settled reports whether the comment's state already reflects the results, or has no need to.
func settled(ctx context.Context, bot *reconcile.Bot, repo *github.Repo, pr github.Pull, results []source.Result) (bool, error) {
	thread := &publish.Thread{Repo: repo, Number: pr.Number}
	comments, err := thread.All(ctx)
	if err != nil || len(bot.MissedCommands(repo.Name(), pr.Number, comments)) > 0 {
		return false, err
	}
	ours, err := thread.Ours(ctx)
	if err != nil {
		return false, err
	}
	state, unreadable := stateIn(ours)
	if unreadable != nil || state.Due || state.Head != "" && state.Head != pr.HeadSHA {
		return false, nil //nolint:nilerr // a pass deals with it
	}
	shown := !slices.ContainsFunc(results, func(shownIn source.Result) bool { return !shownIn(state) })
	return shown || writesNothing(ctx, bot, thread), nil
}

// writesNothing tries a pass, and stops it at its first write. A result can have
// been dealt with and yet have left no trace: a cancelled run, an ignored job,
// or a failure on which the rules want no comment. Only a pass can tell those
// from one whose event was lost.
func writesNothing(ctx context.Context, bot *reconcile.Bot, thread *publish.Thread) bool {
	r := newRequest(bot, thread)
	r.Event.Repo = thread.Repo.Name()
	result, err := bot.Reconcile(github.ReadOnly(ctx), r)
	return err == nil && (result.State == nil || !result.State.AwaitsVerdict())
}
