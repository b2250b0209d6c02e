package cli

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const (
	examplesDir = "../../examples/"
	compileLog  = "# example.com/shop/cart\ncart/total.go:41:9: undefined: round\n"
	quotaLog    = "Error: creating EC2 VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.\n"
)

// An analyzer runs the analyze command in a world of the test's making.
type analyzer struct {
	*testing.T
	env   map[string]string
	stdin io.Reader
}

func (a analyzer) run(args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	p := Process{Stdin: a.stdin, Stdout: &out, Stderr: &errs, Getenv: func(name string) string { return a.env[name] }, Now: time.Now}
	return p.Run(a.Context(), append([]string{"analyze"}, args...)), out.String(), errs.String()
}

type analyzed struct {
	verdict.Verdict
	OtherJobs []verdict.Verdict `json:"other_jobs"`
}

func (a analyzer) verdict(args ...string) (v analyzed) {
	a.Helper()
	status, stdout, stderr := a.run(append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &v); err != nil || status != exitDone {
		a.Fatalf("analyze %v: status %d, %v\n%s", args, status, err, stderr)
	}
	return v
}

func (a analyzer) file(name, content string) string {
	path := filepath.Join(a.TempDir(), name)
	a.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (a analyzer) gzip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	a.check(err)
	a.check(w.Close())
	return out.String()
}

func (a analyzer) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func TestAnalyzeExamples(t *testing.T) {
	want := map[string]struct {
		headline, rule string
		retest         bool
	}{
		"rollback-run":                 {"Known issue, during rollback (rollback-specific)", "rollback-node-lost-bz1800319", false},
		"rollback-rejects-new-field":   {"Product failure, during rollback", "rollback-newer-api", false},
		"rollback-job-fails-upgrading": {"Product failure, during upgrade", "openshift-upgrade-operator", false},
		"cloud-quota":                  {"Infrastructure, during install", "aws-quota", true},
		"pod-never-started":            {"Infrastructure", "prow-pod-not-started", true},
		"compile-error":                {"Your change", "go-compile", false},
		"failed-test":                  {"Test failed", "go-test-failed", false},
		"unknown-failure":              {"Unknown", "", false},
		"passed":                       {"The run did not fail", "", false},
	}
	a := analyzer{T: t}
	runs, err := filepath.Glob(examplesDir + "*/finished.json")
	if err != nil || len(runs) != len(want) {
		t.Fatalf("found %d examples: %v", len(runs), err)
	}
	for name, want := range want {
		v := a.verdict(examplesDir + name)
		_, text, _ := a.run(examplesDir + name)
		headline, _, _ := strings.Cut(text, "\n")
		if lead, _ := v.Lead(); headline != want.headline || lead.Rule != want.rule || v.Retest != want.retest {
			t.Errorf("%s: want %+v, got\n%s", name, want, text)
		}
	}
}

func TestAnalyzeOneFile(t *testing.T) {
	a := analyzer{T: t}
	long := strings.Repeat("compiling\n", 20_000) + compileLog
	report := `<testsuite><testcase name="TestCart"><failure>total = 1, want 2</failure></testcase><testcase name="TestTax"/></testsuite>`
	for _, pack := range []func(string) string{strings.Clone, a.gzip} {
		for _, viaStdin := range []bool{false, true} {
			judge := func(content string) (analyzed, string) {
				if viaStdin {
					return analyzer{T: t, stdin: iotest.HalfReader(strings.NewReader(pack(content)))}.verdict("-", "--job", "unit"), stdinName
				}
				return a.verdict(a.file("out [1]", pack(content)), "--job", "unit"), "out [1]"
			}
			if v, name := judge(long); v.Job != "unit" || v.Class != rules.Code || !v.Complete || v.Cause.File != name || v.Cause.Number != 20_002 {
				t.Errorf("a log as %s: %+v, cause %+v", name, v, v.Cause)
			}
			if v, name := judge(report); v.Tests != (verdict.Tests{Total: 2, Failed: 1}) || !v.Complete {
				t.Errorf("a report as %s: %+v", name, v)
			}
		}
	}
}

func TestAnalyzeZip(t *testing.T) {
	a := analyzer{T: t}
	wrapper := t.TempDir()
	a.check(os.CopyFS(filepath.Join(wrapper, "run"), os.DirFS(examplesDir+"cloud-quota")))
	_, want, _ := a.run(examplesDir + "cloud-quota")
	for _, dir := range []string{examplesDir + "cloud-quota", wrapper} {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		a.check(w.AddFS(os.DirFS(dir)))
		a.check(w.Close())
		if _, got, stderr := a.run(a.file("run.zip", packed.String())); got != want {
			t.Errorf("got %s%s\nwant %s", got, stderr, want)
		}
	}
}

func TestAnalyzeWithOwnRulesAndCredentials(t *testing.T) {
	a := analyzer{T: t, env: map[string]string{"GH_TOKEN": "open-sesame"}}
	file := a.file("rules.yaml", "version: 1\nrules:\n- {id: door, title: The door stuck, class: flake, match: {contains: door stuck}}\n")
	log := a.file("a.log", "error: door stuck after open-sesame\n")
	for _, format := range analyzeFormats {
		status, stdout, _ := a.run(log, "--rules", file, "--format", format)
		if status != exitDone || !strings.Contains(stdout, "The door stuck") || strings.Contains(stdout, "sesame") || strings.Contains(stdout, "\x1b") {
			t.Errorf("%s: status %d\n%s", format, status, stdout)
		}
	}
}

func TestAnalyzeProw(t *testing.T) {
	gcs := prowtest.NewGCS(t, "ci")
	a := analyzer{T: t, env: map[string]string{"STORAGE_EMULATOR_HOST": gcs.URL}}
	run := prowtest.Run{Bucket: "ci", Job: "nightly", Build: 10, Log: a.gzip(compileLog), Files: map[string]string{"artifacts/core.dump": ""}}
	page := gcs.Upload(run)
	gcs.Upload(prowtest.Run{Bucket: "ci", Job: "nightly", Build: 9, Passed: true})
	gcs.Put("gs://ci/logs/nightly/11", map[string]string{"started.json": "{}"})
	gcs.Put("gs://ci/saved/copy", map[string]string{"build-log.txt": compileLog})

	for _, address := range []string{page, run.Address(), "https://prow.example/job-history/gs/ci/logs/nightly", "gs://ci/saved/copy"} {
		if v := a.verdict(address); v.Class != rules.Code || !v.Complete {
			t.Errorf("%s: %+v", address, v)
		}
	}
	if v := a.verdict(page); v.Job != "nightly" || v.URL != page || v.Cause.URL != page+"#1:build-log.txt%3A2" {
		t.Errorf("links: %+v, cause %+v", v, v.Cause)
	}
	if requests := strings.Join(gcs.Requests(), "\n"); strings.Contains(requests, "core.dump") {
		t.Errorf("a file that no rule names was fetched:\n%s", requests)
	}

	for _, c := range []struct {
		failing    string
		code, exit int
		says       string
	}{
		{"/", http.StatusForbidden, exitBadInput, "set GOOGLE_APPLICATION_CREDENTIALS"},
		{"/", http.StatusBadGateway, exitUnfinished, "HTTP 502"},
		{"build-log.txt", http.StatusBadGateway, exitUnfinished, "the verdict is incomplete"},
	} {
		gcs.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			fails := strings.Contains(r.URL.Path, c.failing)
			if fails {
				w.WriteHeader(c.code)
			}
			return fails
		})
		if status, _, stderr := a.run(page); status != c.exit || !strings.Contains(stderr, c.says) {
			t.Errorf("%+v: status %d, %s", c, status, stderr)
		}
	}
}

func TestAnalyzeActions(t *testing.T) {
	gh := githubtest.New(t, githubtest.Options{})
	a := analyzer{T: t, env: map[string]string{"GITHUB_API_URL": gh.URL, "GH_TOKEN": githubtest.Token}}
	run := gh.Repo("acme/shop").Run("push", "CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("unit", compileLog), githubtest.Passed("lint"))

	v := a.verdict(run.URL)
	if v.Job != "unit" || v.Class != rules.Code || v.Retest || len(v.OtherJobs) != 1 || v.OtherJobs[0].Class != rules.Infra {
		t.Errorf("the run: %+v", v)
	}
	for _, args := range [][]string{{run.JobURL("e2e")}, {run.URL, "--job", "e2e"}} {
		if v := a.verdict(args...); v.Job != "e2e" || !v.Retest || v.OtherJobs != nil {
			t.Errorf("%v: %+v", args, v)
		}
	}
	if status, _, stderr := a.run(run.URL, "--job", "e3e"); status != exitBadInput || !strings.Contains(stderr, `"e2e"`) {
		t.Errorf("a mistyped job: status %d, %s", status, stderr)
	}
}

func TestAnalyzeBadInput(t *testing.T) {
	gcs := prowtest.NewGCS(t, "ci")
	a := analyzer{T: t, env: map[string]string{"STORAGE_EMULATOR_HOST": gcs.URL}}
	log := a.file("a.log", compileLog)
	for says, args := range map[string][]string{
		"takes one TARGET":        {},
		"does not exist; give":    {"no-such-run"},
		"is not a run":            {t.TempDir()},
		"examples/ is not a run":  {examplesDir},
		"is an archive":           {a.file("logs", "PK\x03\x04")},
		"not one of text":         {log, "--format", "yaml"},
		"reading rules":           {log, "--rules", "no-such.yaml"},
		"bad.yaml:2":              {log, "--rules", a.file("bad.yaml", "version: 1\nrulez: []\n")},
		"not a page of Deck":      {"https://ci.example/job/4"},
		"name the run's bucket":   {"https://prow.example/view/prowjob/unit/4"},
		"no run at gs://ci/logs":  {"gs://ci/logs/unit/4"},
		"no finished run":         {"gs://ci/logs/unit"},
		"listing gs://other/logs": {"gs://other/logs/unit/4"},
	} {
		if status, stdout, stderr := a.run(args...); status != exitBadInput || stdout != "" || !strings.Contains(stderr, says) {
			t.Errorf("%v: status %d, want %q in %q", args, status, says, stderr)
		}
	}
}
