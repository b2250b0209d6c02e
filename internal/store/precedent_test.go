package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

func TestPrecedentOnOtherPullRequests(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		refused := func(port int) store.Run {
			return store.Run{Verdict: failure("", fmt.Sprintf("dial tcp 10.0.0.%d:%d: connection refused", port%200, port))}
		}
		add := func(repository string, pull int) store.Run {
			r := refused(40000 + h.next)
			r.Repository, r.Pull = repository, pull
			return h.add(r)
		}
		add("o/r", 1)
		mine := add("o/r", 1)
		add("o/private", 1)
		look := func(repositories ...string) store.Precedent {
			return must(h.Precedent(h.ctx, store.In(repositories...), mine))
		}
		equal(t, "own runs and another repository's", look("o/r"), store.Precedent{Unseen: true, Young: true})
		equal(t, "grouped repositories", look("O/R", "o/private"), store.Precedent{OtherPulls: 1, Young: true})

		add("o/r", 2)
		add("o/r", 2)
		add("o/r", 3)
		for range 20 {
			h.add(store.Run{Pull: 4, Verdict: failure("", "something else")})
		}
		equal(t, "two others", look("o/r"), store.Precedent{OtherPulls: 2, Young: true})
		h.Advance(8 * store.Day)
		equal(t, "a week later", look("o/r"), store.Precedent{})
		mine.Verdict = failure("", "")
		equal(t, "no cause to compare", look("o/r"), store.Precedent{})
	})
}

func TestPrecedentOnTheBaseBranch(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		broken := failure("", "timed out", "TestOpen")
		since := func(r store.Run) time.Time {
			r.Repository, r.Branch, r.Pull = "o/r", "main", 1
			return must(h.Precedent(h.ctx, store.In("o/r", "o/grouped"), r)).BaseSince
		}
		mine := store.Run{Job: "pull-app-unit", Verdict: broken}
		h.add(store.Run{Job: "post-app-unit", Verdict: broken})
		h.add(store.Run{Job: "post-app-unit"})
		h.add(store.Run{Job: "post-app-unit", Branch: "release", Verdict: broken})
		h.add(store.Run{Job: "post-app-unit", Repository: "o/grouped", Verdict: broken})
		h.add(store.Run{Job: "post-app-unit", Verdict: failure("", "something else", "TestOpen")})
		h.add(store.Run{Job: "post-app-unit-arm", Verdict: broken})
		h.add(store.Run{Job: "pull-app-unit", Pull: 2, Verdict: broken})
		equal(t, "mended, or not this branch, job or failure", since(mine), time.Time{})

		first := h.add(store.Run{Job: "post-app-unit", Verdict: broken})
		h.add(store.Run{Job: "post-app-unit", Verdict: broken})
		h.add(store.Run{Job: "pull-app-unit", Pull: 2})
		equal(t, "broken again", since(mine), first.Finished)
		mine.Verdict = failure("", "timed out", "TestOpen", "TestMine")
		equal(t, "a test that passes there", since(mine), time.Time{})

		mine = h.add(store.Run{Workflow: "CI", Job: "test", Verdict: broken})
		h.add(store.Run{Workflow: "Docs"})
		equal(t, "on Actions", since(mine), mine.Finished)
		h.add(store.Run{Workflow: "CI"})
		equal(t, "after the whole workflow passed", since(mine), time.Time{})
	})
}

func TestFlakes(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		flaky := func(repository string, pull int, tests ...string) []string {
			r := store.Run{Repository: repository, Pull: pull, Verdict: failure("", "boom", tests...)}
			var names []string
			for _, test := range must(h.Precedent(h.ctx, store.In(repository), r)).FlakyTests {
				names = append(names, test.Name)
			}
			return names
		}
		fail := func(commit string, tests ...string) store.Run {
			return store.Run{Workflow: "CI", Job: "test", Pull: 1, Commit: commit, Verdict: failure("", "boom", tests...)}
		}
		h.add(store.Run{Workflow: "CI", Commit: "a"})
		h.add(fail("a", "TestA"))
		h.add(fail("a", "TestA"))
		h.add(store.Run{Workflow: "CI", Job: "lint", Commit: "a"})
		h.add(store.Run{Workflow: "CI", Commit: "b"})
		equal(t, "passed before, in another job or on another commit", flaky("o/r", 2, "TestA", "TestOther"), nil)
		equal(t, "pulls", must(h.PullsFailedOn(h.ctx, "O/R", "a")), []int{1})
		h.add(store.Run{Workflow: "CI", Commit: "a"})
		equal(t, "passed after", flaky("o/r", 2, "TestA", "TestOther"), []string{"TestA"})

		late := fail("b", "TestB")
		late.Finished = epoch
		h.add(late)
		equal(t, "news out of order", flaky("o/r", 2, "TestB"), []string{"TestB"})

		h.add(fail("c", append(make([]string, 20), "TestC")...))
		h.add(store.Run{Workflow: "CI", Commit: "c"})
		equal(t, "a mass failure", flaky("o/r", 2, "TestC"), nil)

		equal(t, "on the same pull request", flaky("o/r", 1, "TestA"), nil)
		equal(t, "in another repository", flaky("o/other", 2, "TestA"), nil)
	})
}

// raceIn is a run in which TestRace timed out in some suites.
func raceIn(pull int, commit string, suites ...string) store.Run {
	v := failure("", "timed out")
	for _, suite := range suites {
		v.Failures = append(v.Failures, verdict.Failure{Suite: suite, Name: "TestRace", Kind: verdict.FailedTest})
	}
	return store.Run{Repository: "o/r", Job: "unit", Branch: "main", Pull: pull, Commit: commit, Verdict: v}
}

func TestFlakeIsEvidenceOnlyForItsOwnSuite(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		flaky := func() (suites []string) {
			for _, test := range must(h.Precedent(h.ctx, store.In("o/r"), raceIn(9, "", "", "cache", "queue", "web"))).FlakyTests {
				suites = append(suites, test.Suite)
			}
			return suites
		}
		h.add(raceIn(1, "a", "cache", "web"))
		h.add(store.Run{Pull: 1, Commit: "a"})
		equal(t, "flaky in two suites", flaky(), []string{"cache", "web"})
		h.add(raceIn(2, "b", ""))
		h.add(store.Run{Pull: 2, Commit: "b"})
		equal(t, "and in an unknown one", flaky(), []string{"", "cache", "web"})
	})
}

func TestBaseBranchIsEvidenceOnlyForItsOwnSuite(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.add(raceIn(0, "a", "cache", ""))
		for suite, want := range map[string]bool{"cache": true, "": true, "queue": false} {
			since := must(h.Precedent(h.ctx, store.In("o/r"), raceIn(1, "b", suite))).BaseSince
			equal(t, "the base branch fails in suite "+suite, !since.IsZero(), want)
		}
	})
}

func TestAuthorsStruck(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		quota, seen := failure("quota", "out of quota"), failure("quota", "boom")
		seen.Findings[0].Role = "seen"
		h.add(store.Run{Pull: 1, Author: "early", Verdict: quota})
		h.Advance(time.Hour)
		since := h.Now()
		h.add(store.Run{Pull: 2, Author: "twice", Verdict: quota})
		h.add(store.Run{Pull: 3, Author: "seen", Verdict: seen})
		h.add(store.Run{Author: "postsubmit", Verdict: quota})
		h.add(store.Run{Pull: 4, Author: "outside", Repository: "o/other", Verdict: quota})
		h.add(store.Run{Pull: 5, Author: "twice", Finished: epoch, Verdict: quota})
		equal(t, "authors", must(h.AuthorsStruck(h.ctx, store.In("o/r"), "quota", since, h.Now())), 1)
		equal(t, "everywhere", must(h.AuthorsStruck(h.ctx, store.Everywhere, "quota", since, h.Now())), 2)
	})
}

func TestPayoffAndMarks(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		for i := range 26 {
			h.Advance(time.Minute)
			id := fmt.Sprint(i)
			check(t, h.RecordRetest(h.ctx, "o/r", id, []string{"quota", "quota", "dns"}))
			if i < 25 {
				check(t, h.SettleRetest(h.ctx, id, i < 8))
				check(t, h.SettleRetest(h.ctx, id, true))
			}
		}
		equal(t, "payoff", must(h.Payoff(h.ctx, store.In("o/r"), "quota")), store.Payoff{Settled: 20, Passed: 3, Last: h.Now()})
		equal(t, "elsewhere", must(h.Payoff(h.ctx, store.In("o/other"), "quota")), store.Payoff{})

		mark := store.Mark{RunID: "1", Repository: "o/r", Job: "unit", Rule: "quota", Was: rules.Infra, Class: rules.Flake, By: "a", At: h.Now()}
		check(t, h.RecordMark(h.ctx, mark))
		mark.Class = rules.Code
		check(t, h.RecordMark(h.ctx, mark))
		equal(t, "marks", must(h.Marks(h.ctx, store.In("o/r"), always)), []store.Mark{mark})
	})
}
