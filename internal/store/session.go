package store

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"
)

// databaseTimeout bounds a write, and a round of one of the queue's chores.
const databaseTimeout = 30 * time.Second

// A session runs statements on a pool or in a transaction.
type session struct {
	ctx context.Context
	on  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
}

func (s *Store) read(ctx context.Context) session { return session{ctx, s.readers} }

// write runs change atomically, and returns once it is durable. On SQLite all
// other writes wait for change, so it must do nothing but use tx.
func (s *Store) write(ctx context.Context, change func(tx session) error) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	if s.batcher != nil {
		return s.batcher.write(ctx, change)
	}
	return transact(ctx, s.writers, change)
}

// writeOne is write for a single statement, which PostgreSQL takes in one round
// trip where a transaction needs three. It returns how many rows changed.
func (s *Store) writeOne(ctx context.Context, statement string, args ...any) (n int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	change := func(db session) (err error) {
		n, err = db.changed(statement, args...)
		return err
	}
	if s.batcher != nil {
		err = s.batcher.write(ctx, change)
	} else {
		err = change(session{ctx, s.writers})
	}
	return n, err
}

func transact(ctx context.Context, db *sql.DB, change func(tx session) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := change(session{ctx, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// lock makes transactions that lock the same name take turns.
func (s *Store) lock(tx session, name string) error {
	if s.lockKey == "" {
		return nil
	}
	return tx.exec(s.lockKey, name)
}

func (db session) exec(query string, args ...any) error {
	_, err := db.on.ExecContext(db.ctx, query, storable(args)...)
	return err
}

// changed runs a statement and returns how many rows it changed.
func (db session) changed(query string, args ...any) (int64, error) {
	result, err := db.on.ExecContext(db.ctx, query, storable(args)...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (db session) row(query string, args ...any) *sql.Row {
	return db.on.QueryRowContext(db.ctx, query, storable(args)...)
}

// each calls visit for each row of a query's result.
func (db session) each(query string, args []any, visit func(*sql.Rows) error) error {
	rows, err := db.on.QueryContext(db.ctx, query, storable(args)...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err has the error
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// collect returns a value for each row. fields says where its columns go.
func collect[T any](db session, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	err := db.each(query, args, func(rows *sql.Rows) error {
		all = append(all, *new(T))
		return rows.Scan(fields(&all[len(all)-1])...)
	})
	return all, err
}

// column is the fields function for a result of one column.
func column[T any](v *T) []any { return []any{v} }

// params gathers the arguments of a query that is put together in pieces.
type params []any

// add returns the placeholder for a value.
func (p *params) add(v any) string {
	*p = append(*p, v)
	return "$" + strconv.Itoa(len(*p))
}

// list returns the parenthesised placeholders for values, to follow IN.
func list[T any](p *params, values []T) string {
	if len(values) == 0 {
		return "(NULL)"
	}
	marks := make([]string, len(values))
	for i, v := range values {
		marks[i] = p.add(v)
	}
	return "(" + strings.Join(marks, ", ") + ")"
}
