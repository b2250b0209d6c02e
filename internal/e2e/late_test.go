package e2e

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// landLate makes the first write of each comment land late.
func (w *world) landLate() {
	var seen sync.Map
	w.github.SetFault(func(c githubtest.Call) githubtest.Fault {
		if !c.Writes() || !strings.HasSuffix(c.Route, "/comments") {
			return githubtest.NoFault
		}
		if _, again := seen.LoadOrStore(c.Body[:min(len(c.Body), 40)], true); again {
			return githubtest.NoFault
		}
		return githubtest.LateWrite
	})
}

func TestWriteThatLandsLateIsNotSentAgain(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	s.landLate()
	s.post(p.fail("e2e", quotaLog))
	s.drain(2 * time.Second)
	s.post(p.Say(maintainer, "/ci-triage explain e2e"))
	s.drain(2 * time.Second)
	s.jump(time.Minute)
	s.github.Land()

	p.shows("Retested (1 of 2)")
	p.retested("e2e")
	p.replied(1)
	equal(t, "comments posted", len(s.calls("POST", "/comments")), 3)
}

func TestDuplicateThatLandsLaterStillIsRemoved(t *testing.T) {
	t.Parallel()
	s := newWorld(t, githubtest.Options{LandAfter: 40 * time.Second}).serve()
	p := s.open(githubtest.PullSpec{})
	s.landLate()
	s.post(p.fail("e2e", quotaLog))
	s.drain(2 * time.Second)
	s.jump(time.Minute)
	s.github.Land()

	p.shows("Retested (1 of 2)")
	p.retested("e2e")
}

func TestActionWaitsForAWriteThatLandsLate(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{})
	w.landLate()
	w.act(p.Run("CI", githubtest.Failed("unit", compileLog)).Event())
	w.jump(time.Minute)
	w.github.Land()
	p.shows("Your change")
}

func TestWhatTheAPIDoesNotKnowYetIsAskedForAgain(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		for _, route := range []string{"/jobs", "/pulls/{pull_number}"} {
			p := b.open(githubtest.PullSpec{})
			b.github.Fail(1, githubtest.NotYet, "GET", route)
			b.send(p.Run("CI", githubtest.Failed("unit", compileLog)).Event())
			b.after(5 * time.Second)
			p.shows("Your change")
		}
	})
}
