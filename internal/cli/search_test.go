package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/prow/prowtest"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/rules"
)

// A historyUser runs commands beside a bucket that holds five finished runs of
// one job, a day apart, and one that is still going.
type historyUser struct {
	*testing.T
	gcs       *prowtest.GCS
	runs      []string
	rules, db string
	now       time.Time
}

const nightlyJob = "gs://results/logs/nightly"

func newHistoryUser(t *testing.T) *historyUser {
	first := time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC)
	u := &historyUser{T: t, gcs: prowtest.NewGCS(t, "results"), db: storetest.SQLite(t), now: first.AddDate(0, 0, 4),
		rules: filepath.Join(t.TempDir(), "rules.yaml")}
	err := os.WriteFile(u.rules, []byte(`packs: []
rules:
  - {id: tokens, title: Out of tokens, class: infra, match: {contains: the mailer ran out of tokens}}
  - {id: idle, title: Idle, class: infra, match: {contains: this is never printed}}
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	const start = "using mirror eu-2\n"
	for i, log := range []string{
		"error: the ledger lost its lock after 31 ms", "error: the mailer ran out of tokens", "",
		"error: the ledger lost its lock after 578 ms", "error: the mailer ran out of tokens",
	} {
		u.runs = append(u.runs, u.gcs.Upload(prowtest.Run{Bucket: "results", Job: "nightly", Build: 100 + i, Passed: log == "",
			Started: first.AddDate(0, 0, i), Log: start + strings.Repeat("working\n", 200) + log + "\n"}))
	}
	u.gcs.Put(nightlyJob+"/105", map[string]string{"started.json": `{"timestamp": 1772700000}`, "build-log.txt": start})
	return u
}

// run returns what a command printed, on both streams, if it exits with status.
func (u *historyUser) run(status int, args ...string) string {
	u.Helper()
	var out strings.Builder
	p := Process{Stdin: strings.NewReader("error: piped\n"), Stdout: &out, Stderr: &out, Getenv: u.gcs.Getenv, Now: func() time.Time { return u.now }}
	if status == exitDone {
		p.Stderr = u.Output()
	}
	if got := p.Run(u.Context(), args); got != status {
		u.Fatalf("%q exited with %d, want %d:\n%s", args, got, status, &out)
	}
	return out.String()
}

func (u *historyUser) recordAll() {
	for _, address := range append(u.runs, u.runs[1]) {
		u.run(exitDone, "analyze", address, "--rules", u.rules, "--database", u.db)
	}
}

func (u *historyUser) total(args ...string) impactShare {
	u.Helper()
	var found searchResult
	if err := json.Unmarshal([]byte(u.run(exitDone, append([]string{"search", "--format=json", "--rules", u.rules}, args...)...)), &found); err != nil {
		u.Fatal(err)
	}
	return found.Total
}

func TestSearchAgreesOnHistoryAndOnTheBucket(t *testing.T) {
	u := newHistoryUser(t)
	u.recordAll()
	const want = `Matches: 2 of 4 failures, in 5 runs of 1 job.

RUNS  FAILED  MATCHES  OF FAILURES  IMPACT  FIRST SEEN (UTC)  LAST SEEN (UTC)   JOB
5     80%     2        50%          40%     2026-03-02 08:01  2026-03-05 08:01  nightly
`
	for _, source := range []string{"--database=" + u.db, nightlyJob} {
		for _, query := range []string{"--rule=tokens", "mailer ran .* tokens"} {
			if got := u.run(exitDone, "search", query, source, "--rules", u.rules); got != want {
				t.Errorf("search %s %s:\n%s", query, source, got)
			}
		}
		fingerprint := regexp.MustCompile(`fingerprint: +(\w+)`).FindStringSubmatch(u.run(exitDone, "rules", "report", "--database", u.db))[1]
		if got := u.total("--fingerprint", fingerprint, source); got.Matches != 2 || got.Impact != 0.4 || got.MatchShare != 0.5 || got.FailedShare != 0.8 {
			t.Errorf("by fingerprint on %s: %+v", source, got)
		}
	}
	for args, want := range map[string]string{
		"mirror " + nightlyJob:                      "5 4 4", // whole logs, of failed runs only
		"mirror --database=" + u.db:                 "5 4 0",
		"--rule=tokens --last=3 " + nightlyJob:      "3 2 1",
		"--rule=tokens --days=3 --database=" + u.db: "3 2 1",
		"ledger --job=^unit --database=" + u.db:     "0 0 0",
		"ledger --repo=o/r --database=" + u.db:      "0 0 0",
	} {
		if got := u.total(strings.Fields(args)...); fmt.Sprint(got.Runs, got.Failed, got.Matches) != want {
			t.Errorf("search %s: %+v, want runs, failures and matches of %s", args, got, want)
		}
	}
	if got := u.run(exitDone, "search", "ledger", "--repo=o/r", "--database", u.db); !strings.Contains(got, "leaves out every job; history has 1 job") {
		t.Errorf("a filter that no job passes:\n%s", got)
	}
}

func TestHistoryCommandsRefuseBadInput(t *testing.T) {
	u := newHistoryUser(t)
	t.Chdir(t.TempDir())
	for args, want := range map[string]string{
		"completion tcsh":                     `unknown command "tcsh"`,
		"help serach":                         `unknown command "serach"`,
		"search":                              "say what to search for",
		"search boom":                         "ci-triage.db does not exist",
		"rules report":                        "ci-triage.db does not exist",
		"dashboard":                           "ci-triage.db does not exist",
		"dashboard --addr 8080":               "not HOST:PORT",
		"search a(":                           "not a Go regular expression",
		"search a --job (":                    "--job",
		"search a --days -1":                  "--days",
		"search a --last 5":                   "needs a JOB-URL",
		"search two words":                    "needs quotes",
		"search --fingerprint xyz":            "twelve hex digits",
		"search --rule a --regex b":           "none of the others",
		"search --rule nope " + nightlyJob:    "no rule has the id",
		"search a --last 0 " + nightlyJob:     "--last",
		"search a --days 3 " + nightlyJob:     "cannot go with a JOB-URL",
		"search a gs://results/logs/weekly":   "no finished run",
		"analyze - --database no/such/dir.db": "cannot use the database",
	} {
		if got := u.run(exitBadInput, strings.Fields(args)...); !strings.Contains(got, want) {
			t.Errorf("%s: %q lacks %q", args, got, want)
		}
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("the commands left %v behind", left)
	}
}

func TestRulesReport(t *testing.T) {
	u := newHistoryUser(t)
	u.recordAll()
	history := storetest.Open(t, u.db, store.Options{})
	for i := range 20 {
		id := fmt.Sprint(i)
		if history.RecordRetest(t.Context(), "", id, []string{"tokens"}) != nil || history.SettleRetest(t.Context(), id, i < 3) != nil ||
			history.RecordMark(t.Context(), store.Mark{RunID: fmt.Sprint(i % 2), Rule: "tokens", Was: rules.Infra, Class: rules.Code, By: "\x1b[2J"}) != nil {
			t.Fatal("could not record feedback")
		}
	}
	text := u.run(exitDone, "rules", "report", u.rules, "--database", u.db)
	for _, want := range []string{
		"From 5 runs, of which 4 failed.", "Your rules that never fired\n  idle\n\n", "tokens: 3 of the last 20 passed",
		"tokens: infra to code, 2 times, last by \uFFFD[2J", "2 runs in 1 job, from 2026-03-01 08:01 to 2026-03-04 08:01",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}

	var report rulesReport
	err := json.Unmarshal([]byte(u.run(exitDone, "rules", "report", "--database", u.db, "--format", "json")), &report)
	if err != nil || len(report.Unexplained) != 1 {
		t.Fatalf("report = %+v, %v", report, err)
	}
	if err := os.WriteFile(u.rules, []byte(report.Unexplained[0].Draft), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := u.run(exitDone, "analyze", u.runs[0], "--rules", u.rules, "--format", "json"); strings.Contains(got, `"unknown"`) {
		t.Errorf("the drafted rule does not explain the group's other run:\n%s", got)
	}
}

func TestDashboardShowsTheExamples(t *testing.T) {
	u := newHistoryUser(t)
	u.now = time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)
	examples := []string{"../../examples/rollback-run", "../../examples/passed", "../../examples/compile-error/build-log.txt", "-"}
	for _, example := range append(examples, examples...) {
		u.run(exitDone, "analyze", example, "--database", u.db)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	said, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer func() { _ = stdout.Close() }()
		p := Process{Stdout: stdout, Stderr: t.Output(), Getenv: u.gcs.Getenv, Now: func() time.Time { return u.now }}
		exited <- p.Run(ctx, []string{"dashboard", "--database", u.db, "--addr", "127.0.0.1:0"})
	}()
	line, _ := bufio.NewReader(said).ReadString('\n')
	for page, want := range map[string]string{"": `href="./runs">4</a>`, "rollbacks": "bug 1800319"} {
		response, err := http.Get(regexp.MustCompile(`http://\S+`).FindString(line) + page)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); !strings.Contains(string(body), want) {
			t.Errorf("/%s lacks %q:\n%s", page, want, body)
		}
	}
	if interrupt(); <-exited != exitDone {
		t.Error("Ctrl-C is an error")
	}
}
