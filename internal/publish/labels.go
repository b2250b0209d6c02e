package publish

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	labelKnownIssue = "ci-triage/known-issue"
	labelRollback   = "ci-triage/rollback"
)

// wantedLabels returns the labels that the jobs which have not passed call for.
func wantedLabels(s *pull.State) map[string]bool {
	wanted := map[string]bool{}
	for _, job := range s.Shown() {
		if job.Over() {
			continue
		}
		if mark := job.Marked(); mark != nil && mark.Issue != "" && !mark.Regression {
			wanted[labelKnownIssue] = true
		}
		for _, f := range job.Causes() {
			wanted[labelKnownIssue] = wanted[labelKnownIssue] || f.Issue != "" && !f.Regression
			wanted[labelRollback] = wanted[labelRollback] || f.Tagged(verdict.TagRollback)
		}
	}
	return wanted
}

// WriteLabels adds and removes our labels, as the state calls for.
func WriteLabels(ctx context.Context, repo *github.Repo, pr github.Pull, state *pull.State) error {
	wanted := wantedLabels(state)
	var missing []string
	for _, label := range []string{labelKnownIssue, labelRollback} {
		present := slices.ContainsFunc(pr.Labels, func(l string) bool { return strings.EqualFold(l, label) })
		if wanted[label] && !present {
			missing = append(missing, label)
		}
		if present && !wanted[label] {
			if err := repo.RemoveLabel(ctx, pr.Number, label); err != nil {
				return err
			}
		}
	}
	return repo.AddLabels(ctx, pr.Number, missing...)
}
