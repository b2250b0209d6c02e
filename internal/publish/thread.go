// Package publish writes to GitHub what has been decided: a pull request's
// table and labels, and the issues that we keep. It writes only what differs.
package publish

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
)

// A Thread is a pull request's conversation. It is listed once, until Forget.
type Thread struct {
	Repo   *github.Repo
	Number int

	comments *[]github.Comment // nil until listed
}

// All returns every comment, the oldest first.
func (t *Thread) All(ctx context.Context) ([]github.Comment, error) {
	if t.comments == nil {
		all, err := t.Repo.Comments(ctx, t.Number)
		if err != nil {
			return nil, err
		}
		t.comments = &all
	}
	return *t.comments, nil
}

// Ours returns the bot's own comments, the oldest first.
func (t *Thread) Ours(ctx context.Context) ([]github.Comment, error) {
	login, err := t.Repo.Login(ctx)
	if err != nil {
		return nil, err
	}
	all, err := t.All(ctx)
	return slices.DeleteFunc(slices.Clone(all), func(c github.Comment) bool { return !strings.EqualFold(c.Author, login) }), err
}

// IsOurs reports whether a login is the bot's own.
func (t *Thread) IsOurs(ctx context.Context, login string) (bool, error) {
	ours, err := t.Repo.Login(ctx)
	return strings.EqualFold(login, ours), err
}

// Listed reports whether the comments can be had without a call.
func (t *Thread) Listed() bool { return t.comments != nil }

// Forget has the comments listed again when they are next needed.
func (t *Thread) Forget() { t.comments = nil }
