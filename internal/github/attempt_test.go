package github_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/rules"
)

func names(jobs []github.Job) []string {
	var all []string
	for _, job := range jobs {
		all = append(all, job.Name)
	}
	return all
}

func (w *world) jobs(t *testing.T, ci *githubtest.Run) (github.WorkflowRun, []github.Job) {
	t.Helper()
	attempt := must(w.repo.WorkflowRun(t.Context(), ci.ID, 0))
	return attempt, must(w.repo.Jobs(t.Context(), attempt))
}

func TestSortJobs(t *testing.T) {
	w := newWorld(t, githubtest.Options{PageSize: 3})
	_, jobs := w.jobs(t, w.pull.Run("CI",
		githubtest.Failed("test (1)", ""), githubtest.Cancelled("test (2)"), githubtest.Superseded("docs"),
		githubtest.TimedOut("e2e", ""), githubtest.Lost("build"), githubtest.Passed("lint"),
		githubtest.Job{Name: "deploy", Conclusion: "skipped"}, githubtest.Job{Name: "odd", Conclusion: "new_kind"}))
	sorted := github.SortJobs(jobs)
	equal(t, "failed", names(sorted.Failed), []string{"test (1)", "e2e", "build", "odd"})
	equal(t, "cancelled", names(sorted.Cancelled), []string{"test (2)", "docs"})
	equal(t, "passed", names(sorted.Passed), []string{"lint"})
	equal(t, "skipped", names(sorted.Skipped), []string{"deploy"})

	_, jobs = w.jobs(t, w.pull.Start("CI", githubtest.Passed("lint")))
	equal(t, "running", names(github.SortJobs(jobs).Running), []string{"lint"})
}

func TestGates(t *testing.T) {
	job := func(name, conclusion, step string, from, to int64) github.Job {
		return github.Job{
			Name: name, Conclusion: conclusion, Steps: []github.Step{{Name: step, Conclusion: conclusion}},
			Started: time.Unix(from, 0), Finished: time.Unix(to, 0),
		}
	}
	flake := job("test", "failure", "Test", 0, 100)
	after := func(name, step string) github.Job { return job(name, "failure", step, 101, 105) }
	isGate := func(jobs ...github.Job) bool {
		return github.SortJobs(jobs).SuspectGate(rules.Policy{}, jobs[1]).Raised
	}

	equal(t, "after a failed job", isGate(flake, after("all-green", "")), true)
	equal(t, "beside another gate", isGate(after("ci-ok", ""), after("all-green", "")), false)
	equal(t, "after a cancelled job", isGate(job("test", "cancelled", "Test", 0, 100), after("all-green", "")), true)
	equal(t, "alone", isGate(job("test", "success", "Test", 0, 100), after("all-green", "")), false)
	equal(t, "before the failure", isGate(flake, job("all-green", "failure", "", 0, 5)), false)
}

func TestHugeMatrixCostsFewCalls(t *testing.T) {
	w := simpleWorld(t)
	legs := []githubtest.Job{githubtest.Failed("test (0)", "")}
	for i := range 200 {
		legs = append(legs, githubtest.Cancelled(fmt.Sprintf("test (%d)", i+1)))
	}
	_, jobs := w.jobs(t, w.pull.Run("CI", append(legs, githubtest.TimedOut("e2e (a)", ""), githubtest.TimedOut("e2e (b)", ""))...))
	equal(t, "failed", names(github.SortJobs(jobs).Failed), []string{"test (0)", "e2e (a)", "e2e (b)"})
	equal(t, "calls: the run, 3 pages, 16 legs and 2 timeouts", len(w.gh.Calls()), 22)
}
