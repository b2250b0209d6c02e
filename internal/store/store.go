// Package store is ci-triage's database: the queue of work, leases and their
// documents, shared budgets, and the history of runs. The same SQL runs on
// SQLite and on PostgreSQL; a dialect holds the few words that differ.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/sirupsen/logrus"
)

const (
	// leaseTTL is how long the leases and tasks of a dead process stay its own.
	leaseTTL = 15 * time.Second
	// probeBytes is more than an Enqueue writes, so that on a full disk
	// readiness fails no later than webhooks do.
	probeBytes = 64 << 10
)

// Errors that callers tell apart.
var (
	// ErrRefused marks a database that no retry will open: a malformed address,
	// a file that is missing or no database, or the schema of a newer release.
	ErrRefused = errors.New("cannot use the database")
	// ErrNotFound reports that there is no such run.
	ErrNotFound = errors.New("no such run")
)

// Options adjust a Store. The zero value is ready for use.
type Options struct {
	// Now dates history and budgets, and says when tasks are due. Leases and
	// heartbeats go by the database's own clock, on which replicas agree.
	Now func() time.Time
	Log logrus.FieldLogger
	// ReadOnly opens only a database that exists, and neither upgrades nor
	// changes it. On an older release's schema, Precedent fails.
	ReadOnly bool
	// LeaseTTL replaces the 15 seconds after which a dead process loses its
	// leases and tasks.
	LeaseTTL time.Duration
}

// A Store is an open database. It is safe for concurrent use, also by several
// processes.
type Store struct {
	dialect
	readers, writers  *sql.DB
	batcher           *batcher               // nil where the database takes concurrent writers
	tasks, taskReader *river.Client[*sql.Tx] // on writers and on readers
	attempts          attempts

	now func() time.Time
	log logrus.FieldLogger
	ttl time.Duration
}

// Open opens the database at dsn, which is a postgres:// URL or the path of a
// SQLite file. It creates or upgrades the schema. No error quotes a password.
func Open(ctx context.Context, dsn string, opts Options) (*Store, error) {
	s := newStore(opts)
	if err := s.open(ctx, dsn, opts.ReadOnly); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func newStore(opts Options) *Store {
	s := &Store{now: opts.Now, log: opts.Log, ttl: opts.LeaseTTL}
	if s.now == nil {
		s.now = time.Now
	}
	if s.log == nil {
		silent := logrus.New()
		silent.SetOutput(io.Discard)
		s.log = silent
	}
	if s.ttl <= 0 {
		s.ttl = leaseTTL
	}
	return s
}

func (s *Store) open(ctx context.Context, dsn string, readOnly bool) error {
	var err error
	switch scheme, _, isURL := strings.Cut(dsn, "://"); {
	case isURL && (strings.EqualFold(scheme, "postgres") || strings.EqualFold(scheme, "postgresql")):
		err = s.connectPostgres(ctx, "postgres"+dsn[len(scheme):], readOnly)
	case isURL || dsn == "" || strings.Contains(dsn, "password="):
		err = refuse("its address must be a file path or a postgres:// URL")
	default:
		err = s.connectSQLite(ctx, dsn, readOnly)
	}
	if err != nil || readOnly {
		return err
	}
	if err := s.migrate(ctx); err != nil {
		return fmt.Errorf("preparing the database: %w", err)
	}
	if s.tasks, err = s.newClient(s.writers); err != nil {
		return err
	}
	s.taskReader, err = s.newClient(s.readers)
	return err
}

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrRefused, fmt.Errorf(format, args...))
}

// Close releases the database. Work must have returned.
func (s *Store) Close() error {
	if s.batcher != nil {
		s.batcher.stop()
	}
	var errs []error
	for _, db := range []*sql.DB{s.readers, s.writers} {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	return errors.Join(errs...)
}

// Ready reports an error unless the database takes writes. It makes one, since
// a full database still answers queries.
func (s *Store) Ready(ctx context.Context) error {
	filler := make([]byte, probeBytes)
	_, _ = rand.Read(filler) // never fails; random bytes are neither compressed nor skipped as unchanged
	return wrap("writing to the database", s.write(ctx, func(tx session) error {
		// Inserting first needs new room, where overwriting would not.
		var id int64
		if err := tx.row(`INSERT INTO probe (filler) VALUES ($1) RETURNING id`, filler).Scan(&id); err != nil {
			return err
		}
		return tx.exec(`DELETE FROM probe WHERE id < $1`, id)
	}))
}

// wrap says what was being done when err, which may be nil, came about.
func wrap(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, err)
}
