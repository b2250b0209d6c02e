package logarchive

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/citriage/ci-triage/internal/run"
)

// The logs in these tests are composed.
const (
	setUp    = "Current runner version: '2.300.0'\n"
	script   = "##[group]Run make\nmake\nshell: /usr/bin/bash -e {0}\n##[endgroup]\nbuilding\n"
	action   = "##[group]Run acme/check@v1\n##[endgroup]\n"
	exit     = "##[error]Process completed with exit code 2.\n"
	cancel   = "##[error]The operation was canceled.\n"
	post     = "Post job cleanup.\n"
	cacheHit = "Cache hit occurred on the primary key node-1, not saving cache.\n"
	end      = jobEnd + "\n"
)

// at gives each line a time, some minutes into the run.
func at(minute int, text string) string {
	var b strings.Builder
	b.WriteString("\uFEFF")
	for line := range strings.Lines(text) {
		fmt.Fprintf(&b, "2026-03-02T09:%02d:00.0000000Z %s", minute, line)
	}
	return b.String()
}

func open(t *testing.T, files map[string]string) *Archive {
	t.Helper()
	dir := fstest.MapFS{}
	for name, text := range files {
		dir[name] = &fstest.MapFile{Data: []byte(text)}
	}
	a, err := Open(t.Context(), dir, "logs", nil)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestHowAJobEnded(t *testing.T) {
	for name, c := range map[string]struct {
		log     string
		want    run.Result
		notice  string
		matters bool
	}{
		"passed":                        {log: script + post + end, want: run.Passed},
		"a script failed":               {log: script + exit + post + end, want: run.Failed},
		"an action failed":              {log: script + action + "##[error]no licence\ncleaning\n" + end, want: run.Failed},
		"a script only annotated":       {log: script + "##[error]a.go:1: odd\ndone\n" + end, want: run.Passed},
		"a step could not begin":        {log: script + "##[error]The template is not valid.\n" + post + end, want: run.Failed},
		"steps went on":                 {log: script + exit + script + end, want: run.Failed, notice: "continue-on-error"},
		"a cache was kept all the same": {log: script + exit + post + cacheHit + end, want: run.Failed},
		"failed in cleaning up":         {log: script + post + cacheHit + post + "##[error]no space\n" + end, want: run.Failed},
		"the runner vanished":           {log: script, want: run.Failed, notice: "runner was lost", matters: true},
		"cancelled, or out of time":     {log: script + cancel + end, want: run.Failed, notice: "time limit"},
		"an error within a long line":   {log: script + strings.Repeat("x", 1<<17) + exit + end, want: run.Passed},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			r := open(t, map[string]string{"0_test.txt": strings.ReplaceAll(at(0, setUp+c.log), "\n", newline)}).Jobs[0]
			var got run.Notice
			if len(r.Notices) > 0 {
				got = r.Notices[0]
			}
			if r.Result != c.want || !strings.Contains(got.Text, c.notice) || (got.Text == "") != (c.notice == "") || got.Matters != c.matters {
				t.Errorf("%s: %s, %+v", name, r.Result, r.Notices)
			}
		}
	}
}

func TestJobsOfARun(t *testing.T) {
	a := open(t, map[string]string{
		"0_lint.txt": at(0, script+end),
		// A step that is allowed to fail, and a clean-up that runs only in a passing job.
		"1_audit.txt": at(0, script+exit+post+end), "audit/2_Audit.txt": at(0, script+exit), "audit/4_Post Run actions_cache@v4.txt": at(0, post),
		"2_ci _ test (1).txt": at(5, script+script+exit+end), "-2147483648_ci _ test (1).txt": at(5, script+exit+end),
		"ci _ test (1)/2_Build.txt": at(5, script), "ci _ test (1)/10_Unit tests.txt": at(5, script+exit),
		"3_ci _ test (2).txt": at(5, script+cancel+end),
		"4_slow.txt":          at(30, script+cancel+end), "slow/2_Wait.txt": at(30, script+cancel),
		"lost/system.txt":    at(0, "Job is about to start running on the runner\n"),
		"skipped/system.txt": at(0, "Evaluating deploy.if\nResult: false\n"),
		"steps/" + firstStep: at(0, setUp), "steps/2_Pack.txt": at(0, script+exit), "steps/3_Complete job.txt": at(0, end),
	})
	var got []string
	for _, r := range a.Failed() {
		got = append(got, fmt.Sprint(r.Job, r.FailedSteps, r.Logs))
	}
	want := "ci _ test (1)[Unit tests] [{2_ci _ test (1).txt }]; slow[Wait] [{4_slow.txt }]; lost[] []; steps[Pack] [{steps/2_Pack.txt Pack}]"
	if got := strings.Join(got, "; "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if found := a.Named("CI / test (2)"); len(found) != 1 || found[0].Result != run.Aborted || a.Named("test") != nil {
		t.Errorf("by name: %+v", found)
	}
	if names, _ := a.Named("slow")[0].Files.Glob(t.Context(), "**"); fmt.Sprint(names) != "[4_slow.txt slow/2_Wait.txt]" {
		t.Errorf("a job sees %q", names)
	}
}

func TestOtherDirectories(t *testing.T) {
	failed := at(0, script+exit+end)
	for _, files := range []map[string]string{{}, {"1_build.txt": "make: *** failed\n"}, {"job.log": failed}, {"0_a.txt": failed, "build-log.txt": ""}} {
		if open(t, files) != nil {
			t.Errorf("%q is taken for an archive", files)
		}
	}
	if n := open(t, map[string]string{"0_a.txt": failed, "server.log": ""}).Jobs[0].Notices; len(n) != 1 || !n[0].Matters {
		t.Errorf("a log that is not read: %+v", n)
	}
}

// Real logs are not part of the project.
func TestRealLogs(t *testing.T) {
	for _, want := range []run.Result{run.Failed, run.Passed} {
		paths, _ := filepath.Glob("../../../shared/data/actions/" + string(want) + "/*.gz")
		if len(paths) == 0 {
			t.Skip("no real logs here")
		}
		for _, path := range paths {
			log, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if a := open(t, map[string]string{"0_job.txt": string(log)}); a == nil || a.Jobs[0].Result != want {
				t.Errorf("%s is not taken for a job that %s", path, want)
			}
		}
	}
}
