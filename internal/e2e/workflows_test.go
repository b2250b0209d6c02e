package e2e

import (
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestOneRerunCoversFlakyLegsTheirSiblingsAndTheGate(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{Fork: true})
		ci := p.Run("CI", githubtest.Passed("lint"),
			githubtest.Failed("test (1)", quotaLog), githubtest.Failed("test (2)", quotaLog),
			githubtest.Cancelled("test (3)"), githubtest.Cancelled("test (4)"),
			githubtest.Gate("all-green", "test (1)", "test (2)", "test (3)", "test (4)"))
		failed := ci.Event()
		b.send(failed, failed)
		equal(t, "reruns", ci.Reruns(), [][]string{{"test (1)", "test (2)", "test (3)", "test (4)", "all-green"}})
		p.shows("test (1)", "test (2)", "Retested (1 of 2)", "`/triage help`", "!test (3)", "!all-green", "!lint")

		b.send(ci.Finish(), failed)
		p.shows("2 jobs that failed have since passed")
		equal(t, "reruns", len(ci.Reruns()), 1)
	})
}

func TestRerunNeverTakesARealFailureWithIt(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("unit", testLog))
		b.send(ci.Event())
		equal(t, "reruns", ci.Reruns(), [][]string{{"e2e"}})
		b.send(ci.Finish())
		p.shows("| Test failed |", "| Passed |")
		equal(t, "reruns", len(ci.Reruns()), 1)

		dependant := githubtest.Failed("report", testLog)
		dependant.Needs = []string{"e2e"}
		p = b.open(githubtest.PullSpec{})
		ci = p.Run("CI", githubtest.Failed("e2e", quotaLog), dependant)
		b.send(ci.Event())
		equal(t, "reruns", ci.Reruns(), nil)
		p.shows("that could also rerun `report`")

		b.repo.SetFile("", rulesPath, "version: 1\nignore_jobs: [lint]\n")
		p = b.open(githubtest.PullSpec{})
		ci = p.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("lint", compileLog))
		b.send(ci.Event())
		equal(t, "reruns", ci.Reruns(), [][]string{{"e2e"}})
		p.shows("!lint")
	})
}

func TestSecondRerunWaitsAndThereIsNoThird(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
		b.send(ci.Event())
		b.send(ci.Finish(githubtest.Failed("e2e", quotaLog)))
		b.after(5 * time.Minute)
		equal(t, "reruns", len(ci.Reruns()), 1)
		b.after(8 * time.Minute)
		equal(t, "reruns", len(ci.Reruns()), 2)
		b.send(ci.Finish(githubtest.Failed("e2e", quotaLog)))
		b.after(time.Hour)
		equal(t, "reruns", len(ci.Reruns()), 2)
		p.shows("it has used its budget of 2 retests")
	})
}

func TestEvidenceBeyondTheLog(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		const junit = `<testsuite name="s"><testcase name="adds numbers"><failure message="expected 4 but got 3"/></testcase></testsuite>`
		const echoed = "##[group]Run ./deploy\n\x1b[36;1m./deploy || echo 'Error: VpcLimitExceeded: The maximum number of VPCs has been reached.'\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n"
		p := b.open(githubtest.PullSpec{})
		lost := p.Run("Nightly", githubtest.Lost("big"))
		ci := p.Run("CI", githubtest.Failed("unit", "running\n").With(githubtest.Zip("test-results", "junit.xml", junit)),
			githubtest.Failed("deploy", echoed+oddLog), githubtest.TimedOut("slow", "waiting\n"))
		b.send(lost.Event(), ci.Event())
		equal(t, "reruns after a lost runner", lost.Reruns(), [][]string{{"big"}})
		equal(t, "other reruns", ci.Reruns(), nil)
		p.shows("runner went away", "adds numbers", "is out of true", "[slow]", "!AWS")
	})
}

func TestJobsStoppedByANewerPushAreNotFailures(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		b.send(p.Run("CI", githubtest.Superseded("unit"), githubtest.Gate("all-green", "unit")).Event())
		stale := p.Run("E2E", githubtest.Failed("e2e", quotaLog))
		failed := stale.Event()
		p.Push()
		b.send(failed)
		p.isSilent()
		equal(t, "reruns", stale.Reruns(), nil)
	})
}

func TestProwActionsAndTheMergeQueueShareOneComment(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		queued := p.RunInQueue("CI", githubtest.Failed("e2e", quotaLog))
		b.send(queued.Event(), p.fail("integration", oddLog), p.Run("CI", githubtest.Failed("unit", testLog)).Event())
		p.shows("3 jobs need you", "ci/prow/integration", "[unit]", "(merge queue)", "Add the pull request to the merge queue again")
		equal(t, "reruns", queued.Reruns(), nil)

		b.send(p.RunInQueue("CI", githubtest.Passed("e2e")).Event())
		p.shows("2 jobs need you", "| Passed |")
	})
}

func TestRerunByAPersonIsNotDoubled(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
		failed := ci.Event()
		ci.RerunFailed()
		b.send(failed, ci.Finish())
		equal(t, "reruns", ci.Reruns(), nil)
		p.isSilent()
	})
}

func TestAppServesManyInstallationsOnEnterpriseServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{Prefix: "/api/v3"})
	s := w.serve(w.appFlags()...)
	for _, repo := range []string{"acme/widgets", "globex/gears", "acme/sprockets"} {
		p := w.openIn(repo, githubtest.PullSpec{})
		s.post(p.Run("CI", githubtest.Failed("unit", compileLog)).Event())
		s.drain(time.Second)
		p.shows("Your change")
		w.github.RevokeInstallationTokens()
	}
	contains(t, s.log.String(), "!"+githubtest.SignedMark)
}

func TestMissingPermissionToRerunIsShown(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		b.github.Deny("actions:write")
		p := b.open(githubtest.PullSpec{})
		b.send(p.Run("CI", githubtest.Failed("e2e", quotaLog)).Event())
		p.shows("GitHub refused the rerun")
	})
}

func TestRerunOfOneJobHidesNoOtherAndSpendsOnlyItsOwnBudget(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("a", quotaLog), githubtest.Failed("b", quotaLog), githubtest.Failed("c", quotaLog), githubtest.Failed("unit", testLog))
		b.send(ci.Event())
		b.send(p.Run("Docs", githubtest.Failed("links", oddLog)).Event())
		p.shows("2 jobs need you", "| Test failed |", "Retested (1 of 2)")
		for range 3 {
			b.send(ci.Finish())
		}
		equal(t, "reruns", ci.Reruns(), [][]string{{"a"}, {"b"}, {"c"}})
	})
}

func TestRetestAskedForDuringARerunFollowsIt(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("unit", testLog))
		b.send(ci.Event())
		b.send(p.Say(maintainer, "/triage retest unit"))
		p.replied(1, "follows the rerun now under way")
		b.send(ci.Finish())
		b.send(ci.Finish(githubtest.Failed("unit", testLog)))
		equal(t, "reruns", ci.Reruns(), [][]string{{"e2e"}, {"unit"}})
	})
}

func TestMergeQueueFailureIsFoundAgainButNotBlamedOnTheNextHead(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		p.Run("CI", githubtest.Passed("unit"))
		lost := p.RunInQueue("CI", githubtest.Failed("unit", compileLog)).Event()
		b.send(p.Say(githubtest.Author, "/triage"))
		p.shows("(merge queue)")

		b.jump(time.Hour)
		p.Push()
		b.send(p.Run("CI", githubtest.Passed("unit")).Event(), lost)
		p.shows("no failures so far")
	})
}
