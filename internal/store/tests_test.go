package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

func passingTests(n int) (results []verdict.TestResult) {
	for i := range n {
		results = append(results, verdict.TestResult{TestID: verdict.TestID{Suite: fmt.Sprint("example.com/shop/part", i/25), Name: fmt.Sprintf("TestCase%x", i*2654435761)}})
	}
	return results
}

func TestTestRecords(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		with := func(statuses ...verdict.TestStatus) []verdict.TestResult {
			results := passingTests(600)
			for _, status := range statuses {
				results = append(results, verdict.TestResult{TestID: verdict.TestID{Name: "TestPay"}, Status: status})
			}
			return results
		}
		records := func(scope store.Scope) []insight.TestRecord { return must(h.TestRecords(h.ctx, scope, time.Time{})) }
		reported := failure("", "got 3", "TestPay")
		reported.Results = with(verdict.TestPassed, verdict.TestFailed)
		h.add(store.Run{ID: "red", Commit: "a", Verdict: reported})
		h.add(store.Run{ID: "red", Verdict: failure("", "got 3", "TestPay")}) // again, without its report
		h.add(store.Run{Commit: "a", Tests: with(verdict.TestFlaked)})
		h.add(store.Run{Tests: with()})
		h.add(store.Run{Verdict: failure("", "got 3", "TestPay")}) // it has only a log
		h.Advance(20 * store.Day)
		h.add(store.Run{Tests: with(verdict.TestPassed)})

		all := records(store.In("o/r"))
		equal(t, "tests", len(all), 601)
		equal(t, "TestPay", all[0].TestCount, insight.TestCount{Runs: 4, Failed: 2, Flaked: 1, PassedOnRerun: 1})
		equal(t, "another", all[600].TestCount, insight.TestCount{Runs: 4})
		equal(t, "another repository", len(records(store.In("o/other"))), 0)

		h.Advance(20 * store.Day)
		must(h.Prune(h.ctx, 30*store.Day))
		all = records(store.Everywhere)
		equal(t, "tests after pruning", len(all), 601)
		equal(t, "counts after pruning", all[0].TestCount, insight.TestCount{Runs: 1})
		h.Advance(20 * store.Day)
		must(h.Prune(h.ctx, 30*store.Day))
		equal(t, "rows left", must(h.CountRows(h.ctx, "test_lists"))+must(h.CountRows(h.ctx, "run_tests"))+must(h.CountRows(h.ctx, "failures")), 0)
	})
}

func TestANewTestAddsOneList(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.add(store.Run{Tests: passingTests(2000)})
		before := must(h.CountRows(h.ctx, "test_lists"))
		h.add(store.Run{Tests: append(passingTests(2000), verdict.TestResult{TestID: verdict.TestID{Name: "TestNew"}})})
		if after := must(h.CountRows(h.ctx, "test_lists")); before < 3 || after != before+1 {
			t.Errorf("%d lists, and then %d", before, after)
		}
	})
}
