package github

import (
	"context"
	"time"

	gogithub "github.com/google/go-github/v50/github"
)

// A Status is a commit status, which is how Prow reports a job.
type Status struct {
	ID          int64
	Context     string
	State       string // pending, success, failure or error
	Description string
	URL         string
	Updated     time.Time
}

func newStatus(s *gogithub.RepoStatus) Status {
	return Status{
		ID:          s.GetID(),
		Context:     MaskName(s.GetContext()),
		State:       s.GetState(),
		Description: s.GetDescription(),
		URL:         s.GetTargetURL(),
		Updated:     s.GetUpdatedAt().Time,
	}
}

// Statuses returns the current status of each context of a commit.
func (r *Repo) Statuses(ctx context.Context, sha string) ([]Status, error) {
	var all []Status
	err := list(ctx, r, get("/commits/{sha}/status", sha), func(page gogithub.CombinedStatus) bool {
		all = appendConverted(all, page.Statuses, newStatus)
		return true
	})
	return all, err
}

// StatusHistory returns every status that a commit has had, the latest first.
func (r *Repo) StatusHistory(ctx context.Context, sha string) ([]Status, error) {
	return listAll(ctx, r, get("/commits/{sha}/statuses", sha), newStatus)
}
