package action

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/reconcile"
)

// A run on a branch may correct the comments on this many pull requests, updated this recently.
const (
	recheckWindow = 14 * 24 * time.Hour
	maxRechecked  = 10
)

// ofBranch reports whether an event is the end of a run of one of the repository's own branches.
func ofBranch(e handlers.Event) bool {
	w := e.WorkflowRun
	return w != nil && w.Event == "push" && len(w.Pulls) == 0 && strings.EqualFold(w.HeadRepo, e.Repo)
}

// PullsOnBranch returns the pull requests on which a workflow fails, if the
// event says that it has failed on their base branch, or has been mended there.
func PullsOnBranch(ctx context.Context, bot *reconcile.Bot, e handlers.Event) ([]int, error) {
	if !ofBranch(e) {
		return nil, nil
	}
	w, repo := e.WorkflowRun, bot.GitHub.Repo(e.Repo)
	failed := func(r github.WorkflowRun) bool { return r.Conclusion == "failure" }
	if w.Conclusion != "failure" {
		runs, err := repo.RecentRuns(ctx, w.WorkflowID, w.HeadBranch)
		previous := slices.IndexFunc(runs, func(r github.WorkflowRun) bool { return r.ID < w.ID && (failed(r) || r.Conclusion == "success") })
		if err != nil || w.Conclusion != "success" || w.Attempt == 1 && (previous < 0 || !failed(runs[previous])) {
			return nil, err
		}
	}
	runs, err := repo.RecentRuns(ctx, w.WorkflowID, "")
	if err != nil {
		return nil, err
	}
	pulls, err := repo.RecentPulls(ctx, bot.Now().Add(-recheckWindow), len(runs))
	var numbers []int
	for _, pr := range pulls {
		failing := slices.ContainsFunc(runs, func(r github.WorkflowRun) bool { return r.HeadSHA == pr.HeadSHA && failed(r) })
		if failing && pr.BaseRef == w.HeadBranch && len(numbers) < maxRechecked {
			numbers = append(numbers, pr.Number)
		}
	}
	return numbers, err
}
