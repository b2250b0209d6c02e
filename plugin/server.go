package plugin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/store"
)

// A Server is the bot with a database: it queues events, remembers runs, and
// keeps timers. Several can share one PostgreSQL database.
type Server struct {
	*bot
	config  ServerOptions
	store   *store.Store
	watched []prow.Location
	heard   sync.Map // the day on which each repository was last noted as sending webhooks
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

	s := &Server{config: o}
	var err error
	if s.bot, err = newBot(o.Options, github.Options{BeforeWrite: s.spendWrite}); err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, ConfigError{err}
	}
	if s.store, err = store.Open(ctx, o.Database, store.Options{Now: s.now, Log: s.log}); errors.Is(err, store.ErrRefused) {
		return nil, ConfigError{err}
	} else if err != nil {
		return nil, err
	}
	s.history = storedHistory{store: s.store, groups: o.HistoryGroups, now: s.now}
	s.registerGauges()
	return s, nil
}

func (s *Server) check() error {
	o := s.config
	problems := []error{checkRepoName("the tracking repository", o.TrackingRepo), s.parseWatched()}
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
func (s *Server) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var timers sync.WaitGroup
	defer timers.Wait()
	defer stop()
	for _, t := range s.timers() {
		timers.Go(func() { s.keep(ctx, t) })
	}
	return s.store.Work(ctx, store.WorkOptions{Workers: s.config.Workers}, s.work)
}

// Ready returns an error if an event could not be stored now.
func (s *Server) Ready(ctx context.Context) error { return s.store.Ready(ctx) }

// Metrics returns the handler that Prometheus scrapes.
func (s *Server) Metrics() http.Handler {
	return promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})
}

// Dashboard returns the read-only pages of history. They quote private logs and
// ask for no sign-in.
func (s *Server) Dashboard() http.Handler {
	return dashboard.New(s.store, dashboard.Options{Now: s.now, Log: s.log})
}

// Close releases the database. Run must have returned.
func (s *Server) Close() error { return s.store.Close() }

// spendWrite holds each repository to its hourly cap, so that no fault of ours can flood it.
func (s *Server) spendWrite(ctx context.Context, repo string) error {
	ok, retryAt, err := s.store.Spend(ctx, "writes/"+strings.ToLower(repo), s.config.MaxWritesPerHour, time.Hour)
	if err != nil || ok {
		return err
	}
	s.metrics.capHits.Inc()
	return notBefore{retryAt, "the hourly cap on writes to " + repo + " holds"}
}
