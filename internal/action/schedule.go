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

// settled reports whether the comment's state already reflects the results.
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
	return !slices.ContainsFunc(results, func(shownIn source.Result) bool { return !shownIn(state) }), nil
}
