package github

import (
	"context"
	"slices"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v50/github"
)

// IsOwn reports whether the run is of a branch of repo, and not of a pull request
// or a merge queue. A fork's branch can be called main too.
func (w WorkflowRun) IsOwn(repo string) bool {
	return !strings.HasPrefix(w.Event, "pull_request") && w.Event != "merge_group" && (w.HeadRepo == "" || strings.EqualFold(w.HeadRepo, repo))
}

// RunsOfEvent returns at most n of the runs that a kind of event has started since a time, the newest first.
func (r *Repo) RunsOfEvent(ctx context.Context, event string, since time.Time, n int) (runs []WorkflowRun, err error) {
	q := get("/actions/runs?event={event}&created={since}", event, ">="+since.UTC().Format(time.RFC3339))
	err = list(ctx, r, q, func(page runPage) bool {
		runs = appendConverted(runs, page.Runs, newWorkflowRun)
		return len(runs) < n
	})
	return runs[:min(n, len(runs))], err
}

// Superseded reports whether a run's workflow has a newer run on its branch, ended or not.
func (r *Repo) Superseded(ctx context.Context, w WorkflowRun) (newer bool, err error) {
	err = list(ctx, r, get("/actions/workflows/{id}/runs?branch={branch}", w.WorkflowID, w.HeadBranch), func(page runPage) bool {
		runs := appendConverted(nil, page.Runs, newWorkflowRun)
		newer = slices.ContainsFunc(runs, func(other WorkflowRun) bool { return other.ID > w.ID && other.IsOwn(r.name) })
		return !newer && !slices.ContainsFunc(runs, func(other WorkflowRun) bool { return other.ID <= w.ID })
	})
	return newer, err
}

// LatestPulls returns about n pull requests, closed ones too, the last updated first.
func (r *Repo) LatestPulls(ctx context.Context, n int) (pulls []Pull, err error) {
	err = list(ctx, r, get("/pulls?state=all&sort=updated&direction=desc"), func(page []*gogithub.PullRequest) bool {
		pulls = appendConverted(pulls, page, newPull)
		return len(pulls) < n
	})
	return pulls, err
}
