package failure

import "github.com/citriage/ci-triage/internal/cause"

// WithClues returns a finder that tells the kinds of lines by other clues.
func (fi *Finder) WithClues(clues *cause.Clues) *Finder {
	with := *fi
	with.clues = clues
	return &with
}
