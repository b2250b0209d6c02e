package history

import (
	"context"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/rulebook"
)

// An Asker says on whose behalf facts are looked up.
type Asker struct {
	Repo  *github.Repo
	Pull  github.Pull // zero for a run on a branch
	Rules rulebook.Edition
}

// A StampedLookup can tell, for less than the facts would cost, that they have not changed.
type StampedLookup interface {
	Lookup
	// Stamp changes when the facts are worth asking for again. If it is empty, they always are.
	Stamp(context.Context, Query) string
}

// Lookup returns the database, whoever asks.
func (h Stored) Lookup(Asker) StampedLookup { return h }

// Stamp is empty, since the database is cheap to ask.
func (Stored) Stamp(context.Context, Query) string { return "" }
