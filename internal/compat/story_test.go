package compat

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/plugin"
)

// The story's pull requests are numbered from 1 to lastPull. The last one's
// events are still queued when the story ends.
const lastPull = 4

func recordDatabases(t *testing.T, r release) {
	file := storetest.SQLite(t)
	playStory(t, r, file)
	var packed bytes.Buffer
	zip := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))(t)
	must(zip.Write(must(os.ReadFile(file))(t)))(t)
	check(t, zip.Close())
	r.write(t, "sqlite.db.gz", packed.Bytes())

	dsn := storetest.Postgres(t)
	playStory(t, r, dsn)
	dump := exec.Command("pg_dump", "--inserts", "--no-owner", "--schema", schemaOf(t, dsn), os.Getenv("CI_TRIAGE_TEST_POSTGRES"))
	r.write(t, "postgres.sql", must(dump.Output())(t))

	r.write(t, "database.txt", databaseFacts(t, r.sqlite(t)).text())
	var payloads strings.Builder
	for _, task := range queuedTasks(t, r.sqlite(t)) {
		fmt.Fprintf(&payloads, "%s\n", task.Payload)
	}
	r.write(t, "tasks.jsonl", []byte(payloads.String()))
}

func schemaOf(t *testing.T, dsn string) string {
	return must(url.Parse(dsn))(t).Query().Get("search_path")
}

// playStory has a server fill a database with something of every kind.
func playStory(t *testing.T, r release, dsn string) {
	w := newWorld(t)
	_, late := lateEvents(w)
	s := w.newServer(r, dsn, plugin.ServerOptions{
		Watch: []string{"gs://" + bucket + "/logs/periodic-upgrade-rollback"}, TrackingRepo: repoName, PollInterval: 24 * time.Hour,
		SweepInterval: -1,
	})
	stop := s.start()

	s.send(w.repo.Run("push", "CI", githubtest.Failed("build", oddLog), githubtest.Passed("lint")).Event())

	flaky := w.repo.OpenPull(githubtest.PullSpec{Number: 1})
	s.send(w.prow(flaky, "unit", testLog))
	s.send(w.prow(flaky, "unit", ""))

	marked := w.repo.OpenPull(githubtest.PullSpec{Number: 2, Files: []string{".github/ci-triage.yaml"}})
	w.repo.SetFile(marked.Head(), ".github/ci-triage.yaml", "rules: [{id: half}]\n")
	s.send(marked.Run("CI", githubtest.Failed("build", oddLog)).Event())
	s.send(marked.Say(maintainer, "/triage mark build flake https://tracker.example/12\n/triage pause"))

	retested := w.repo.OpenPull(githubtest.PullSpec{Number: 3})
	s.send(w.prow(retested, "e2e", leaseLog))
	s.send(w.prow(retested, "e2e", leaseLog)) // its second retest waits for a timer

	run := w.rollback()
	s.handle(handlers.Event{Delivery: "1", ProwReport: &handlers.ProwReport{Job: run.Job, Type: "periodic", State: "failure", Path: run.Address(), URL: run.DeckURL()}})
	s.awaitIdle() // the tracking issue's update waits too
	for i := range 20 {
		check(t, s.store.RecordRetest(t.Context(), repoName, fmt.Sprint("earlier-", i), []string{"agent-lost"}))
		check(t, s.store.SettleRetest(t.Context(), fmt.Sprint("earlier-", i), i == 0))
	}
	stop()

	// A rate limit leaves the sweep's tasks in the queue.
	w.github.SetFault(func(c githubtest.Call) githubtest.Fault {
		if strings.HasSuffix(c.Route, "/pulls/{pull_number}") {
			return githubtest.RateLimit
		}
		return githubtest.NoFault
	})
	waiting := s.queue().Delayed
	sweeper := w.newServer(r, dsn, plugin.ServerOptions{SweepInterval: 100 * time.Millisecond})
	stop = sweeper.start()
	time.Sleep(time.Second) // for its timer to read the clock
	w.clock.Advance(100 * time.Millisecond)
	eventually(t, "the sweep is put off", func() bool { return s.queue().Delayed == waiting+lastPull })
	stop()

	for _, e := range late {
		s.handle(e)
	}
	s.close()
	sweeper.close()
}

// lateEvents returns one event of each kind. It must be a world's first step.
func lateEvents(w *world) (*githubtest.Pull, []handlers.Event) {
	p := w.repo.OpenPull(githubtest.PullSpec{Number: lastPull})
	var events []handlers.Event
	for _, e := range []githubtest.Event{p.Push(), w.prow(p, "unit", testLog), p.Run("CI", githubtest.Passed("lint")).Event(), p.Say(maintainer, "/triage pause")} {
		events = append(events, must(handlers.Parse(e.Name, e.Body))(w.t))
	}
	return p, append(events, handlers.Event{Delivery: "2", Repo: repoName, ProwReport: &handlers.ProwReport{
		Job: "pull-widgets-lint", Type: "presubmit", State: "success", Message: "Job succeeded.",
		Path: "gs://" + bucket + "/pr-logs/pull/acme_widgets/4/pull-widgets-lint/9", Branch: "main", Commit: p.Head(), Pull: lastPull, Author: githubtest.Author,
	}})
}

// A server is the bot, and a second connection to its database.
type server struct {
	*world
	bot   *plugin.Server
	store *store.Store
}

func (w *world) newServer(r release, dsn string, o plugin.ServerOptions) server {
	log := logrus.New()
	log.SetOutput(io.Discard)
	o.Database, o.Options = dsn, plugin.Options{
		GitHub:    plugin.GitHub{Endpoints: []string{w.github.URL}, Token: func() string { return githubtest.Token }},
		RulesFile: r.path("rules.yaml"), Buckets: []string{"gs://" + bucket}, Getenv: w.getenv, Now: w.clock.Now, Log: log,
	}
	bot := must(plugin.NewServer(w.t.Context(), o))(w.t)
	return server{w, bot, must(store.Open(w.t.Context(), dsn, store.Options{Now: w.clock.Now}))(w.t)}
}

func (s server) start() (stop func()) {
	return inBackground(s.t, func(ctx context.Context) {
		if err := s.bot.Run(ctx); err != nil {
			s.t.Error(err)
		}
	})
}

func (s server) close() {
	check(s.t, s.store.Close())
	check(s.t, s.bot.Close())
}

func (s server) handle(e handlers.Event) { check(s.t, s.bot.Handle(s.t.Context(), e)) }

// send delivers an event, waits for its work, and lets a minute pass.
func (s server) send(e githubtest.Event) {
	s.handle(must(handlers.Parse(e.Name, e.Body))(s.t))
	s.awaitIdle()
	s.clock.Advance(time.Minute)
}

func (s server) queue() store.QueueStats { return must(s.store.QueueStats(s.t.Context()))(s.t) }

func (s server) awaitIdle() {
	eventually(s.t, "no task is due or running", func() bool { q := s.queue(); return q.Due+q.Running == 0 })
}
