package store_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

var keptHistory = flag.String("history", "", "a database for BenchmarkMillionRuns to fill once and use again")

func eachDatabase(b *testing.B, bench func(b *testing.B, dsn string)) {
	b.Run("sqlite", func(b *testing.B) { bench(b, storetest.SQLite(b)) })
	b.Run("postgres", func(b *testing.B) { bench(b, storetest.Postgres(b)) })
}

// BenchmarkMillionRuns holds 20 days of 50,000 runs. Each look-up and page is of
// the commonest job, rule or cause, and covers all of history.
func BenchmarkMillionRuns(b *testing.B) {
	if *keptHistory != "" {
		benchmarkHistory(b, *keptHistory)
	} else {
		eachDatabase(b, benchmarkHistory)
	}
}

func benchmarkHistory(b *testing.B, dsn string) {
	ctx, clock := b.Context(), storetest.NewClock(today.Add(store.Day-time.Second))
	s := storetest.Open(b, dsn, store.Options{Now: clock.Now})
	if len(must(s.ClassDays(ctx, always))) == 0 {
		load := storetest.Load{Runs: 50_000, Jobs: 1000, Rules: 300, End: today.Add(store.Day), Period: store.Day}
		check(b, s.Fill(ctx, load.Generate(), 20))
	}
	jobs := must(s.JobTotals(ctx, always))
	job, rule := jobs[0].Job, must(s.RuleTrends(ctx, always))[0].Rule
	common := must(s.Runs(ctx, store.Filter{Rule: rule}, 0, 1))[0]
	common.Repository, common.Job, common.Pull = job.Repository, job.Name, 7
	unseen := common
	unseen.Verdict = failure("", "this has never happened", "TestNew")
	quiet := common
	quiet.Repository = jobs[len(jobs)-1].Repository
	for name, r := range map[string]store.Run{"common": common, "unseen": unseen, "quiet-repository": quiet} {
		b.Run("weigh/"+name, func(b *testing.B) {
			for b.Loop() {
				insight.Weigh(*r.Verdict, must(s.Facts(ctx, store.In(r.Repository), r, time.Time{})))
			}
		})
		b.Run("precedent/"+name, func(b *testing.B) {
			for b.Loop() {
				must(s.Precedent(ctx, store.In(r.Repository), r))
			}
		})
	}

	b.Run("authors-struck", func(b *testing.B) {
		for b.Loop() {
			must(s.AuthorsStruck(ctx, store.In(job.Repository), rule.ID(), clock.Now().Add(-30*time.Minute), clock.Now()))
		}
	})
	b.Run("record-again", func(b *testing.B) {
		again := must(s.Run(ctx, common.ID))
		for b.Loop() {
			check(b, s.Record(ctx, again))
		}
	})

	pages, rollback := dashboard.New(s, dashboard.Options{Now: clock.Now}), must(s.Rollbacks(ctx, always))[0]
	test := must(s.TestRecords(ctx, store.Everywhere, always))[0]
	ofJob := url.Values{"repo": {job.Repository}, "job": {job.Name}}.Encode()
	for _, page := range [][2]string{
		{"overview", "/"}, {"rules", "/rules"}, {"rule", "/rule?id=" + rule.ID()}, {"jobs", "/jobs"}, {"job", "/job?" + ofJob},
		{"run", "/run?id=" + common.ID}, {"rollbacks", "/rollbacks"}, {"unexplained", "/unexplained"},
		{"cause", "/cause?fingerprint=" + common.Fingerprint},
		{"cause-by-verdict", "/cause?fingerprint=" + common.Verdict.Fingerprint},
		{"cause-with-draft", "/cause?fingerprint=" + must(s.Unexplained(ctx, always, 0, 1))[0].Fingerprint},
		{"search-common", "/search?q=error"}, {"search-phrase", "/search?q=" + url.QueryEscape(common.Verdict.Cause.Text)}, {"search-rare", "/search?q=never+seen"},
		{"tests", "/tests"}, {"test", "/test?" + url.Values{"repo": {test.Repository}, "suite": {test.Suite}, "name": {test.Name}}.Encode()}, {"learned", "/learned"},
		{"runs", "/runs?page=2000"}, {"runs-of-job", "/runs?" + ofJob}, {"runs-of-class", "/runs?class=unknown"},
		{"runs-of-rollback", fmt.Sprintf("/runs?older=%s&newer=%s&phase=%s&leg=%s&class=%s&rule=%s",
			rollback.Older, rollback.Newer, rollback.Phase, rollback.Leg, rollback.Class, rollback.Rule)},
	} {
		b.Run("page/"+page[0], func(b *testing.B) {
			for b.Loop() {
				response := httptest.NewRecorder()
				if pages.ServeHTTP(response, httptest.NewRequest(http.MethodGet, page[1], nil)); response.Code != http.StatusOK {
					b.Fatalf("status %d", response.Code)
				}
			}
		})
	}
}

// BenchmarkGrowth reports what a run of 5,000 tests adds to a SQLite file. Every
// tenth run has a test that no other has.
func BenchmarkGrowth(b *testing.B) {
	dsn := storetest.SQLite(b)
	record := func(runs func(add func(store.Run))) int64 {
		s := must(store.Open(b.Context(), dsn, store.Options{}))
		runs(func(r store.Run) { check(b, s.Record(b.Context(), r)) })
		check(b, s.Close())
		execSQL(b, dsn, `PRAGMA wal_checkpoint(TRUNCATE)`)
		return must(os.Stat(dsn)).Size()
	}
	r := store.Run{ID: "first", Repository: "o/r", Job: "unit", Result: "passed", Tests: passingTests(5000)}
	before := record(func(add func(store.Run)) { add(r) })
	after := record(func(add func(store.Run)) {
		for n := 0; b.Loop(); n++ {
			r.ID, r.Commit, r.Tests[0].Name = fmt.Sprint(n), fmt.Sprintf("%040d", n), fmt.Sprint("TestNew", n/10)
			add(r)
		}
	})
	b.ReportMetric(float64(after-before)/float64(b.N), "bytes/run")
}

// BenchmarkQueue enqueues 200 tasks a second for one repository, whether or not
// earlier calls have returned. Each task records a run. Every fourth is a failure,
// and also saves a document twice under a lease.
func BenchmarkQueue(b *testing.B) {
	eachDatabase(b, func(b *testing.B, dsn string) {
		s := storetest.Open(b, dsn, store.Options{})
		var worked atomic.Int64
		work(b, s, store.WorkOptions{}, func(ctx context.Context, _ store.Task) error {
			n := worked.Add(1)
			r := store.Run{ID: fmt.Sprint(n), Repository: "o/r", Job: "unit", Pull: int(n), Commit: fmt.Sprint(n), Result: "passed"}
			if n%4 != 0 {
				return s.Record(ctx, r)
			}
			r.Result, r.Verdict = "failed", failure("quota", "out of quota")
			return errors.Join(s.Record(ctx, r), s.WithLease(ctx, r.ID, func(ctx context.Context, lease *store.Lease) error {
				return errors.Join(lease.Save(ctx, make([]byte, 4000)), lease.Save(ctx, make([]byte, 5000)))
			}))
		})
		var mu sync.Mutex
		var waits []time.Duration
		var senders sync.WaitGroup
		start := time.Now()
		for due := start; b.Loop(); due = due.Add(time.Second / 200) {
			time.Sleep(time.Until(due))
			senders.Go(func() {
				if err := s.Enqueue(b.Context(), store.Task{Payload: make([]byte, 600), Group: "o/r"}); err != nil {
					b.Error(err)
				}
				mu.Lock()
				defer mu.Unlock()
				waits = append(waits, time.Since(due))
			})
		}
		senders.Wait()
		b.ReportMetric(float64(worked.Load())/time.Since(start).Seconds(), "worked/s")
		awaitStats(b, s, store.QueueStats{})
		slices.Sort(waits)
		b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "p50-ms")
		b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
	})
}

// BenchmarkBacklog times empty tasks at the head of a queue of 32,768.
func BenchmarkBacklog(b *testing.B) {
	eachDatabase(b, func(b *testing.B, dsn string) {
		s := storetest.Open(b, dsn, store.Options{})
		check(b, s.Enqueue(b.Context(), store.Task{Payload: make([]byte, 600), Group: "o/r"}))
		doubleQueue(b, dsn, 15)
		done := make(chan struct{})
		work(b, s, store.WorkOptions{Drain: time.Millisecond}, func(ctx context.Context, _ store.Task) error {
			select {
			case done <- struct{}{}:
			case <-ctx.Done():
			}
			return nil
		})
		for b.Loop() {
			receive(b, done)
		}
	})
}
