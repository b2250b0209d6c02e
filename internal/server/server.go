// Package server is the bot with a database: it queues events, remembers runs,
// and keeps timers.
package server

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
)

// Config holds a server's settings, checked and with their defaults.
// plugin.ServerOptions describes them.
type Config struct {
	Buckets          []string // as the operator wrote them
	Retention        time.Duration
	Workers          int
	MaxWritesPerHour int

	Prow         source.Prow
	Watched      []prow.Location
	PollInterval time.Duration
	Backfill     int
	TrackingRepo string

	SweepInterval time.Duration
	SweepRepos    []string
	CatchUp       int
	IsApp         bool // each owner has a rate limit of its own
}

// A Server runs a bot from a queue. Several can share one PostgreSQL database.
type Server struct {
	*reconcile.Bot
	config     Config
	store      *store.Store
	recorder   history.Recorder
	heard      sync.Map // the day on which each repository was last noted as sending webhooks
	notedRules sync.Map // by repository, the digest of the rules that noteRules last dealt with
}

// New returns a server, and adds its gauges to the bot's metrics.
func New(bot *reconcile.Bot, db *store.Store, config Config) *Server {
	s := &Server{
		Bot: bot, config: config, store: db,
		recorder: history.Recorder{
			Store: db, Systems: bot.Systems, Rules: bot.Rules, Metrics: bot.Metrics, Reports: &history.Reports{Log: bot.Log}, Now: bot.Now,
		},
	}
	s.registerGauges()
	return s
}

// Run works through the queue and keeps the timers until ctx ends.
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

// SpendWrite holds each repository to its hourly cap, so that no fault of ours can flood it.
func (s *Server) SpendWrite(ctx context.Context, repo string) error {
	ok, retryAt, err := s.store.Spend(ctx, "writes/"+strings.ToLower(repo), s.config.MaxWritesPerHour, time.Hour)
	if err != nil || ok {
		return err
	}
	s.Metrics.CapHits.Inc()
	return postpone.Until(retryAt, "the hourly cap on writes to "+repo+" holds")
}
