package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

const (
	jobsPerPage = 200 // also bounds a transaction, so that webhooks are not held up

	pendingInterval = time.Second
	// clockInterval is how often the Store's clock is compared with the real one,
	// and by how much they may differ.
	clockInterval = 25 * time.Millisecond
)

// wakePending starts the tasks of the first release when they are due. That
// kept them 'pending', a state that River's scheduler leaves alone. A replica of
// that release does so with ours too, for as long as it runs.
func (s *Store) wakePending(ctx context.Context) error {
	now := s.now()
	return s.wakeAll(ctx, func(job *rivertype.JobRow) bool { return !job.ScheduledAt.After(now) }, rivertype.JobStatePending)
}

// followClock serves a Store that was given a clock of its own. River waits by
// the real one, so this wakes the tasks that are due sooner by the Store's. One
// that is due later snoozes again when it is handed out.
func (s *Store) followClock(ctx context.Context) error {
	now := s.now()
	if time.Since(now).Abs() < clockInterval {
		return nil
	}
	return s.wakeAll(ctx, func(job *rivertype.JobRow) bool {
		labels, err := labelsOf(job)
		return err == nil && !labels.InLine && !labels.Due.IsZero() && !labels.Due.After(now)
	}, waitingStates...)
}

// wakeAll makes available the jobs in some states that are wanted.
func (s *Store) wakeAll(ctx context.Context, wanted func(*rivertype.JobRow) bool, states ...rivertype.JobState) error {
	return s.eachPage(ctx, states, func(jobs []*rivertype.JobRow) error {
		var ids []int64
		for _, job := range jobs {
			if asleep(job) && wanted(job) {
				ids = append(ids, job.ID)
			}
		}
		return s.wake(ctx, ids, wanted)
	})
}

// wake reads the unfinished jobs among ids, and makes available those that are
// wanted and asleep. They are read afresh, since River would also retry a job
// that has been finished.
func (s *Store) wake(ctx context.Context, ids []int64, wanted func(*rivertype.JobRow) bool) error {
	if len(ids) == 0 {
		return nil
	}
	return s.write(ctx, func(db session) error {
		tx := db.on.(*sql.Tx)
		found, err := s.tasks.JobListTx(db.ctx, tx, river.NewJobListParams().IDs(ids...).States(unfinishedStates...).First(len(ids)))
		if err != nil {
			return err
		}
		for _, job := range found.Jobs {
			if wanted(job) && asleep(job) {
				if _, err := s.tasks.JobRetryTx(db.ctx, tx, job.ID); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// asleep reports whether an unfinished job is neither running nor ready to be fetched.
func asleep(job *rivertype.JobRow) bool {
	if job.State == rivertype.JobStateAvailable {
		return job.ScheduledAt.After(time.Now())
	}
	return job.State != rivertype.JobStateRunning
}

// eachPage visits all the jobs in some states, oldest first.
func (s *Store) eachPage(ctx context.Context, states []rivertype.JobState, visit func([]*rivertype.JobRow) error) error {
	for params := river.NewJobListParams().States(states...).First(jobsPerPage); ; {
		page, err := s.taskReader.JobList(ctx, params)
		if err == nil {
			err = visit(page.Jobs)
		}
		if err != nil || len(page.Jobs) < jobsPerPage {
			return err
		}
		params = params.After(page.LastCursor)
	}
}
