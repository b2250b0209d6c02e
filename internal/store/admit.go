package store

// River hands out the tasks that are 'available', oldest first, and knows
// nothing of groups. So tasks wait as 'pending', and this file admits them once
// they are due and their group has room. It also takes back the tasks of dead
// processes, which River could tell from long ones only by their age.

import (
	"context"
	"database/sql"
	"time"
)

const (
	// workerLease prefixes the lease by which a working process shows that it lives.
	workerLease = "store/worker/"

	admitInterval = 200 * time.Millisecond // when nothing has happened in this process
	admitCooldown = 10 * time.Millisecond
	admitBackOff  = 2 * time.Second
)

// nudge brings the next admission forward.
func (s *Store) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (w *worker) keepAdmitting(ctx context.Context) {
	for {
		began := time.Now()
		err := w.admit(ctx)
		rest := max(admitCooldown, min(time.Since(began), admitInterval))
		if err != nil && ctx.Err() == nil {
			w.store.log.WithError(err).Warn("Could not admit tasks.")
			rest = admitBackOff
		}
		if !sleep(ctx, rest) {
			return
		}
		select {
		case <-w.store.wake:
		case <-time.After(admitInterval):
		case <-ctx.Done():
		}
	}
}

// admit makes due tasks available, as far as each group's share allows. The
// workers are divided as if one more group were busy, which leaves room for a
// newcomer however long the running tasks take. Replicas that admit at the same
// moment pick the same oldest tasks, so they need no lock.
func (w *worker) admit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	s, db := w.store, w.store.read(ctx)
	now := s.riverTime(s.now())
	if err := s.parkPostponed(ctx, now); err != nil {
		return err
	}
	due, err := s.groupsWithDueTasks(db, now)
	if err != nil || len(due) == 0 {
		return err
	}
	admitted := map[string]int{}
	for _, group := range due {
		admitted[group] = 0
	}
	err = db.each(`SELECT `+taskGroup+` FROM river_job WHERE state IN ('available', 'running')`, nil, func(rows *sql.Rows) error {
		var group string
		err := rows.Scan(&group)
		admitted[group]++
		return err
	})
	if err != nil {
		return err
	}
	var replicas int
	err = db.row(`SELECT count(*) FROM leases WHERE name LIKE '` + workerLease + `%' AND expires >= ` + s.clock).Scan(&replicas)
	if err != nil {
		return err
	}
	share := max(1, w.size*max(1, replicas)/(len(admitted)+1))

	var chosen []int64
	for _, group := range due {
		if room := share - admitted[group]; room > 0 {
			ids, err := collect(db, column[int64], `SELECT id FROM river_job WHERE state = 'pending' AND `+taskGroup+` = $1
				AND scheduled_at <= $2 ORDER BY scheduled_at, id LIMIT $3`, group, now, room)
			if err != nil {
				return err
			}
			chosen = append(chosen, ids...)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	return s.write(ctx, func(tx session) error {
		var p params
		return tx.exec(`UPDATE river_job SET state = 'available' WHERE CAST(state AS TEXT) = 'pending' AND id IN `+list(&p, chosen), p...)
	})
}

// parkPostponed returns the tasks that River has put off, after a snooze or an
// error, to those that wait for admission.
func (s *Store) parkPostponed(ctx context.Context, now any) error {
	const postponed = `state IN ('scheduled', 'retryable', 'available') AND (state <> 'available' OR scheduled_at > $1)`
	var found bool
	err := s.read(ctx).row(`SELECT EXISTS (SELECT 1 FROM river_job WHERE `+postponed+`)`, now).Scan(&found)
	if err != nil || !found {
		return err
	}
	return s.write(ctx, func(tx session) error {
		return tx.exec(`UPDATE river_job SET state = 'pending' WHERE `+postponed, now)
	})
}

// groupsWithDueTasks hops through the index from one group to the next, so that
// its cost does not grow with a backlog.
func (s *Store) groupsWithDueTasks(db session, now any) ([]string, error) {
	const waiting = `FROM river_job WHERE state = 'pending'`
	return collect(db, column[string], `WITH RECURSIVE busy (name) AS (
			SELECT (SELECT `+taskGroup+` `+waiting+` ORDER BY 1 LIMIT 1)
			UNION ALL
			SELECT (SELECT `+taskGroup+` `+waiting+` AND `+taskGroup+` > busy.name ORDER BY 1 LIMIT 1)
			FROM busy WHERE name IS NOT NULL)
		SELECT name FROM busy
		WHERE (SELECT scheduled_at `+waiting+` AND `+taskGroup+` = busy.name ORDER BY 1 LIMIT 1) <= $1`, now)
}

// keepAlive beats for this process's tasks, and rescues those that nobody runs.
func (w *worker) keepAlive(ctx context.Context, alive *Lease) {
	var idle map[attempt]bool
	for sleep(ctx, w.store.ttl/beatsPerTTL) {
		err := w.store.write(ctx, alive.take)
		if err == nil {
			idle, err = w.rescue(ctx, idle)
		}
		if err != nil && ctx.Err() == nil {
			w.store.log.WithError(err).Warn("Could not look after running tasks.")
		}
	}
}

// rescue takes back tasks that are marked as running, but whose process has
// stopped beating. It also takes back those of this process that had no handler
// both now and at the last beat, as when the database's reply to a fetch was
// lost. It returns the ones that have none now.
func (w *worker) rescue(ctx context.Context, idleBefore map[attempt]bool) (map[attempt]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, w.store.ttl/beatsPerTTL) // the next beat must not wait
	defer cancel()
	s, idle := w.store, map[attempt]bool{}
	var stranded []int64
	err := s.read(ctx).each(`SELECT id, attempted_at FROM river_job WHERE state = 'running' AND `+s.lastWorker+` = $1`,
		[]any{w.id}, func(rows *sql.Rows) error {
			var id int64
			var at time.Time
			err := rows.Scan(&id, &at)
			this := attempt{id, at.UnixMilli()}
			if _, running := w.running.Load(this); !running {
				idle[this] = true
				if idleBefore[this] {
					stranded = append(stranded, id)
				}
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	var rescued int64
	err = s.write(ctx, func(tx session) (err error) {
		var p params
		rescued, err = tx.changed(`UPDATE river_job SET state = 'pending' WHERE state = 'running' AND (id IN `+list(&p, stranded)+`
			OR NOT EXISTS (SELECT 1 FROM leases WHERE name = '`+workerLease+`' || `+s.lastWorker+` AND expires >= `+s.clock+`))`, p...)
		return err
	})
	if err == nil && rescued > 0 {
		s.log.WithField("tasks", rescued).Warn("Took back tasks that were cut off.")
		s.nudge()
	}
	return idle, err
}
