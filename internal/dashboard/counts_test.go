package dashboard_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

var (
	counts  = regexp.MustCompile(`<a class="count" href="\.([^"]*)">([\d,]+)</a>`)
	runLink = regexp.MustCompile(`<th scope="row" class="time"><a href="\./run\?([^"]*)"`)
	next    = regexp.MustCompile(`rel="next" href="\.([^"]*)"`)
)

// listed follows a list of runs to its end, and returns them.
func listed(pages http.Handler, address string) (runs []string) {
	for {
		body := get(pages, address).Body.String()
		for _, m := range runLink.FindAllStringSubmatch(body, -1) {
			runs = append(runs, m[1])
		}
		more := next.FindStringSubmatch(body)
		if more == nil {
			return runs
		}
		address = html.UnescapeString(more[1])
	}
}

// explained is a composed run that a rule of an origin explains, and in which another is only seen.
func explained(id, repository, origin, title string) store.Run {
	return store.Run{ID: id, Repository: repository, Job: "unit-" + id, Finished: now.Add(-time.Hour), Verdict: &verdict.Verdict{
		Class: rules.Product, Cause: &run.Line{File: "log", Number: 1, Text: "error: " + title},
		Failures: []verdict.Failure{{Kind: verdict.FailedTest, Suite: "cart", Name: "TestCheckOut", Rule: "slow", Class: rules.Product, Message: title}},
		Findings: []verdict.Finding{
			{Rule: "slow", Origin: origin, Title: title, Class: rules.Product, Role: verdict.Cause, Issue: "https://" + strings.ReplaceAll(repository, "/", ".") + ".example/1"},
			{Rule: "stuck", Title: "Stuck", Class: rules.Product, Role: verdict.Seen},
		},
	}}
}

func TestEveryCountEqualsTheListThatItLinksTo(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		runs := slices.Concat(oldRuns(), hostileRuns(), slices.Collect(storetest.Load{Runs: 150, Jobs: 4, Rules: 4, End: now, Period: 12 * store.Day}.Generate()))
		for i := range 60 { // of one second, and of a workflow that also passes as a whole
			runs = append(runs, store.Run{ID: fmt.Sprint("tie", i), Repository: "acme/a", Workflow: "CI", Job: "ties", Finished: now.Add(-time.Minute), Verdict: &verdict.Verdict{Class: rules.Unknown}})
		}
		runs = append(runs, explained("a1", "acme/a", "ci-triage.yaml", "Slow"), explained("b1", "acme/b", "ci-triage.yaml", "Slower"),
			store.Run{ID: "whole", Repository: "acme/a", Workflow: "CI", Finished: now, Result: run.Passed})
		_, pages := open(t, dsn, runs...)

		checked, queue := map[string]bool{}, []string{"/", "/?days=7"}
		for ; len(queue) > 0; queue = queue[1:] {
			body := get(pages, queue[0]).Body.String()
			for _, m := range counts.FindAllStringSubmatch(body, -1) {
				if checked[m[0]] {
					continue
				}
				checked[m[0]] = true
				address := html.UnescapeString(m[1])
				list := listed(pages, address)
				if want, _ := strconv.Atoi(m[2]); len(list) != want || len(slices.Compact(slices.Sorted(slices.Values(list)))) != want {
					t.Errorf("%s counts %d, and %s lists %d", queue[0], want, address, len(list))
				}
				expect(t, pages, address, http.StatusOK, " "+m[2]+" run")
			}
			for _, link := range links.FindAllStringSubmatch(body, -1) {
				address := html.UnescapeString(link[1])
				if !checked[address] && !strings.HasPrefix(address, "/run") && !strings.Contains(address, "days=30") && !strings.Contains(address, "days=90") {
					checked[address], queue = true, append(queue, address)
				}
			}
		}
		if len(checked) < 200 {
			t.Errorf("only %d pages and counts were seen", len(checked))
		}
	})
}

// lacks checks that a page has none of some phrases.
func lacks(t *testing.T, pages http.Handler, address string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if body := get(pages, address).Body.String(); strings.Contains(body, phrase) {
			t.Errorf("%s has %q:\n%s", address, phrase, body)
		}
	}
}

func TestRowIsTitledByItsOwnRuns(t *testing.T) {
	network, storage := explained("1", "acme/a", verdict.BuiltIn, "Stuck on network"), explained("2", "acme/a", verdict.BuiltIn, "Stuck on storage")
	network.Verdict.Rollback, storage.Finished = &verdict.Rollback{Leg: verdict.LegBefore}, now
	network.Verdict.Findings[0].Generic, storage.Verdict.Findings[0].Generic = "Stuck on …", "Stuck on …"
	_, pages := open(t, storetest.SQLite(t), network, storage)
	for address, title := range map[string]string{
		"/rollbacks": "Stuck on network", "/job?repo=acme/a&job=unit-1": "Rule Class Runs Of failures Impact Last Stuck on network",
		"/": "Last Stuck on … slow", "/rules": "Stuck on … slow", "/rule?id=slow": "Title Stuck on …",
	} {
		expect(t, pages, address, http.StatusOK, title)
	}
	lacks(t, pages, "/rollbacks", "storage")
}

func TestRulesOfTwoRepositoriesShareOnlyTheirID(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		s, pages := open(t, dsn, explained("1", "acme/a", "ci-triage.yaml", "First's title"), explained("2", "acme/b", "ci-triage.yaml", "Second title"))
		expect(t, pages, "/rules", http.StatusOK, "First's title slow of acme/a", "Second title slow of acme/b")
		lacks(t, pages, "/job?repo=acme/a&job=unit-1", "Second title", "acme.b.example")
		lacks(t, pages, "/rule?id=slow&from=acme/a", "Second title", "acme.b.example")
		expect(t, pages, "/rule?id=slow", http.StatusOK, "Same id acme/b")
		if impacts, err := s.Search(t.Context(), store.Query{Rule: "slow"}, time.Time{}); err != nil || impacts[0].Matches+impacts[1].Matches != 2 {
			t.Errorf("a search by the id alone gives %+v, %v", impacts, err)
		}
	})
}

func unexplained(id, cause string) store.Run {
	r := store.Run{ID: id, Job: "job-" + id, Finished: now.Add(-time.Hour), Verdict: &verdict.Verdict{Class: rules.Unknown, Failures: []verdict.Failure{{Kind: verdict.FailedJob}}}}
	if cause != "" {
		r.Verdict.Cause = &run.Line{File: "log", Number: 1, Text: cause}
	}
	return r
}

func TestGroupsOfUnexplainedFailures(t *testing.T) {
	const cause = "error: the ledger lost its lock"
	latest := explained("newest", "acme/a", "ci-triage.yaml", "the ledger lost its lock")
	latest.Finished = now
	runs := []store.Run{unexplained("a", cause), unexplained("b", cause), latest, unexplained("empty1", ""), unexplained("empty2", "")}
	for i := range 75 {
		runs = append(runs, unexplained(fmt.Sprint(i), fmt.Sprintf("error: part %c%cx jammed", 'g'+i/10, 'g'+i%10)))
	}
	s, pages := open(t, storetest.SQLite(t), runs...)
	expect(t, pages, "/unexplained", http.StatusOK, "1 to 50 of 77 groups")
	expect(t, pages, "/unexplained?page=2", http.StatusOK, "51 to 77 of 77 groups")
	expect(t, pages, "/runs?class=unknown&fingerprint=", http.StatusOK, "job-empty1", "job-empty2", "left no log")

	group := "/cause?fingerprint=" + store.Fingerprint(runs[0].Verdict)
	expect(t, pages, group, http.StatusOK, "Matching runs 3", "Of these, 2 are unexplained", "regex: 'error: the ledger", "catches no other failure", "This failure struck 3 runs")

	footed := explained("footed", "acme/a", verdict.BuiltIn, "No quota")
	footed.Verdict.Excerpt = []run.Line{{File: "log", Number: 9, Text: cause}}
	check(t, s.Record(t.Context(), footed))
	expect(t, pages, group, http.StatusOK, "No rule is offered", "1 run: No quota")
	lacks(t, pages, group, "regex:")
}

func TestRollbacksKeepAKnownIssueBesideAnotherFailure(t *testing.T) {
	r := explained("1", "acme/a", verdict.BuiltIn, "A node was lost")
	r.Verdict.Class, r.Verdict.Rollback = rules.Code, &verdict.Rollback{Leg: verdict.LegDuring, Older: "4.9", Newer: "4.9"}
	r.Verdict.Findings = slices.Insert(r.Verdict.Findings, 0, verdict.Finding{Rule: "test-failed", Title: "A test failed", Class: rules.Code, Role: verdict.Cause})
	oneEnd := unexplained("2", "error: odd")
	oneEnd.Verdict.Rollback = &verdict.Rollback{Leg: verdict.LegDuring, Older: "4.8"}
	_, pages := open(t, storetest.SQLite(t), r, oneEnd)
	expect(t, pages, "/rollbacks", http.StatusOK, "within 4.9 failed runs: 1", "A node was lost slow · bug 1", "A test failed", "back to 4.8")
}

func TestPeriodIsKeptAndNamed(t *testing.T) {
	_, pages := open(t, storetest.SQLite(t), oldRuns()...)
	body := get(pages, "/rules?days=14").Body.String()
	for _, want := range []string{`class="brand" href="./?days=14"`, `aria-current="true">14 days<`, `name="days" value="14"`} {
		if !strings.Contains(body, want) {
			t.Errorf("no %s in:\n%s", want, body)
		}
	}
	expect(t, pages, "/job?job=e2e-rollback&days=7", http.StatusOK, "It has not run in the last 7 days")
	lacks(t, pages, "/job?job=e2e-rollback&days=7", "./run?")
}

func TestSearch(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		r := explained("1", "acme/a", verdict.BuiltIn, "Straße 7 is CrashLoopBackOff")
		r.Verdict.Findings[1].Evidence = []run.Line{{Text: `dial tcp 10.0.0.1:443: i/o timeout, "quoted" NEAR it's (a|b) & !c:*`}}
		s, pages := open(t, dsn, r, unexplained("2", "error: the ledger lost its lock"))
		for query, want := range map[string]int{
			"ledger+lost": 1, "LEDGER+lo": 1, "lost+ledger": 0, "edger": 0, "error": 2, "TestCheckOut": 1, "check+out": 1, "crashloopbackoff": 1, "STRAßE+7": 1,
			"10.0.0.1:443:+i/o": 1, "%22quoted%22+NEAR+it's+(a|b)+%26+!c:*": 1, "lock+error": 0, "%22": 0, "%00%ff*": 0, strings.Repeat("word+", 500): 0,
		} {
			expect(t, pages, "/search?q="+query, http.StatusOK)
			if got := listed(pages, "/search?q="+query); len(got) != want {
				t.Errorf("%s finds %v, want %d", query, got, want)
			}
		}
		expect(t, pages, "/search?q=timeout", http.StatusOK, "dial tcp 10.0.0.1:443")

		check(t, s.Record(t.Context(), unexplained("2", "error: the safe is open")))
		if got := listed(pages, "/search?q=ledger"); len(got) != 0 {
			t.Errorf("a verdict that was replaced is found: %v", got)
		}
	})
}

func TestPagesOfTests(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dsn string) {
		test := verdict.TestID{Suite: "cart", Name: "TestCheckOut"}
		var runs []store.Run
		for i := range 18 {
			r := store.Run{ID: fmt.Sprint(i), Repository: "acme/a", Job: "upgrade-4.9", Finished: now, Result: run.Passed, Tests: []verdict.TestResult{{TestID: test}}}
			if i < 6 {
				r = explained(r.ID, "acme/a", verdict.BuiltIn, "the cart is empty")
				r.Job, r.Tests = "upgrade-rollback-4.9", []verdict.TestResult{{TestID: test, Status: verdict.TestFailed}}
			}
			runs = append(runs, r)
		}
		_, pages := open(t, dsn, runs...)
		const compared = "fails in 6 of 6 rollback runs, and 0 of 12 upgrade runs"
		expect(t, pages, "/tests?q=checkout", http.StatusOK, "TestCheckOut cart · acme/a rollback-specific 18 6 0 0", "1 test")
		expect(t, pages, "/test?repo=acme/a&suite=cart&name=TestCheckOut", http.StatusOK,
			compared, "the cart is empty 6", "upgrade-rollback-4.9 acme/a 6 6", "upgrade-4.9 acme/a 12 0", "tags: [rollback]")
		expect(t, pages, "/run?id=1", http.StatusOK, "TestCheckOut "+compared)
		expect(t, pages, "/cause?fingerprint="+store.Fingerprint(runs[0].Verdict), http.StatusOK, compared, "Drafted rule", "Rollback: TestCheckOut")
		if body := get(pages, "/run?id=1").Body.String(); !strings.Contains(body, `href="./test?name=TestCheckOut`) {
			t.Errorf("a test's name is no link in:\n%s", body)
		}
	})
}
