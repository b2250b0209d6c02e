package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	gogithub "github.com/google/go-github/v50/github"
)

// A WorkflowRun is one attempt of a run of an Actions workflow.
type WorkflowRun struct {
	ID         int64 // stays the same from one attempt to the next
	Attempt    int   // from 1
	WorkflowID int64
	Name       string
	Path       string // of the workflow's file
	URL        string
	Event      string // what started it, such as pull_request
	Completed  bool
	Conclusion string // success, failure, cancelled and others; empty until completed

	HeadSHA, HeadBranch string
	HeadRepo            string // "owner/name"
	// Pulls are the repository's own pull requests whose head is HeadSHA.
	// GitHub leaves out those from forks: see [Repo.PullsOfRun].
	Pulls []int

	Created          time.Time // of the first attempt
	Started, Updated time.Time // of this one
}

type apiRun struct {
	gogithub.WorkflowRun
	Path string `json:"path"`
}

type runPage struct {
	Runs []*apiRun `json:"workflow_runs"`
}

func newWorkflowRun(w *apiRun) WorkflowRun {
	ours := WorkflowRun{
		ID:         w.GetID(),
		Attempt:    max(w.GetRunAttempt(), 1),
		WorkflowID: w.GetWorkflowID(),
		Name:       MaskName(w.GetName()),
		Path:       w.Path,
		URL:        w.GetHTMLURL(),
		Event:      w.GetEvent(),
		Completed:  w.GetStatus() == "completed",
		Conclusion: w.GetConclusion(),
		HeadSHA:    w.GetHeadSHA(),
		HeadBranch: w.GetHeadBranch(),
		HeadRepo:   w.GetHeadRepository().GetFullName(),
		Created:    w.GetCreatedAt().Time,
		Started:    w.GetRunStartedAt().Time,
		Updated:    w.GetUpdatedAt().Time,
	}
	for _, pull := range w.PullRequests {
		// The list also has pull requests from this branch into other repositories.
		if pull.GetBase().GetRepo().GetID() == w.GetRepository().GetID() && pull.GetHead().GetSHA() == ours.HeadSHA {
			ours.Pulls = append(ours.Pulls, pull.GetNumber())
		}
	}
	return ours
}

// ParseWorkflowRun reads the workflow_run object of a webhook's payload.
func ParseWorkflowRun(data []byte) (WorkflowRun, error) {
	var w apiRun
	if err := json.Unmarshal(data, &w); err != nil {
		return WorkflowRun{}, fmt.Errorf("reading a workflow run: %w", err)
	}
	if w.GetID() <= 0 || w.GetHeadSHA() == "" {
		return WorkflowRun{}, errors.New("the workflow run lacks its id or head_sha")
	}
	return newWorkflowRun(&w), nil
}

// TestsHead reports whether the run was started for its commit. One started by
// a schedule, a comment or another workflow, as ours is, merely carries the
// default branch's commit.
func (w WorkflowRun) TestsHead() bool {
	switch w.Event {
	case "pull_request", "pull_request_target", "pull_request_review", "push", "workflow_dispatch":
		return true
	}
	return false
}

var queueBranch = regexp.MustCompile(`^(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d{1,9})-[0-9a-f]+$`)

// QueuedPull returns the pull request that a merge queue's run tests, or 0. The
// event is checked too, since anyone can give a fork's branch such a name.
func (w WorkflowRun) QueuedPull() int {
	match := queueBranch.FindStringSubmatch(w.HeadBranch)
	if w.Event != "merge_group" || match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1]) // nine digits fit
	return number
}

// WorkflowRun returns one attempt of a run, or the latest if attempt is 0.
func (r *Repo) WorkflowRun(ctx context.Context, id int64, attempt int) (WorkflowRun, error) {
	q := get("/actions/runs/{id}", id)
	if attempt > 0 {
		q = get("/actions/runs/{id}/attempts/{attempt}", id, attempt)
	}
	var w apiRun
	if _, err := r.do(ctx, q, &w); err != nil {
		return WorkflowRun{}, err
	}
	return newWorkflowRun(&w), nil
}

// WorkflowRuns returns the latest attempt of each run for a commit, the newest
// run first. One workflow can have several, as when a pull request is reopened.
func (r *Repo) WorkflowRuns(ctx context.Context, sha string) ([]WorkflowRun, error) {
	return r.workflowRuns(ctx, get("/actions/runs?head_sha={sha}", sha))
}

// QueueRuns returns the merge queue's runs created at or after since, the newest first.
func (r *Repo) QueueRuns(ctx context.Context, since time.Time) ([]WorkflowRun, error) {
	return r.workflowRuns(ctx, get("/actions/runs?event=merge_group&created={since}", ">="+since.UTC().Format(time.RFC3339)))
}

func (r *Repo) workflowRuns(ctx context.Context, q request) ([]WorkflowRun, error) {
	var all []WorkflowRun
	err := list(ctx, r, q, func(page runPage) bool {
		all = appendConverted(all, page.Runs, newWorkflowRun)
		return true
	})
	return all, err
}

// RerunFailedJobs starts a new attempt with every failed or cancelled job and
// those that depend on them. It can fail with [ErrAlreadyRunning] or [ErrCannotRerun].
func (r *Repo) RerunFailedJobs(ctx context.Context, runID int64) error {
	return rerunError(r.write(ctx, post("/actions/runs/{id}/rerun-failed-jobs", runID), nil, nil))
}

// RerunJob starts a new attempt with one job and those that depend on it. It
// can fail with [ErrAlreadyRunning] or [ErrCannotRerun].
func (r *Repo) RerunJob(ctx context.Context, jobID int64) error {
	return rerunError(r.write(ctx, post("/actions/jobs/{id}/rerun", jobID), nil, nil))
}
