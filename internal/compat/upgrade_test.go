package compat

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
)

// oddFingerprint is that of oddLog's cause line, which fails two runs of the story.
const oddFingerprint = "07d5e739ff51"

func (w *world) matches(dsn string, query ...string) int64 {
	w.t.Helper()
	return gjson.Get(w.mustRun(append([]string{"search", "--format=json", "--database", dsn}, query...)...), "total.matches").Int()
}

func TestReadersNeedNoUpgradeAndMakeNone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, _ release, dsn string) {
		w := newWorld(t)
		before, _ := os.ReadFile(dsn) // PostgreSQL itself refuses a reader's writes
		for _, query := range []string{"gizmo", "--rule=no-lease", "--fingerprint=" + oddFingerprint} {
			if got := w.matches(dsn, query); got != 2 {
				t.Errorf("search %s: %d matches, want 2", query, got)
			}
		}
		w.mustRun("rules", "report", "--database", dsn)
		pages := dashboard.New(storetest.Open(t, dsn, store.Options{ReadOnly: true}), dashboard.Options{})
		for _, path := range dashboardPages {
			reply := httptest.NewRecorder()
			if pages.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil)); reply.Code != http.StatusOK {
				t.Errorf("%s: status %d", path, reply.Code)
			}
		}
		if after, _ := os.ReadFile(dsn); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
	})
}

func TestOldAndNewRunsAreFoundTogether(t *testing.T) {
	eachDatabase(t, func(t *testing.T, _ release, dsn string) {
		w := newWorld(t)
		reader := storetest.Open(t, dsn, store.Options{ReadOnly: true})
		w.mustRun("analyze", w.file(oddLog), "--database", dsn)
		if got := w.matches(dsn, "--fingerprint", oddFingerprint); got != 3 {
			t.Errorf("the cause line's fingerprint has %d matches, want 2 old and 1 new", got)
		}

		const own = "0123456789ab"
		check(t, storetest.Open(t, dsn, store.Options{}).Record(t.Context(), store.Run{ID: "new", Verdict: &verdict.Verdict{Fingerprint: own}}))
		listed := must(reader.Runs(t.Context(), store.Filter{Fingerprint: own}, 0, 10))(t)
		if got := w.matches(dsn, "--fingerprint", own); got != 1 || len(listed) != 1 {
			t.Errorf("the verdict's fingerprint has %d matches, and %d for a reader from before the upgrade; want 1", got, len(listed))
		}
	})
}

func TestFlakeStoredWithoutItsSuiteVouchesForNoSuite(t *testing.T) {
	const first = release("01f8b11")
	for name, restore := range map[string]func(*testing.T) string{"sqlite": first.sqlite, "postgres": first.postgres} {
		t.Run(name, func(t *testing.T) {
			s := storetest.Open(t, restore(t), store.Options{})
			v := &verdict.Verdict{Failures: []verdict.Failure{
				{Name: "TestSum", Suite: "example.test/other", Kind: verdict.FailedTest},
				{Name: "TestSum", Kind: verdict.FailedTest},
			}}
			flaky := must(s.Precedent(t.Context(), store.Everywhere, store.Run{Repository: repoName, Pull: 99, Verdict: v}))(t).FlakyTests
			if len(flaky) != 1 || flaky[0] != (verdict.TestID{Name: "TestSum"}) {
				t.Errorf("the flaky tests are %v, want only the one with no suite", flaky)
			}
		})
	}
}
