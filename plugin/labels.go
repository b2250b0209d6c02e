package plugin

import (
	"context"
	"slices"
	"strings"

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
		if job.Standing != pull.Failing && job.Standing != pull.Running {
			continue
		}
		if job.Mark != nil && job.Mark.Issue != "" {
			wanted[labelKnownIssue] = true
		}
		for _, f := range job.Causes() {
			wanted[labelKnownIssue] = wanted[labelKnownIssue] || f.Issue != "" && !f.Regression
			wanted[labelRollback] = wanted[labelRollback] || f.Tagged(verdict.TagRollback)
		}
	}
	return wanted
}

// label adds and removes our labels. A token that may not do so still comments and retests.
func (p *pass) label(ctx context.Context) error {
	if !p.rules.Policy.Labels {
		return nil
	}
	err := p.setLabels(ctx, wantedLabels(p.state))
	if denied(err) {
		p.log.WithError(err).Warn("Could not set labels.")
		return nil
	}
	return err
}

func (p *pass) setLabels(ctx context.Context, wanted map[string]bool) error {
	var missing []string
	for _, label := range []string{labelKnownIssue, labelRollback} {
		present := slices.ContainsFunc(p.pull.Labels, func(l string) bool { return strings.EqualFold(l, label) })
		if wanted[label] && !present {
			missing = append(missing, label)
		}
		if present && !wanted[label] {
			if err := p.repo.RemoveLabel(ctx, p.number, label); err != nil {
				return err
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return p.repo.AddLabels(ctx, p.number, missing...)
}
