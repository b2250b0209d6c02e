package store_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

const shortTTL = 2 * time.Second

// work runs workers until the test ends or stop is called.
func work(t testing.TB, s *store.Store, opts store.WorkOptions, handle func(context.Context, store.Task) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- s.Work(ctx, opts, handle) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

func receive[T any](t testing.TB, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return v
}

func stats(t testing.TB, s *store.Store) store.QueueStats {
	t.Helper()
	got, err := s.QueueStats(t.Context())
	check(t, err)
	return got
}

func awaitStats(t testing.TB, s *store.Store, want store.QueueStats) {
	t.Helper()
	eventually(t, fmt.Sprintf("the queue is %+v", want), func() bool {
		got := stats(t, s)
		got.Oldest = 0
		return got == want
	})
}

func TestDelaySnoozeAndRetry(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		clock := storetest.NewClock(epoch)
		s := storetest.Open(t, dsn, store.Options{Now: clock.Now})
		steps := []struct {
			wait    time.Duration
			attempt int
			end     func() error
		}{
			{10 * time.Minute, 1, func() error { return fmt.Errorf("late: %w", store.Snooze(clock.Now().Add(time.Hour))) }},
			{time.Hour, 1, func() error { return store.Snooze(clock.Now().Add(time.Second)) }},
			{time.Second, 1, func() error { return errors.New("GitHub is down") }},
			{500 * time.Millisecond, 2, func() error { panic("a bug") }},
			{time.Second, 3, func() error { return nil }},
		}
		var calls atomic.Int32
		handled := make(chan store.Task, len(steps))
		work(t, s, store.WorkOptions{}, func(_ context.Context, task store.Task) error {
			handled <- task
			return steps[calls.Add(1)-1].end()
		})
		check(t, s.Enqueue(t.Context(), store.Task{Payload: []byte("\x00\xff"), Group: "o/r", At: epoch.Add(steps[0].wait)}))
		for i, step := range steps {
			clock.Advance(step.wait - time.Millisecond)
			awaitStats(t, s, store.QueueStats{Delayed: 1})
			equal(t, "calls before the time", int(calls.Load()), i)
			clock.Advance(time.Millisecond)
			task := receive(t, handled)
			if task.Attempt != step.attempt || !task.Enqueued.Equal(epoch) || string(task.Payload) != "\x00\xff" || task.Group != "o/r" {
				t.Fatalf("call %d got %+v, want attempt %d of the task as enqueued", i+1, task, step.attempt)
			}
			eventually(t, "the call has ended", func() bool { return stats(t, s).Running == 0 })
		}
		awaitStats(t, s, store.QueueStats{})
	})
}

func TestTaskIsGivenUp(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{})
		check(t, s.Enqueue(t.Context(), store.Task{Group: "spent by crashes"}))
		execSQL(t, dsn, `UPDATE river_job SET attempt = 1`)
		check(t, s.Enqueue(t.Context(), store.Task{Group: "one left"}))
		execSQL(t, dsn, `UPDATE river_job SET attempt = attempt + max_attempts - 1`)
		var calls atomic.Int32
		work(t, s, store.WorkOptions{}, func(context.Context, store.Task) error { calls.Add(1); return errors.New("never works") })
		awaitStats(t, s, store.QueueStats{})
		equal(t, "calls", calls.Load(), 1)
	})
}

func TestKeyDropsOnlyWhatIsWaiting(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		clock := storetest.NewClock(epoch)
		s := storetest.Open(t, dsn, store.Options{Now: clock.Now})
		later := epoch.Add(time.Hour)
		for _, task := range []store.Task{{Key: "a", At: later}, {Key: "a"}, {Key: "a"}, {Key: "a", At: later}, {Key: "b"}, {}, {}} {
			check(t, s.Enqueue(t.Context(), task))
			clock.Advance(time.Second)
		}
		if got, want := stats(t, s), (store.QueueStats{Due: 4, Delayed: 1, Oldest: 6 * time.Second}); got != want {
			t.Fatalf("queue = %+v, want %+v", got, want)
		}
	})
}

// No worker runs here: even one that is draining may fetch the first news before the second comes.
func TestNewsDuringATaskWaitsOnce(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{Now: storetest.NewClock(epoch).Now})
		check(t, s.Enqueue(t.Context(), store.Task{Key: "a"}))
		for running := 1; running <= 2; running++ {
			execSQL(t, dsn, `UPDATE river_job SET state = 'running'`)
			check(t, s.Enqueue(t.Context(), store.Task{Key: "a"}))
			check(t, s.Enqueue(t.Context(), store.Task{Key: "a"}))
			equal(t, "queue", stats(t, s), store.QueueStats{Due: 1, Running: running})
		}
	})
}

func TestNewsDuringATaskIsHandled(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{})
		check(t, s.Enqueue(t.Context(), store.Task{Key: "a", Payload: []byte("first")}))
		handled, queued := make(chan string, 2), make(chan struct{})
		work(t, s, store.WorkOptions{}, func(ctx context.Context, task store.Task) error {
			handled <- string(task.Payload)
			select {
			case <-queued:
			case <-ctx.Done():
			}
			return nil
		})
		equal(t, "task", receive(t, handled), "first")
		check(t, s.Enqueue(t.Context(), store.Task{Key: "a", Payload: []byte("news")}))
		close(queued)
		equal(t, "task", receive(t, handled), "news")
	})
}

func TestOneGroupCannotStarveAnother(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{})
		for range 40 {
			check(t, s.Enqueue(t.Context(), store.Task{Group: "o/huge"}))
		}
		release, small := make(chan struct{}), make(chan struct{})
		work(t, s, store.WorkOptions{Workers: 8}, func(_ context.Context, task store.Task) error {
			if task.Group == "o/small" {
				close(small)
			} else {
				<-release
			}
			return nil
		})
		awaitStats(t, s, store.QueueStats{Due: 36, Running: 4})
		check(t, s.Enqueue(t.Context(), store.Task{Group: "o/small"}))
		receive(t, small)
		close(release)
		awaitStats(t, s, store.QueueStats{})
	})
}

func TestOneWorkerTakesGroupsInTurn(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{})
		check(t, s.Enqueue(t.Context(), store.Task{Group: "o/huge"}))
		doubleQueue(t, dsn, 8)
		check(t, s.Enqueue(t.Context(), store.Task{Group: "o/small"}))
		proceed, small := make(chan struct{}), make(chan struct{})
		work(t, s, store.WorkOptions{Workers: 1, Drain: time.Millisecond}, func(ctx context.Context, task store.Task) error {
			select {
			case <-proceed:
			case <-ctx.Done():
			}
			if task.Group == "o/small" {
				close(small)
			}
			return nil
		})
		// The totals cannot tell this, since a task also counts as running while it is turned away.
		eventually(t, "the small one has the worker or waits for it", func() bool {
			return must(s.CountRows(t.Context(), `river_job WHERE state = 'running' AND id = (SELECT max(id) FROM river_job)`)) == 1
		})
		for ahead := 0; ahead < 10; ahead++ {
			select {
			case proceed <- struct{}{}:
			case <-small:
				return
			}
		}
		t.Error("the small group waits behind the backlog")
	})
}

// doubleQueue copies every task, so many times over.
func doubleQueue(t testing.TB, dsn string, times int) {
	for range times {
		execSQL(t, dsn, `INSERT INTO river_job (args, kind, max_attempts, metadata, queue, scheduled_at, state)
			SELECT args, kind, max_attempts, metadata, queue, scheduled_at, state FROM river_job`)
	}
}

func TestTasksInLineOutliveTheirProcess(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{LeaseTTL: shortTTL})
		check(t, s.Enqueue(t.Context(), store.Task{}))
		doubleQueue(t, dsn, 2)
		stop := work(t, s, store.WorkOptions{Workers: 2, Drain: time.Millisecond}, func(ctx context.Context, _ store.Task) error {
			<-ctx.Done()
			return ctx.Err()
		})
		awaitStats(t, s, store.QueueStats{Due: 3, Running: 1})
		stop()
		work(t, s, store.WorkOptions{}, func(context.Context, store.Task) error { return nil })
		awaitStats(t, s, store.QueueStats{})
	})
}

// The other tests of time move a clock, and so do not need River's scheduler.
func TestTasksComeByTheRealClock(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		t.Parallel()
		s := storetest.Open(t, dsn, store.Options{})
		early := make(chan time.Duration, 2)
		for _, wait := range []time.Duration{time.Second, 6 * time.Second} { // within the scheduler's interval, and beyond
			at := time.Now().Add(wait)
			check(t, s.Enqueue(t.Context(), store.Task{At: at, Payload: must(at.MarshalText())}))
		}
		work(t, s, store.WorkOptions{}, func(_ context.Context, task store.Task) error {
			early <- time.Until(must(time.Parse(time.RFC3339, string(task.Payload))))
			return nil
		})
		if by := max(receive(t, early), receive(t, early)); by > 0 {
			t.Errorf("a task came %v early", by)
		}
	})
}

func TestReplicasHandleEachTaskOnce(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		var handled [200]atomic.Int32
		var s *store.Store
		for range 2 {
			s = storetest.Open(t, dsn, store.Options{})
			work(t, s, store.WorkOptions{}, func(_ context.Context, task store.Task) error {
				handled[task.Payload[0]].Add(1)
				return nil
			})
		}
		for i := range handled {
			check(t, s.Enqueue(t.Context(), store.Task{Payload: []byte{byte(i)}, Group: fmt.Sprint(i % 7)}))
		}
		awaitStats(t, s, store.QueueStats{})
		for i := range handled {
			if n := handled[i].Load(); n != 1 {
				t.Errorf("task %d was handled %d times", i, n)
			}
		}
	})
}

func TestDrain(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{})
		check(t, s.Enqueue(t.Context(), store.Task{Group: "short"}))
		check(t, s.Enqueue(t.Context(), store.Task{Group: "endless"}))
		started, stopping := make(chan struct{}, 2), make(chan struct{})
		stop := work(t, s, store.WorkOptions{Drain: 5 * time.Second}, func(ctx context.Context, task store.Task) error {
			started <- struct{}{}
			if <-stopping; task.Group == "short" {
				time.Sleep(50 * time.Millisecond)
			} else {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		receive(t, started) // a task counts as running before its handler has it
		receive(t, started)
		close(stopping)
		stop()
		if got := stats(t, s); got.Running != 0 || got.Due+got.Delayed != 1 {
			t.Errorf("after the drain, queue = %+v; want one task waiting", got)
		}

		handled := make(chan store.Task, 2)
		work(t, s, store.WorkOptions{}, func(_ context.Context, task store.Task) error { handled <- task; return nil })
		if task := receive(t, handled); task.Group != "endless" || task.Attempt != 1 {
			t.Errorf("the next process got %+v, want the first attempt of the task that was cut off", task)
		}
	})
}

// TestMain lets this binary act as a replica that takes one task and one lease,
// and holds them until it is killed.
func TestMain(m *testing.M) {
	dsn := os.Getenv("STORE_TEST_REPLICA")
	if dsn == "" {
		os.Exit(m.Run())
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	s, err := store.Open(ctx, dsn, store.Options{LeaseTTL: shortTTL})
	if err == nil {
		err = s.Work(ctx, store.WorkOptions{}, func(ctx context.Context, _ store.Task) error {
			return s.WithLease(ctx, "pull", func(ctx context.Context, lease *store.Lease) error {
				fmt.Println(lease.Save(ctx, []byte("half done")))
				<-ctx.Done()
				return nil
			})
		})
	}
	fmt.Println(err)
}

func TestWorkResumesAfterAKillAndNotBefore(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		t.Parallel()
		s := storetest.Open(t, dsn, store.Options{LeaseTTL: shortTTL})
		check(t, s.Enqueue(t.Context(), store.Task{}))
		replica := exec.CommandContext(t.Context(), os.Args[0])
		replica.Env = append(os.Environ(), "STORE_TEST_REPLICA="+dsn)
		out, err := replica.StdoutPipe()
		check(t, err)
		check(t, replica.Start())
		if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
			t.Fatalf("the replica said %q", line)
		}

		var calls atomic.Int32
		resumed := make(chan []byte, 1)
		work(t, s, store.WorkOptions{}, func(ctx context.Context, _ store.Task) error {
			calls.Add(1)
			return s.WithLease(ctx, "pull", func(ctx context.Context, lease *store.Lease) error {
				document, err := lease.Load(ctx)
				resumed <- document
				return err
			})
		})
		time.Sleep(shortTTL * 3 / 2)
		if calls.Load() != 0 {
			t.Fatal("a task was taken from a replica that is alive")
		}
		if err := s.WithLease(t.Context(), "pull", func(context.Context, *store.Lease) error { return nil }); !errors.Is(err, store.ErrBusy) {
			t.Fatalf("taking a live replica's lease = %v, want ErrBusy", err)
		}
		check(t, replica.Process.Kill())
		_ = replica.Wait() // killed
		if got := receive(t, resumed); string(got) != "half done" {
			t.Errorf("document = %q", got)
		}
	})
}

func TestTaskWhoseFetchWasLostIsTakenBack(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		t.Parallel()
		clock := storetest.NewClock(epoch)
		s := storetest.Open(t, dsn, store.Options{LeaseTTL: shortTTL, Now: clock.Now})
		handled := make(chan store.Task, 2)
		work(t, s, store.WorkOptions{}, func(_ context.Context, task store.Task) error {
			handled <- task
			return store.Snooze(clock.Now().Add(time.Hour))
		})
		check(t, s.Enqueue(t.Context(), store.Task{}))
		receive(t, handled)
		awaitStats(t, s, store.QueueStats{Delayed: 1})
		execSQL(t, dsn, `UPDATE river_job SET state = 'running', scheduled_at = created_at`)
		clock.Advance(time.Hour)
		receive(t, handled)
	})
}
