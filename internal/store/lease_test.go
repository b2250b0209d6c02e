package store_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

func TestLeaseHasOneHolder(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		replicas := []*store.Store{storetest.Open(t, dsn, store.Options{}), storetest.Open(t, dsn, store.Options{})}
		appendByte := func(ctx context.Context, lease *store.Lease) error {
			document, err := lease.Load(ctx)
			return errors.Join(err, lease.Save(ctx, append(document, 0)))
		}
		var writers sync.WaitGroup
		for i := range 12 {
			writers.Go(func() {
				err := store.ErrBusy
				for ; errors.Is(err, store.ErrBusy); time.Sleep(5 * time.Millisecond) {
					err = replicas[i%2].WithLease(t.Context(), "k", appendByte)
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if document, err := replicas[0].Document(t.Context(), "k"); err != nil || len(document) != 12 {
			t.Errorf("the document has %d of 12 updates (%v)", len(document), err)
		}
		if document, err := replicas[0].Document(t.Context(), "other"); err != nil || document != nil {
			t.Errorf("a missing document = %q, %v", document, err)
		}
	})
}

func TestLostLeaseCannotSave(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{LeaseTTL: shortTTL})
		err := s.WithLease(t.Context(), "k", func(ctx context.Context, stalled *store.Lease) error {
			eventually(t, "another holder has saved", func() bool {
				execSQL(t, dsn, `UPDATE leases SET expires = 0`)
				return s.WithLease(t.Context(), "k", func(ctx context.Context, next *store.Lease) error {
					return next.Save(ctx, []byte("new"))
				}) == nil
			})
			if err := stalled.Save(t.Context(), []byte("stale")); !errors.Is(err, store.ErrLeaseLost) {
				t.Errorf("Save = %v, want ErrLeaseLost", err)
			}
			receive(t, ctx.Done())
			return ctx.Err()
		})
		if !errors.Is(err, store.ErrLeaseLost) {
			t.Errorf("WithLease = %v, want ErrLeaseLost", err)
		}
		if document, _ := s.Document(t.Context(), "k"); string(document) != "new" {
			t.Errorf("document = %q", document)
		}
	})
}

func TestSpend(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		clock := storetest.NewClock(epoch)
		opts := store.Options{Now: clock.Now}
		replicas := []*store.Store{storetest.Open(t, dsn, opts), storetest.Open(t, dsn, opts)}
		spend := func(key string, tries, want int, wantRetry time.Time) {
			t.Helper()
			var granted atomic.Int32
			var spenders sync.WaitGroup
			for i := range tries {
				spenders.Go(func() {
					ok, retryAt, err := replicas[i%2].Spend(t.Context(), key, 5, time.Hour)
					if ok {
						granted.Add(1)
					} else if err != nil || !retryAt.Equal(wantRetry) {
						t.Errorf("refused until %v (%v), want %v", retryAt, err, wantRetry)
					}
				})
			}
			if spenders.Wait(); int(granted.Load()) != want {
				t.Errorf("%d were granted, want %d", granted.Load(), want)
			}
		}
		spend("a", 2, 2, time.Time{})
		clock.Advance(30 * time.Minute)
		spend("a", 20, 3, epoch.Add(time.Hour))
		spend("b", 1, 1, time.Time{})
		clock.Advance(30 * time.Minute)
		spend("a", 20, 2, epoch.Add(90*time.Minute))
	})
}

func TestMigrationMayOutlastItsLease(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		s := storetest.Open(t, dsn, store.Options{LeaseTTL: time.Millisecond})
		if err := s.Enqueue(t.Context(), store.Task{Payload: []byte("x")}); err != nil {
			t.Error(err)
		}
	})
}
