package store

import (
	"cmp"
	"context"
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

	// spareWorkers are River's workers beyond ours. While all of ours are busy,
	// they go on putting a backlog in line, and so reach what is behind it.
	spareWorkers = 16
)

var errCutOff = errors.New("its last attempt ended with its process")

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
	size := cmp.Or(opts.Workers, defaultWorkers)
	w := &worker{
		store: s, handle: handle, stopping: ctx.Done(),
		shares: shares{workers: size, groups: map[string]*group{}}, busy: make(chan struct{}, size),
	}
	client, err := s.newWorkingClient(w, size+spareWorkers, cmp.Or(opts.Drain, defaultDrain))
	if err != nil {
		return fmt.Errorf("starting workers: %w", err)
	}

	// The heartbeat starts before the first task and outlasts the drain.
	alive := &Lease{store: s, key: workerLease + client.ID(), holder: client.ID()}
	defer alive.release(ctx)
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	working, stopWorking := context.WithCancel(ctx)
	var chores sync.WaitGroup
	defer chores.Wait()
	defer stopBeating()
	defer stopWorking()
	if err = alive.take(ctx); err == nil {
		beat, rescuer := s.ttl/beatsPerTTL, &rescuer{store: s, id: client.ID()}
		chores.Go(func() { s.repeat(beating, beat, "show that this process lives", alive.take) })
		chores.Go(func() { s.repeat(working, beat, "look after running tasks", rescuer.rescueRunning) })
		chores.Go(func() { s.repeat(working, beat, "look after tasks in line", rescuer.rescueLines) })
		chores.Go(func() { s.repeat(working, fetchInterval, "wake the next tasks in line", w.wakeNextInLine) })
		chores.Go(func() { s.repeat(working, pendingInterval, "wake pending tasks", s.wakePending) })
		chores.Go(func() { s.repeat(working, clockInterval, "follow the clock", s.followClock) })
		err = client.Start(ctx)
	}
	if err == nil {
		<-client.Stopped()
	} else if ctx.Err() == nil {
		return fmt.Errorf("starting workers: %w", err)
	}
	return nil
}

// repeat does a chore at once, and again after each pause, until ctx ends.
func (s *Store) repeat(ctx context.Context, pause time.Duration, what string, chore func(context.Context) error) {
	for {
		bounded, cancel := context.WithTimeout(ctx, databaseTimeout)
		err := chore(bounded)
		cancel()
		rest := pause
		if err != nil && ctx.Err() == nil {
			s.log.WithError(err).Warn("Could not " + what + ".")
			rest = max(pause, s.ttl/beatsPerTTL)
		}
		if !sleep(ctx, rest) {
			return
		}
	}
}

// A worker runs one process's tasks for River.
type worker struct {
	river.WorkerDefaults[taskArgs]
	store    *Store
	handle   func(context.Context, Task) error
	stopping <-chan struct{} // closed when no more tasks are to start
	shares   shares
	busy     chan struct{} // holds a token for each task in its handler
}

func retryWait(job *river.Job[taskArgs]) time.Duration {
	return min(time.Duration(job.Attempt)*retryStep, maxRetryWait)
}

// NextRetry implements river.Worker.
func (w *worker) NextRetry(job *river.Job[taskArgs]) time.Time { return time.Now().Add(retryWait(job)) }

// Work implements river.Worker.
func (w *worker) Work(ctx context.Context, job *river.Job[taskArgs]) (err error) {
	this := lastAttempt(job.JobRow)
	w.store.attempts.begin(this)
	defer func() { w.store.attempts.end(this, err == nil) }()

	labels, err := labelsOf(job.JobRow)
	if err != nil {
		return err
	}
	now := w.store.now()
	due := cmp.Or(labels.Due, now)
	if due.After(now) {
		return w.snooze(ctx, due)
	}
	if !w.shares.enter(labels.Group, this) {
		return cmp.Or(relabel(ctx, due, true), river.JobSnooze(lineSnooze))
	}
	defer w.shares.leave(labels.Group)
	select {
	case w.busy <- struct{}{}:
		defer func() { <-w.busy }()
	case <-w.stopping:
		return w.snooze(ctx, due)
	}

	err = errCutOff
	if job.Attempt <= job.MaxAttempts {
		err = w.call(ctx, Task{
			Payload: job.Args.Payload, Group: labels.Group, Key: labels.Key, At: due, Enqueued: labels.Enqueued, Attempt: job.Attempt,
		})
	}
	log := w.store.log.WithError(err).WithFields(logrus.Fields{"task": job.ID, "group": labels.Group, "attempt": job.Attempt})
	switch later, snoozed := errors.AsType[snooze](err); {
	case err == nil:
		return nil
	case snoozed:
		return w.snooze(ctx, later.until)
	case ctx.Err() != nil: // the drain ran out, which is not the task's fault
		return w.snooze(ctx, due)
	case job.Attempt >= job.MaxAttempts:
		log.Error("A task failed for the last time.")
	default:
		log.Warn("A task failed and will be tried again.")
	}
	// River stores the error's text, which may quote a stranger's.
	return cmp.Or(relabel(ctx, w.store.now().Add(retryWait(job)), false), errors.New(storableName(err.Error())))
}

// snooze returns what puts a job off until a time by the Store's clock.
func (w *worker) snooze(ctx context.Context, until time.Time) error {
	return cmp.Or(relabel(ctx, until, false), river.JobSnooze(max(0, until.Sub(w.store.now()))))
}

func (w *worker) call(ctx context.Context, task Task) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return w.handle(ctx, task)
}
