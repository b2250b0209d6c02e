package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/report"
)

// try runs a command as someone with a token would, and checks its exit status and that it wrote nothing to GitHub.
func (w *world) try(status int, token string, args ...string) (stdout, stderr string) {
	w.Helper()
	env := map[string]string{"GITHUB_TOKEN": token, "GITHUB_API_URL": w.github.URL, "STORAGE_EMULATOR_HOST": w.gcs.URL}
	var out, log bytes.Buffer
	w.github.TakeCalls()
	got := cli.Process{Stdout: &out, Stderr: &log, Getenv: func(name string) string { return env[name] }, Now: w.now}.Run(w.Context(), args)
	if got != status || slices.ContainsFunc(w.github.Calls(), githubtest.Call.Writes) {
		w.Fatalf("%v exits with %d, after %v:\n%s%s", args, got, w.github.Calls(), &out, &log)
	}
	return out.String(), log.String()
}

func TestAnalyzePrintsTheCommentThatAPullRequestWouldGet(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{Number: 7})
	const address = "https://github.com/" + repoName + "/pull/7"
	analyze := func(args ...string) string {
		out, _ := w.try(0, githubtest.Token, append([]string{"analyze"}, args...)...)
		return out
	}
	contains(t, analyze(address), "no failures so far")
	contains(t, analyze(address, "--format=json"), `"class": "none"`)

	p.fail("e2e", quotaLog)
	ci := p.Run("CI", githubtest.Failed("unit", testLog))
	contains(t, analyze(address+"/files?w=1"), "Verdict: Test failed", "TestSum: sum_test.go:12: got 3, want 4", "Verdict: Infrastructure", "!<", "!|---")
	contains(t, analyze(address, "--format=json", "--database", filepath.Join(w.dir, "history.db")), `"class": "code"`, `"class": "infra"`)
	preview := analyze(address, "--format=markdown")
	p.isSilent()

	contains(t, w.act(ci.Event(), "--bucket=gs://"+bucket, "--dry-run").log, "Dry run, not sent to /repos/acme/widgets/issues/7/comments:\n", "\n    Verdict: Test failed\n")
	w.act(ci.Event(), "--bucket=gs://"+bucket)
	packed, _ := report.PackedState(p.table().Body)
	equal(t, "the comment", strings.Replace(p.table().Body, "\n<!-- ci-triage:state "+packed+" -->\n", "", 1), preview)

	p.Close()
	contains(t, analyze(address), "Verdict: Test failed")
	_, refusal := w.try(2, githubtest.Token, "analyze", address+"0")
	contains(t, refusal, "pulls/70")
}

func TestSurveySaysWhatTheBotWouldHaveDone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	database := filepath.Join(w.dir, "survey.db")
	args := []string{"survey", repoName, "--database", database}
	out, _ := w.try(0, githubtest.Token, args...)
	contains(t, out, "no runs")

	for i := range 5 {
		flaky := w.open(githubtest.PullSpec{Author: fmt.Sprint("author", i)}).Run("CI", githubtest.Failed("unit", testLog))
		flaky.RerunFailed()
		w.jump(time.Minute)
		flaky.Finish()
		w.jump(time.Hour)
	}
	w.open(githubtest.PullSpec{}).Run("CI", githubtest.Failed("e2e", quotaLog))
	w.open(githubtest.PullSpec{Fork: true}).Run("CI", githubtest.Failed("unit", compileLog))
	w.repo.Run("push", "CI", githubtest.Passed("unit"))

	w.github.Fail(1000, githubtest.RateLimit, "/jobs")
	_, log := w.try(3, githubtest.Token, args...)
	contains(t, log, "the same command goes on from here")
	w.github.SetFault(nil)

	out, log = w.try(0, githubtest.Token, args...)
	contains(t, log, "Nothing is written", "read 8 of 8 workflow runs")
	contains(t, strings.Join(strings.Fields(out), " "), "of which 7 failed", "retested, by a rule 1 0 0 1", "retested, by earlier runs 4 4 0 0",
		"Top causes 5 code TestSum", "1 infra", "undefined: openFile", "on one commit 5 TestSum (example.test/sum)", "dashboard --database "+database)
	again, _ := w.try(0, githubtest.Token, "survey", "https://github.com/"+repoName+".git", "--database", database)
	equal(t, "a second survey", again, out)

	for want, refused := range map[string][]string{"GITHUB_TOKEN": {"", repoName}, "not a repository": {githubtest.Token, "widgets"}, "check the name": {githubtest.Token, "acme/gadgets"}} {
		_, log := w.try(2, refused[0], "survey", refused[1], "--database", database)
		contains(t, log, want)
	}
}
