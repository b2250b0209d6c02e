package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

const (
	writeTimeout = 30 * time.Second
	maxBatch     = 64
)

var errClosed = errors.New("the database is closed")

// A batcher is SQLite's one writer. It commits the changes that are waiting
// together, so that a burst of them costs one fsync, and serves them in order.
type batcher struct {
	db      *sql.DB
	changes chan pendingChange
	stop    func()
	stopped chan struct{}
}

type pendingChange struct {
	apply func(session) error
	done  chan error
}

func startBatcher(db *sql.DB) *batcher {
	ctx, cancel := context.WithCancel(context.Background())
	b := &batcher{db: db, changes: make(chan pendingChange), stopped: make(chan struct{})}
	b.stop = func() { cancel(); <-b.stopped }
	go func() {
		defer close(b.stopped)
		for {
			select {
			case first := <-b.changes:
				b.commit(b.gather(first))
			case <-ctx.Done():
				return
			}
		}
	}()
	return b
}

// write heeds ctx only until the change is taken up: interrupting a statement
// would roll back the others in its batch.
func (b *batcher) write(ctx context.Context, apply func(session) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	change := pendingChange{apply, make(chan error, 1)}
	select {
	case b.changes <- change:
		return <-change.done
	case <-ctx.Done():
		return ctx.Err()
	case <-b.stopped:
		return errClosed
	}
}

func (b *batcher) gather(first pendingChange) []pendingChange {
	batch := []pendingChange{first}
	for len(batch) < maxBatch {
		select {
		case next := <-b.changes:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (b *batcher) commit(batch []pendingChange) {
	errs := make([]error, len(batch))
	err := transact(context.Background(), b.db, func(tx session) error {
		if len(batch) == 1 {
			return batch[0].apply(tx)
		}
		for i, change := range batch {
			if err := tx.exec(`SAVEPOINT change`); err != nil {
				return err
			}
			end := `RELEASE change`
			if errs[i] = change.apply(tx); errs[i] != nil {
				end = `ROLLBACK TO change; RELEASE change`
			}
			// This fails if SQLite gave up the whole transaction, as on a full disk.
			if err := tx.exec(end); err != nil {
				return errors.Join(errs[i], err)
			}
		}
		return nil
	})
	for i, change := range batch {
		if err != nil {
			errs[i] = err
		}
		change.done <- errs[i]
	}
}
