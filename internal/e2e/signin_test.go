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
