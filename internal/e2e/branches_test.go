package e2e

// These tests are of what has no pull request. The logs and reports are composed.

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/report"
)

func (b bot) failsOnMain(jobs ...githubtest.Job) *githubtest.Run {
	b.Helper()
	b.jump(time.Hour)
	ci := b.repo.Run("push", "CI", jobs...)
	b.send(ci.Event())
	return ci
}

func TestBranchIsRetestedOnlyIfTheRuleFileNamesIt(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		outage := githubtest.Failed("e2e", quotaLog)
		equal(t, "reruns by default", b.failsOnMain(outage).Reruns(), nil)
		b.repo.SetFile("", rulesPath, "version: 1\nretest: {branches: ['release-*']}\n")
		equal(t, "reruns of a branch that is not named", b.failsOnMain(outage).Reruns(), nil)

		b.repo.SetFile("", rulesPath, "version: 1\nretest: {branches: [main]}\n")
		equal(t, "reruns beside a real failure", b.failsOnMain(outage, githubtest.Failed("unit", testLog)).Reruns(), nil)
		ci := b.failsOnMain(outage)
		equal(t, "reruns", len(ci.Reruns()), 1)
		b.send(ci.Finish(outage))
		equal(t, "reruns before the delay is over", len(ci.Reruns()), 1)
		b.after(11 * time.Minute)
		equal(t, "reruns after it", len(ci.Reruns()), 2)
		b.send(ci.Finish(outage))
		b.after(11 * time.Minute)
		equal(t, "reruns once the budget is spent", len(ci.Reruns()), 2)
	})
}

func TestBranchIsRetestedForALearnedFlake(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		b.repo.SetFile("", rulesPath, "version: 1\nretest: {branches: [main]}\n")
		equal(t, "reruns at first sight", b.failsOnMain(githubtest.Failed("unit", oddLog)).Reruns(), nil)
		for range 3 {
			b.mendedOn(githubtest.PullSpec{}, flakeLog)
		}
		equal(t, "reruns", len(b.failsOnMain(githubtest.Failed("unit", flakeLog)).Reruns()), 1)
	})
}

// A rerun of an older commit could deploy it over a newer one.
func TestSupersededRunOfABranchIsNotRetested(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		b.repo.SetFile("", rulesPath, "version: 1\nretest: {branches: [main]}\n")
		older := b.repo.Run("push", "CI", githubtest.Failed("e2e", quotaLog))
		b.repo.Run("push", "CI", githubtest.Passed("e2e"))
		b.send(older.Event())
		b.after(time.Minute)
		equal(t, "reruns", older.Reruns(), nil)
	})
}

func TestBranchIsRetestedOnceThoughTheReplyIsLost(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		b.repo.SetFile("", rulesPath, "version: 1\nretest: {branches: [main]}\n")
		b.github.Fail(1, githubtest.LostReply, "POST", "/rerun")
		ci := b.failsOnMain(githubtest.Failed("e2e", quotaLog))
		b.after(time.Minute)
		b.after(time.Minute)
		equal(t, "reruns", len(ci.Reruns()), 1)
	})
}

func (b bot) health() githubtest.Issue {
	b.Helper()
	b.after(time.Minute)
	issues := b.repo.Issues()
	if len(issues) != 1 || !strings.HasPrefix(issues[0].Body, report.HealthMarker) {
		b.Fatalf("want one health issue, got %+v", issues)
	}
	return issues[0]
}

func TestHealthIssueIsEditedInPlace(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		b.onMain(githubtest.Passed("unit"))
		b.after(time.Minute)
		equal(t, "issues by default", len(b.repo.Issues()), 0)

		b.repo.SetFile("", rulesPath, "version: 1\nhealth_issue: true\n")
		b.mendedOn(githubtest.PullSpec{}, flakeLog)
		b.mendedOn(forkOf("author-1"), flakeLog)
		first := b.failsOnMain(githubtest.Failed("unit", compileLog))
		b.onMain(githubtest.Failed("unit", compileLog))
		b.send(b.repo.Run("schedule", "Nightly", githubtest.Failed("soak", "Error: @everyone the gizmo | is out of true\n")).Event())
		contains(t, b.health().Body,
			"CI / unit", "`store/open.go:41:9: undefined: openFile`", "[`"+first.Commit()[:7]+"`]", "| 2 |",
			"Nightly / soak", "the gizmo \\| is out of true", "!@everyone",
			"| `TestWatch`", "| 2 times |", "2 retests of a failed job", "2 passed")

		b.onMain(githubtest.Passed("unit"))
		contains(t, b.health().Body, "!CI / unit", "Nightly / soak")
		b.github.TakeCalls()
		b.send(b.repo.Run("push", "Docs", githubtest.Passed("links")).Event())
		b.health()
		equal(t, "edits while nothing changes", b.calls("PATCH", "/issues/{issue_number}"), nil)
	})
}

func TestActionLeavesBranchesToTheirOwnJob(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	ci := w.repo.Run("push", "CI", githubtest.Failed("e2e", quotaLog))
	contains(t, w.act(ci.Event(), "--find").outputs, "branches=false\n")
	contains(t, w.act(w.repo.Schedule(), "--find").outputs, "branches=false\n")

	w.repo.SetFile("", rulesPath, "version: 1\nretest: {branches: [main]}\n")
	p := w.open(githubtest.PullSpec{Number: 7})
	contains(t, w.act(p.Run("CI", githubtest.Failed("e2e", quotaLog)).Event(), "--find").outputs, "branches=false\n")
	contains(t, w.act(ci.Event(), "--find").outputs, "pulls=[7]\nbranches=true\n")
	w.act(ci.Event(), "--branches", "--dry-run")
	equal(t, "reruns so far", ci.Reruns(), nil)
	contains(t, w.act(ci.Event(), "--branches").outputs, "retested=true\n")
	p.isSilent()
}

func TestNewServerCatchesUpOnEarlierRuns(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	for i := range 6 { // as many authors as make an outage, had they all come just now
		p := w.open(forkOf(fmt.Sprint("author-", i)))
		ci := p.Run("CI", githubtest.Failed("unit", flakeLog))
		ci.RerunFailed()
		ci.Finish()
		p.Close()
		w.jump(24 * time.Hour)
	}
	s := w.serve("--sweep-interval=10m", "--sweep-repo", repoName)
	s.jump(2 * time.Minute)
	eventually(t, "it has caught up", func() bool { return strings.Contains(s.log.String(), "Caught up") })
	equal(t, "writes while catching up", append(w.calls("POST", ""), w.calls("PATCH", "")...), nil)

	p := w.open(forkOf("author-9"))
	ci := p.Run("CI", githubtest.Failed("unit", flakeLog))
	s.send(ci.Event())
	equal(t, "reruns", len(ci.Reruns()), 1)
	p.shows("Flaky: failed this way on 6 other pull requests")
}

const passedReport = `<testsuite name="watch" tests="2">
  <testcase classname="example.test/watch" name="TestWatch"/>
  <testcase classname="example.test/watch" name="TestClose"/>
</testsuite>`

func TestPassedRunsCountInEachTestsRecord(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	passed := p.prowRun("unit", "ok\n")
	passed.Passed, passed.Files = true, map[string]string{"artifacts/junit_unit.xml": passedReport}
	event := p.report(passed)
	s.send(event, event, s.open(githubtest.PullSpec{}).fail("unit", flakeLog))

	job := githubtest.Passed("unit")
	job.Artifacts = []githubtest.Artifact{{Name: "junit", Files: map[string]string{"junit.xml": passedReport}}}
	s.send(s.repo.Run("push", "CI", job).Event())

	var got struct {
		Tests []struct {
			Name         string
			Runs, Failed int
		}
	}
	if err := json.Unmarshal([]byte(s.command("tests", "--format", "json")), &got); err != nil {
		t.Fatal(err)
	}
	equal(t, "records", fmt.Sprint(got.Tests), "[{TestWatch 3 1} {TestClose 2 0}]")
}
