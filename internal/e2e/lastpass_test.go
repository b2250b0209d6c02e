package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// By itself, noisyLog points at the error that noisyPass has too.
const (
	noisyLog  = "the seal is torn\nError: no terminal after 31ms\n"
	noisyPass = "Error: no terminal after 7ms\nok\n"
)

// quotes checks the line that the table's row gives as the cause.
func (p pr) quotes(cause string) {
	p.w.Helper()
	for row := range strings.Lines(p.table().Body) {
		if strings.HasPrefix(row, "|") && strings.Contains(row, cause) {
			return
		}
	}
	p.w.Errorf("no row has %q in:\n%s", cause, p.table().Body)
}

func (p pr) passWith(job, log string) {
	r := p.prowRun(job, log)
	r.Passed = true
	p.report(r)
}

func TestWeakVerdictUsesTheBaseBranchsLastPass(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		passed := githubtest.Job{Name: "seal", Log: noisyPass}
		// None of these is a pass of this job on the base branch.
		b.open(githubtest.PullSpec{Fork: true}).Run("CI", passed)
		b.repo.Run("push", "Nightly", passed)
		b.repo.Run("push", "CI", passed, githubtest.Failed("unit", testLog))
		p := b.open(githubtest.PullSpec{})
		p.Run("CI", passed)
		b.send(p.Run("CI", githubtest.Failed("seal", noisyLog)).Event())
		p.quotes("no terminal")

		b.repo.Run("push", "CI", passed)
		b.repo.Run("push", "CI", githubtest.Passed("unit"), githubtest.Job{Name: "seal", Conclusion: "skipped"})
		p = b.open(githubtest.PullSpec{Fork: true})
		b.send(p.Run("CI", githubtest.Failed("seal", noisyLog)).Event())
		p.quotes("the seal is torn")

		p = b.open(githubtest.PullSpec{Base: "release-1"})
		b.send(p.Run("CI", githubtest.Failed("seal", noisyLog)).Event())
		p.quotes("no terminal")
	})
}

func TestVerdictDoesWithoutAPassThatIsOutOfReach(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		b.repo.Run("push", "CI", githubtest.Job{Name: "seal"}) // its log has expired
		p := b.open(githubtest.PullSpec{})
		b.send(p.Run("CI", githubtest.Failed("seal", noisyLog)).Event())
		p.quotes("no terminal")

		b.repo.Run("push", "CI", githubtest.Job{Name: "seal", Log: noisyPass})
		b.github.Fail(100, githubtest.ServerError, "/actions/workflows/")
		p = b.open(githubtest.PullSpec{})
		b.send(p.Run("CI", githubtest.Failed("seal", noisyLog)).Event())
		p.quotes("no terminal")

		b.open(githubtest.PullSpec{}).passWith("seal", noisyPass)
		b.gcs.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			index := strings.Contains(r.URL.String(), "directory")
			if index {
				w.WriteHeader(http.StatusForbidden)
			}
			return index
		})
		p = b.open(githubtest.PullSpec{})
		b.send(p.fail("seal", noisyLog))
		p.quotes("no terminal")
	})
}

func TestPresubmitUsesAnotherPullRequestsPassForTheLineAlone(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		p.passWith("seal", noisyPass)
		b.send(p.fail("seal", noisyLog))
		p.quotes("no terminal")

		p = b.open(githubtest.PullSpec{})
		b.send(p.fail("seal", noisyLog))
		p.quotes("the seal is torn")

		b.open(githubtest.PullSpec{Fork: true}).passWith("unit", testLog)
		p = b.open(githubtest.PullSpec{})
		b.send(p.fail("unit", testLog+quotaLog))
		p.shows("| Test failed |")
		p.retested()
	})
}

func TestLastPassCostsFourCallsAndAStrongVerdictNone(t *testing.T) {
	s := start(t)
	s.repo.Run("push", "CI", githubtest.Job{Name: "a", Log: noisyPass}, githubtest.Job{Name: "b", Log: noisyPass})
	calls := func(jobs ...githubtest.Job) int {
		p := s.open(githubtest.PullSpec{})
		s.send(p.Push(), p.Say(maintainer, "/ci-triage"))
		s.github.TakeCalls()
		s.send(p.Run("CI", jobs...).Event())
		// What is written depends on the class.
		return len(slices.DeleteFunc(s.github.TakeCalls(), func(c githubtest.Call) bool { return c.Route == "storage" || c.Writes() }))
	}
	equal(t, "reads for a strong verdict", calls(githubtest.Failed("a", compileLog)), 10)
	equal(t, "reads for a weak one", calls(githubtest.Failed("a", noisyLog)), 10+4)
	equal(t, "further reads for two weak ones",
		calls(githubtest.Failed("a", noisyLog), githubtest.Failed("b", noisyLog))-calls(githubtest.Failed("a", compileLog), githubtest.Failed("b", compileLog)), 5)

	s.send(s.open(githubtest.PullSpec{}).fail("unit", compileLog))
	equal(t, "the index was read for a strong verdict", slices.ContainsFunc(s.gcs.Requests(), func(r string) bool { return strings.Contains(r, "directory") }), false)
}
