package cli

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/rules"
)

// jobLog composes the log of a job whose one step printed output, and failed unless that is empty.
func jobLog(output string) *fstest.MapFile {
	if output != "" {
		output += "##[error]Process completed with exit code 1.\n"
	}
	log := "##[group]Run make\n##[endgroup]\n" + output + "Cleaning up orphan processes"
	return &fstest.MapFile{Data: regexp.MustCompile(`(?m)^`).ReplaceAll([]byte(log), []byte("2026-03-02T09:00:00.0000000Z "))}
}

// forms returns a tree as a zip, a zip with no suffix, and a directory.
func (a analyzer) forms(tree fstest.MapFS) []string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	a.check(w.AddFS(tree))
	a.check(w.Close())
	dir := a.TempDir()
	a.check(os.CopyFS(dir, tree))
	return []string{a.file("logs.zip", packed.String()), a.file("logs", packed.String()), dir}
}

func TestAnalyzeLogArchive(t *testing.T) {
	a := analyzer{T: t}
	for _, wrapper := range []string{"", "logs_1/"} {
		for _, path := range a.forms(fstest.MapFS{
			wrapper + "0_lint.txt": jobLog(""), wrapper + "1_e2e.txt": jobLog(quotaLog), wrapper + "2_unit.txt": jobLog(compileLog),
			wrapper + "unit/2_Compile.txt": jobLog(compileLog),
		}) {
			v := a.verdict(path)
			if v.Job != "unit" || v.Class != rules.Code || v.Retest || !v.Complete || v.Cause.File != "2_unit.txt" ||
				v.Failures[0].Name != "Compile" || len(v.OtherJobs) != 1 || v.OtherJobs[0].Job != "e2e" {
				t.Errorf("%s: %+v", path, v)
			}
			if v := a.verdict(path, "--job", "e2e"); !v.Retest || v.OtherJobs != nil {
				t.Errorf("%s, one job: %+v", path, v)
			}
			if v := a.verdict(path, "--job", "lint"); v.Class != rules.None {
				t.Errorf("%s, a job that passed: %+v", path, v)
			}
			if status, _, stderr := a.run(path, "--job", "e3e"); status != exitBadInput || !strings.Contains(stderr, `"e2e"`) {
				t.Errorf("%s, a mistyped job: status %d, %s", path, status, stderr)
			}
		}
	}
	for _, path := range a.forms(fstest.MapFS{"0_lint.txt": jobLog(""), "1_unit.txt": jobLog("")}) {
		if v := a.verdict(path); v.Class != rules.None || len(v.Notices) != 1 || !strings.Contains(v.Notices[0], "no job in the archive failed") {
			t.Errorf("%s: %+v", path, v)
		}
	}
}

func TestOtherCommandsTakeALogArchive(t *testing.T) {
	a := analyzer{T: t}
	path := a.forms(fstest.MapFS{"0_lint.txt": jobLog(""), "1_e2e.txt": jobLog(quotaLog), "2_unit.txt": jobLog(compileLog)})[0]
	file := a.file("rules.yaml", "version: 1\nrules:\n- {id: vpc, title: No VPC, class: product, match: {contains: VpcLimitExceeded}}\n")
	for says, args := range map[string][]string{
		`"e2e", "unit": name one with --job`: {"explain", path},
		"go-compile":                         {"explain", path, "--job", "unit"},
		"logs.zip: e2e":                      {"backtest", "--rules", file, path},
	} {
		var out strings.Builder
		p := Process{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }, Now: time.Now}
		if p.Run(t.Context(), append([]string{"rules"}, args...)); !strings.Contains(out.String(), says) {
			t.Errorf("%v: want %q in\n%s", args, says, &out)
		}
	}

	database := filepath.Join(t.TempDir(), "history.db")
	a.verdict(path, "--database", database)
	a.verdict(path, "--database", database)
	history, err := store.Open(t.Context(), database, store.Options{})
	a.check(err)
	defer func() { a.check(history.Close()) }()
	for _, job := range []string{"e2e", "unit"} {
		if runs, err := history.RecentRuns(t.Context(), store.Everywhere, job, 10); len(runs) != 1 {
			t.Errorf("%s was recorded %d times: %v", job, len(runs), err)
		}
	}
}

func TestAnalyzeReportsOfOtherFormats(t *testing.T) {
	a := analyzer{T: t}
	comment := "<!--" + strings.Repeat("licence\n", 2000) + "-->"
	for name, report := range map[string]string{
		"TestResults/run.trx": comment + `<TestRun><Results><UnitTestResult testName="Adds" outcome="Failed"/></Results></TestRun>`,
		"TestResult.xml":      comment + `<test-run><test-case name="Adds" result="Failed"/></test-run>`,
		"out.xml":             `<assemblies><assembly><collection><test name="Adds" result="Fail"/></collection></assembly></assemblies>`,
		"ctrf/e2e.json":       `{"results": {"tests": [{"name": "Adds", "status": "failed"}]}}`,
	} {
		a.stdin = strings.NewReader(report)
		for _, path := range append(a.forms(fstest.MapFS{name: {Data: []byte(report)}}), a.file("report", report), "-") {
			if v := a.verdict(path); v.Tests.Failed != 1 || !v.Complete {
				t.Errorf("%s as %s: %+v", name, path, v)
			}
		}
	}
}
