package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// calls returns the calls so far with a method, whose route ends in a certain way.
func (w *world) calls(method, end string) []githubtest.Call {
	return slices.DeleteFunc(w.github.Calls(), func(c githubtest.Call) bool { return c.Method != method || !strings.HasSuffix(c.Route, end) })
}

// cost checks the calls to GitHub since it was last asked.
func (w *world) cost(what string, most int) {
	w.Helper()
	calls := w.github.TakeCalls()
	if w.Logf("%s: %d calls", what, len(calls)); len(calls) > most {
		w.Errorf("%s cost more than %d calls: %v", what, most, calls)
	}
}

func brokenMatrix() (legs []githubtest.Job) {
	for i := range 30 {
		legs = append(legs, githubtest.Failed(fmt.Sprintf("test (%d)", i), compileLog))
	}
	return legs
}

func TestMatrixCostsTheActionFewCalls(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{Fork: true})
	bothJobs := func(e githubtest.Event) actionRun { // as the shipped workflow has it
		w.act(e, "--find")
		return w.act(e, fmt.Sprint("--pull=", p.Number))
	}
	bothJobs(p.Run("CI", brokenMatrix()...).Event())
	w.cost("a compile error in 30 legs", 50)
	p.shows("30 jobs need you", "undefined: openFile")

	contains(t, bothJobs(p.Run("Docs", githubtest.Passed("links")).Event()).outputs, "class=code\n")
	w.cost("a later passing workflow", 12)
	equal(t, "edits", p.table().Edits, 0)
}

func TestMatrixCostsTheServerFewCalls(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	ci := p.Start("CI", brokenMatrix()...)
	for _, leg := range brokenMatrix() {
		s.post(ci.FinishJob(leg))
		if leg.Name == "test (0)" {
			s.idle()
			p.shows("1 job needs you")
		}
	}
	s.send(ci.Event())
	s.drain(time.Minute)
	s.cost("a compile error in 30 legs, each with its own event", 50)
	p.shows("30 jobs need you", "undefined: openFile")

	s.send(p.Run("Docs", githubtest.Passed("links")).Event())
	s.cost("a later passing workflow", 0)
}

func TestOwnRuleOnTheStatusTextStillSeesAnnotations(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		b.repo.SetFile("", rulesPath, "version: 1\nrules: [{id: noted, title: A matcher said so, class: product, match: {status: told by a matcher}}]\n")
		job := githubtest.Failed("unit", "starting\n")
		job.Annotations = []string{"told by a matcher"}
		p := b.open(githubtest.PullSpec{})
		b.send(p.Run("CI", job).Event())
		p.shows("A matcher said so")
	})
}

func TestServerReportsAJobWhenItEndsAndRerunsWhenTheRunDoes(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{Fork: true})
	ci := p.Start("CI", githubtest.Passed("e2e (a)"), githubtest.Passed("e2e (b)"), githubtest.Passed("slow"))
	s.send(ci.FinishJob(githubtest.Failed("e2e (a)", quotaLog)))
	p.shows("e2e (a)", "Infrastructure", "once the rest of its workflow has ended")
	s.send(ci.FinishJob(githubtest.Failed("e2e (b)", quotaLog)))
	s.after(time.Minute)
	p.shows("e2e (a)", "e2e (b)", "!running again")
	equal(t, "reruns asked for", s.calls("POST", "rerun-failed-jobs"), nil)

	s.send(ci.Finish())
	equal(t, "reruns", ci.Reruns(), [][]string{{"e2e (a)", "e2e (b)"}})
	p.shows("Retested (1 of 2)")

	s.send(ci.FinishJob(githubtest.Failed("e2e (a)", testLog)))
	p.shows("Test failed", "Retested (1 of 2)")
	s.send(ci.Finish())
	p.shows("Test failed", "| Passed |")
}
