package e2e

import (
	"slices"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestStored304HidesNeitherRulesNorOwners(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.repo.SetFile("", rulesPath, gizmoRules+"retest: {enabled: false}\n")
	w.repo.SetFile("", "OWNERS", "approvers: [owner]\n")
	w.github.URL = w.github.StaleProxy()
	s := w.serve(w.appFlags()...)
	p := w.open(githubtest.PullSpec{})
	ci := p.Run("CI", githubtest.Failed("e2e", oddLog))

	s.send(ci.Event())
	p.shows("The gizmo drifted")
	equal(t, "reruns", ci.Reruns(), nil)

	s.send(p.Say("owner", "/ci-triage mark e2e infra"))
	p.shows("| Infrastructure")
	if !slices.Contains(p.Comments("owner")[0].Reactions, "+1") {
		t.Error("an owner's command was not accepted")
	}
}
