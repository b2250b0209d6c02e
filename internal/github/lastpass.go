package github

import (
	"context"
	"slices"
	"strings"
)

// PassedRuns returns the latest runs of a workflow, at most n, that a push to
// one of the repository's own branches started and that passed. It makes one call.
func (r *Repo) PassedRuns(ctx context.Context, workflowID int64, branch string, n int) ([]WorkflowRun, error) {
	var page runPage
	_, err := r.do(ctx, get("/actions/workflows/{id}/runs?branch={branch}&event=push&status=success&per_page={n}", workflowID, branch, n), &page)
	return slices.DeleteFunc(appendConverted(nil, page.Runs, newWorkflowRun), r.isNoPush), err
}

// RecentRuns returns a workflow's latest runs, the newest first: 30 of pushes to
// one of the repository's own branches, or with no branch, 100 of any kind.
func (r *Repo) RecentRuns(ctx context.Context, workflowID int64, branch string) (runs []WorkflowRun, err error) {
	q, most := get("/actions/workflows/{id}/runs", workflowID), pageSize
	if branch != "" {
		q, most = get("/actions/workflows/{id}/runs?branch={branch}&event=push", workflowID, branch), 30
	}
	err = list(ctx, r, q, func(page runPage) bool {
		runs = appendConverted(runs, page.Runs, newWorkflowRun)
		return len(runs) < most
	})
	if runs = runs[:min(most, len(runs))]; branch != "" {
		runs = slices.DeleteFunc(runs, r.isNoPush)
	}
	return runs, err
}

// isNoPush also catches a fork's branch, which can have the name of one of ours.
func (r *Repo) isNoPush(w WorkflowRun) bool {
	return w.Event != "push" || !strings.EqualFold(w.HeadRepo, r.name)
}
