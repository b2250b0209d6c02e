package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/sirupsen/logrus"
)

const (
	defaultWorkers = 32
	defaultDrain   = 20 * time.Second // within Kubernetes' 30 seconds of grace

	// Each failure adds retryStep to the wait, up to maxRetryWait, so
	// maxAttempts last about 11 hours.
	retryStep    = 500 * time.Millisecond
	maxRetryWait = time.Minute
	maxAttempts  = 720

	fetchInterval = 25 * time.Millisecond
)

// WorkOptions adjust Work. The zero value is ready for use.
type WorkOptions struct {
	Workers int // tasks at once in this process; 32 by default
	// Drain is how long running tasks may go on once Work's context has ended;
	// 20 seconds by default. Then their contexts are cancelled, and they return
	// to the queue.
	Drain time.Duration
}

// Work hands tasks to handle as they come due, until ctx ends and the running
// ones have drained. A task whose handler returns an error or panics is tried
// again, soon at first and then every minute, for about 11 hours. A task may
// run for as long as it likes; if its process dies, it is handed out again.
func (s *Store) Work(ctx context.Context, opts WorkOptions, handle func(context.Context, Task) error) error {
	w := &worker{store: s, handle: handle, id: rand.Text(), size: cmp.Or(opts.Workers, defaultWorkers)}
	config := s.riverConfig()
	config.ID = w.id
	config.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: w.size}}
	config.SoftStopTimeout = cmp.Or(opts.Drain, defaultDrain)
	config.Workers = river.NewWorkers()
	river.AddWorker(config.Workers, w)
	client, err := river.NewClient(s.driver, config)
	if err != nil {
		return fmt.Errorf("starting workers: %w", err)
	}

	// The heartbeat starts before the first task and outlasts the drain.
	alive := &Lease{store: s, key: workerLease + w.id, holder: w.id}
	defer alive.release(ctx)
	keeping, stop := context.WithCancel(context.WithoutCancel(ctx))
	var keepers sync.WaitGroup
	defer keepers.Wait()
	defer stop()
	if err = s.write(ctx, alive.take); err == nil {
		keepers.Go(func() { w.keepAlive(keeping, alive) })
		keepers.Go(func() { w.keepAdmitting(keeping) })
		err = client.Start(ctx)
	}
	if err == nil {
		<-client.Stopped()
	} else if ctx.Err() == nil {
		return fmt.Errorf("starting workers: %w", err)
	}
	return nil
}

// A worker runs one process's tasks for River.
type worker struct {
	river.WorkerDefaults[taskArgs]
	store   *Store
	handle  func(context.Context, Task) error
	id      string
	size    int
	running sync.Map // of attempt
}

// An attempt is one handing-out of a task.
type attempt struct {
	task int64
	at   int64 // in Unix milliseconds
}

// NextRetry implements river.Worker.
func (w *worker) NextRetry(job *river.Job[taskArgs]) time.Time {
	return w.store.now().Add(min(time.Duration(job.Attempt)*retryStep, maxRetryWait))
}

// Work implements river.Worker.
func (w *worker) Work(ctx context.Context, job *river.Job[taskArgs]) error {
	this := attempt{job.ID, job.AttemptedAt.UnixMilli()}
	w.running.Store(this, nil)
	defer w.running.Delete(this)
	defer w.store.nudge()

	var labels taskLabels
	if err := json.Unmarshal(job.Metadata, &labels); err != nil {
		return fmt.Errorf("reading a task: %w", err)
	}
	log := w.store.log.WithFields(logrus.Fields{"task": job.ID, "group": labels.Group, "attempt": job.Attempt})
	if job.Attempt > job.MaxAttempts { // its last attempt ended with its process
		log.Error("A task failed for the last time.")
		return w.finish(ctx, job.ID)
	}
	err := w.call(ctx, Task{
		Payload: job.Args.Payload, Group: labels.Group, Key: labels.Key,
		At: job.ScheduledAt, Enqueued: job.CreatedAt, Attempt: job.Attempt,
	})
	if later, ok := errors.AsType[snooze](err); ok {
		return river.JobSnooze(max(0, later.until.Sub(w.store.now())))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return river.JobSnooze(0) // the drain ran out, which is not the task's fault
	case err != nil && job.Attempt < job.MaxAttempts:
		log.WithError(err).Warn("A task failed and will be tried again.")
		return err
	case err != nil:
		log.WithError(err).Error("A task failed for the last time.")
	}
	return w.finish(ctx, job.ID)
}

// finish deletes a task. River would mark it completed up to a quarter of a
// second later, and until then it would count against its group.
func (w *worker) finish(ctx context.Context, id int64) error {
	return w.store.write(context.WithoutCancel(ctx), func(tx session) error {
		return tx.exec(`DELETE FROM river_job WHERE id = $1`, id)
	})
}

func (w *worker) call(ctx context.Context, task Task) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return w.handle(ctx, task)
}
