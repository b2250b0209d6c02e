package compat

import (
	"slices"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
)

// In the story, TestSum fails on the first pull request and then passes on the same commit.
func TestStoredRunsAreEvidence(t *testing.T) {
	eachDatabase(t, func(t *testing.T, _ release, dsn string) {
		for _, readOnly := range []bool{true, false} {
			records := must(storetest.Open(t, dsn, store.Options{ReadOnly: readOnly}).TestRecords(t.Context(), store.Everywhere, time.Time{}))(t)
			if !slices.ContainsFunc(records, func(r insight.TestRecord) bool { return r.Name == "TestSum" && r.Failed == 1 && r.PassedOnRerun == 1 }) {
				t.Errorf("read-only %t: got the records %+v", readOnly, records)
			}
		}

		s := storetest.Open(t, dsn, store.Options{})
		runs := must(s.Runs(t.Context(), store.Filter{}, 0, 100))(t)
		again := runs[slices.IndexFunc(runs, func(r store.Run) bool { return r.Pull == 1 && r.Verdict != nil })]
		again.ID, again.Pull, again.Commit = "later", 99, "later"
		failure := &again.Verdict.Failures[0]
		if failure.Fingerprint == "" {
			failure.Suite, failure.Fingerprint = "example.com/widgets", "0123456789ab"
		}
		passed := func() int {
			facts := must(s.Facts(t.Context(), store.Everywhere, again, time.Time{}))(t)
			return insight.Weigh(*again.Verdict, facts).Failures[0].History.Record.Passed
		}
		if n := passed(); n != 1 {
			t.Errorf("the same failure has %d precedents", n)
		}
		failure.Name, failure.Fingerprint, failure.Kind = "TestOther", "ba9876543210", verdict.FailedTest
		if n := passed(); n != 0 {
			t.Errorf("another test with that message has %d precedents", n)
		}
	})
}
