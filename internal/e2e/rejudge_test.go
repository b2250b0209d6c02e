package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
)

func TestChangedRulesReachStoredRunsAndOpenPullRequests(t *testing.T) {
	s := start(t)
	onProw, onActions, closed := s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{})
	ci := onActions.Run("CI", githubtest.Failed("unit", gizmoLog))
	s.send(onProw.fail("e2e", gizmoLog), ci.Event(), closed.fail("e2e", gizmoLog))
	s.send(closed.Close())
	onProw.shows("| Unknown |")

	s.repo.SetFile("", rulesPath, "rules: [broken")
	s.send(s.open(githubtest.PullSpec{}).fail("unit", compileLog))
	onProw.shows("| Unknown |")

	s.repo.SetFile("", rulesPath, bugRule("https://bugs.example/1", ""))
	s.send(s.open(githubtest.PullSpec{}).fail("unit", compileLog)) // any event that has the rules fetched
	onProw.shows("Known flake", "Retested")
	onProw.retested("e2e")
	onActions.shows("Known flake")
	equal(t, "reruns", len(ci.Reruns()), 1)
	closed.shows("| Unknown |")
	contains(t, s.command("search", "--rule", "gizmo"), "Matches: 3 of")
	equal(t, "times that runs were judged again", strings.Count(s.log.String(), "Judged recent runs again"), 1)
}

const routeFailure = "--- FAIL: TestRoutes (0.1s)\n    routes_test.go:9: the route has no host\nFAIL\n"

func TestRollbackSpecificFailureOnAPullRequest(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	for range 9 {
		s.send(p.Push(), p.pass("e2e-upgrade-4.9"), p.fail("e2e-upgrade-4.10", routeFailure))
	}
	for i := range 5 {
		if i == 4 {
			p.shows("!rollback runs")
		}
		s.send(p.Push(), p.fail("e2e-upgrade-rollback-4.9", routeFailure))
	}
	p.shows("(rollback-specific)", "it fails in 5 of 5 rollback runs, and 0 of 9 upgrade runs", "tags: [rollback]", "test: '^TestRoutes$'")
}

func TestRollbackSpecificFailureInTheTrackingIssue(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	const logs = "gs://" + bucket + "/logs/"
	upgrade := strings.Replace(periodic, "-rollback", "", 1)
	for build := range 9 {
		w.gcs.Upload(prowtest.Run{Bucket: bucket, Job: upgrade, Build: 1 + build, Started: w.now().Add(-time.Hour), Log: "ok\n", Passed: true})
		w.gcs.Upload(w.periodicRun(1+build, routeFailure))
	}
	s := w.serve("--watch", logs+upgrade, "--watch", logs+periodic, "--tracking-repo", repoName)
	eventually(t, "the issue compares the jobs", func() bool {
		s.jump(time.Minute)
		for _, issue := range s.repo.Issues() {
			if strings.Contains(issue.Body, "fails in 9 of 9 rollback runs, and 0 of 9 upgrade runs") {
				return true
			}
		}
		return false
	})
}

func TestDraftCommandTriesItsRuleAndOffersABugReport(t *testing.T) {
	s := start(t)
	s.repo.SetFile("main", "store/OWNERS", "approvers: [store-team]\n")
	s.send(s.openIn("globex/gears", githubtest.PullSpec{}).fail("secret-job", gizmoLog))
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("e2e", gizmoLog), p.Say(author, "/ci-triage draft e2e"))
	p.replied(1, "regex: 'Error: the gizmo slipped'", "last 1 failed run, it catches no other", "Bug report: Error: the gizmo slipped",
		"(https://github.invalid/acme/widgets/issues/new?body=", "!secret-job")
	equal(t, "issues filed", len(s.repo.Issues()), 0)

	s.send(p.fail("unit", compileLog+gizmoLog), p.Say(author, "/ci-triage draft e2e"))
	p.replied(2, "No rule is offered", "!```yaml")
	s.send(p.Say(author, "/ci-triage draft unit"))
	p.replied(3, "owner: 'store-team'")
}
