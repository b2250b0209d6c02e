package github_test

import (
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/rules"
)

// TestJobsAsEvidence judges composed jobs by the built-in rules, to see that
// they get the evidence they need and ask for nothing more.
func TestJobsAsEvidence(t *testing.T) {
	judge := must(triage.Compile(must(rules.Load()), secret.NewMasker(func() []string { return nil })))
	const report = `<testsuite><testcase name="TestSum"><failure>got 3, want 4</failure></testcase></testsuite>`
	binaries := githubtest.Zip("dist", "app", "binary")
	coverage := githubtest.Zip("coverage-report", "coverage.xml", "<coverage/>")
	type outcome struct {
		retest             bool
		failedTests, calls int
	}
	for _, c := range []struct {
		job  githubtest.Job
		want outcome
	}{
		{githubtest.Lost("lost"), outcome{retest: true, calls: 2}},
		{githubtest.TimedOut("slow", "waiting\n"), outcome{calls: 2}},
		{githubtest.Failed("unexplained", "boom\n").With(binaries), outcome{calls: 2}},
		{githubtest.Failed("tested", "").With(binaries, coverage, githubtest.Zip("junit", "a.xml", report)), outcome{failedTests: 1, calls: 4}},
	} {
		w := simpleWorld(t)
		job := w.open(t, w.pull.Run("CI", c.job), c.job.Name)
		verdict := must(judge.Analyze(t.Context(), job.Run))
		equal(t, c.job.Name, outcome{verdict.Retest, verdict.Tests.Failed, len(w.gh.Calls())}, c.want)

		for _, route := range []string{"logs", "artifacts"} {
			job = w.open(t, w.pull.Run("CI", c.job), c.job.Name)
			w.gh.Fail(10, githubtest.ServerError, route)
			is(t, must(judge.Analyze(t.Context(), job.Run)).Unavailable, run.ErrUnavailable)
			w.gh.SetFault(nil)
		}
	}
}
