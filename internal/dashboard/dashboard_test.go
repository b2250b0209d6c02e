package dashboard_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

var now = time.Date(2026, 3, 10, 23, 0, 0, 0, time.UTC)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dsn string, runs ...store.Run) (*store.Store, http.Handler) {
	clock, log := storetest.NewClock(now), logrus.New()
	log.SetOutput(t.Output())
	s := storetest.Open(t, dsn, store.Options{Now: clock.Now})
	for _, r := range runs {
		check(t, s.Record(t.Context(), r))
	}
	return s, dashboard.New(s, dashboard.Options{Now: clock.Now, Log: log})
}

func get(pages http.Handler, address string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	pages.ServeHTTP(response, httptest.NewRequest(http.MethodGet, address, nil))
	return response
}

var (
	tags  = regexp.MustCompile(`(\s|<[^>]*>)+`)
	links = regexp.MustCompile(`href="\.(/[^"]*)"`)
)

// expect checks a page's status, and that its text has each of some phrases.
func expect(t *testing.T, pages http.Handler, address string, status int, phrases ...string) {
	t.Helper()
	response := get(pages, address)
	text := html.UnescapeString(tags.ReplaceAllString(response.Body.String(), " "))
	if response.Code != status {
		t.Errorf("%s: status %d, want %d", address, response.Code, status)
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s lacks %q:\n%s", address, phrase, text)
		}
	}
}

// oldRuns is a few runs of one rollback job, six years before now.
func oldRuns() []store.Run {
	judged := func(class rules.Class, phase rules.Phase, leg verdict.Leg, older, newer, cause string) *verdict.Verdict {
		v := &verdict.Verdict{Class: class, Phase: phase, Rollback: &verdict.Rollback{Leg: leg, Older: older, Newer: newer},
			Cause: &run.Line{File: "build-log.txt", Number: 9, Text: cause}}
		if class != rules.Unknown {
			v.Findings = []verdict.Finding{{Rule: "stuck", Title: "Stuck on ingress", Class: class, Role: verdict.Cause, Issue: "https://tracker.example/1"}}
		}
		return v
	}
	var runs []store.Run
	for i, v := range []*verdict.Verdict{
		judged(rules.Product, rules.PhaseRollback, verdict.LegDuring, "4.8", "4.9", "ingress is stuck"),
		judged(rules.Product, rules.PhaseRollback, verdict.LegDuring, "4.8", "4.9", "ingress is stuck"),
		judged(rules.Unknown, rules.PhaseInstall, verdict.LegBefore, "4.8", "4.9", "error: the ledger lost its lock after 31 ms"),
		judged(rules.Unknown, "", verdict.LegUnknown, "4.9", "4.10", "error: the ledger lost its lock after 578 ms"),
		nil,
	} {
		r := store.Run{ID: string(rune('a' + i)), Job: "e2e-rollback", Finished: time.Date(2020, 1, 1+i, 8, 0, 0, 0, time.UTC), Verdict: v}
		if v == nil {
			r.Result = run.Passed
		}
		runs = append(runs, r)
	}
	return runs
}

func TestPagesShowTheirFigures(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		runs := oldRuns()
		runs[2].Verdict.Fingerprint = "0123456789ab"
		runs[2].Verdict.Failures = []verdict.Failure{{Suite: "ledger", Name: "TestLock", Kind: verdict.FailedTest}}
		s, pages := open(t, dsn, runs...)
		check(t, s.RecordRetest(t.Context(), "", "a", []string{"stuck"}))
		check(t, s.SettleRetest(t.Context(), "a", false))
		check(t, s.RecordMark(t.Context(), store.Mark{RunID: "a", Rule: "stuck", Was: rules.Product, Class: rules.Code, By: "maintainer"}))
		for address, phrases := range map[string][]string{
			"/":                                {"Runs 5 Failed 4 80% Failures explained 50%", "Product 2 Unexplained 2", "2020-01-02 0 1 0 0 0", "Stuck on ingress"},
			"/?days=7":                         {"No run has ended in the last 7 days. Show all of history"},
			"/rules":                           {"Stuck on ingress stuck · bug 1 Product 2 0 2020-01-02"},
			"/rule?id=stuck":                   {"e2e-rollback 5 80% 2 50% 40% 2020-01-01 2020-01-02", "0 of the last 1 passed", "Product Code maintainer"},
			"/rule?id=stuck&days=7":            {"It has not matched in the last 7 days"},
			"/jobs?q=ROLL":                     {"e2e-rollback 5 4 80%"},
			"/jobs?q=unit":                     {"No such job has run"},
			"/job?job=e2e-rollback":            {"Passed 1", "Product 2 50% 40%", "No rule explains these Unexplained 2"},
			"/run?id=a":                        {"4.8 → 4.9 → 4.8, during rollback", "9 ingress is stuck", "https://tracker.example/1", "maintainer"},
			"/run?id=c":                        {"Fingerprint 0123456789ab", "Cause line " + store.Fingerprint(runs[2].Verdict), "TestLock test in ledger"},
			"/cause?fingerprint=0123456789AB+": {"Fingerprint 0123456789ab", "Matching runs 1"},
			"/runs?fingerprint=0123456789ab":   {"2020-01-03"},
			"/run?id=e":                        {"The run passed"},
			"/unexplained":                     {"the ledger lost its lock after …", "2 1 2020-01-03 2020-01-04"},
			"/rollbacks": {"each. 4.9 → 4.10 → 4.9 failed runs: 1",
				"4.8 → 4.9 → 4.8 failed runs: 3 Cause Class install before rollback rollback during rollback All Stuck on ingress stuck · bug 1 Product 2 2"},
			"/cause?fingerprint=" + store.Fingerprint(runs[2].Verdict): {"Matching runs 2", "Drafted rule", "regex:"},
		} {
			expect(t, pages, address, http.StatusOK, phrases...)
		}
	})
}

func TestAncientRunsShareTheFirstBar(t *testing.T) {
	_, pages := open(t, storetest.SQLite(t), append(oldRuns(), store.Run{ID: "today"})...)
	expect(t, pages, "/", http.StatusOK, "1 day to a bar", "before 2026-02-26 0 2 2 0 0 2026-03-10 0 0 1 0 0")
}

func TestEveryLinkLeadsToAPage(t *testing.T) {
	_, pages := open(t, storetest.SQLite(t), append(oldRuns(), hostileRuns()...)...)
	queue, seen := []string{"/"}, map[string]bool{"/": true}
	for ; len(queue) > 0; queue = queue[1:] {
		response := get(pages, queue[0])
		body := response.Body.String()
		if response.Code != http.StatusOK || !strings.HasPrefix(response.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: status %d, headers %v", queue[0], response.Code, response.Header())
		}
		if strings.HasPrefix(queue[0], "/runs?") && !strings.Contains(queue[0], "days=") && strings.Contains(queue[0], "leg=") && !strings.Contains(body, "<table") {
			t.Errorf("%s: a cell of the rollback view leads to no runs", queue[0])
		}
		for _, link := range links.FindAllStringSubmatch(body, -1) {
			if address := html.UnescapeString(link[1]); !seen[address] && !strings.Contains(address, "days=30") && !strings.Contains(address, "days=90") {
				seen[address], queue = true, append(queue, address)
			}
		}
	}
	if !seen["/rule?id="+url.QueryEscape(markup)] {
		t.Errorf("the crawl of %d pages missed a rule", len(seen))
	}
}

func TestLongListsArePaged(t *testing.T) {
	s, pages := open(t, storetest.SQLite(t))
	for r := range (storetest.Load{Runs: 60, Jobs: 8, Rules: 8, End: now, Period: store.Day}).Generate() {
		check(t, s.Record(t.Context(), r))
	}
	for address, want := range map[string]int{"/runs": 50, "/runs?page=2": 10, "/runs?page=3": 0} {
		body := get(pages, address).Body.String()
		if got, more := strings.Count(body, `href="./run?`), strings.Contains(body, `rel="next"`); got != want || more != (want == 50) {
			t.Errorf("%s has %d runs, want %d; next page: %t", address, got, want, more)
		}
	}
	expect(t, pages, "/jobs?page=9", http.StatusOK)
}

func TestEmptyHistoryAndBadAddresses(t *testing.T) {
	s, pages := open(t, storetest.SQLite(t))
	expect(t, pages, "/", http.StatusOK, "ci-triage analyze --database")
	for address, phrase := range map[string]string{
		"/rules": "No rule has matched.", "/jobs": "No job has run.", "/runs": "There are no such runs.",
		"/rollbacks": "No rollback run has failed.", "/unexplained": "No failure is unexplained.",
	} {
		expect(t, pages, address, http.StatusOK, phrase)
	}
	for _, address := range []string{"/rule", "/rule?id=x", "/job", "/job?job=x", "/run?id=%00%ff", "/cause", "/cause?fingerprint=x", "/a/b", "/templates/layout.html"} {
		expect(t, pages, address, http.StatusNotFound, "History has nothing at this address")
	}
	for _, address := range []string{"/?days=week", "/?days=-1", "/runs?page=99999999999999999999"} {
		expect(t, pages, address, http.StatusBadRequest, "must be a whole number")
	}
	response := httptest.NewRecorder()
	if pages.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/", nil)); response.Code != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d", response.Code)
	}
	check(t, s.Close())
	expect(t, pages, "/", http.StatusServiceUnavailable, "could not be read")
}
