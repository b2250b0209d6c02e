package github

import (
	"context"
	"path"
	"strconv"
	"time"

	gogithub "github.com/google/go-github/v50/github"
)

// A Comment is a comment in the conversation of a pull request or issue.
type Comment struct {
	ID               int64
	Issue            int // the number of the pull request or issue
	URL              string
	Author           string
	Body             string
	Created, Updated time.Time
	Reactions        int // how many it has, of all kinds
}

func newComment(c *gogithub.IssueComment) Comment {
	issue, _ := strconv.Atoi(path.Base(c.GetIssueURL()))
	return Comment{
		Issue:     issue,
		ID:        c.GetID(),
		URL:       c.GetHTMLURL(),
		Author:    c.GetUser().GetLogin(),
		Body:      c.GetBody(),
		Created:   c.GetCreatedAt().Time,
		Updated:   c.GetUpdatedAt().Time,
		Reactions: c.GetReactions().GetTotalCount(),
	}
}

// Comments returns all comments of a pull request, the oldest first.
func (r *Repo) Comments(ctx context.Context, number int) ([]Comment, error) {
	return listAll(ctx, r, get("/issues/{number}/comments", number), newComment)
}

// RecentComments returns the last updated comments of the whole repository, about n, the latest first.
func (r *Repo) RecentComments(ctx context.Context, n int) (all []Comment, err error) {
	err = list(ctx, r, get("/issues/comments?sort=updated&direction=desc"), func(page []*gogithub.IssueComment) bool {
		all = appendConverted(all, page, newComment)
		return len(all) < n
	})
	return all, err
}

// CreateComment posts a comment. In a dry run the result has only its Body.
func (r *Repo) CreateComment(ctx context.Context, number int, body string) (Comment, error) {
	return r.writeComment(ctx, post("/issues/{number}/comments", number), body)
}

// EditComment replaces the body of a comment. In a dry run the result has only its Body.
func (r *Repo) EditComment(ctx context.Context, id int64, body string) (Comment, error) {
	return r.writeComment(ctx, patch("/issues/comments/{id}", id), body)
}

func (r *Repo) writeComment(ctx context.Context, q request, body string) (Comment, error) {
	comment := &gogithub.IssueComment{Body: &body}
	if err := r.write(ctx, q, comment, comment); err != nil {
		return Comment{}, err
	}
	return newComment(comment), nil
}

// ThumbsUp adds that reaction to a comment. Adding it again changes nothing.
func (r *Repo) ThumbsUp(ctx context.Context, commentID int64) error {
	return r.write(ctx, post("/issues/comments/{id}/reactions", commentID), gogithub.Reaction{Content: new("+1")}, nil)
}

// DeleteComment removes a comment.
func (r *Repo) DeleteComment(ctx context.Context, id int64) error {
	return r.write(ctx, remove("/issues/comments/{id}", id), nil, nil)
}
