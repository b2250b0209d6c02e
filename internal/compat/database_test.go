package compat

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/plugin"
)

// sqlite returns the path of a copy of the release's database.
func (r release) sqlite(t *testing.T) string {
	path, packed := storetest.SQLite(t), must(gzip.NewReader(bytes.NewReader(r.read(t, "sqlite.db.gz"))))(t)
	check(t, os.WriteFile(path, must(io.ReadAll(packed))(t), 0o600))
	return path
}

var (
	dumpedSchema = regexp.MustCompile(`CREATE SCHEMA (\w+);`)
	psqlCommand  = regexp.MustCompile(`(?m)^\\.*`)
)

// postgres returns the URL of a schema into which the release's dump has been restored.
func (r release) postgres(t *testing.T) string {
	dsn, dump := storetest.Postgres(t), psqlCommand.ReplaceAllString(string(r.read(t, "postgres.sql")), "")
	create := dumpedSchema.FindStringSubmatch(dump)
	conn := must(pgx.Connect(t.Context(), dsn))(t)
	must(conn.Exec(t.Context(), strings.NewReplacer(create[0], "", create[1], schemaOf(t, dsn)).Replace(dump)))(t)
	check(t, conn.Close(t.Context()))
	return dsn
}

func eachDatabase(t *testing.T, test func(t *testing.T, r release, dsn string)) {
	eachRelease(t, func(t *testing.T, r release) {
		t.Run("sqlite", func(t *testing.T) { test(t, r, r.sqlite(t)) })
		t.Run("postgres", func(t *testing.T) { test(t, r, r.postgres(t)) })
	})
}

func TestDatabaseOpensWhole(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r release, dsn string) { databaseFacts(t, dsn).include(t, r, "database.txt") })
}

func TestEarlierVerdictsCanBeSearched(t *testing.T) {
	eachDatabase(t, func(t *testing.T, _ release, dsn string) {
		if n := must(storetest.Open(t, dsn, store.Options{}).Count(t.Context(), store.Filter{Text: "ingress-operator"}))(t); n != 1 {
			t.Errorf("found %d runs", n)
		}
	})
}

// baseSince returns when the base branch began to fail as r would today, with its fingerprints.
func baseSince(t *testing.T, s *store.Store, r store.Run) time.Time {
	r.Commit = "later"
	for i := range r.Verdict.Failures {
		r.Verdict.Failures[i].Fingerprint = cmp.Or(r.Verdict.Failures[i].Fingerprint, "0123456789ab")
	}
	known := must(s.Facts(t.Context(), store.Everywhere, r, time.Time{}))(t)
	for _, earlier := range known.Earlier {
		if r.Branch == "" && earlier.Pull == 0 && earlier.Job == r.Job { // a periodic job of no branch is its own base
			known.Base = append(known.Base, verdict.BaseRun{At: earlier.At, Failures: earlier.Failures})
		}
	}
	for _, f := range insight.Weigh(*r.Verdict, known).Failures {
		if f.History != nil && f.History.Base != nil {
			return f.History.Base.Since
		}
	}
	return time.Time{}
}

// databaseFacts reads all that a database holds. The names in the facts are
// spelt out here, so that the store's own can change.
func databaseFacts(t *testing.T, dsn string) facts {
	clock := storetest.NewClock(time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC))
	s, ctx, f, always := storetest.Open(t, dsn, store.Options{Now: clock.Now}), t.Context(), facts{}, time.Time{}

	runs := must(s.Runs(ctx, store.Filter{}, 0, 100))(t)
	f.add("runs: %d", len(runs))
	for i, r := range runs {
		name := fmt.Sprint("run", i)
		f.add("%s is %s: %s, at %s", name, r.ID, r.Result, r.URL)
		f.add("%s is of job %q of workflow %q in %q, pull %d by %q, branch %q, commit %q", name, r.Job, r.Workflow, r.Repository, r.Pull, r.Author, r.Branch, r.Commit)
		f.add("%s ran from %v to %v, and counts at %v", name, r.Started.UTC(), r.Finished.UTC(), r.At.UTC())
		if r.Verdict == nil {
			continue
		}
		f.addValue(t, name+".verdict", r.Verdict)
		f.add("%s has fingerprint %s, which finds %d", name, r.Fingerprint, len(must(s.Runs(ctx, store.Filter{Fingerprint: r.Fingerprint}, 0, 100))(t)))
		r.ID, r.Pull = "later", 99
		p := must(s.Precedent(ctx, store.Everywhere, r))(t)
		f.add("%s again: base since %v, other pulls %d, unseen %t, flaky tests %d", name, baseSince(t, s, r).UTC(), p.OtherPulls, p.Unseen, len(p.FlakyTests))
	}
	for _, job := range must(s.JobTotals(ctx, always))(t) {
		f.add("job %q in %q: %d runs, %d failed", job.String(), job.Repository, job.Runs, job.Failed)
	}
	for _, day := range must(s.ClassDays(ctx, always))(t) {
		f.add("class %s on %v: %d runs", day.Class, day.Day.UTC(), day.Runs)
	}
	for _, rule := range must(s.RuleTrends(ctx, always))(t) {
		f.add("rule %s: %d runs, %d causes, finds %d", rule.Rule, rule.Runs, rule.Causes, len(must(s.Runs(ctx, store.Filter{Rule: rule.Rule}, 0, 100))(t)))
	}
	for _, o := range must(s.Rollbacks(ctx, always))(t) {
		f.add("rollback from %s to %s, phase %s, leg %s: %d %s by %s", o.Newer, o.Older, o.Phase, o.Leg, o.Runs, o.Class, o.Rule)
	}
	for _, rule := range []string{"no-lease", "agent-lost"} {
		p := must(s.Payoff(ctx, store.Everywhere, rule))(t)
		f.add("retests by %s: %d of %d passed, last at %v", rule, p.Passed, p.Settled, p.Last.UTC())
	}
	for _, m := range must(s.Marks(ctx, store.Everywhere, always))(t) {
		f.add("mark on %s, job %s in %s, rule %q: from %s to %s, %s, by %s at %v", m.RunID, m.Job, m.Repository, m.Rule, m.Was, m.Class, m.Issue, m.By, m.At.UTC())
	}
	f.add("repositories: %v", must(s.Repositories(ctx, always))(t))
	ok, next, err := s.Spend(ctx, "writes/"+repoName, 1, time.Hour)
	check(t, err)
	f.add("one write an hour is allowed: %t, until %v", ok, next.UTC())
	for number := 1; number < lastPull; number++ {
		f.addValue(t, fmt.Sprint("pull", number), pullState(t, s, number))
	}
	return f
}

func pullState(t *testing.T, s *store.Store, number int) *pull.State {
	t.Helper()
	return must(pull.Decode(must(s.Document(t.Context(), fmt.Sprintf("pull/%s/%d", repoName, number)))(t)))(t)
}

// queuedTasks empties the queue, and returns its tasks in the order of their payloads.
func queuedTasks(t *testing.T, dsn string) []store.Task {
	s := storetest.Open(t, dsn, store.Options{Now: storetest.NewClock(time.Date(2026, 3, 3, 0, 0, 0, 0, time.UTC)).Now})
	var tasks []store.Task
	stop := inBackground(t, func(ctx context.Context) {
		err := s.Work(ctx, store.WorkOptions{Workers: 1}, func(_ context.Context, task store.Task) error {
			tasks = append(tasks, task)
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
	eventually(t, "the queue is empty", func() bool { return must(s.QueueStats(t.Context()))(t) == store.QueueStats{} })
	stop()
	slices.SortFunc(tasks, func(a, b store.Task) int { return bytes.Compare(a.Payload, b.Payload) })
	return tasks
}

// The plugin's own tests check that it reads each of these payloads whole.
func TestQueueHandsOutEveryTask(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r release, dsn string) {
		var got strings.Builder
		for _, task := range queuedTasks(t, dsn) {
			fmt.Fprintf(&got, "%s\n", task.Payload)
			if task.Group != repoName {
				t.Errorf("the task %s is in the group %q", task.Payload, task.Group)
			}
		}
		if want := string(r.read(t, "tasks.jsonl")); got.String() != want {
			t.Errorf("got the tasks\n%swant\n%s", &got, want)
		}
	})
}

func TestServerCarriesOnWithQueuedEvents(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r release, dsn string) {
		w := newWorld(t)
		p, _ := lateEvents(w)
		w.clock.Advance(8 * time.Minute)
		s := w.newServer(r, dsn, plugin.ServerOptions{SweepInterval: -1})
		defer s.close()
		defer s.start()()
		eventually(t, "the events are followed up", func() bool {
			s.awaitIdle()
			w.clock.Advance(time.Second) // for those that had to wait their turn
			comments := p.Comments(githubtest.Login)
			return len(comments) == 1 && strings.Contains(comments[0].Body, "TestSum") && pullState(t, s.store, lastPull).PausedBy == maintainer
		})
	})
}
