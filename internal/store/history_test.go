package store_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A history is a store under test, with its clock.
type history struct {
	*store.Store
	*storetest.Clock
	t    *testing.T
	ctx  context.Context
	next int
}

func eachHistory(t *testing.T, test func(t *testing.T, h *history)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		clock := storetest.NewClock(epoch)
		test(t, &history{Store: storetest.Open(t, dsn, store.Options{Now: clock.Now}), Clock: clock, t: t, ctx: t.Context()})
	})
}

// add records a run a minute after the last. It passed unless it has a verdict,
// and is of the job unit on the main branch of o/r unless it says otherwise.
func (h *history) add(r store.Run) store.Run {
	h.t.Helper()
	h.Advance(time.Minute)
	h.next++
	r.ID, r.Repository, r.Branch = cmp.Or(r.ID, fmt.Sprint(h.next)), cmp.Or(r.Repository, "o/r"), cmp.Or(r.Branch, "main")
	r.Finished = cmp.Or(r.Finished, h.Now())
	if r.Workflow == "" {
		r.Job = cmp.Or(r.Job, "unit")
	}
	if r.Verdict == nil {
		r.Result = run.Passed
	}
	check(h.t, h.Record(h.ctx, r))
	return r
}

// failure returns a verdict that a rule explains, unless rule is empty.
func failure(rule, cause string, tests ...string) *verdict.Verdict {
	v := &verdict.Verdict{Class: rules.Unknown, Cause: &run.Line{File: "build-log.txt", Number: 7, Text: cause}}
	if rule != "" {
		v.Class, v.Findings = rules.Infra, []verdict.Finding{{Rule: rule, Class: rules.Infra, Role: verdict.Cause}}
	}
	for _, name := range tests {
		v.Failures = append(v.Failures, verdict.Failure{Name: name, Kind: verdict.FailedTest})
	}
	return v
}

// must returns a query's result, and fails the test through a panic if there is none.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func ids(runs []store.Run, err error) string {
	var all []string
	for _, r := range must(runs, err) {
		all = append(all, r.ID)
	}
	return strings.Join(all, " ")
}

var (
	always = time.Time{}
	today  = epoch.Truncate(store.Day)
)

func TestRunThatArrivesTwiceCountsOnce(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		polled := store.Run{ID: "a", Job: "e2e", URL: "https://prow.example/a", Finished: epoch.Add(-store.Day), Verdict: failure("old", "quota")}
		var arrivals sync.WaitGroup
		for range 6 {
			arrivals.Go(func() { equal(t, "Record", h.Record(h.ctx, polled), nil) })
		}
		arrivals.Wait()
		rejudged, unread := failure("new", "no space"), failure("", "")
		unread.Unavailable = run.ErrUnavailable
		check(t, h.Record(h.ctx, store.Run{ID: "a", Repository: "O/R", Commit: "c1", Finished: epoch, Verdict: rejudged}))
		check(t, h.Record(h.ctx, store.Run{ID: "a", Verdict: unread}))
		check(t, h.Record(h.ctx, store.Run{ID: "b", Result: run.Aborted}))

		equal(t, "run", must(h.Run(h.ctx, "a")), store.Run{
			ID: "a", Repository: "o/r", Job: "e2e", Commit: "c1", URL: polled.URL, Finished: epoch, At: epoch,
			Result: run.Failed, Verdict: rejudged, Fingerprint: store.Fingerprint(rejudged),
		})
		equal(t, "classes", must(h.ClassDays(h.ctx, always)), []store.ClassDay{{Class: rules.Infra, Day: today, Runs: 1}})
		equal(t, "rules", must(h.RuleTrends(h.ctx, always)),
			[]store.RuleTrend{{Rule: "new", Runs: 1, Causes: 1, Days: []store.RuleDay{{Day: today, Runs: 1, Causes: 1}}}})
		equal(t, "jobs", len(must(h.JobTotals(h.ctx, always))), 1)
		equal(t, "repositories", must(h.Repositories(h.ctx, epoch)), []string{"O/R"})
		equal(t, "repositories later", must(h.Repositories(h.ctx, epoch.Add(time.Hour))), nil)
		if _, err := h.Run(h.ctx, "b"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("an aborted run gives %v, want ErrNotFound", err)
		}
	})
}

func TestStrangersTextIsStorable(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		var long strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&long, "%x", i*i*7919)
		}
		odd := "'; --\x00\xff$1" + long.String()
		verdict := failure(odd, "a\x00b", odd)
		r := h.add(store.Run{ID: odd, Repository: odd, Job: odd, Workflow: odd, Branch: odd, Commit: odd, Author: odd, URL: odd,
			Finished: epoch.AddDate(100, 0, 0), Verdict: verdict})
		h.add(r)
		h.add(store.Run{ID: odd + "2"})
		got := must(h.Run(h.ctx, odd))
		equal(t, "cause", got.Verdict.Cause.Text, "a\x00b")
		equal(t, "the time of a run from the future", got.At, epoch.Add(time.Minute))
		equal(t, "runs", len(must(h.Runs(h.ctx, store.Filter{}, 0, 10))), 2)
		equal(t, "by job", len(must(h.RecentRuns(h.ctx, store.In(odd), odd, 10))), 1)
		check(t, h.Enqueue(h.ctx, store.Task{Group: odd, Key: odd}))
	})
}

func TestSearchAndTrends(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.add(store.Run{Job: "test", Workflow: "CI", Finished: epoch.AddDate(0, 0, -9), Verdict: failure("quota", "out of quota")})
		first := h.add(store.Run{Job: "test", Workflow: "CI", Verdict: failure("quota", "out of quota")})
		seen := failure("", "boom", "TestOpen")
		seen.Findings = []verdict.Finding{{Rule: "quota", Title: "Latest", Role: verdict.Seen, Evidence: []run.Line{{Text: "quota is low"}}}}
		last := h.add(store.Run{Job: "test", Workflow: "CI", Verdict: seen})
		h.add(store.Run{Workflow: "CI"})
		h.add(store.Run{Workflow: "Docs"})
		rollback := failure("", "boom")
		rollback.Phase, rollback.Rollback = rules.PhaseRollback, &verdict.Rollback{Leg: verdict.LegDuring, Older: "4.1", Newer: "4.2"}
		turned := h.add(store.Run{Job: "rollback", Verdict: rollback})
		h.add(store.Run{Job: "rollback", Verdict: failure("", "something else")})

		search := func(q store.Query) (rows []string) {
			for _, m := range must(h.Search(h.ctx, q, epoch)) {
				rows = append(rows, fmt.Sprintf("%s/%s %d %d %d", m.Workflow, m.Name, m.Runs, m.Failed, m.Matches))
			}
			return rows
		}
		equal(t, "by rule", search(store.Query{Rule: "quota"}), []string{"CI/test 3 2 2", "Docs/ 1 0 0", "/rollback 2 2 0"})
		equal(t, "by fingerprint", search(store.Query{Fingerprint: store.Fingerprint(seen)})[:2], []string{"/rollback 2 2 1", "CI/test 3 2 1"})
		for pattern, want := range map[string]string{"^TestO": "1", "quota": "2", "is low$": "1"} {
			equal(t, pattern, search(store.Query{Pattern: regexp.MustCompile(pattern)})[0], "CI/test 3 2 "+want)
		}
		impact := must(h.Search(h.ctx, store.Query{Rule: "quota"}, epoch))[0]
		equal(t, "first and last", []time.Time{impact.First, impact.Last}, []time.Time{first.Finished, last.Finished})
		equal(t, "latest finding", must(h.Runs(h.ctx, store.Filter{Rule: "quota"}, 0, 1))[0].Verdict.Findings[0].Title, "Latest")

		equal(t, "job days", must(h.JobDays(h.ctx, impact.Job, epoch)), []store.ClassDay{
			{Class: rules.Infra, Day: today, Runs: 1}, {Class: rules.None, Day: today, Runs: 1}, {Class: rules.Unknown, Day: today, Runs: 1}})
		equal(t, "job outcomes", must(h.JobOutcomes(h.ctx, impact.Job, always)), []store.Outcome{
			{Class: rules.Infra, Rule: "quota", Runs: 2, Last: first.Finished}, {Class: rules.Unknown, Runs: 1, Last: last.Finished}})
		rollbacks := must(h.Rollbacks(h.ctx, always))
		equal(t, "rollbacks", rollbacks, []store.RollbackOutcome{{Rollback: *rollback.Rollback, Phase: rules.PhaseRollback,
			Outcome: store.Outcome{Class: rules.Unknown, Runs: 1, Last: turned.Finished}}})
		equal(t, "unexplained", must(h.Unexplained(h.ctx, always, 0, 1)), []store.Group{{Fingerprint: store.Fingerprint(seen),
			Runs: 2, Jobs: 2, First: last.Finished, Last: turned.Finished, Latest: must(h.Run(h.ctx, turned.ID))}})

		for want, filter := range map[string]store.Filter{
			"4 3 2 1": {Job: &impact.Job}, "3 2": {Rule: "quota", Since: epoch}, "2 1": {Class: rules.Infra},
			"7 6 3 2 1": {Failed: true}, "6 3": {Fingerprint: store.Fingerprint(seen)}, "6": {Versions: &[2]string{rollbacks[0].Older, rollbacks[0].Newer}},
		} {
			equal(t, fmt.Sprintf("%+v", filter), ids(h.Runs(h.ctx, filter, 0, 10)), want)
			equal(t, fmt.Sprintf("count of %+v", filter), must(h.Count(h.ctx, filter)), len(strings.Fields(want)))
		}
		equal(t, "second page", ids(h.Runs(h.ctx, store.Filter{}, 2, 2)), "5 4")
		equal(t, "recent", ids(h.RecentRuns(h.ctx, store.Everywhere, "test", 2)), "3 2")
		equal(t, "recent, out of scope", ids(h.RecentRuns(h.ctx, store.Scope{}, "test", 2)), "")
	})
}

func TestPrune(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		for range 130 {
			h.add(store.Run{Verdict: failure("quota", "out of quota")})
		}
		check(t, h.RecordRetest(h.ctx, "o/r", "1", []string{"quota"}))
		check(t, h.RecordMark(h.ctx, store.Mark{RunID: "1"}))
		check(t, h.WithLease(h.ctx, "pull", func(ctx context.Context, l *store.Lease) error { return l.Save(ctx, []byte("state")) }))
		_, _, err := h.Spend(h.ctx, "long", 1, 20*store.Day)
		check(t, err)
		h.Advance(8 * store.Day)
		backfilled := h.add(store.Run{Finished: epoch.AddDate(-5, 0, 0)})

		equal(t, "pruned", must(h.Prune(h.ctx, 7*store.Day)), 130)
		equal(t, "left", ids(h.Runs(h.ctx, store.Filter{}, 0, 10)), backfilled.ID)
		equal(t, "classes", must(h.ClassDays(h.ctx, always)), []store.ClassDay{{Class: rules.None, Day: today.AddDate(-5, 0, 0), Runs: 1}})
		equal(t, "rules", must(h.RuleTrends(h.ctx, always)), nil)
		equal(t, "retests", must(h.Payoff(h.ctx, store.Everywhere, "quota")), store.Payoff{})
		equal(t, "marks", must(h.Marks(h.ctx, store.Everywhere, always)), nil)
		equal(t, "a young document", string(must(h.Document(h.ctx, "pull"))), "state")
		if ok, _, _ := h.Spend(h.ctx, "long", 1, 20*store.Day); ok {
			t.Error("pruning refilled a budget")
		}

		h.Advance(30 * store.Day)
		equal(t, "pruned", must(h.Prune(h.ctx, 7*store.Day)), 1)
		equal(t, "an old document", must(h.Document(h.ctx, "pull")), nil)
	})
}
