// Package handlers holds the ways into ci-triage. Each turns what arrives, be it
// a webhook of GitHub's or Prow's, a Pub/Sub push or an Action's event file,
// into an [Event], and decides nothing.
package handlers

import (
	"context"
	"time"
)

// A Sink takes events. Once Handle returns nil the sender is told that the
// event is safe, so it must have been stored.
type Sink interface {
	Handle(ctx context.Context, e Event) error
}

// An Event is news that may concern the bot. At most one of its pointers is
// set; with none, it is of no interest. Its JSON form is what the queue keeps.
type Event struct {
	Delivery string `json:"delivery,omitempty"` // the sender's id, for logs
	Repo     string `json:"repo,omitempty"`     // owner/name; a ProwReport may have none

	Status      *Status      `json:"status,omitempty"`
	WorkflowRun *WorkflowRun `json:"workflow_run,omitempty"`
	WorkflowJob *WorkflowJob `json:"workflow_job,omitempty"`
	Comment     *Comment     `json:"comment,omitempty"`
	PullRequest *PullRequest `json:"pull_request,omitempty"`
	ProwReport  *ProwReport  `json:"prow_report,omitempty"`
}

// Kind returns the name of the event's type, or "" if it is of no interest.
func (e Event) Kind() string {
	switch {
	case e.Status != nil:
		return "status"
	case e.WorkflowRun != nil:
		return "workflow_run"
	case e.WorkflowJob != nil:
		return "workflow_job"
	case e.Comment != nil:
		return "issue_comment"
	case e.PullRequest != nil:
		return "pull_request"
	case e.ProwReport != nil:
		return "prow_report"
	}
	return ""
}

// A Status is a new commit status, which is how Prow reports a job to GitHub.
type Status struct {
	ID          int64     `json:"id"`
	SHA         string    `json:"sha"`
	Context     string    `json:"context"`
	State       string    `json:"state"` // pending, success, failure or error
	Description string    `json:"description"`
	TargetURL   string    `json:"target_url"`
	Updated     time.Time `json:"updated_at"`
}

// A WorkflowRun is a completed attempt of a run of an Actions workflow.
type WorkflowRun struct {
	ID         int64  `json:"id"`
	Attempt    int    `json:"attempt"` // from 1
	WorkflowID int64  `json:"workflow_id"`
	Name       string `json:"name"`
	Path       string `json:"path"` // of the workflow's file
	URL        string `json:"url"`
	Event      string `json:"event"` // what started it, such as pull_request
	Conclusion string `json:"conclusion"`

	HeadSHA    string `json:"head_sha"`
	HeadBranch string `json:"head_branch"`
	HeadRepo   string `json:"head_repo"` // owner/name
	Pulls      []int  `json:"pulls"`     // GitHub leaves out those from forks

	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"`
}

// A WorkflowJob is a job of an Actions workflow that has ended. Others of its run may not have.
type WorkflowJob struct {
	ID         int64  `json:"id"`
	RunID      int64  `json:"run_id"`
	Attempt    int    `json:"run_attempt"` // from 1
	Name       string `json:"name"`
	Conclusion string `json:"conclusion"`
}

// A Comment is a new comment on a pull request.
type Comment struct {
	ID     int64  `json:"id"`
	Pull   int    `json:"pull"`
	Author string `json:"author"`
	Body   string `json:"body"`
}

// A PullRequest has been opened, reopened, pushed to or made ready for review.
type PullRequest struct {
	Number int `json:"number"`
}

// A ProwReport is Prow's word, through Pub/Sub, on a run of any type of job.
type ProwReport struct {
	Job     string `json:"job"`
	Type    string `json:"type"`  // presubmit, postsubmit, periodic or batch
	State   string `json:"state"` // Prow's, such as failure or aborted
	Message string `json:"message"`
	Path    string `json:"path"` // gs:// or s3://; empty if no pod ran
	URL     string `json:"url"`

	Branch string `json:"branch"`
	Commit string `json:"commit"`
	Pull   int    `json:"pull"`
	Author string `json:"author"`
}
