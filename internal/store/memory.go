package store

import (
	"context"
	"errors"
)

// OpenMemory returns an empty store that lasts until it is closed. It keeps
// history, and has no queue.
func OpenMemory(ctx context.Context, opts Options) (*Store, error) {
	db, err := openSQLite(":memory:")
	if err != nil {
		return nil, wrap("opening a database in memory", err)
	}
	s := newStore(opts)
	s.dialect, s.readers, s.writers = sqliteDialect, pool(db, 1), db // each connection would be a database of its own
	if err := s.migrateTables(ctx); err != nil {
		return nil, errors.Join(wrap("preparing a database in memory", err), s.Close())
	}
	return s, nil
}
