package publish

import (
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/report"
)

// WriteCheck gives a commit's check run the annotations that it lacks. A line
// gets one at most, so a write that is made again doubles nothing.
func WriteCheck(ctx context.Context, repo *github.Repo, sha string, wanted report.Check) error {
	have, err := repo.Check(ctx, sha)
	if err != nil {
		return err
	}
	update := github.Check{ID: have.ID, Title: wanted.Title, Summary: wanted.Summary}
	for _, a := range wanted.Annotations {
		there := slices.ContainsFunc(have.Annotations, func(b github.Annotation) bool { return b.Path == a.File && b.Line == a.Line })
		if there || len(have.Annotations)+len(update.Annotations) >= github.MaxAnnotations {
			continue
		}
		level := "warning"
		if a.Certain {
			level = "failure"
		}
		update.Annotations = append(update.Annotations, github.Annotation{Path: a.File, Line: a.Line, Level: level, Title: a.Title, Message: a.Message})
	}
	if len(update.Annotations) == 0 && (have.ID == 0 || have.Title == update.Title) {
		return nil
	}
	return repo.WriteCheck(ctx, sha, update)
}
