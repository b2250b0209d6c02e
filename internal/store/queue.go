package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"
)

// Where a task's group and key are found in River's table.
const (
	taskGroup = `(metadata ->> 'group')`
	taskKey   = `(metadata ->> 'key')`
)

// A Task is a piece of work that is done at least once.
type Task struct {
	Payload []byte
	// Group is whose work this is, usually a repository. Groups share the
	// workers, and one never has more than half of them.
	Group string
	At    time.Time // not before; zero means at once
	// Key, if set, drops the task when an equal one has yet to start: one with
	// that Key and the same At, or with that Key and, like this one, already due.
	Key string

	// Work sets these.
	Enqueued time.Time
	Attempt  int // from 1; a Snooze does not count
}

// taskArgs and taskLabels are a Task as River stores it. Their JSON is part of
// the schema.
type taskArgs struct {
	Payload []byte `json:"payload"`
}

func (taskArgs) Kind() string { return "task" }

type taskLabels struct {
	Group string `json:"group"`
	Key   string `json:"key,omitempty"`
}

// Enqueue stores a task. Once it returns nil, the task survives a crash.
func (s *Store) Enqueue(ctx context.Context, task Task) error {
	labels, err := json.Marshal(taskLabels{Group: storableName(task.Group), Key: storableName(task.Key)})
	if err != nil {
		return err
	}
	err = s.write(ctx, func(tx session) error {
		at, sameTime := task.At, "="
		if now := s.now(); !at.After(now) {
			at, sameTime = now, "<="
		}
		if task.Key != "" {
			var waiting bool
			// The state is left out of the index's reach: the key is far more selective.
			err := tx.row(`SELECT EXISTS (SELECT 1 FROM river_job WHERE `+taskKey+` = $1 AND scheduled_at `+sameTime+` $2
				AND CAST(state AS TEXT) IN ('pending', 'available'))`, task.Key, s.riverTime(at)).Scan(&waiting)
			if err != nil || waiting {
				return err
			}
		}
		_, err := s.inserter.InsertTx(tx.ctx, tx.on.(*sql.Tx), taskArgs{task.Payload},
			&river.InsertOpts{Metadata: labels, Pending: true, ScheduledAt: at})
		return err
	})
	s.nudge()
	return wrap("queueing a task", err)
}

// Snooze returns an error with which a handler asks to get its task again at
// until, without spending an attempt. It may be wrapped.
func Snooze(until time.Time) error { return snooze{until} }

type snooze struct{ until time.Time }

func (e snooze) Error() string { return "snoozed until " + e.until.UTC().Format(time.RFC3339) }

// QueueStats describes the queue of all replicas together.
type QueueStats struct {
	Due     int // could start now
	Delayed int // waiting for their time, or to be retried
	Running int
	Oldest  time.Duration // how long the longest-due task has been due
}

// QueueStats measures the queue.
func (s *Store) QueueStats(ctx context.Context) (QueueStats, error) {
	const waiting = `state IN ('pending', 'available', 'scheduled', 'retryable')`
	var stats QueueStats
	now := s.now()
	err := s.read(ctx).row(`SELECT
		count(*) FILTER (WHERE state <> 'running' AND scheduled_at <= $1),
		count(*) FILTER (WHERE state <> 'running' AND scheduled_at > $1),
		count(*) FILTER (WHERE state = 'running')
		FROM river_job WHERE state = 'running' OR `+waiting, s.riverTime(now)).Scan(&stats.Due, &stats.Delayed, &stats.Running)
	if err != nil || stats.Due == 0 {
		return stats, wrap("measuring the queue", err)
	}
	oldest := now
	err = s.read(ctx).row(`SELECT scheduled_at FROM river_job WHERE ` + waiting + ` ORDER BY scheduled_at LIMIT 1`).Scan(&oldest)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	stats.Oldest = max(0, now.Sub(oldest))
	return stats, wrap("measuring the queue", err)
}
