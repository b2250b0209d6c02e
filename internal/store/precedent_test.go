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
		h.add(store.Run{Pull: 6, Author: "caught-up", Finished: epoch, CaughtUp: true, Verdict: quota})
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
