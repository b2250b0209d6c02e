package github

import (
	"context"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v50/github"
)

// IssueState says how an issue or a pull request stands.
type IssueState struct {
	URL    string // of its page, which changes if it is moved
	Open   bool
	Reason string // completed, not_planned, duplicate or unmerged; empty for an old one
	Closed time.Time
}

// IssueState reads an issue.
func (r *Repo) IssueState(ctx context.Context, number int) (IssueState, error) {
	var issue struct {
		URL    string    `json:"html_url"`
		State  string    `json:"state"`
		Reason string    `json:"state_reason"`
		Closed time.Time `json:"closed_at"`
		Pull   *struct {
			Merged time.Time `json:"merged_at"`
		} `json:"pull_request"`
	}
	_, err := r.do(ctx, get("/issues/{number}", number), &issue)
	if issue.Pull != nil && issue.Pull.Merged.IsZero() {
		issue.Reason = "unmerged"
	}
	return IssueState{issue.URL, issue.State == "open", issue.Reason, issue.Closed}, err
}

const graphQLPath = "/graphql"

// DuplicateOf returns the page of the issue that one duplicates, which only GraphQL tells. It
// is empty if that is unknown, or is in another repository and a private one.
func (r *Repo) DuplicateOf(ctx context.Context, number int) (string, error) {
	account, err := r.account(ctx)
	if err != nil {
		return "", err
	}
	type variables struct {
		Owner  string `json:"owner"`
		Name   string `json:"name"`
		Number int    `json:"number"`
	}
	owner, name, _ := strings.Cut(r.name, "/")
	q := post(graphQLPath)
	q.body = struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{`query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
		issue(number: $number) { duplicateOf { url repository { nameWithOwner isPrivate } } } } }`, variables{owner, name, number}}
	var reply struct {
		Data struct {
			Repository struct {
				Issue struct {
					DuplicateOf struct {
						URL        string
						Repository struct {
							NameWithOwner string
							IsPrivate     bool
						}
					}
				}
			}
		}
	}
	_, err = account.do(ctx, q, &reply)
	original := reply.Data.Repository.Issue.DuplicateOf
	if original.Repository.IsPrivate && !strings.EqualFold(original.Repository.NameWithOwner, r.name) {
		return "", err
	}
	return original.URL, err
}

// IsPrivate reports whether the repository is closed to the public.
func (r *Repo) IsPrivate(ctx context.Context) (bool, error) {
	var repo gogithub.Repository
	_, err := r.do(ctx, get(""), &repo)
	return repo.GetPrivate(), err
}

// BranchedOff returns the time of a branch's latest commit that a head has too. It is zero
// if the head lacks none of the branch's.
func (r *Repo) BranchedOff(ctx context.Context, branch, head string) (time.Time, error) {
	var c gogithub.CommitsComparison
	// The second page leaves out the changed files.
	if _, err := r.do(ctx, get("/compare/{base}...{head}?per_page=1&page=2", branch, head), &c); err != nil || c.GetBehindBy() == 0 {
		return time.Time{}, err
	}
	return c.GetMergeBaseCommit().GetCommit().GetCommitter().GetDate().Time, nil
}
