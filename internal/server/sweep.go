package server

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/store"
)

const (
	// sweepWindow is how long after a pull request's last update its jobs may
	// still end. A job's end does not count as an update.
	sweepWindow = 6 * time.Hour
	// activeWindow is how long a repository is swept after its last recorded run.
	activeWindow = 7 * 24 * time.Hour
	maxSwept     = 100 // pull requests of one repository, in one sweep
	// sweepCost is the calls that reconciling a quiet pull request takes.
	sweepCost = 6
)

// sweep queues a look at recently updated pull requests, which catches the
// results and commands whose events never came. It spends only from the upper half of a
// rate limit, and leaves the rest to events.
func (s *Server) sweep(ctx context.Context) error {
	repos, err := s.sweptRepos(ctx)
	problems := []error{err, s.noteRules(ctx, "")}
	// When the budget runs short, it is not always the same ones that go without.
	rand.Shuffle(len(repos), func(i, j int) { repos[i], repos[j] = repos[j], repos[i] })
	promised := map[string]int{} // calls, by owner: an App has a budget for each
	for _, name := range repos {
		owner, _, _ := strings.Cut(strings.ToLower(name), "/")
		if !s.config.IsApp {
			owner = ""
		}
		queued, err := s.sweepRepo(ctx, s.GitHub.Repo(name), promised[owner])
		if promised[owner] += queued * sweepCost; err == nil {
			var spare int
			spare, err = s.afterSweep(ctx, s.GitHub.Repo(name), promised[owner])
			promised[owner] += spare
		}
		if !github.Denied(err) { // it has gone, or the App has been removed from it
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

func (s *Server) sweepRepo(ctx context.Context, repo *github.Repo, promised int) (queued int, err error) {
	budget, err := repo.Budget(ctx)
	if err != nil {
		return 0, err
	}
	limit := maxSwept
	if budget.Limit > 0 {
		limit = min(limit, (budget.Remaining-budget.Limit/2-promised)/sweepCost-1) // one share pays for the listing
	}
	if limit <= 0 {
		return 0, nil
	}
	pulls, err := repo.RecentPulls(ctx, s.Now().Add(-sweepWindow), limit)
	if err != nil {
		return 0, err
	}
	for _, p := range pulls {
		t := task{Event: handlers.Event{Repo: repo.Name()}, Pull: p.Number, Swept: true}
		if err := s.enqueue(ctx, t, fmt.Sprintf("sweep/%s/%d", repo.Name(), p.Number), time.Time{}); err != nil {
			return 0, err
		}
	}
	return len(pulls), nil
}

// sweepPull reconciles a pull request, and queues its commands that went unanswered.
func (s *Server) sweepPull(ctx context.Context, t task, received time.Time) error {
	if err := s.runPass(ctx, t, t.Pull, received); err != nil {
		return err
	}
	comments, err := s.GitHub.Repo(t.Event.Repo).Comments(ctx, t.Pull)
	for _, e := range s.MissedCommands(t.Event.Repo, t.Pull, comments) {
		err = errors.Join(err, s.Handle(ctx, e))
	}
	return err
}

func heardKey(repo string) string { return "heard/" + strings.ToLower(repo) }

// noteHeard records that a repository sends us webhooks. History also names
// repositories that do not, from Pub/Sub, and those must never be written to.
func (s *Server) noteHeard(ctx context.Context, repo string) error {
	key, today := heardKey(repo), s.Now().UTC().Format(time.DateOnly)
	if noted, _ := s.heard.Load(key); noted == today { // daily, so that pruning spares it
		return nil
	}
	err := s.store.WithLease(ctx, key, func(ctx context.Context, l *store.Lease) error { return l.Save(ctx, []byte(today)) })
	if err == nil {
		s.heard.Store(key, today)
	}
	if errors.Is(err, store.ErrBusy) { // another task is noting the same
		return nil
	}
	return err
}

// sweptRepos returns what it could find, along with any error.
func (s *Server) sweptRepos(ctx context.Context) ([]string, error) {
	installed, installedErr := s.GitHub.InstalledRepos(ctx)
	active, activeErr := s.store.Repositories(ctx, s.Now().Add(-activeWindow))
	repos, problems := installed, []error{installedErr, activeErr}
	for _, name := range active {
		heard, err := s.store.Document(ctx, heardKey(name))
		if problems = append(problems, err); heard != nil {
			repos = append(repos, name)
		}
	}
	for _, name := range s.config.SweepRepos {
		if strings.Contains(name, "/") {
			repos = append(repos, name)
			continue
		}
		ofOrg, err := s.GitHub.OrgRepos(ctx, name)
		repos, problems = append(repos, ofOrg...), append(problems, err)
	}
	slices.SortFunc(repos, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(repos, strings.EqualFold), errors.Join(problems...)
}
