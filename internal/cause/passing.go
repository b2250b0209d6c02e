package cause

import "github.com/citriage/ci-triage/internal/baseline"

// WithBaseline returns clues that also give the kind Passing.
func (c *Clues) WithBaseline(b *baseline.Baseline) *Clues {
	with := *c
	with.baseline = b
	return &with
}
