package source

import (
	"context"
	"fmt"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/run"
)

// Ended implements [System].
func (*Actions) Ended(ctx context.Context, news News) ([]Ended, error) {
	if news.Event.WorkflowRun == nil {
		return nil, nil
	}
	w, name := workflowRun(news.Event.WorkflowRun), news.Event.Repo
	// A fork's branch can be called main too.
	onBranch := len(news.Pulls) == 0 && !strings.HasPrefix(w.Event, "pull_request") && w.Event != "merge_group" &&
		(w.HeadRepo == "" || strings.EqualFold(w.HeadRepo, name))
	if w.Conclusion == "success" {
		// Listing its jobs would cost a call, so the workflow stands for them.
		record := jobRecord(name, w, github.Job{URL: w.URL, Started: w.Started, Finished: w.Updated})
		record.ID = fmt.Sprintf("actions/%s/%d/%d", strings.ToLower(name), w.ID, w.Attempt)
		if !onBranch {
			record.Branch, record.Finished = "", news.Received
		}
		if len(news.Pulls) > 0 {
			record.Pull = news.Pulls[0]
		}
		return []Ended{{Record: record}}, nil
	}
	if !onBranch || !mayHaveFailed(w) {
		return nil, nil
	}
	edition, err := news.Rules(ctx)
	if err != nil {
		return nil, err
	}
	attempt, err := listAttempt(ctx, news.Repo, edition, w)
	if err != nil {
		return nil, err
	}
	var ended []Ended
	for _, job := range attempt.Passed {
		ended = append(ended, Ended{Record: jobRecord(name, w, job)})
	}
	for _, job := range attempt.Failed {
		record := jobRecord(name, w, job)
		record.Result = run.Failed
		ended = append(ended, Ended{Record: record, Gate: attempt.SuspectGate(edition.Policy, job), Open: func(ctx context.Context) (Opened, error) {
			return attempt.open(ctx, job)
		}})
	}
	return ended, nil
}
