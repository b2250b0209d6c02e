package publish

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
)

// LandingTime is how long a write whose reply was lost is given to show up.
// GitHub works on a request for up to 10 seconds, and its lists lag a little.
const LandingTime = 15 * time.Second

// A Table is the pull request's one comment, as it should be.
type Table struct {
	Body string
	// Wanted says that there is reason to have a comment at all. Without, one
	// that exists is still kept true, unless it is Frozen.
	Wanted, Frozen bool
	// Known is what is remembered of the comment. If Unsure, the thread is asked.
	Known  pull.Comment
	Unsure bool
	// Remember stores what will be known if a write is cut off.
	Remember func(context.Context, pull.Comment) error
	// CheckAuthor asks for a [WrongLogin] if the comment could not be found again.
	CheckAuthor bool
	DryRun      bool
	Now         func() time.Time
}

// WrongLogin says that our comments are not by the login that we look for.
// GitHub does not say whose an App's token is, and with no database a wrong
// guess would mean a new comment at each run.
type WrongLogin struct{ Actual string }

func (e WrongLogin) Error() string {
	return fmt.Sprintf("the token writes as %s: give that as the login, or the comment will not be found again", e.Actual)
}

// FindTable returns the comment that holds the table.
func FindTable(ours []github.Comment) (github.Comment, bool) {
	i := slices.IndexFunc(ours, func(c github.Comment) bool {
		return !strings.HasPrefix(c.Body, "/") && strings.Contains("\n"+c.Body, "\n"+report.SummaryMarker)
	})
	if i < 0 {
		return github.Comment{}, false
	}
	return ours[i], true
}

func digest(body string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n")))))
}

// WriteTable writes the table, unless it is unwanted or already there. It
// returns what is then known of the comment, with an error too.
func (t *Thread) WriteTable(ctx context.Context, table Table) (pull.Comment, error) {
	known := table.Known
	if !table.DryRun && (t.Listed() || table.Unsure) {
		ours, err := t.Ours(ctx)
		if err != nil {
			return known, err
		}
		known = pull.Comment{}
		if found, ok := FindTable(ours); ok {
			known = pull.Comment{ID: found.ID, URL: found.URL, Digest: digest(found.Body)}
		}
	}
	kept := known.Digest != "" && !table.Frozen
	if !table.Wanted && !kept || known.Digest == digest(table.Body) {
		return known, nil
	}
	if known.ID != 0 {
		// Until the edit is known to have happened, the body could be either.
		known.Digest = "unknown"
		if err := table.Remember(ctx, known); err != nil {
			return known, err
		}
		switch _, err := t.Repo.EditComment(ctx, known.ID, table.Body); {
		case err == nil:
			known.Digest = digest(table.Body)
			return known, nil
		case !errors.Is(err, github.ErrNotFound):
			return known, err
		case !table.Wanted: // somebody deleted it
			return pull.Comment{}, nil
		}
	}
	return t.createTable(ctx, table)
}

func (t *Thread) createTable(ctx context.Context, table Table) (pull.Comment, error) {
	creating := pull.Comment{Creating: table.Now()}
	if err := table.Remember(ctx, creating); err != nil {
		return creating, err
	}
	created, err := t.Repo.CreateComment(ctx, t.Number, table.Body)
	switch {
	case errors.Is(err, github.ErrDoubtful), err != nil && ctx.Err() != nil:
		return creating, err
	case err != nil:
		return pull.Comment{}, err
	}
	known := pull.Comment{ID: created.ID, URL: created.URL, Digest: digest(table.Body)}
	if !table.CheckAuthor || created.Author == "" {
		return known, nil
	}
	if ours, err := t.IsOurs(ctx, created.Author); err != nil || ours {
		return known, err
	}
	return known, WrongLogin{created.Author}
}
