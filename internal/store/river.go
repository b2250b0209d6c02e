package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/sirupsen/logrus"
)

const (
	// fetchInterval is how often River looks for jobs. It polls, since it announces
	// neither a job that is woken nor one whose short snooze is over.
	fetchInterval = 25 * time.Millisecond
	// schedulerInterval is how often River's scheduler runs, and how far it looks ahead.
	schedulerInterval = 5 * time.Second
	// keepCompleted is short because nothing reads a completed job.
	keepCompleted = time.Minute

	// repeatAfter spaces out River's complaints: while the database is away, it
	// makes the same one at every fetch.
	repeatAfter = 10 * time.Second
)

// newClient returns a client that inserts, lists and retries jobs, and works none.
func (s *Store) newClient(db *sql.DB) (*river.Client[*sql.Tx], error) {
	return river.NewClient(s.riverDriver(db), &river.Config{
		// A client announces new jobs once in each cooldown. Nobody listens, and on
		// PostgreSQL the commits that announce something take turns.
		FetchCooldown:     time.Hour,
		FetchPollInterval: time.Hour,
		Logger:            s.riverLog(),
		MaxAttempts:       maxAttempts,
	})
}

// newWorkingClient returns a client that hands up to size jobs at once to w. The
// one that is elected leader also schedules jobs, and deletes finished ones.
func (s *Store) newWorkingClient(w river.Worker[taskArgs], size int, drain time.Duration) (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, w)
	return river.NewClient(s.riverDriver(s.writers), &river.Config{
		CompletedJobRetentionPeriod: keepCompleted,
		FetchCooldown:               river.FetchCooldownMin,
		FetchPollInterval:           fetchInterval,
		ID:                          rand.Text(),
		JobTimeout:                  -1,
		Logger:                      s.riverLog(),
		PollOnly:                    true,
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: min(size, river.QueueNumWorkersMax)}},
		SoftStopTimeout:             drain,
		Workers:                     workers,
	})
}

func (s *Store) riverLog() *slog.Logger { return slog.New(&logBridge{log: s.log}) }

// A logBridge passes River's warnings and errors on to logrus.
type logBridge struct {
	log  logrus.FieldLogger
	said sync.Map // message to time.Time
}

func (b *logBridge) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (b *logBridge) WithAttrs([]slog.Attr) slog.Handler               { return b }
func (b *logBridge) WithGroup(string) slog.Handler                    { return b }

func (b *logBridge) Handle(_ context.Context, record slog.Record) error {
	if last, ok := b.said.Load(record.Message); ok && record.Time.Sub(last.(time.Time)) < repeatAfter {
		return nil
	}
	b.said.Store(record.Message, record.Time)
	fields := logrus.Fields{}
	for attr := range record.Attrs {
		fields[attr.Key] = attr.Value.String()
	}
	b.log.WithFields(fields).Warn(record.Message)
	return nil
}
