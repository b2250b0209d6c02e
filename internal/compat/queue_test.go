package compat

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

// A queueTable is River's table, which these tests change as the first release would.
type queueTable struct {
	t        *testing.T
	db       *sql.DB
	postgres bool
}

func openQueueTable(t *testing.T, dsn string) queueTable {
	q, driver := queueTable{t: t, postgres: strings.HasPrefix(dsn, "postgres")}, "pgx"
	if !q.postgres {
		driver, dsn = "sqlite", dsn+"?_pragma=busy_timeout(60000)"
	}
	q.db = must(sql.Open(driver, dsn))(t)
	t.Cleanup(func() { check(t, q.db.Close()) })
	return q
}

func (q queueTable) exec(statement string, args ...any) {
	q.t.Helper()
	must(q.db.ExecContext(q.t.Context(), statement, args...))(q.t)
}

func (q queueTable) time(t time.Time) any {
	if q.postgres {
		return t
	}
	return t.UTC().Format("2006-01-02 15:04:05.000")
}

func work(t *testing.T, s *store.Store, handle func(store.Task) error) (stop func()) {
	return inBackground(t, func(ctx context.Context) {
		if err := s.Work(ctx, store.WorkOptions{}, func(_ context.Context, task store.Task) error { return handle(task) }); err != nil {
			t.Error(err)
		}
	})
}

// This goes by the real clock, as River's scheduler does.
func TestTasksInEveryStateAreWorkedAtTheirTime(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r release, dsn string) {
		t.Parallel()
		q := openQueueTable(t, dsn)
		soon := time.Now().Add(3 * time.Second).Truncate(time.Millisecond)
		// In the order of their IDs, the stored tasks take these states. The rest
		// stay as they are, long overdue.
		states := []string{"pending", "scheduled", "retryable", "available"}
		const nth = `(SELECT id FROM river_job ORDER BY id LIMIT 1 OFFSET $1)`
		for i, state := range states {
			for j, when := range []string{"soon", "tomorrow"} {
				q.exec(`UPDATE river_job SET state = '`+state+`', metadata = '{"group": "`+when+`"}', scheduled_at = $2 WHERE id = `+nth,
					2*i+j, q.time(soon.Add(time.Duration(j)*24*time.Hour)))
			}
		}
		q.exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = scheduled_at,
			attempted_by = (SELECT attempted_by FROM river_job WHERE attempted_by IS NOT NULL LIMIT 1) WHERE id = `+nth, 2*len(states))

		s := storetest.Open(t, dsn, store.Options{})
		stored := strings.Count(string(r.read(t, "tasks.jsonl")), "\n")
		came := make(chan store.Task, 2*stored)
		stop := work(t, s, func(task store.Task) error {
			if task.Group == "tomorrow" || task.Group == "soon" && time.Now().Before(soon) {
				t.Errorf("%s came before its time", task.Payload)
			}
			came <- task
			return nil
		})
		eventually(t, "only tomorrow's tasks are left", func() bool {
			return must(s.QueueStats(t.Context()))(t) == store.QueueStats{Delayed: len(states)}
		})
		if stop(); len(came) != stored-len(states) {
			t.Errorf("%d tasks came, want %d", len(came), stored-len(states))
		}
	})
}

// A replica of the first release makes 'pending' whatever has been put off,
// groups tasks by their metadata, and takes back those of a process with no lease.
func TestQueueCanBeSharedWithTheFirstRelease(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		t.Parallel()
		s := storetest.Open(t, dsn, store.Options{})
		q := openQueueTable(t, dsn)
		check(t, s.Enqueue(t.Context(), store.Task{Group: repoName, Payload: []byte("x"), At: time.Now().Add(time.Hour)}))
		release := make(chan struct{})
		defer close(release)
		work(t, s, func(store.Task) error { <-release; return nil })
		q.exec(`UPDATE river_job SET state = 'pending' WHERE state = 'scheduled'`)
		q.exec(`INSERT INTO river_job (args, kind, max_attempts, metadata, state) VALUES ('{}', 'task', 720, '{"group": "old"}', 'pending')`)
		eventually(t, "the old replica's task runs", func() bool {
			return must(s.QueueStats(t.Context()))(t) == store.QueueStats{Running: 1, Delayed: 1}
		})

		lastWorker := `(attempted_by ->> '$[#-1]')`
		if q.postgres {
			lastWorker = `attempted_by[cardinality(attempted_by)]`
		}
		for what, where := range map[string]string{
			"tasks that it can read":             fmt.Sprintf(`kind = 'task' AND queue = 'default' AND metadata ->> 'group' = '%s' AND args ->> 'payload' = 'eA=='`, repoName),
			"running tasks that it leaves alone": `state = 'running' AND EXISTS (SELECT 1 FROM leases WHERE name = 'store/worker/' || ` + lastWorker + `)`,
		} {
			var n int
			if check(t, q.db.QueryRow(`SELECT count(*) FROM river_job WHERE `+where).Scan(&n)); n != 1 {
				t.Errorf("%d %s, want 1", n, what)
			}
		}
	})
}
