package history

import (
	"context"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/store"
)

// None is a history that keeps and knows nothing.
type None struct{}

// Record forgets a run.
func (None) Record(context.Context, store.Run) error { return nil }

// Retested forgets a retest.
func (None) Retested(context.Context, string, *pull.Job) error { return nil }

// Settle forgets how a retest ended.
func (None) Settle(context.Context, *pull.Job, bool) error { return nil }

// Marked forgets a mark.
func (None) Marked(context.Context, string, *pull.Job) error { return nil }

// Precedent knows of no other run.
func (None) Precedent(context.Context, *pull.Job, store.Run) (report.History, error) {
	return report.History{}, nil
}

// Hold holds nothing back.
func (None) Hold(context.Context, string, []*pull.Job) (retest.Hold, error) {
	return retest.Hold{}, nil
}
