package server

import (
	"context"
	"time"
)

const (
	// tick is how often timers consult the clock.
	tick          = 200 * time.Millisecond
	pruneInterval = time.Hour
	// firstChores leaves a restarted server time for its backlog, before it prunes
	// or looks for the events that were dropped while it was away.
	firstChores = time.Minute
)

// A timer is work that one replica does every so often.
type timer struct {
	name         string
	first, every time.Duration
	do           func(context.Context) error
}

func (s *Server) timers() []timer {
	timers := []timer{{"prune", firstChores, pruneInterval, func(ctx context.Context) error {
		_, err := s.store.Prune(ctx, s.config.Retention)
		return err
	}}}
	if len(s.config.Watched) > 0 {
		timers = append(timers, timer{"poll", 0, s.config.PollInterval, s.poll})
	}
	if every := s.config.SweepInterval; every > 0 {
		timers = append(timers, timer{"sweep", min(firstChores, every), every, s.sweep})
	}
	return timers
}

// keep runs a timer until ctx ends. Each period's turn goes to the replica that
// first takes it from the database.
func (s *Server) keep(ctx context.Context, t timer) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for due := s.Now().Add(t.first); ; {
		if now := s.Now(); !now.Before(due) {
			ours, next, err := s.store.Spend(ctx, s.documentKey("timer/"+t.name), 1, t.every)
			if due = next; ours {
				due, err = now.Add(t.every), t.do(ctx)
			}
			if err != nil && ctx.Err() == nil {
				s.Log.WithError(err).WithField("timer", t.name).Warn("Periodic work failed.")
				due = now.Add(t.every)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}
