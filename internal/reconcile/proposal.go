package reconcile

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
func (p pass) checkProposal(ctx context.Context, v view, again bool) (*pull.Proposal, error) {
	if v.state.Proposal != nil && !again || v.rules.Policy.Comment == rules.CommentNever {
		return v.state.Proposal, nil
	}
	if err := p.listChanges(ctx, v.state); err != nil || v.state.Changed == nil {
		return nil, err
	}
	for _, path := range []string{rulebook.Path, rulebook.ShortPath} {
		if !slices.Contains(v.state.Changed.Paths, path) {
			continue
		}
		if proposal, err := p.tryProposal(ctx, v, path); err != nil || proposal.File != "" {
			return proposal, err
		}
	}
	return &pull.Proposal{}, nil
}

func (p pass) tryProposal(ctx context.Context, v view, path string) (*pull.Proposal, error) {
	source, err := rulebook.Fetch(ctx, p.Thread.Repo, path, v.state.Head)
	switch {
	case github.Denied(err): // the pull request deletes it
		return &pull.Proposal{}, nil
	case errors.Is(err, github.ErrTooLarge):
		return &pull.Proposal{File: path, Errors: []string{err.Error()}}, nil
	case err != nil:
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, proposalTimeout)
	defer cancel()
	result, testErr := ruletest.File(limited, p.Now(), source, v.rules.Base...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	proposal := &pull.Proposal{File: path, Rules: result.Rules, Examples: result.Examples}
	add := func(list *[]string, message string) {
		if len(*list) < maxProposalMessages {
			*list = append(*list, p.Masker.Mask(message))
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
