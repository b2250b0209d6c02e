package github

import (
	"context"
	"errors"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v50/github"
)

// Required is what must pass before a pull request may merge into a branch.
type Required struct {
	Checks    []string // by name or context
	Workflows []string // by path; all of such a workflow must pass
}

// branchRule is an active rule of a ruleset.
type branchRule struct {
	Parameters struct {
		Checks    []struct{ Context string } `json:"required_status_checks"`
		Workflows []struct{ Path string }    `json:"workflows"`
	} `json:"parameters"`
}

// Required unites a branch's rulesets and its classic protection, in two calls.
// It returns nothing if either is hidden from us, since half a list would make
// required checks look optional. A server with no rulesets answers 404 for them.
func (r *Repo) Required(ctx context.Context, branch string) (Required, error) {
	var required Required
	err := list(ctx, r, get("/rules/branches/{branch}", branch), func(page []branchRule) bool {
		for _, rule := range page {
			for _, check := range rule.Parameters.Checks {
				required.Checks = append(required.Checks, check.Context)
			}
			for _, workflow := range rule.Parameters.Workflows {
				required.Workflows = append(required.Workflows, workflow.Path)
			}
		}
		return true
	})
	var classic struct {
		Protection struct {
			Required gogithub.RequiredStatusChecks `json:"required_status_checks"`
		} `json:"protection"`
	}
	if err == nil || errors.Is(err, ErrNotFound) {
		_, err = r.do(ctx, get("/branches/{branch}", branch), &classic)
	}
	if Denied(err) {
		return Required{}, nil
	}
	for _, check := range classic.Protection.Required.Checks {
		required.Checks = append(required.Checks, check.Context)
	}
	required.Checks = slices.Concat(required.Checks, classic.Protection.Required.Contexts)
	for i, name := range required.Checks {
		required.Checks[i] = MaskName(name) // as the jobs' names are
	}
	return required, err
}

// Blocks reports whether a failed job of w's attempt stands in the way of
// merging: it is required, or a required job that did not pass may be waiting
// on it. Where nothing is required, every job is taken to be.
func (r Required) Blocks(w WorkflowRun, job Job, attempt []Job) bool {
	// Prow's Tide merges only when all checks have passed, listed or not.
	if len(r.Checks)+len(r.Workflows) == 0 || slices.Contains(r.Checks, "tide") {
		return true
	}
	path, _, _ := strings.Cut(w.Path, "@")
	return slices.Contains(r.Workflows, path) || slices.Contains(r.Checks, job.Name) ||
		slices.ContainsFunc(attempt, func(other Job) bool {
			// A matrix that is skipped is listed once, under a name that none of its legs has.
			named := func(check string) bool {
				return check == other.Name || other.Conclusion == "skipped" && strings.HasPrefix(check, other.Name+" ")
			}
			after := other.Conclusion == "skipped" || other.Started.After(job.Started) && !other.Started.Before(job.Finished)
			return after && !other.passed() && slices.ContainsFunc(r.Checks, named)
		})
}
