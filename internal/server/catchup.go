package server

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/branch"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/store"
)

const (
	// catchUpCalls is the most that one sweep gives to one repository.
	catchUpCalls = 300
	// minSpareCalls is the least that gets beyond listing the runs.
	minSpareCalls = 20
	// catchUpJobs is how many failed jobs of one attempt are read.
	catchUpJobs = 20
)

// caughtUp is how far a repository's earlier runs have been added to history. It is stored.
type caughtUp struct {
	Done bool    `json:"done,omitempty"`
	Runs []int64 `json:"runs,omitempty"` // those added so far, until Done
}

func caughtUpKey(repo string) string { return "caught-up/" + strings.ToLower(repo) }

// afterSweep queues what the upper half of a rate limit still allows: a repository's
// health issue, which pull requests change too, and its earlier runs. It returns the
// calls that those may take.
func (s *Server) afterSweep(ctx context.Context, repo *github.Repo, promised int) (int, error) {
	budget, err := repo.Budget(ctx)
	spare := catchUpCalls
	if budget.Limit > 0 {
		spare = min(spare, budget.Remaining-budget.Limit/2-promised-sweepCost) // one share pays for the issue
	}
	if err != nil || spare < minSpareCalls {
		return 0, err
	}
	if err := s.healthLater(ctx, repo.Name()); err != nil || s.config.CatchUp <= 0 {
		return 0, err
	}
	progress, err := readProgress(s.store.Document(ctx, caughtUpKey(repo.Name())))
	if err != nil || progress.Done {
		return 0, err
	}
	return spare, s.enqueue(ctx, task{Event: handlers.Event{Repo: repo.Name()}, CatchUp: spare}, caughtUpKey(repo.Name()), time.Time{})
}

func readProgress(saved []byte, err error) (progress caughtUp, _ error) {
	if err == nil && saved != nil {
		err = json.Unmarshal(saved, &progress)
	}
	return progress, err
}

// catchUp adds a repository's recent runs to history, going on from where the last sweep stopped.
func (s *Server) catchUp(ctx context.Context, repo *github.Repo, calls int) error {
	return s.store.WithLease(ctx, caughtUpKey(repo.Name()), func(ctx context.Context, lease *store.Lease) error {
		progress, err := readProgress(lease.Load(ctx))
		if err != nil || progress.Done {
			return err
		}
		added, err := s.recorder.Walk(ctx, history.Walk{
			Repo: repo, Since: branch.HealthSince(s.Now()), Runs: s.config.CatchUp, Scheduled: s.config.CatchUp,
			Jobs: catchUpJobs, Calls: calls, Skip: progress.Runs,
		})
		switch progress.Runs = append(progress.Runs, added...); {
		case err == nil, github.Denied(err): // a token for Prow alone may not see Actions
			s.Log.WithError(err).WithField("repo", repo.Name()).WithField("runs", len(progress.Runs)).Info("Caught up on earlier runs.")
			progress = caughtUp{Done: true}
		default: // the next sweep goes on, with calls of its own
			s.Log.WithError(err).WithField("repo", repo.Name()).Info("Has more earlier runs to catch up on.")
		}
		saved, _ := json.Marshal(progress) // numbers always encode
		return lease.Save(ctx, saved)
	})
}
