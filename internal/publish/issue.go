package publish

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
)

// An Issue is one that we keep, and edit in place.
type Issue struct {
	Marker      string // begins Body
	Title, Body string
}

// WriteIssue opens an issue, or brings its body up to date. The issue is looked
// for each time, so that a create whose reply was lost is not repeated.
func WriteIssue(ctx context.Context, repo *github.Repo, issue Issue) error {
	login, err := repo.Login(ctx)
	if err != nil {
		return err
	}
	issues, err := repo.IssuesBy(ctx, login)
	if err != nil {
		return err
	}
	switch i := slices.IndexFunc(issues, func(i github.Issue) bool { return strings.HasPrefix(i.Body, issue.Marker) }); {
	case i < 0:
		_, err = repo.CreateIssue(ctx, issue.Title, issue.Body)
	case digest(issues[i].Body) != digest(issue.Body):
		err = repo.EditIssue(ctx, issues[i].Number, issues[i].Title, issue.Body)
	}
	return err
}
