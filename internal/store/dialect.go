package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

const (
	readConnections  = 8
	writeConnections = 12 // on PostgreSQL; SQLite has one writer
	connectTimeout   = 10 * time.Second
	lockRetry        = 20 * time.Millisecond
)

// A dialect is all that differs between the two databases once they are open.
type dialect struct {
	types       *strings.Replacer // fills in the column types of a migration
	clock       string            // the database's time, in Unix milliseconds
	hasTable    string            // counts the tables named $1
	lockKey     string            // locks the name $1 until the transaction ends
	riverDriver func(*sql.DB) riverdriver.Driver[*sql.Tx]
	words       textIndex
}

// A textIndex is how the table of words is written and read. Words are letters and digits alone.
type textIndex struct {
	insert   string // of the run $1 and the document $2
	key      string // the column that has the run
	find     string // the latest runs with a phrase, given its parameter and their number
	document func(words []string) string
	phrase   func(words []string) string // of which the last is a prefix
}

var sqliteDialect = dialect{
	types: strings.NewReplacer("{serial}", "INTEGER PRIMARY KEY", "{bytes}", "BLOB", "{clustered}", "WITHOUT ROWID",
		"{words}", `CREATE VIRTUAL TABLE words USING fts5(body, content='', contentless_delete=1, tokenize='ascii');`),
	clock:       `CAST(unixepoch('subsec') * 1000 AS BIGINT)`,
	hasTable:    `SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = $1`,
	lockKey:     ``, // a write transaction locks everything
	riverDriver: func(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riversqlite.New(db) },
	words: textIndex{
		insert: `INSERT OR REPLACE INTO words (rowid, body) VALUES ($1, $2)`, key: "rowid",
		find:     `SELECT rowid FROM words WHERE words MATCH %s ORDER BY rowid DESC LIMIT %d`,
		document: func(words []string) string { return strings.Join(words, " ") },
		phrase:   func(words []string) string { return `"` + strings.Join(words, " ") + `"*` },
	},
}

var postgresDialect = dialect{
	types: strings.NewReplacer("{serial}", "BIGSERIAL PRIMARY KEY", "{bytes}", "BYTEA", "{clustered}", "",
		"{words}", `CREATE TABLE words (run BIGINT PRIMARY KEY, body TSVECTOR NOT NULL); CREATE INDEX words_by_word ON words USING gin (body);`),
	clock:       `CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)`,
	hasTable:    `SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1`,
	lockKey:     `SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || $1, 0))`,
	riverDriver: func(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(db) },
	// Written out, since to_tsvector would cut the words again, in its own way.
	words: textIndex{
		insert: `INSERT INTO words (run, body) VALUES ($1, CAST(CAST($2 AS TEXT) AS TSVECTOR)) ON CONFLICT (run) DO UPDATE SET body = excluded.body`, key: "run",
		find: `SELECT run FROM words WHERE body @@ CAST(CAST(%s AS TEXT) AS TSQUERY) ORDER BY run + 0 DESC LIMIT %d`,
		document: func(words []string) string {
			var b strings.Builder
			for i, word := range words {
				fmt.Fprintf(&b, "%s:%d ", word, i+1)
			}
			return b.String()
		},
		phrase: func(words []string) string { return strings.Join(words, " <-> ") + ":*" },
	},
}

func (s *Store) connectPostgres(ctx context.Context, dsn string, readOnly bool) error {
	// The parser's errors quote the URL. And a password with a bare @, /, ? or #
	// would be taken in part for a host or database name, which errors quote too.
	userinfo, rest, hasUser := strings.Cut(strings.TrimPrefix(dsn, "postgres://"), "@")
	config, err := pgx.ParseConfig(dsn)
	if err != nil || hasUser && (strings.ContainsAny(userinfo, "/?#") || strings.Contains(rest, "@")) {
		return refuse("its URL is malformed, or names a certificate that cannot be read; " +
			"write postgres://USER:PASSWORD@HOST:PORT/NAME, and percent-encode any @ / ? # or %% in a value")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if readOnly {
		config.RuntimeParams["default_transaction_read_only"] = "on"
	}
	s.dialect = postgresDialect
	s.readers = pool(stdlib.OpenDB(*config), readConnections)
	// A replica that freezes in a transaction must not keep its locks.
	s.writers = pool(stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, fmt.Sprint(`SET idle_in_transaction_session_timeout = `, leaseTTL.Milliseconds()))
		return err
	})), writeConnections)
	if err := s.readers.PingContext(ctx); err != nil {
		return fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	return s.checkSchema(ctx, readOnly)
}

func (s *Store) connectSQLite(ctx context.Context, path string, readOnly bool) error {
	address, err := sqliteAddress(path, readOnly)
	if err != nil {
		return err
	}
	s.dialect = sqliteDialect
	readers, err := openSQLite(address + "&mode=ro")
	if err != nil {
		return err
	}
	s.readers = pool(readers, readConnections)
	// Before any writer connects, so that a refused file is left untouched.
	if err := s.checkSchema(ctx, readOnly); err != nil {
		if sqliteCode(err) == sqlitecodes.SQLITE_NOTADB || sqliteCode(err) == sqlitecodes.SQLITE_CORRUPT {
			return refuse("%s is damaged, or is not a SQLite database", path)
		}
		return fmt.Errorf("%s: %w", path, err)
	}
	if readOnly {
		s.writers = s.readers
		return nil
	}

	writers, err := openSQLite(address + "&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return err
	}
	s.writers = pool(writers, 1)
	opened, err := os.Stat(path)
	if err != nil {
		return err
	}
	// SQLite would go on writing to a deleted file, and all of it would be lost.
	s.batcher = startBatcher(s.writers, func() error {
		if now, err := os.Stat(path); err != nil || !os.SameFile(opened, now) {
			return fmt.Errorf("%s has been removed or replaced; put it back, or restart", path)
		}
		return nil
	})
	// SQLite does not wait for its lock when it changes the journal mode.
	for deadline := time.Now().Add(connectTimeout); ; time.Sleep(lockRetry) {
		_, err := s.writers.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if sqliteCode(err) != sqlitecodes.SQLITE_BUSY || time.Now().After(deadline) {
			return wrap("opening "+path, err)
		}
	}
}

// sqliteAddress returns the URI of the file at path, which it creates if it may.
func sqliteAddress(path string, readOnly bool) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && readOnly:
		return "", refuse("%s does not exist; 'ci-triage serve' and 'ci-triage analyze --database' create it", path)
	case errors.Is(err, fs.ErrNotExist):
		// It will quote private logs, so it is the owner's alone.
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
		if err == nil {
			err = file.Close()
		}
		if err != nil {
			return "", refuse("%w", err)
		}
	case err != nil:
		return "", refuse("%w", err)
	case !info.Mode().IsRegular():
		return "", refuse("%s is not a regular file", path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	return uri.String() + "?_pragma=busy_timeout(10000)&_pragma=temp_store(MEMORY)", nil
}

// sqliteCode returns the primary result code of a SQLite error, or 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func pool(db *sql.DB, connections int) *sql.DB {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}
