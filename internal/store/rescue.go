package store

// A working process holds a lease, so its tasks can be taken back within
// seconds of its death. River cannot tell them from tasks that take long.

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// workerLease, with River's ID of a process, names that process's lease. The
// first release takes back the tasks of any process without one.
const workerLease = "store/worker/"

// A rescuer is one process's watch for tasks that nobody is looking after.
type rescuer struct {
	store *Store
	id    string           // of this process
	idle  map[attempt]bool // this process's running jobs that had no handler at the last look
	live  []string         // the processes that were alive when lines were last rescued
}

// rescueRunning takes back the running jobs of processes that have stopped
// beating. It also takes back those of this process that have no handler at two
// looks in a row, as when the database's reply to a fetch was lost.
func (r *rescuer) rescueRunning(ctx context.Context) error {
	var running []*rivertype.JobRow
	err := r.store.eachPage(ctx, []rivertype.JobState{rivertype.JobStateRunning}, func(jobs []*rivertype.JobRow) error {
		running = append(running, jobs...)
		return nil
	})
	if err != nil || len(running) == 0 {
		return err
	}
	live, err := r.store.liveWorkers(ctx) // afterwards, so that it has any process that took one of them
	if err != nil {
		return err
	}
	idle := map[attempt]bool{}
	var stranded []*rivertype.JobRow
	for _, job := range running {
		this, worker := lastAttempt(job), lastWorker(job)
		idle[this] = worker == r.id && !r.store.attempts.has(this)
		if idle[this] && r.idle[this] || worker != r.id && !slices.Contains(live, worker) {
			stranded = append(stranded, job)
		}
	}
	if r.idle = idle; len(stranded) == 0 {
		return nil
	}
	r.store.log.WithField("tasks", len(stranded)).Warn("Taking back tasks that were cut off.")
	return r.store.write(ctx, func(tx session) (err error) {
		for _, job := range stranded {
			err = errors.Join(err, requeue(tx, job))
		}
		return err
	})
}

// rescueLines wakes the jobs that stood in line in a process that has ended. It
// reads the whole queue, so it looks only when a process has come or gone.
func (r *rescuer) rescueLines(ctx context.Context) error {
	live, err := r.store.liveWorkers(ctx)
	if err != nil || slices.Equal(live, r.live) {
		return err
	}
	err = r.store.wakeAll(ctx, func(job *rivertype.JobRow) bool {
		labels, err := labelsOf(job)
		return err == nil && labels.InLine && !slices.Contains(live, lastWorker(job))
	}, waitingStates...)
	if err == nil {
		r.live = live
	}
	return err
}

func (s *Store) liveWorkers(ctx context.Context) ([]string, error) {
	ids, err := collect(s.read(ctx), column[string],
		`SELECT name FROM leases WHERE name LIKE '`+workerLease+`%' AND expires >= `+s.clock+` ORDER BY name`)
	for i, name := range ids {
		ids[i] = strings.TrimPrefix(name, workerLease)
	}
	return ids, err
}

// attempts are those that this process is working on, or has just finished:
// River records outcomes in batches, up to a quarter of a second later.
type attempts struct {
	all sync.Map // attempt to whether it has succeeded
}

// rememberSuccess is ample time for River to record a success.
const rememberSuccess = 2 * time.Second

func (as *attempts) begin(a attempt) { as.all.Store(a, false) }

func (as *attempts) end(a attempt, success bool) {
	if !success {
		as.all.Delete(a)
		return
	}
	as.all.Store(a, true)
	time.AfterFunc(rememberSuccess, func() { as.all.Delete(a) })
}

func (as *attempts) has(a attempt) bool {
	_, ok := as.all.Load(a)
	return ok
}

// done returns the IDs of the jobs that have just succeeded.
func (as *attempts) done() map[int64]bool {
	jobs := map[int64]bool{}
	for a, success := range as.all.Range {
		if success.(bool) {
			jobs[a.(attempt).job] = true
		}
	}
	return jobs
}
