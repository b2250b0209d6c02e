package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// A Task is a piece of work that is done at least once.
type Task struct {
	Payload []byte
	// Group is whose work this is, usually a repository. Groups share the
	// workers, and one never has more than half of them.
	Group string
	At    time.Time // not before; zero means at once
	// Key, if set, drops the task when an equal one is waiting: one that was given
	// that Key and the same At, or that Key and, like this one, no time to wait
	// for. A task that is running drops none.
	Key string

	// Work sets these.
	Enqueued time.Time
	Attempt  int // from 1; a Snooze does not count
}

// Enqueue stores a task. Once it returns nil, the task survives a crash.
func (s *Store) Enqueue(ctx context.Context, task Task) error {
	now := s.now()
	labels := taskLabels{Group: storableName(task.Group), Key: storableName(task.Key), Enqueued: now, Due: now}
	args, opts := taskArgs{Payload: task.Payload}, &river.InsertOpts{}
	if task.Key != "" {
		args.Key, opts.UniqueOpts = labels.Key, river.UniqueOpts{ByArgs: true, ByState: unfinishedStates}
	}
	if wait := task.At.Sub(now); wait > 0 {
		labels.Due, args.At = task.At, task.At.UnixMilli()
		// The scheduler would be late for a nearer time. Such a task is handed out
		// at once, and snoozes, which is exact.
		if wait > schedulerInterval {
			opts.ScheduledAt = time.Now().Add(wait)
		}
	}
	var err error
	if opts.Metadata, err = json.Marshal(labels); err == nil {
		err = s.write(ctx, func(tx session) error { return s.insertTask(tx, args, opts) })
	}
	return wrap("queueing a task", err)
}

// insertTask inserts a task unless its equal is waiting. River also takes a
// running job for an equal, though that may have looked before the news came.
// The task then goes in as that job's follower, of which one may wait too.
func (s *Store) insertTask(tx session, args taskArgs, opts *river.InsertOpts) error {
	for {
		result, err := s.tasks.InsertTx(tx.ctx, tx.on.(*sql.Tx), args, opts)
		if err != nil || !result.UniqueSkippedAsDuplicate || result.Job.State != rivertype.JobStateRunning {
			return err
		}
		args.Follows = result.Job.ID
	}
}

// Snooze returns an error with which a handler asks to get its task again at
// until, without spending an attempt. It may be wrapped.
func Snooze(until time.Time) error { return snooze{until} }

type snooze struct{ until time.Time }

func (e snooze) Error() string { return "snoozed until " + e.until.UTC().Format(time.RFC3339) }

// QueueStats describes the queue of all replicas together.
type QueueStats struct {
	Due     int // could start now, or wait only for their group's turn
	Delayed int // waiting for their time, or to be retried
	Running int
	Oldest  time.Duration // how long the longest-due task has been due
}

// QueueStats measures the queue.
func (s *Store) QueueStats(ctx context.Context) (QueueStats, error) {
	var stats QueueStats
	// Taken first, so that whatever these tasks queued is in the count.
	done, now := s.attempts.done(), s.now()
	err := eachUnfinishedJob(s.read(ctx), func(id int64, running bool, due time.Time) {
		switch {
		case done[id]:
		case running:
			stats.Running++
		case due.After(now):
			stats.Delayed++
		default:
			stats.Due++
			stats.Oldest = max(stats.Oldest, now.Sub(due))
		}
	})
	if err != nil {
		return QueueStats{}, fmt.Errorf("measuring the queue: %w", err)
	}
	return stats, nil
}
