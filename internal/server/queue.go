package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
)

const (
	taskTimeout = 30 * time.Minute
	// leaseRetry is how soon work tries again for a pull request that is in other hands.
	leaseRetry = 300 * time.Millisecond
	// maxRefusedTries gives an operator some minutes to mend a token or a permission.
	maxRefusedTries = 40
	// maxLag is how long after an event GitHub's API may still not know what it told of.
	maxLag = 2 * time.Minute
)

// A task is a piece of queued work. It is stored as JSON, and outlives upgrades.
// With nothing but Event, it is to follow that up.
type task struct {
	Event handlers.Event `json:"event"`
	// Pull is a pull request of Event.Repo to reconcile, for a timer or the sweep.
	Pull  int  `json:"pull,omitempty"`
	Swept bool `json:"swept,omitempty"`
	// Track is the address of a watched job whose tracking issue is to be updated.
	Track string `json:"track,omitempty"`
	// BranchRun is a workflow run on a branch of Event.Repo that may deserve a retest.
	BranchRun int64 `json:"branch_run,omitempty"`
	// Health asks for the health issue of Event.Repo to be updated.
	Health bool `json:"health,omitempty"`
	// Rejudge says that the rules have changed, and asks for the runs of Pull, or else of Event.Repo, to be judged again.
	Rejudge bool `json:"rejudge,omitempty"`
	// CatchUp is how many calls may go to adding the earlier runs of Event.Repo to history.
	CatchUp int `json:"catch_up,omitempty"`
}

// Handle stores an event that concerns the bot, for Run to work on.
func (s *Server) Handle(ctx context.Context, e handlers.Event) error {
	if !s.Concerns(e) {
		return nil
	}
	if err := s.enqueue(ctx, task{Event: e}, "", time.Time{}); err != nil {
		return err
	}
	s.Metrics.Events.WithLabelValues(e.Kind()).Inc()
	return nil
}

// enqueue stores a task for a time. One with a key is dropped if its like is already waiting.
func (s *Server) enqueue(ctx context.Context, t task, key string, at time.Time) error {
	payload, err := json.Marshal(t)
	if err != nil {
		return fmt.Errorf("encoding a task: %w", err)
	}
	return s.store.Enqueue(ctx, store.Task{Payload: payload, Group: strings.ToLower(t.Event.Repo), Key: key, At: at})
}

// work does a task, and tells the queue whether and when to hand it out again.
func (s *Server) work(ctx context.Context, queued store.Task) error {
	ctx, cancel := context.WithTimeout(ctx, taskTimeout)
	defer cancel()
	var t task
	err := json.Unmarshal(queued.Payload, &t)
	if err == nil {
		err = s.do(ctx, t, queued.Enqueued)
	}
	if err == nil {
		err = s.noteRules(ctx, t.Event.Repo)
	}
	log := s.Log.WithError(err).WithFields(logrus.Fields{"repo": t.Event.Repo, "delivery": t.Event.Delivery, "attempt": queued.Attempt})
	outcome, waited := "failed", s.Now().Sub(queued.Enqueued)
	switch at, wait := postpone.Time(err); {
	case err == nil:
		outcome = "done"
	case errors.Is(err, store.ErrBusy):
		outcome, err = "postponed", store.Snooze(s.Now().Add(leaseRetry))
	case wait:
		log.Info("Postponed work.")
		outcome, err = "postponed", store.Snooze(at)
	case errors.Is(err, github.ErrNotFound) && waited < maxLag:
		outcome, err = "postponed", store.Snooze(s.Now().Add(postpone.NextLook(waited)))
	case errors.Is(err, github.ErrNotFound), errors.Is(err, github.ErrRefused) && queued.Attempt >= maxRefusedTries:
		log.Error("Dropped work that GitHub does not allow.")
		outcome, err = "dropped", nil
	default:
		err = fmt.Errorf("following up delivery %q: %w", t.Event.Delivery, err)
	}
	s.Metrics.Tasks.WithLabelValues(outcome).Inc()
	return err
}

func (s *Server) do(ctx context.Context, t task, received time.Time) error {
	switch {
	case t.Track != "":
		return s.track(ctx, t.Track)
	case t.BranchRun != 0:
		return s.retestBranch(ctx, t.Event.Repo, t.BranchRun)
	case t.Health:
		return s.keepHealth(ctx, t.Event.Repo)
	case t.CatchUp != 0:
		return s.catchUp(ctx, s.GitHub.Repo(t.Event.Repo), t.CatchUp)
	case t.Rejudge && t.Pull == 0:
		return s.rejudge(ctx, t.Event.Repo)
	case t.Swept:
		return s.sweepPull(ctx, t, received)
	case t.Pull != 0:
		return s.runPass(ctx, t, t.Pull, received)
	case t.Event.ProwReport == nil:
		if err := s.noteHeard(ctx, t.Event.Repo); err != nil {
			return err
		}
	}
	numbers, err := s.Pulls(ctx, t.Event, s.store)
	if err != nil {
		return err
	}
	recorded, err := s.recorder.Record(ctx, source.News{Repo: s.GitHub.Repo(t.Event.Repo), Event: t.Event, Pulls: numbers, Received: received})
	for _, r := range recorded {
		err = errors.Join(err, s.recheck(ctx, r))
	}
	if err == nil {
		err = s.followBranch(ctx, t.Event, recorded, received)
	}
	if err != nil {
		return err
	}
	if report := t.Event.ProwReport; report != nil {
		return s.trackLater(ctx, report)
	}
	for _, number := range numbers {
		if err := s.runPass(ctx, t, number, received); err != nil {
			return err
		}
	}
	return nil
}

// runPass runs a pass under the pull request's lease. News that comes
// meanwhile is a task of its own, which waits its turn.
func (s *Server) runPass(ctx context.Context, t task, number int, received time.Time) error {
	repo := t.Event.Repo
	key := s.pullKey(repo, number)
	return s.store.WithLease(ctx, key, func(ctx context.Context, lease *store.Lease) error {
		again := func(ctx context.Context, at time.Time) error {
			return s.enqueue(ctx, task{Event: handlers.Event{Repo: repo}, Pull: number}, key, at)
		}
		if t.Pull != 0 { // a timer's task was queued long before it was due
			received = s.Now()
		}
		_, err := s.Reconcile(ctx, reconcile.Request{
			Thread: &publish.Thread{Repo: s.GitHub.Repo(repo), Number: number}, Memory: leased{lease, again},
			Event: t.Event, Received: received, Thorough: t.Swept, JudgeAgain: t.Rejudge,
		})
		return err
	})
}

func (s *Server) pullKey(repo string, number int) string {
	return s.documentKey(fmt.Sprintf("pull/%s/%d", strings.ToLower(repo), number))
}

// documentKey keeps what a dry run remembers apart, since none of it was written.
func (s *Server) documentKey(name string) string {
	if s.DryRun {
		return "dry-run/" + name
	}
	return name
}

// leased is the server's memory of a pull request: its lease's document.
type leased struct {
	lease *store.Lease
	again func(context.Context, time.Time) error
}

func (l leased) Remind(ctx context.Context, at time.Time) error { return l.again(ctx, at) }

func (l leased) Load(ctx context.Context) (*pull.State, error) {
	data, err := l.lease.Load(ctx)
	if err != nil || data == nil {
		return &pull.State{}, err
	}
	return pull.Decode(data)
}

func (l leased) Save(ctx context.Context, s *pull.State) error {
	data, err := s.Encode()
	if err != nil {
		return err
	}
	return l.lease.Save(ctx, data)
}
