package github

import (
	"context"
	"slices"

	gogithub "github.com/google/go-github/v50/github"
)

// An Issue is an issue that is not a pull request.
type Issue struct {
	Number      int
	Title, Body string
}

func newIssue(i *gogithub.Issue) Issue {
	return Issue{i.GetNumber(), i.GetTitle(), i.GetBody()}
}

// IssuesBy returns the issues that author opened, closed ones too, the newest first.
func (r *Repo) IssuesBy(ctx context.Context, author string) ([]Issue, error) {
	var all []Issue
	err := list(ctx, r, get("/issues?state=all&creator={login}", author), func(page []*gogithub.Issue) bool {
		page = slices.DeleteFunc(page, func(i *gogithub.Issue) bool { return i.GetPullRequestLinks() != nil })
		all = appendConverted(all, page, newIssue)
		return true
	})
	return all, err
}

// CreateIssue opens an issue. In a dry run the result is empty.
func (r *Repo) CreateIssue(ctx context.Context, title, body string) (Issue, error) {
	var issue gogithub.Issue
	if err := r.write(ctx, post("/issues"), &gogithub.IssueRequest{Title: &title, Body: &body}, &issue); err != nil {
		return Issue{}, err
	}
	return newIssue(&issue), nil
}

// EditIssue replaces the title and body of an issue.
func (r *Repo) EditIssue(ctx context.Context, number int, title, body string) error {
	return r.write(ctx, patch("/issues/{number}", number), &gogithub.IssueRequest{Title: &title, Body: &body}, nil)
}
