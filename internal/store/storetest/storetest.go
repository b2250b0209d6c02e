// Package storetest gives tests an empty database of either kind.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/citriage/ci-triage/internal/store"
)

// SQLite returns the path of a database that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "ci-triage.db") }

// Postgres returns the URL of an empty schema, which lasts as long as the test,
// on the server that CI_TRIAGE_TEST_POSTGRES names. Without one it calls Missing.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("CI_TRIAGE_TEST_POSTGRES")
	if server == "" {
		Missing(t, "PostgreSQL: set CI_TRIAGE_TEST_POSTGRES to a postgres:// URL")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal("CI_TRIAGE_TEST_POSTGRES is not a URL")
	}
	exec := func(statement string) {
		ctx := context.Background()
		conn, err := pgx.Connect(ctx, server)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.Close(ctx) }()
		if _, err := conn.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	schema := "test_" + strings.ToLower(rand.Text()[:12])
	exec("CREATE SCHEMA " + schema)
	t.Cleanup(func() { exec("DROP SCHEMA " + schema + " CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Missing skips a test that needs something which this machine lacks. When
// CI_TRIAGE_TEST_ALL is set, as it is in CI, the test fails instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI_TRIAGE_TEST_ALL") != "" {
		t.Fatal("CI_TRIAGE_TEST_ALL is set, and this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

// Each runs a test once on each kind of database.
func Each(t *testing.T, test func(t *testing.T, dsn string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Open opens a store, and closes it when the test ends.
func Open(t testing.TB, dsn string, opts store.Options) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), dsn, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// A Clock stands still until it is advanced. It is safe for concurrent use.
type Clock struct{ nanos atomic.Int64 }

// NewClock returns a clock that shows start.
func NewClock(start time.Time) *Clock {
	c := new(Clock)
	c.nanos.Store(start.UnixNano())
	return c
}

// Now returns the time that the clock shows.
func (c *Clock) Now() time.Time { return time.Unix(0, c.nanos.Load()).UTC() }

// Advance moves the clock on.
func (c *Clock) Advance(d time.Duration) { c.nanos.Add(int64(d)) }
