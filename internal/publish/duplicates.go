package publish

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/report"
)

// RemoveDuplicates deletes the comments of ours that repeat an earlier one, as
// when a write landed after it had been given up and sent again. Of two tables
// it spares the one that is being kept up to date, if that is known.
func (t *Thread) RemoveDuplicates(ctx context.Context, table int64) error {
	ours, err := t.Ours(ctx)
	if err != nil {
		return err
	}
	seen := map[string]bool{report.SummaryMarker: slices.ContainsFunc(ours, func(c github.Comment) bool { return c.ID == table })}
	for _, c := range ours {
		what := purpose(c)
		if what != "" && seen[what] && c.ID != table {
			if err := t.Repo.DeleteComment(ctx, c.ID); err != nil && !github.Denied(err) {
				return err
			}
			t.Forget()
		}
		seen[what] = true
	}
	return nil
}

// purpose returns what a comment shares with its duplicates. It is empty for
// one that is not the bot's, though written under its login.
func purpose(c github.Comment) string {
	first, _, _ := strings.Cut(c.Body, "\n")
	switch {
	case !report.Marked(c.Body):
		return ""
	case strings.HasPrefix(c.Body, "/test "): // its markers name the failed runs
		return c.Body
	case report.Marked(first): // the table, or the reply to one comment
		return strings.TrimSpace(first)
	}
	return ""
}
