package server

import (
	"context"
	"slices"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/store"
)

// A run on a branch may correct the comments on this many failures, this old.
const (
	recheckWindow = 14 * 24 * time.Hour
	maxRechecked  = 200
)

// recheck queues a pass for each pull request of whose failure a new run on its
// base branch says something else than its comment does. Finding them costs no call.
func (s *Server) recheck(ctx context.Context, base store.Run) error {
	if base.Pull != 0 || base.Branch == "" || base.Repository == "" {
		return nil
	}
	failures, err := s.store.FailuresBeside(ctx, base, s.Now().Add(-recheckWindow), maxRechecked)
	if err != nil {
		return err
	}
	for _, failure := range failures {
		key := s.pullKey(base.Repository, failure.Pull)
		outdated, err := s.outdated(ctx, key, failure)
		if err == nil && outdated {
			err = s.enqueue(ctx, task{Event: handlers.Event{Repo: base.Repository}, Pull: failure.Pull}, key, time.Time{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) outdated(ctx context.Context, key string, failure store.Run) (bool, error) {
	saved, err := s.store.Document(ctx, key)
	if err != nil {
		return false, err
	}
	if saved == nil { // its first pass is under way, or the repository sends us no events
		heard, err := s.store.Document(ctx, heardKey(failure.Repository))
		return heard != nil && s.Now().Sub(failure.At) < taskTimeout, err
	}
	state, err := pull.Decode(saved)
	if err != nil || state.Closed {
		return false, nil //nolint:nilerr // a pass could do nothing either
	}
	i := slices.IndexFunc(state.Jobs, func(j *pull.Job) bool { return j.Record == failure.ID })
	if i < 0 { // superseded, unless a pass has recorded it and is about to save it
		return s.Now().Sub(failure.At) < time.Minute, nil
	}
	job := state.Jobs[i]
	if job.Over() || job.Verdict == nil {
		return false, nil
	}
	failure.Verdict = job.Verdict
	now, err := history.Weigh(ctx, s.History.Lookup(history.Asker{}), history.QueryOf(failure, job))
	return err == nil && !now.SaysSameOfBase(job.Judged()), err
}
