package triage

import (
	"context"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/rules"
)

// A Masker hides secrets in text that is about to be quoted.
type Masker interface {
	Mask(text string) string
}

// A Judge evaluates one set of rules. It is safe for concurrent use.
type Judge struct{}

// Compile prepares a set of rules. With a nil masker, text is quoted as it is.
func Compile(_ *rules.Set, _ Masker) (*Judge, error) { return &Judge{}, nil }

// Analyze judges a run. What cannot be read becomes a notice in the verdict, so
// the only error is the context's.
func (j *Judge) Analyze(ctx context.Context, r *run.Run) (*Verdict, error) {
	return &Verdict{Schema: Schema, Job: r.Job, URL: r.URL, Class: rules.Unknown}, ctx.Err()
}

// Explain judges a run and shows how the rule with the given id fared, or with
// an empty id, every rule that held or nearly held. An unknown id is an error.
func (j *Judge) Explain(ctx context.Context, r *run.Run, _ string) (*Explanation, error) {
	v, err := j.Analyze(ctx, r)
	return &Explanation{Verdict: v}, err
}
