package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/server"
	"github.com/citriage/ci-triage/internal/store"
)

// A Server is the bot with a database: it queues events, remembers runs, and
// keeps timers. Several can share one PostgreSQL database.
type Server struct {
	server *server.Server
	store  *store.Store
}

// NewServer checks the options, loads the rules, and opens the database,
// creating or upgrading it. It calls neither GitHub nor any bucket. A fault in
// the options is a [ConfigError].
func NewServer(ctx context.Context, o ServerOptions) (*Server, error) {
	o.Database = cmp.Or(o.Database, DefaultDatabase)
	o.Retention = cmp.Or(o.Retention, DefaultRetention)
	o.Workers = cmp.Or(o.Workers, DefaultWorkers)
	o.MaxWritesPerHour = cmp.Or(o.MaxWritesPerHour, DefaultMaxWritesPerHour)
	o.PollInterval = cmp.Or(o.PollInterval, DefaultPollInterval)
	o.Backfill = cmp.Or(o.Backfill, DefaultBackfill)
	o.SweepInterval = cmp.Or(o.SweepInterval, DefaultSweepInterval)
	o.CatchUp = cmp.Or(o.CatchUp, DefaultCatchUp)

	s := &Server{}
	spendWrite := func(ctx context.Context, repo string) error { return s.server.SpendWrite(ctx, repo) }
	bot, ci, err := newBot(o.Options, github.Options{BeforeWrite: spendWrite})
	if err != nil {
		return nil, err
	}
	watched, err := o.watched(ci.Buckets)
	if err := errors.Join(err, o.check()); err != nil {
		return nil, ConfigError{err}
	}
	if s.store, err = store.Open(ctx, o.Database, store.Options{Now: bot.Now, Log: bot.Log}); errors.Is(err, store.ErrRefused) {
		return nil, ConfigError{err}
	} else if err != nil {
		return nil, err
	}
	bot.Trackers.Remember = s.store.SaveBug
	bot.History = history.Stored{Store: s.store, Groups: o.HistoryGroups, Now: bot.Now}
	s.server = server.New(bot, s.store, server.Config{
		Retention: o.Retention, Workers: o.Workers, MaxWritesPerHour: o.MaxWritesPerHour,
		Buckets: o.Buckets, Prow: ci, Watched: watched, PollInterval: o.PollInterval, Backfill: o.Backfill, TrackingRepo: o.TrackingRepo,
		SweepInterval: o.SweepInterval, SweepRepos: o.SweepRepos, CatchUp: o.CatchUp, IsApp: o.GitHub.AppKey != nil,
	})
	return s, nil
}

func (o ServerOptions) watched(buckets *prow.Buckets) (jobs []prow.Location, err error) {
	for _, address := range o.Watch {
		l, err := prow.ParseURL(address)
		if err != nil {
			return nil, fmt.Errorf("watching %s: %w", address, err)
		}
		if !buckets.Allows(l) {
			return nil, fmt.Errorf("watching %s: %w; add --bucket %s", address, prow.ErrNotAllowed, l.Bucket)
		}
		jobs = append(jobs, l.JobLocation())
	}
	return jobs, nil
}

func (o ServerOptions) check() error {
	problems := []error{checkRepoName("the tracking repository", o.TrackingRepo)}
	if o.TrackingRepo != "" && len(o.Watch) == 0 {
		problems = append(problems, errors.New("a tracking repository is given, but no job is watched"))
	}
	if min(o.Workers, o.MaxWritesPerHour, o.Backfill) < 0 || min(o.Retention, o.PollInterval) < 0 {
		problems = append(problems, errors.New("workers, the write cap, backfill, retention and the poll interval cannot be negative"))
	}
	for _, group := range o.HistoryGroups {
		for _, repo := range group {
			problems = append(problems, checkRepoName("a repository that shares history", repo))
		}
	}
	return errors.Join(problems...)
}

// Run works through the queue and keeps the timers until ctx ends. It then lets
// the work in hand finish for up to 20 seconds; the rest stays queued.
func (s *Server) Run(ctx context.Context) error { return s.server.Run(ctx) }

// Handle stores an event that concerns the bot, for Run to work on. It makes a
// Server a [handlers.Sink].
func (s *Server) Handle(ctx context.Context, e handlers.Event) error { return s.server.Handle(ctx, e) }

// Ready returns an error if an event could not be stored now.
func (s *Server) Ready(ctx context.Context) error { return s.store.Ready(ctx) }

// Metrics returns the handler that Prometheus scrapes.
func (s *Server) Metrics() http.Handler {
	return promhttp.HandlerFor(s.server.Metrics.Registry, promhttp.HandlerOpts{})
}

// Dashboard returns the read-only pages of history. They quote private logs and
// ask for no sign-in.
func (s *Server) Dashboard() http.Handler {
	return dashboard.New(s.store, s.pageOptions())
}

// Lens returns a remote lens for Spyglass. It quotes the logs of any run in the allowed
// buckets and has no sign-in, so only Deck should reach it.
func (s *Server) Lens() http.Handler {
	return dashboard.Lens(s.store, s.server.FindForLens, s.pageOptions())
}

func (s *Server) pageOptions() dashboard.Options {
	return dashboard.Options{Now: s.server.Now, Log: s.server.Log, Trackers: s.server.Trackers}
}

// Close releases the database. Run must have returned.
func (s *Server) Close() error { return s.store.Close() }
