package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
)

const flakyLog = "--- FAIL: TestPay (0.01s)\n    pay_test.go:12: got 3, want 4\nFAIL\nFAIL\texample.com/shop/cart\t0.02s\n"

// A runList is a composed history, an hour between runs.
type runList struct {
	analyzer
	lines []string
}

// add lists a run, which passed if it has no log.
func (l *runList) add(pull int, commit, log string) {
	result := `"passed"`
	if log != "" {
		result = fmt.Sprintf(`"failed", "path": %q`, l.file("log", log))
	}
	n := len(l.lines)
	l.lines = append(l.lines, fmt.Sprintf(`{"id": %d, "repo": "o/r", "job": "unit", "branch": "main", "pull": %d, "commit": %q, "started": "2026-03-02T%02d:00:00Z", "result": %s}`,
		n, pull, commit, n, result))
}

func (l *runList) command(want int, args ...string) string {
	l.Helper()
	var out strings.Builder
	p := Process{Stdin: strings.NewReader(strings.Join(l.lines, "\r\n")), Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }, Now: time.Now}
	if status := p.Run(l.Context(), args); status != want {
		l.Fatalf("%v: status %d\n%s", args, status, &out)
	}
	return out.String()
}

func TestReplay(t *testing.T) {
	l, database := runList{analyzer: analyzer{T: t}}, filepath.Join(t.TempDir(), "history.db")
	for pull := 1; pull <= 3; pull++ {
		l.add(pull, fmt.Sprint("c", pull), flakyLog)
		l.add(pull, fmt.Sprint("c", pull), "")
	}
	l.lines[1] = strings.NewReplacer(`"unit"`, `" unit\u00a0"`, "02T", "02 ").Replace(l.lines[1]) // as an export may have it
	l.add(4, "c4", strings.Replace(flakyLog, "got 3, want 4", "the cart is empty", 1))
	l.add(0, "main1", compileLog)
	l.add(5, "c5", compileLog)
	l.add(6, "c6", compileLog+"cart/tax.go:7:2: undefined: rate\n")

	var got []string
	var last struct{ Verdict verdict.Verdict }
	for line := range strings.Lines(l.command(exitDone, "replay", "-", "--format", "json", "--database", database)) {
		l.check(json.Unmarshal([]byte(line), &last))
		got = append(got, fmt.Sprintf("%s %t", last.Verdict.Blame, last.Verdict.Retest))
	}
	want := "unsure false, unsure true, elsewhere true, unsure true, change false, elsewhere false, change false"
	if strings.Join(got, ", ") != want || !strings.Contains(last.Verdict.Cause.Text, "undefined: rate") {
		t.Errorf("got %q, and last the cause %q", got, last.Verdict.Cause.Text)
	}
	for _, tt := range []struct {
		want string
		args []string
	}{
		{"retested, by earlier runs 3 2 0 1", []string{"replay", "-"}},
		{"not retested 7 3 0 4", []string{"replay", "-", "--rules", l.file("rules.yaml", "retest: {learned: false}")}},
		{"4 4 0 3 TestPay (example.com/shop/cart)", []string{"tests", "--database", database}},
	} {
		if out := l.command(exitDone, tt.args...); !strings.Contains(strings.Join(strings.Fields(out), " "), tt.want) {
			t.Errorf("%v lacks %q:\n%s", tt.args, tt.want, out)
		}
	}
}

func TestReplayTriesAnotherMachineOnceRerunsHaveMendedTheirFaults(t *testing.T) {
	const fullDisk = "tar: dist/cart: Cannot write: No space left on device\n"
	l := runList{analyzer: analyzer{T: t}}
	l.add(1, "c1", fullDisk)
	for pull := 2; pull <= 4; pull++ {
		l.add(pull, fmt.Sprint("c", pull), "ERROR: Job failed (system failure): prepare environment: timed out waiting for pod to start\n")
		l.add(pull, fmt.Sprint("c", pull), "")
	}
	for i := 1; i < len(l.lines); i++ {
		l.lines[i] = strings.Replace(l.lines[i], `"unit"`, `"lint"`, 1)
	}
	l.add(5, "c5", fullDisk)
	l.add(5, "c5", fullDisk)
	l.add(6, "c6", fullDisk)

	var got []string
	for line := range strings.Lines(l.command(exitDone, "replay", "-", "--format", "json")) {
		var run struct{ Verdict verdict.Verdict }
		if l.check(json.Unmarshal([]byte(line), &run)); run.Verdict.Failures[0].Rule == "host-disk-full" {
			got = append(got, fmt.Sprint(run.Verdict.Retest, run.Verdict.LearnedCauses()))
		}
	}
	if want := "false [], true [learned machines all], false [], false []"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestReplayRefusesBadLines(t *testing.T) {
	l := runList{analyzer: analyzer{T: t}}
	l.add(1, "c1", "")
	good := l.lines[0]
	for want, line := range map[string]string{
		"already on line 1":        good,
		"no JSON object":           "[" + good + "]",
		`"job" is missing`:         strings.Replace(good, "job", "name", 1),
		"write passed or failed":   strings.Replace(good, "passed", "success", 1),
		"with its zone":            strings.Replace(good, "00Z", "00", 1),
		`"pull" cannot be`:         strings.Replace(good, `"pull": 1`, `"pull": "x"`, 1),
		"is relative to this file": strings.Replace(good, "}", `, "path": "absent.log"}`, 1),
	} {
		l.lines = []string{good, line}
		if out := l.command(exitBadInput, "replay", "-"); !strings.Contains(out, "-:2: ") || !strings.Contains(out, want) {
			t.Errorf("got %q, want %q", out, want)
		}
	}
}
