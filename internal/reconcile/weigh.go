package reconcile

import (
	"context"
	"errors"
	"slices"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxChanged bounds the changed files that a state keeps.
const maxChanged = 500

// weigh gives each failure that stands its verdict in the light of history,
// which may have moved on since the last pass.
func (p pass) weigh(ctx context.Context, v view, again bool) (view, error) {
	if v.lookup == nil {
		v.lookup = p.History.Lookup(history.Asker{Repo: p.Thread.Repo, Pull: v.pull, Rules: v.rules})
	}
	for _, job := range v.state.Shown() {
		if job.Over() || job.Verdict == nil {
			continue
		}
		q := history.QueryOf(p.storedRun(v, job, job.Verdict), job)
		stamp := v.lookup.Stamp(ctx, q)
		if stamp != "" && stamp == job.Stamp && job.Weighed != nil && !again && p.knowsBugs(ctx, job.Weighed) {
			continue
		}
		if err := p.listChanges(ctx, v.state); err != nil {
			return v, err
		}
		if q.NoLearning = !v.rules.Policy.LearnedRetests; v.state.Changed != nil {
			q.Changed = *v.state.Changed
		}
		weighed, err := history.Weigh(ctx, v.lookup, q)
		if errors.Is(err, run.ErrUnavailable) { // GitHub is away; what was last known will do for now
			p.log.WithError(err).Warn("Could not look through earlier runs.")
			if stamp = ""; job.Weighed != nil {
				continue
			}
		} else if err != nil {
			return v, err
		}
		bugs := p.Trackers.Look(ctx, p.Thread.Repo, weighed.Issues())
		job.Weighed, job.Stamp = new(insight.WithBugs(*weighed, bugs, p.tested(ctx, v, job, bugs))), stamp
	}
	return v, nil
}

// listChanges gives a state its changed files, once for each head. They stay
// unknown if GitHub does not know the pull request yet.
func (p pass) listChanges(ctx context.Context, state *pull.State) error {
	if state.Changed != nil {
		return nil
	}
	paths, err := p.Thread.Repo.ChangedFiles(ctx, p.Thread.Number)
	switch {
	case errors.Is(err, github.ErrNotFound):
		return nil
	case err != nil && !github.Denied(err):
		return err
	}
	kept := slices.Clone(paths[:min(len(paths), maxChanged)])
	for _, path := range paths[len(kept):] {
		if path == rulebook.Path || path == rulebook.ShortPath {
			kept = append(kept, path)
		}
	}
	state.Changed = &verdict.ChangedFiles{Paths: kept, Complete: err == nil && len(paths) <= maxChanged}
	return nil
}
