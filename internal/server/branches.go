package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/branch"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// policyMemory is how old a repository's rules may be, where they are asked only
// whether it wants a health issue and nothing has failed.
const policyMemory = 10 * time.Minute

// followBranch queues what the recorded runs of an event call for, if they are of a branch.
func (s *Server) followBranch(ctx context.Context, e handlers.Event, recorded []store.Run, received time.Time) error {
	onBranch := func(r store.Run) bool { return r.Pull == 0 && r.Branch != "" }
	if e.ProwReport != nil || !slices.ContainsFunc(recorded, onBranch) { // a report's repository may not be ours to write to
		return nil
	}
	edition, err := s.Rules.For(ctx, s.GitHub.Repo(e.Repo), received.Add(-policyMemory)) // a failure has just had them fetched
	if err != nil {
		return err
	}
	if w, ok := source.RunOf(e); ok && branch.IsTested(w, e.Repo) {
		// The end of a later attempt may be that of our retest.
		if branch.MayRetest(w, e.Repo, edition.Policy) || w.Attempt > 1 && edition.Policy.RetestsBranch(w.HeadBranch) {
			err = s.retestLater(ctx, e.Repo, w.ID, time.Time{})
		}
	}
	if err != nil || !edition.Policy.HealthIssue {
		return err
	}
	return s.healthLater(ctx, e.Repo)
}

func (s *Server) runKey(repo string, id int64) string {
	return s.documentKey(fmt.Sprintf("run/%s/%d", strings.ToLower(repo), id))
}

func (s *Server) retestLater(ctx context.Context, repo string, id int64, at time.Time) error {
	return s.enqueue(ctx, task{Event: handlers.Event{Repo: repo}, BranchRun: id}, s.runKey(repo, id), at)
}

// retestBranch retests a workflow run of a branch, under the run's lease.
func (s *Server) retestBranch(ctx context.Context, name string, id int64) error {
	repo := s.GitHub.Repo(name)
	return s.store.WithLease(ctx, s.runKey(name, id), func(ctx context.Context, lease *store.Lease) error {
		edition, err := s.Rules.For(ctx, repo, s.Now())
		if err != nil {
			return err
		}
		again := func(ctx context.Context, at time.Time) error { return s.retestLater(ctx, name, id, at) }
		_, err = branch.Retester{Bot: s.Bot, Repo: repo, Edition: edition, Memory: leased{lease, again}, Judged: s.judged}.Retest(ctx, id)
		return err
	})
}

func (s *Server) judged(ctx context.Context, record string) *verdict.Verdict {
	r, _ := s.store.Run(ctx, record) // without it, the run is read again
	return r.Verdict
}

func (s *Server) healthLater(ctx context.Context, repo string) error {
	t := task{Event: handlers.Event{Repo: repo}, Health: true}
	return s.enqueue(ctx, t, "health/"+strings.ToLower(repo), s.Now().Truncate(trackingDelay).Add(trackingDelay))
}

// keepHealth brings a repository's health issue in line with history, if it still wants one.
func (s *Server) keepHealth(ctx context.Context, repo string) error {
	if edition, err := s.Rules.For(ctx, s.GitHub.Repo(repo), s.Now().Add(-policyMemory)); err != nil || !edition.Policy.HealthIssue {
		return err
	}
	return s.keepIssue(ctx, "health/"+strings.ToLower(repo), repo, func(ctx context.Context) (publish.Issue, error) {
		return branch.HealthIssue(ctx, s.store, repo, s.Now(), false)
	})
}
