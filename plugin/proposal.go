package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/ruletest"
	"github.com/citriage/ci-triage/rules"
)

// Bounds on checking a proposed rule file, which a stranger may have written.
const (
	proposalTimeout     = 30 * time.Second
	maxProposalMessages = 100
)

// checkProposal checks and tests the rule file, once for each head, if the pull
// request edits it. The result is only ever shown.
func (p *pass) checkProposal(ctx context.Context) error {
	if p.state.Proposal != nil && !p.errand.judgeAgain || p.rules.Policy.Comment == rules.CommentNever {
		return nil
	}
	changed, err := p.repo.ChangedFiles(ctx, p.number)
	if err != nil && !denied(err) {
		return err
	}
	proposal := &pull.Proposal{}
	for _, path := range []string{rulebook.Path, rulebook.ShortPath} {
		if proposal.File == "" && slices.Contains(changed, path) {
			if proposal, err = p.tryProposal(ctx, path); err != nil {
				return err
			}
		}
	}
	p.state.Proposal = proposal
	return nil
}

func (p *pass) tryProposal(ctx context.Context, path string) (*pull.Proposal, error) {
	source, err := rulebook.Fetch(ctx, p.repo, path, p.state.Head)
	switch {
	case denied(err): // the pull request deletes it
		return &pull.Proposal{}, nil
	case errors.Is(err, github.ErrTooLarge):
		return &pull.Proposal{File: path, Errors: []string{err.Error()}}, nil
	case err != nil:
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, proposalTimeout)
	defer cancel()
	result, testErr := ruletest.File(limited, p.now(), source, p.rules.Base...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	proposal := &pull.Proposal{File: path, Rules: result.Rules, Examples: result.Examples}
	add := func(list *[]string, message string) {
		if len(*list) < maxProposalMessages {
			*list = append(*list, p.masker.Mask(message))
		}
	}
	for _, problem := range result.Problems {
		if problem.Warning {
			add(&proposal.Warnings, problem.String())
		} else {
			add(&proposal.Errors, problem.String())
		}
	}
	for _, failure := range result.Failures {
		add(&proposal.Errors, failure.String())
	}
	if testErr != nil {
		add(&proposal.Errors, fmt.Sprintf("%s: its examples could not all be run: %v", path, testErr))
	}
	return proposal, nil
}
