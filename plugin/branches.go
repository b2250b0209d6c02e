package plugin

import (
	"context"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/action"
)

// BranchWork is what retest.branches and health_issue ask of one run of an [Action].
type BranchWork struct{ work action.Branches }

// Branches finds the work that an event brings beyond pull requests, and writes
// nothing. For a scheduled run, e need only name the repository.
func (a *Action) Branches(ctx context.Context, e handlers.Event, scheduled bool) (BranchWork, error) {
	work, err := action.FindBranches(ctx, a.bot, e, scheduled)
	return BranchWork{work}, err
}

// Any reports whether there is work.
func (w BranchWork) Any() bool { return w.work.Any() }

// Do retests the runs that deserve it, and updates the health issue. The caller
// keeps other runs from doing the same meanwhile.
func (w BranchWork) Do(ctx context.Context) (retested bool, err error) { return w.work.Do(ctx) }
