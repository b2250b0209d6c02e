package handlers

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/citriage/ci-triage/internal/github"
)

var (
	repoName = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)
	commitID = regexp.MustCompile(`^\w+$`)
)

// envelope is what every payload has.
type envelope struct {
	Action     string `json:"action"`
	Repository struct {
		FullName string `json:"full_name"`
	} `json:"repository"`
	Organization struct {
		Login string `json:"login"`
	} `json:"organization"`
}

// Parse reads the payload of a GitHub event, named as in the X-GitHub-Event
// header or in GITHUB_EVENT_NAME. An event of no interest is not an error.
func Parse(name string, payload []byte) (Event, error) {
	e, err := parse(name, payload)
	if err == nil && e.Kind() != "" && !repoName.MatchString(e.Repo) {
		err = errors.New("repository.full_name is not owner/name")
	}
	if err != nil {
		return Event{}, fmt.Errorf("malformed %q event: %w", name, err)
	}
	return e, nil
}

func parse(name string, payload []byte) (e Event, err error) {
	var head *envelope
	if err := json.Unmarshal(payload, &head); err != nil {
		return e, err
	}
	if head == nil {
		return e, errors.New("the payload is not an object")
	}
	e.Repo = head.Repository.FullName
	switch {
	case name == "status":
		e.Status, err = parseStatus(payload)
	case name == "workflow_run" && head.Action == "completed":
		e.WorkflowRun, err = parseWorkflowRun(payload)
	case name == "workflow_job" && head.Action == "completed":
		e.WorkflowJob, err = parseWorkflowJob(payload)
	case name == "issue_comment" && head.Action == "created":
		e.Comment, err = parseComment(payload)
	case (name == "pull_request" || name == "pull_request_target") &&
		slices.Contains([]string{"opened", "reopened", "synchronize", "ready_for_review"}, head.Action):
		e.PullRequest, err = parsePullRequest(payload)
	}
	return e, err
}

func parseStatus(payload []byte) (*Status, error) {
	var s Status
	if err := json.Unmarshal(payload, &s); err != nil {
		return nil, err
	}
	if !commitID.MatchString(s.SHA) || s.Context == "" || s.State == "" {
		return nil, errors.New("sha, context and state are required")
	}
	s.Context = github.MaskName(s.Context)
	return &s, nil
}

func parseWorkflowRun(payload []byte) (*WorkflowRun, error) {
	var body struct {
		Run json.RawMessage `json:"workflow_run"`
	}
	if err := json.Unmarshal(payload, &body); err != nil {
		return nil, err
	}
	w, err := github.ParseWorkflowRun(body.Run)
	if err != nil {
		return nil, err
	}
	if w.ID <= 0 || !commitID.MatchString(w.HeadSHA) {
		return nil, errors.New("workflow_run.id and head_sha are required")
	}
	return &WorkflowRun{
		ID: w.ID, Attempt: w.Attempt, WorkflowID: w.WorkflowID, Name: w.Name, Path: w.Path, URL: w.URL,
		Event: w.Event, Conclusion: w.Conclusion, Started: w.Started, Updated: w.Updated,
		HeadSHA: w.HeadSHA, HeadBranch: w.HeadBranch, HeadRepo: w.HeadRepo, Pulls: w.Pulls,
	}, nil
}

func parseWorkflowJob(payload []byte) (*WorkflowJob, error) {
	var body struct {
		Job WorkflowJob `json:"workflow_job"`
	}
	if err := json.Unmarshal(payload, &body); err != nil {
		return nil, err
	}
	if body.Job.ID <= 0 || body.Job.RunID <= 0 {
		return nil, errors.New("workflow_job.id and run_id are required")
	}
	body.Job.Attempt, body.Job.Name = max(body.Job.Attempt, 1), github.MaskName(body.Job.Name)
	return &body.Job, nil
}

// parseComment returns nil for a comment on a plain issue.
func parseComment(payload []byte) (*Comment, error) {
	var body struct {
		Issue struct {
			Number      int       `json:"number"`
			PullRequest *struct{} `json:"pull_request"`
		} `json:"issue"`
		Comment struct {
			ID   int64  `json:"id"`
			Body string `json:"body"`
			User struct {
				Login string `json:"login"`
			} `json:"user"`
		} `json:"comment"`
	}
	if err := json.Unmarshal(payload, &body); err != nil {
		return nil, err
	}
	c := Comment{ID: body.Comment.ID, Pull: body.Issue.Number, Author: body.Comment.User.Login, Body: body.Comment.Body}
	if c.ID <= 0 || c.Pull <= 0 || c.Author == "" {
		return nil, errors.New("issue.number, comment.id and comment.user.login are required")
	}
	if body.Issue.PullRequest == nil {
		return nil, nil
	}
	return &c, nil
}

func parsePullRequest(payload []byte) (*PullRequest, error) {
	var body struct {
		Pull PullRequest `json:"pull_request"`
	}
	if err := json.Unmarshal(payload, &body); err != nil {
		return nil, err
	}
	if body.Pull.Number <= 0 {
		return nil, errors.New("pull_request.number is required")
	}
	return &body.Pull, nil
}
