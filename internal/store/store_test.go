package store_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

var epoch = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// patience bounds a wait for something that should happen at once.
const patience = time.Minute

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// execSQL goes behind the store's back.
func execSQL(t testing.TB, dsn, statement string) {
	t.Helper()
	driver := "pgx"
	if !strings.HasPrefix(dsn, "postgres") {
		driver, dsn = "sqlite", dsn+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, dsn)
	check(t, err)
	_, err = db.Exec(statement)
	check(t, errors.Join(err, db.Close()))
}

func TestReplicasStartTogether(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		var replicas sync.WaitGroup
		for range 4 {
			replicas.Go(func() {
				s, err := store.Open(t.Context(), dsn, store.Options{})
				if err == nil {
					err = errors.Join(s.Enqueue(t.Context(), store.Task{}), s.Ready(t.Context()), s.Close())
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		replicas.Wait()
		if got := stats(t, storetest.Open(t, dsn, store.Options{})); got.Due != 4 {
			t.Errorf("queue = %+v, want 4 due", got)
		}
	})
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		execSQL(t, dsn, `CREATE TABLE ci_triage_migrations (version INTEGER); INSERT INTO ci_triage_migrations VALUES (999)`)
		before, _ := os.ReadFile(dsn)
		for _, readOnly := range []bool{false, true} {
			_, err := store.Open(t.Context(), dsn, store.Options{ReadOnly: readOnly})
			if !errors.Is(err, store.ErrRefused) || !strings.Contains(err.Error(), "newer release") {
				t.Errorf("Open = %v, want a refusal that names the newer release", err)
			}
		}
		if after, _ := os.ReadFile(dsn); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
		execSQL(t, dsn, `CREATE TABLE runs (a INTEGER); CREATE TABLE river_migration (a INTEGER)`) // fails if Open made them
	})
}

func TestUnusableAddresses(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "notes.txt")
	check(t, os.WriteFile(notes, []byte(strings.Repeat("not a database\n", 100)), 0o600))
	for dsn, want := range map[string]string{
		"":                                       "file path or a postgres:// URL",
		dir:                                      "not a regular file",
		notes:                                    "not a SQLite database",
		filepath.Join(dir, "no", "such.db"):      "such.db",
		"mysql://bot:hunter2@127.0.0.1/ci":       "file path or a postgres:// URL",
		"host=127.0.0.1 password=hunter2":        "file path or a postgres:// URL",
		"postgres://bot:hunter2@127.0.0.1:x/ci":  "malformed",
		"postgres://bot:1/hunter2@127.0.0.1/ci":  "percent-encode",
		"postgres://bot:a@hunter2@127.0.0.1/ci":  "percent-encode",
		"postgres://bot:%zzhunter2@127.0.0.1/ci": "percent-encode",
	} {
		_, err := store.Open(t.Context(), dsn, store.Options{})
		if !errors.Is(err, store.ErrRefused) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Open(%q) = %v, want a refusal with %q and no password", dsn, err, want)
		}
	}
}

func TestFailedConnectionHidesThePassword(t *testing.T) {
	server := startRelay(t, "")
	server.cut()
	_, err := store.Open(t.Context(), "postgres://bot:hunter2@"+server.Addr().String()+"/ci", store.Options{})
	if err == nil || errors.Is(err, store.ErrRefused) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("Open = %v, want an error that is worth a retry and has no password", err)
	}
}

func TestReadOnly(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		if _, err := store.Open(t.Context(), dsn, store.Options{ReadOnly: true}); !errors.Is(err, store.ErrRefused) {
			t.Fatalf("opening nothing = %v, want a refusal", err)
		}
		if _, err := os.Stat(dsn); err == nil {
			t.Fatal("reading created the database")
		}
		check(t, storetest.Open(t, dsn, store.Options{}).Record(t.Context(), store.Run{ID: "1"}))
		reader := storetest.Open(t, dsn, store.Options{ReadOnly: true})
		_, err := reader.Run(t.Context(), "1")
		check(t, err)
		if reader.Record(t.Context(), store.Run{ID: "2"}) == nil {
			t.Error("a read-only store took a write")
		}
	})
}

func TestAwkwardFileName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "100% é #1.db")
	check(t, storetest.Open(t, path, store.Options{}).Ready(t.Context()))
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		t.Errorf("the database is not at its path: %v", err)
	}
}

func TestFullDatabase(t *testing.T) {
	s := storetest.Open(t, storetest.SQLite(t), store.Options{})
	check(t, s.Ready(t.Context()))
	check(t, s.ExecOnWriter(`PRAGMA max_page_count = 1`)) // no more than it has
	var stored atomic.Int32
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() {
			for i := 0; i < 100 && s.Enqueue(t.Context(), store.Task{Payload: make([]byte, 2000)}) == nil; i++ {
				stored.Add(1)
			}
		})
	}
	senders.Wait()
	if got := stats(t, s).Due; got != int(stored.Load()) || got == 800 {
		t.Errorf("%d tasks are queued, and %d of 800 were acknowledged", got, stored.Load())
	}
	if s.Ready(t.Context()) == nil {
		t.Error("a full database is ready")
	}
	check(t, s.ExecOnWriter(`PRAGMA max_page_count = 1000000`))
	check(t, s.Ready(t.Context()))
}

func TestFileIsLockedOrRemoved(t *testing.T) {
	path := storetest.SQLite(t)
	s := storetest.Open(t, path, store.Options{})
	other, err := sql.Open("sqlite", path+"?_txlock=immediate")
	check(t, err)
	lock, err := other.Begin()
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := s.Enqueue(ctx, store.Task{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Enqueue behind a lock = %v, want its deadline's error", err)
	}
	check(t, errors.Join(lock.Rollback(), other.Close(), s.Ready(t.Context())))
	equal(t, "queue", stats(t, s), store.QueueStats{})

	if os.Remove(path) != nil {
		t.Skip("this system does not remove an open file")
	}
	if s.Ready(t.Context()) == nil || s.Enqueue(t.Context(), store.Task{}) == nil {
		t.Error("writes to a removed file succeed")
	}
}

func TestDatabaseGoesAwayAndReturns(t *testing.T) {
	address, err := url.Parse(storetest.Postgres(t))
	check(t, err)
	if address.Port() == "" {
		address.Host += ":5432"
	}
	network := startRelay(t, address.Host)
	address.Host = network.Addr().String()
	s := storetest.Open(t, address.String(), store.Options{LeaseTTL: shortTTL})
	handled := make(chan store.Task, 10)
	work(t, s, store.WorkOptions{}, func(_ context.Context, task store.Task) error { handled <- task; return nil })
	check(t, s.Enqueue(t.Context(), store.Task{}))
	receive(t, handled)

	err = s.WithLease(t.Context(), "k", func(ctx context.Context, _ *store.Lease) error {
		network.cut()
		receive(t, ctx.Done())
		return ctx.Err()
	})
	if !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("WithLease = %v, want ErrLeaseLost", err)
	}
	if s.Ready(t.Context()) == nil || s.Enqueue(t.Context(), store.Task{}) == nil {
		t.Error("writes succeed with the database away")
	}

	network.down.Store(false)
	eventually(t, "a task is taken", func() bool { return s.Enqueue(t.Context(), store.Task{Group: "after"}) == nil })
	for receive(t, handled).Group != "after" {
		t.Log("the first task came again, as it may")
	}
}

// A relay passes connections on to a server until it is cut.
type relay struct {
	net.Listener
	down  atomic.Bool
	conns sync.Map
}

func startRelay(t *testing.T, server string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	r := &relay{Listener: listener}
	t.Cleanup(func() { r.cut(); check(t, listener.Close()) })
	pipe := func(to, from io.ReadWriteCloser) { _, _ = io.Copy(to, from); _ = to.Close() }
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			r.conns.Store(client, nil)
			if r.down.Load() {
				_ = client.Close()
			} else if upstream, err := net.Dial("tcp", server); err == nil {
				go pipe(client, upstream)
				go pipe(upstream, client)
			}
		}
	}()
	return r
}

func (r *relay) cut() {
	r.down.Store(true)
	for conn := range r.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}
