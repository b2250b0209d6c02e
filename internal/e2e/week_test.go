package e2e

// These tests play a week of one repository. The logs are composed.

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func failedTest(name, message string) string {
	return fmt.Sprintf("=== RUN   %s\n    watch_test.go:31: %s\n--- FAIL: %s (0.10s)\n", name, message, name)
}

func goTests(failed ...string) string {
	return strings.Join(failed, "") + "FAIL\nFAIL\texample.test/watch\t0.21s\n"
}

var (
	watchFlake = failedTest("TestWatch", "the informer never synced")
	flakeLog   = goTests(watchFlake)
)

// failsOn opens a pull request, whose one job fails.
func (b bot) failsOn(spec githubtest.PullSpec, log string) (pr, *githubtest.Run) {
	b.Helper()
	b.jump(2 * time.Hour)
	p := b.open(spec)
	ci := p.Run("CI", githubtest.Failed("unit", log))
	b.send(ci.Event())
	return p, ci
}

// mendedOn is failsOn, and then a person's rerun passes, unless ours does.
func (b bot) mendedOn(spec githubtest.PullSpec, log string) {
	b.Helper()
	_, ci := b.failsOn(spec, log)
	if !ci.Running() {
		ci.RerunFailed()
	}
	b.jump(time.Minute)
	b.send(ci.Finish())
}

func (b bot) onMain(job githubtest.Job) {
	b.Helper()
	b.jump(time.Hour)
	b.send(b.repo.Run("push", "CI", job).Event())
}

// weekly is eachBot with GitHub's own page size, since the Action's calls are bounded.
func weekly(t *testing.T, test func(t *testing.T, b bot)) { eachBotOn(t, githubtest.Options{}, test) }

func forkOf(author string) githubtest.PullSpec {
	return githubtest.PullSpec{Author: author, Fork: true}
}

func TestWeekInWhichAFlakeIsLearned(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		first, ci := b.failsOn(forkOf("author-1"), flakeLog)
		equal(t, "reruns at first sight", ci.Reruns(), nil)
		ci.RerunFailed()
		b.send(ci.Finish(), first.Push())
		ci = first.Run("CI", githubtest.Failed("unit", flakeLog))
		b.send(ci.Event())
		equal(t, "reruns on the word of its own runs", ci.Reruns(), nil)

		b.mendedOn(forkOf("author-2"), flakeLog)
		b.mendedOn(forkOf("author-3"), flakeLog)
		b.jump(24 * time.Hour)
		p, ci := b.failsOn(githubtest.PullSpec{Files: []string{"watch/watch_test.go"}}, flakeLog)
		equal(t, "reruns after three precedents", len(ci.Reruns()), 1)
		p.shows("| Flaky |", "Flaky: failed this way on 3 other pull requests, and passed on each rerun ([", "/job/", "nothing needs you", "!Fix and push")

		b.send(ci.Finish(githubtest.Failed("unit", flakeLog)))
		b.after(11 * time.Minute)
		equal(t, "reruns once it has come back", len(ci.Reruns()), 2)
		b.send(ci.Finish(githubtest.Failed("unit", flakeLog)))
		b.after(time.Hour)
		equal(t, "reruns once it has come back twice", len(ci.Reruns()), 2)
		p.shows("1 job needs you", "!| Flaky |", "!budget")
	})
}

func TestWeekInWhichAFlakeExcusesNothingElse(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		for range 3 {
			b.mendedOn(githubtest.PullSpec{}, flakeLog)
		}
		p, ci := b.failsOn(githubtest.PullSpec{}, goTests(watchFlake, failedTest("TestClose", "closed twice")))
		equal(t, "reruns with a new failure beside it", ci.Reruns(), nil)
		p.shows("1 job needs you", "`TestWatch` failed this way on 3 other pull requests")

		p, ci = b.failsOn(githubtest.PullSpec{}, goTests(failedTest("TestWatch", "got a nil cache")))
		equal(t, "reruns for a new message", len(ci.Reruns()), 1)
		p.shows("1 job may need you", "this message is new, but `TestWatch` failed on 3 other", "Your change may still be the cause", "!nothing needs you")

		p, ci = b.failsOn(githubtest.PullSpec{Files: []string{"watch/watch_test.go"}}, goTests(failedTest("TestOpen", "got 3, want 4")))
		equal(t, "reruns for a new failure in a changed file", ci.Reruns(), nil)
		p.shows("| Your change |", "lies in a file that this pull request changes")

		b.repo.SetFile("", rulesPath, "version: 1\nretest: {learned: false}\n")
		_, ci = b.failsOn(githubtest.PullSpec{}, flakeLog)
		equal(t, "reruns with learning off", ci.Reruns(), nil)
	})
}

func TestWeekInWhichOneStrangerTeachesNothing(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		for range 3 {
			b.mendedOn(forkOf("stranger"), flakeLog)
		}
		p, ci := b.failsOn(forkOf("author-1"), flakeLog)
		equal(t, "reruns", ci.Reruns(), nil)
		p.shows("1 job needs you", "!Flaky")
	})
}

func TestWeekInWhichAFailureComesAndGoesOnMain(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		for range 3 {
			b.onMain(githubtest.Failed("unit", flakeLog))
			b.onMain(githubtest.Passed("unit"))
		}
		p, ci := b.failsOn(forkOf("author-1"), flakeLog)
		equal(t, "reruns", len(ci.Reruns()), 1)
		p.shows("Flaky: failed this way in 3 runs of a branch, whose next run passed")
	})
}

func TestWeekInWhichMainBreaksAndIsMended(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		const second = "store/save.go:7:2: declared and not used: limit\n"
		b.onMain(githubtest.Passed("unit"))
		same, ci := b.failsOn(forkOf("author-1"), compileLog)
		same.shows("| Your change |")

		b.onMain(githubtest.Failed("unit", compileLog))
		same.shows("| Base branch broken |", "Rebase once the base branch is mended", "!Your change", "!Fix and push")
		more, _ := b.failsOn(forkOf("author-2"), compileLog+second)
		more.shows("| Your change | [`store/save.go:7:2: declared and not used: limit`", "has the other errors")

		b.onMain(githubtest.Passed("unit"))
		same.shows("has since been mended", "Rebase, or push")
		equal(t, "reruns", ci.Reruns(), nil)
		later, _ := b.failsOn(forkOf("author-3"), compileLog)
		later.shows("| Your change |", "!base branch")
	})
}

func TestWeekInWhichAMarkIsRemembered(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		const bug = "https://tracker.example/browse/OPS-12"
		marked, ci := b.failsOn(forkOf("author-1"), oddLog)
		b.send(marked.Say("author-1", "/triage mark unit flake"))
		_, other := b.failsOn(forkOf("author-2"), oddLog)
		equal(t, "reruns on the author's word", other.Reruns(), nil)

		b.send(marked.Say(maintainer, "/triage mark unit flake "+bug), marked.Say(maintainer, "/triage"))
		equal(t, "reruns of the marked run", ci.Reruns(), nil)
		b.send(marked.Push())
		p, ci := b.failsOn(forkOf("author-3"), oddLog)
		equal(t, "reruns of the next such failure", len(ci.Reruns()), 1)
		p.shows("Known flake, marked by "+maintainer, "("+bug+")")
		equal(t, "labels", p.Labels(), []string{"ci-triage/known-issue"})

		b.send(ci.Finish(githubtest.Failed("unit", oddLog)), p.Say(maintainer, "/triage mark unit code"))
		p, ci = b.failsOn(forkOf("author-4"), oddLog)
		equal(t, "reruns once it is marked otherwise", ci.Reruns(), nil)
		p.shows("Code failure, marked by " + maintainer)
	})
}

func TestLearnedRetestOnProw(t *testing.T) {
	s := start(t)
	var p pr
	for i := range 4 {
		s.jump(time.Hour)
		p = s.open(forkOf(fmt.Sprint("author-", i)))
		if s.send(p.fail("unit", flakeLog)); i == 0 {
			p.retested()
		}
		if s.jump(time.Minute); i < 3 {
			s.send(p.pass("unit"))
		}
	}
	p.retested("unit")
	p.shows("Flaky: failed this way on 3 other pull requests, and passed on each rerun", "[PR 3](", "Retested (1 of 2)")
}

func TestLearnedRetestsAreHeldInAnOutage(t *testing.T) {
	s := start(t)
	b := bot{s.world, s.send, s.after}
	b.mendedOn(githubtest.PullSpec{}, flakeLog)
	s.jump(time.Hour)
	retested := 0
	for i := range 6 {
		ci := s.open(forkOf(fmt.Sprint("author-", i))).Run("CI", githubtest.Failed("unit", flakeLog))
		if s.send(ci.Event()); len(ci.Reruns()) > 0 {
			retested++
			s.send(ci.Finish())
		}
	}
	equal(t, "retests before the fifth author", retested, 4)
}

func TestActionLooksAtEarlierRunsOnlyWhereThatCanMatterAndWithinABound(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	for range 40 {
		ci := w.open(githubtest.PullSpec{}).Run("CI", githubtest.Failed("unit", testLog))
		ci.RerunFailed()
		ci.Finish()
	}
	w.act(w.open(githubtest.PullSpec{}).Run("CI", githubtest.Failed("unit", quotaLog)).Event())
	equal(t, "lists of runs for a failure that a rule excuses", w.calls("GET", "/workflows/{workflow_id}/runs"), nil)
	w.github.TakeCalls()

	p := w.open(githubtest.PullSpec{})
	w.act(p.Run("CI", githubtest.Failed("unit", flakeLog)).Event())
	w.cost("a new failure, after 40 reruns", 60)
	w.act(p.Run("Docs", githubtest.Passed("links")).Event())
	w.cost("a later passing workflow", 12)
}
