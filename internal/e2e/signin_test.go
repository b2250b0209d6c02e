package e2e

import (
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestAppSignsInByItsClientID(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	s := w.serve(append(w.appFlags(), "--github-app-id", githubtest.AppClientID+"\n")...)
	p := w.open(githubtest.PullSpec{})
	s.send(p.fail("unit", compileLog))
	p.shows("Your change")
}

func TestAccountThatCannotPushSaysThatItCouldNotCheck(t *testing.T) {
	s := start(t)
	s.repo.SetRole(githubtest.Login, "triage")
	s.repo.SetFile("", "OWNERS", "approvers: [owner]\n")
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("unit", testLog), p.Say(maintainer, "/ci-triage retest"))
	p.replied(1, "Could not check whether you may use `/ci-triage retest`", "!Only ")
	p.retested()

	s.send(p.Say(githubtest.Author, "/ci-triage pause"), p.Say("owner", "/ci-triage retest"))
	p.shows("paused here by " + githubtest.Author)
	p.retested("unit")
	p.replied(1)
}
