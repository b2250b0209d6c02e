package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/store"
)

// Hold returns the zero Hold to let one call go, which may spend a trial or a turn.
func (h Stored) Hold(ctx context.Context, repo string, jobs []*pull.Job) (retest.Hold, error) {
	var ids []string
	for _, job := range jobs {
		ids = append(ids, job.Rules()...)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	peers, now := h.peers(repo), h.Now()
	scope := store.In(peers...)

	var unprofitable string
	for _, id := range ids {
		authors, err := h.Store.AuthorsStruck(ctx, scope, id, now.Add(-retest.OutageWindow), now.Add(retest.OutageWindow))
		if err != nil || authors >= retest.OutageAuthors {
			return retest.Hold{Reason: retest.Outage, Until: now.Add(retest.OutageRecheck)}, err
		}
		payoff, err := h.Store.Payoff(ctx, scope, id)
		if err != nil {
			return retest.Hold{}, err
		}
		if !retest.Pays(payoff.Passed, payoff.Settled) {
			if now.Sub(payoff.Last) < retest.TrialInterval {
				return retest.Hold{Reason: retest.Unprofitable}, nil
			}
			unprofitable = cmp.Or(unprofitable, id)
		}
	}
	budget := func(kind, id string) string { return kind + "/" + peers[0] + "/" + id }
	if unprofitable != "" {
		if ok, _, err := h.Store.Spend(ctx, budget("trial", unprofitable), 1, retest.TrialInterval); !ok {
			return retest.Hold{Reason: retest.Unprofitable}, err
		}
	}
	if len(ids) > 0 && slices.ContainsFunc(jobs, func(j *pull.Job) bool { return j.Held }) {
		if ok, turn, err := h.Store.Spend(ctx, budget("release", ids[0]), 1, retest.ReleaseInterval); !ok {
			return retest.Hold{Reason: retest.Releasing, Until: turn}, err
		}
	}
	return retest.Hold{}, nil
}
