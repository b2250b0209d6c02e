package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
)

func TestCommentSaysWhereElseAFailureIsSeen(t *testing.T) {
	s := start(t, "--share-history", repoName+",acme/sprockets")
	failIn := func(repo string, gizmo int) pr {
		p := s.openIn(repo, githubtest.PullSpec{})
		s.send(p.fail("e2e", fmt.Sprintf("Error: the gizmo %d is out of true\n", gizmo)))
		return p
	}
	first := failIn(repoName, 1001)
	s.send(first.fail("e2e", oddLog))
	first.shows("new: not seen before", "!other pull request")
	failIn(repoName, 1002).shows("seen on 1 other pull request this week")
	failIn("globex/gears", 1003).shows("!other pull request")
	shared := failIn("acme/sprockets", 1004)
	shared.shows("seen on 2 other pull requests this week", "| Unknown |")
	shared.retested()
}

func TestFailureOfTheBaseBranchLeads(t *testing.T) {
	s := start(t)
	s.send(s.repo.Run("push", "CI", githubtest.Failed("unit", compileLog)).Event())
	p := s.open(githubtest.PullSpec{})
	s.send(p.Run("CI", githubtest.Failed("unit", compileLog)).Event())
	p.shows("| Also failing on the base branch since", "!Your change")

	s.jump(time.Hour)
	s.send(s.repo.Run("push", "CI", githubtest.Passed("unit")).Event())
	s.jump(time.Hour)
	p = s.open(githubtest.PullSpec{})
	s.send(p.Run("CI", githubtest.Failed("unit", compileLog)).Event())
	p.shows("Your change", "!base branch")
}

func TestPostsubmitCountsOnlyForItsOwnRepository(t *testing.T) {
	s := start(t)
	const commit = "0123456789012345678901234567890123456789"
	url := s.gcs.Upload(prowtest.Run{Bucket: bucket, Job: "post-widgets-unit", Build: 1, Repo: repoName, SHA: commit, Started: s.now().Add(-time.Hour), Log: testLog})
	status := githubtest.Status{Context: "post-widgets-unit", State: "failure", Description: "Job failed.", URL: url}
	s.send(s.github.Repo("globex/gears").SetStatus(commit, status))
	contains(t, s.command("search", "--rule", "go-test-failed", "--format", "json"), "!post-widgets-unit")

	s.send(s.repo.SetStatus(commit, status))
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("unit", testLog))
	p.shows("Also failing on the base branch since", "Base branch broken")

	s.send(p.fail("unit", strings.Replace(testLog, "FAIL\n", "=== RUN   TestNew\n    new_test.go:3: got 1, want 2\n--- FAIL: TestNew (0.00s)\nFAIL\n", 1)))
	p.shows("| Test failed |", "!Rebase")
}

func TestTestThatFailsAndThenPassesEarnsOthersARetest(t *testing.T) {
	s := start(t)
	first := s.open(githubtest.PullSpec{})
	s.send(first.fail("unit", testLog))
	s.send(first.pass("unit"))
	first.shows("`TestSum` failed and then passed", "```yaml")
	s.send(first.Push(), first.fail("unit", testLog))
	first.shows("| Test failed |", "!flaky")

	second := s.open(githubtest.PullSpec{})
	s.send(second.fail("unit", testLog))
	second.shows("it failed this way on 1 other pull request, and passed on its rerun", "```yaml", "!Fix and push")
	second.retested("unit")
}

func TestOutageHoldsRetestsAndReleasesThemGradually(t *testing.T) {
	s := start(t)
	var pulls []pr
	retested := func() (n int) {
		for _, p := range pulls {
			n += len(p.tests())
		}
		return n
	}
	for _, who := range []int{1, 1, 2, 3, 4, 5, 6, 7} {
		p := s.open(githubtest.PullSpec{Author: fmt.Sprint("author-", who)})
		pulls = append(pulls, p)
		s.send(p.fail("e2e", quotaLog))
	}
	equal(t, "retests before the fifth author", retested(), 5)
	pulls[5].shows("outage", "held")

	s.send(pulls[6].Say(maintainer, "/ci-triage mark e2e flake"))
	pulls[6].shows("marked by", "outage")
	s.after(20 * time.Minute)
	equal(t, "retests during the outage", retested(), 5)
	s.after(15 * time.Minute)
	equal(t, "retests once it is over", retested(), 6)
	s.after(61 * time.Second)
	equal(t, "retests a minute later", retested(), 7)
	s.drain(time.Minute)
	equal(t, "retests in the end", retested(), 8)
	pulls[5].shows("Retested", "!outage")
}

func TestRuleWhoseRetestsDoNotPayGetsOnlyTrials(t *testing.T) {
	s := start(t)
	s.repo.SetFile("", rulesPath, "version: 1\nretest: {max_per_job: 1}\n")
	for batch := range 4 {
		p := s.open(githubtest.PullSpec{})
		for round := range 2 {
			var last githubtest.Event
			for job := range 5 {
				if round == 1 && batch == 3 && job < 3 {
					last = p.pass(fmt.Sprint("e2e-", job))
				} else {
					last = p.fail(fmt.Sprint("e2e-", job), quotaLog)
				}
			}
			s.send(last)
		}
		equal(t, "retests", len(p.tests()), 5)
	}
	next := func() pr {
		p := s.open(githubtest.PullSpec{})
		s.send(p.fail("e2e", quotaLog))
		return p
	}
	next().shows("Not retested: retests seldom mend this failure") // 3 of 20 passed
	contains(t, s.command("rules", "report"), "aws-quota")

	s.jump(7 * time.Hour)
	trial := next()
	trial.retested("e2e")
	next().retested()
	s.send(trial.pass("e2e")) // 4 of 20
	next().retested("e2e")
}

func TestDashboardHasAnAddressOfItsOwn(t *testing.T) {
	s := start(t, "--dashboard-addr=127.0.0.1:0")
	s.send(s.open(githubtest.PullSpec{}).fail("e2e", quotaLog))
	eventually(t, "the dashboard listens", func() bool { return s.url("--dashboard-addr") != "" })
	_, page := s.get("--dashboard-addr", "/")
	contains(t, page, "aws-quota")
	status, _ := s.get("--port", "/")
	equal(t, "status on the webhook port", status, http.StatusMethodNotAllowed)
}
