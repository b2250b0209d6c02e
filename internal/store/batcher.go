package store

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
)

const maxBatch = 64

var errClosed = errors.New("the database is closed")

// A batcher is SQLite's one writer. It commits the changes that are waiting
// together, so that a burst of them costs one fsync, and serves them in order.
type batcher struct {
	db      *sql.DB
	inPlace func() error // checks that commits still reach the database's path
	changes chan *pendingChange
	stop    func()
	stopped chan struct{}
}

type pendingChange struct {
	apply func(session) error
	done  chan error
	// claimed is set by whichever comes first: the writer, to apply the change, or
	// its caller, to give up on it.
	claimed atomic.Bool
}

func startBatcher(db *sql.DB, inPlace func() error) *batcher {
	ctx, cancel := context.WithCancel(context.Background())
	b := &batcher{db: db, inPlace: inPlace, changes: make(chan *pendingChange), stopped: make(chan struct{})}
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

// write heeds ctx only until the change is begun: interrupting a statement
// would roll back the others in its batch.
func (b *batcher) write(ctx context.Context, apply func(session) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	change := &pendingChange{apply: apply, done: make(chan error, 1)}
	select {
	case b.changes <- change:
	case <-ctx.Done():
		return ctx.Err()
	case <-b.stopped:
		return errClosed
	}
	select {
	case err := <-change.done:
		return err
	case <-ctx.Done():
		if change.claimed.CompareAndSwap(false, true) {
			return ctx.Err()
		}
		return <-change.done
	}
}

func (b *batcher) gather(first *pendingChange) []*pendingChange {
	batch := []*pendingChange{first}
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

func (b *batcher) commit(batch []*pendingChange) {
	errs := make([]error, len(batch))
	err := transact(context.Background(), b.db, func(tx session) error {
		if err := b.inPlace(); err != nil {
			return err
		}
		if len(batch) == 1 && batch[0].claimed.CompareAndSwap(false, true) {
			return batch[0].apply(tx)
		}
		for i, change := range batch {
			if !change.claimed.CompareAndSwap(false, true) {
				continue
			}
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
