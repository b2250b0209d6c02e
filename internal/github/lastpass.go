package github

import (
	"context"
	"slices"
	"strings"
)

// PassedRuns returns the latest runs of a workflow, at most n, that a push to
// one of the repository's own branches started and that passed. It makes one call.
func (r *Repo) PassedRuns(ctx context.Context, workflowID int64, branch string, n int) ([]WorkflowRun, error) {
	var page struct {
		Runs []*apiRun `json:"workflow_runs"`
	}
	q := get("/actions/workflows/{id}/runs?branch={branch}&event=push&status=success&per_page={n}", workflowID, branch, n)
	if _, err := r.do(ctx, q, &page); err != nil {
		return nil, err
	}
	// A fork's branch can have the same name.
	return slices.DeleteFunc(appendConverted(nil, page.Runs, newWorkflowRun), func(w WorkflowRun) bool {
		return w.Event != "push" || !strings.EqualFold(w.HeadRepo, r.name)
	}), nil
}
