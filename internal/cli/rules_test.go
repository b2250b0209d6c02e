package cli

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/citriage/ci-triage/internal/prow/prowtest"
)

var updateTranscripts = flag.Bool("update-rules", false, "rewrite testdata/rules/*.out")

// runRules runs a line such as "NAME=VALUE ci-triage rules check", and returns
// both streams together.
func runRules(t *testing.T, line string, env map[string]string) (string, int) {
	t.Helper()
	setting, command, _ := strings.Cut(line, "ci-triage ")
	var out strings.Builder
	p := Process{
		Stdin: strings.NewReader(""), Stdout: &out, Stderr: &out,
		Now: func() time.Time { return time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC) },
		Getenv: func(name string) string {
			if value, set := strings.CutPrefix(setting, name+"="); set {
				return strings.TrimSpace(value)
			}
			return env[name]
		},
	}
	status := p.Run(t.Context(), strings.Fields(command))
	return out.String(), status
}

func saveFile(t *testing.T, path string, text []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
}

// Each testdata/rules/NAME.txtar holds commands and their files, and NAME.out what they print.
func TestRulesTranscripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the transcripts have Unix's error messages")
	}
	dir, err := filepath.Abs("testdata/rules")
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(dir + "/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			for _, f := range archive.Files {
				saveFile(t, f.Name, f.Data)
			}
			var got strings.Builder
			for line := range strings.Lines(string(archive.Comment)) {
				out, status := runRules(t, strings.TrimPrefix(line, "$ "), nil)
				fmt.Fprintf(&got, "%s%s[exit %d]\n\n", line, out, status)
			}
			golden := strings.TrimSuffix(path, ".txtar") + ".out"
			if *updateTranscripts {
				saveFile(t, golden, []byte(got.String()))
			}
			if want, err := os.ReadFile(golden); got.String() != string(want) {
				t.Errorf("differs from %s (%v); -update-rules rewrites it. Got:\n%s", golden, err, &got)
			}
		})
	}
}

func TestBacktestReadsAJobsLastRuns(t *testing.T) {
	gcs := prowtest.NewGCS(t, "results")
	for build, passed := range []bool{false, false, true, false} {
		gcs.Upload(prowtest.Run{Bucket: "results", Job: "nightly", Build: 98 + build, Passed: passed, Log: "error: the widget jammed\n"})
	}
	gcs.Put("gs://results/logs/nightly/102", map[string]string{"started.json": "{}"})
	t.Chdir(t.TempDir())
	saveFile(t, "new.yaml", []byte("rules: {id: jam, title: Jammed, class: flake, match: {contains: widget jammed}}"))

	got, status := runRules(t, "ci-triage rules backtest gs://results/logs/nightly --last 4 --rules new.yaml", map[string]string{"STORAGE_EMULATOR_HOST": gcs.URL})
	const want = "2 failed runs: 2 changed, 2 newly retested\n1 passing run: 1 with hits\n1 unfinished or aborted run left out\n"
	if status != exitDone || !strings.HasSuffix(got, want) || strings.Contains(got, "/98") {
		t.Errorf("exit %d:\n%s", status, got)
	}
}

var walkthroughStep = regexp.MustCompile("(?ms)^<!-- save: (\\S+) -->\n```\\w*\n(.*?)^```|^```console\n(.*?)^```")

// A walk-through in the docs is followed to the letter: its files are saved, and
// each command must print what the page shows below it, where … stands for anything.
func TestWalkthroughs(t *testing.T) {
	tracker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { // the bug, and its history
		fmt.Fprint(w, `{"bugs": [{"is_open": false, "resolution": "FIXED", "history": [{"when": "2025-04-01T10:00:00Z", "changes": [{"field_name": "resolution"}]}]}]}`)
	}))
	defer tracker.Close()
	for _, name := range []string{"rules.md", "rollback-bug.md", "verdicts.md"} {
		page, err := os.ReadFile("../../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			follow(t, strings.NewReplacer("\r\n", "\n", "https://bugs.example", tracker.URL).Replace(string(page)))
		})
	}
}

func follow(t *testing.T, page string) {
	t.Chdir(t.TempDir())
	commands := 0
	for _, step := range walkthroughStep.FindAllStringSubmatch(page, -1) {
		if step[1] != "" {
			saveFile(t, step[1], []byte(step[2]))
		}
		for _, shown := range strings.Split("\n"+step[3], "\n$ ")[1:] {
			commands++
			line, want, _ := strings.Cut(shown, "\n")
			pattern := regexp.MustCompile("(?s)^" + strings.NewReplacer("…\n", ".*", "…", ".*").Replace(regexp.QuoteMeta(strings.TrimSpace(want))) + "$")
			if got, status := runRules(t, line, nil); status != exitDone || !pattern.MatchString(strings.TrimSpace(got)) {
				t.Errorf("%s exits with %d and prints:\n%s", line, status, got)
			}
		}
	}
	if commands == 0 {
		t.Error("found no commands")
	}
}
