package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

// beatsPerTTL is how many heartbeats fit in a lease's life.
const beatsPerTTL = 5

// Errors of leases.
var (
	ErrBusy      = errors.New("the lease is held by another")
	ErrLeaseLost = errors.New("the lease was lost")
)

// A Lease is the sole right, across replicas, to work on a key and to change
// its document.
type Lease struct {
	store       *Store
	key, holder string
}

// WithLease calls work while holding the lease on key, or returns ErrBusy at
// once. If the lease cannot be renewed, work's context is cancelled with the
// cause ErrLeaseLost before anyone else can take it. Keys that begin with
// "store/" are reserved.
func (s *Store) WithLease(ctx context.Context, key string, work func(context.Context, *Lease) error) error {
	lease := &Lease{store: s, key: key, holder: rand.Text()}
	asked := time.Now()
	err := lease.take(ctx)
	if errors.Is(err, ErrBusy) {
		return err
	}
	defer lease.release(ctx) // also after an error: the write may have got through
	if err != nil {
		return fmt.Errorf("taking the lease on %s: %w", key, err)
	}

	ctx, cancel := context.WithCancelCause(ctx)
	var heart sync.WaitGroup
	defer heart.Wait()
	// Work that is winding down after a cancellation still holds the lease.
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer cancel(nil)
	heart.Go(func() { lease.keep(beating, asked, func() { cancel(ErrLeaseLost) }) })

	err = work(ctx, lease)
	if err != nil && !errors.Is(err, ErrLeaseLost) && errors.Is(context.Cause(ctx), ErrLeaseLost) {
		return fmt.Errorf("%w: %w", ErrLeaseLost, err)
	}
	return err
}

// take acquires the lease if it is free, has expired or is ours already.
func (l *Lease) take(ctx context.Context) error {
	n, err := l.store.writeOne(ctx, `INSERT INTO leases (name, holder, expires) VALUES ($1, $2, `+l.store.clock+` + $3)
		ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires = excluded.expires
		WHERE leases.holder = excluded.holder OR leases.expires < `+l.store.clock,
		l.key, l.holder, l.store.ttl.Milliseconds())
	if err == nil && n == 0 {
		return ErrBusy
	}
	return err
}

// renew extends the lease if nobody has taken it since, and keeps it from being
// taken until the transaction ends.
func (l *Lease) renew(tx session) error {
	n, err := tx.changed(`UPDATE leases SET expires = `+l.store.clock+` + $3 WHERE name = $1 AND holder = $2`,
		l.key, l.holder, l.store.ttl.Milliseconds())
	if err == nil && n == 0 {
		return ErrLeaseLost
	}
	return err
}

// keep renews the lease until ctx ends. It calls lost one beat before the last
// renewal runs out, whether or not the database answers.
func (l *Lease) keep(ctx context.Context, renewed time.Time, lost func()) {
	beat := l.store.ttl / beatsPerTTL
	safeFor := l.store.ttl - beat
	expiry := time.AfterFunc(safeFor-time.Since(renewed), lost)
	defer expiry.Stop()
	for sleep(ctx, beat) {
		asked := time.Now()
		switch err := l.store.write(ctx, l.renew); {
		case err == nil:
			expiry.Reset(safeFor - time.Since(asked))
		case errors.Is(err, ErrLeaseLost):
			lost()
			return
		}
	}
}

func (l *Lease) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), l.store.ttl/beatsPerTTL)
	defer cancel()
	_, err := l.store.writeOne(ctx, `DELETE FROM leases WHERE name = $1 AND holder = $2`, l.key, l.holder)
	if err != nil {
		l.store.log.WithError(err).WithField("lease", l.key).Warn("Could not release a lease; it will expire.")
	}
}

// Load returns the key's document, or nil if none was saved.
func (l *Lease) Load(ctx context.Context) ([]byte, error) { return l.store.Document(ctx, l.key) }

// Save replaces the key's document durably. If another has taken the lease, it
// changes nothing and returns ErrLeaseLost.
func (l *Lease) Save(ctx context.Context, document []byte) error {
	if document == nil {
		document = []byte{}
	}
	return wrap("saving "+l.key, l.store.write(ctx, func(tx session) error {
		if err := l.renew(tx); err != nil {
			return err
		}
		return l.store.saveDocument(tx, l.key, document)
	}))
}

// SaveDocument replaces a document that needs no lease, as any writer's is as good as another's.
func (s *Store) SaveDocument(ctx context.Context, key string, document []byte) error {
	return wrap("saving "+key, s.write(ctx, func(tx session) error { return s.saveDocument(tx, key, document) }))
}

func (s *Store) saveDocument(tx session, key string, document []byte) error {
	return tx.exec(`INSERT INTO documents (name, saved, body) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET saved = excluded.saved, body = excluded.body`, key, millis(s.now()), document)
}

// Document returns the document last saved under key, or nil if there is none.
// It needs no lease, and writes nothing.
func (s *Store) Document(ctx context.Context, key string) ([]byte, error) {
	var document []byte
	err := s.read(ctx).row(`SELECT body FROM documents WHERE name = $1`, key).Scan(&document)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return document, wrap("loading "+key, err)
}

// sleep waits for d, and reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
