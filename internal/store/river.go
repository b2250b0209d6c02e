package store

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/sirupsen/logrus"
)

// repeatAfter spaces out River's complaints: while the database is away, it
// makes the same one at every fetch.
const repeatAfter = 10 * time.Second

func (s *Store) riverConfig() *river.Config {
	return &river.Config{
		FetchCooldown:     river.FetchCooldownMin,
		FetchPollInterval: fetchInterval,
		JobTimeout:        -1,
		// A leader would schedule, rescue and clean up, all of which admit.go does sooner.
		LeaderElectionDisabled: true,
		Logger:                 s.riverLog(),
		MaxAttempts:            maxAttempts,
		PollOnly:               true,
		Test:                   river.TestConfig{Time: riverClock(s.now)}, // the only way to give River a clock
	}
}

type riverClock func() time.Time

func (c riverClock) Now() time.Time       { return c() }
func (c riverClock) NowOrNil() *time.Time { return new(c()) }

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
