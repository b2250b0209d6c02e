package github_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/run"
)

// open opens a job of the latest attempt, and forgets the calls that this took.
func (w *world) open(t *testing.T, ci *githubtest.Run, name string) *github.JobRun {
	t.Helper()
	attempt, jobs := w.jobs(t, ci)
	job := must(w.repo.JobOpener(attempt, jobs).Open(t.Context(), jobs[slices.Index(names(jobs), name)]))
	t.Cleanup(func() { is(t, job.Close(), nil) })
	w.gh.TakeCalls()
	return job
}

// reports returns the text of the job's JUnit files.
func reports(t *testing.T, job *github.JobRun) []string {
	t.Helper()
	var texts []string
	for _, pattern := range job.Reports {
		for _, name := range must(job.Files.Glob(t.Context(), pattern)) {
			texts = append(texts, must(readAll(job.Files.Open(t.Context(), name))))
		}
	}
	return texts
}

func TestFailedJob(t *testing.T) {
	w := simpleWorld(t)
	spec := githubtest.Failed("unit", "boom\n")
	spec.Warnings = []string{"Failed to restore: Cache service responded with 503"}
	ci := w.pull.Run("CI", spec)
	job := w.open(t, ci, "unit")
	equal(t, "result", job.Result, run.Failed)
	equal(t, "status", job.Status, "Process completed with exit code 1.")
	equal(t, "steps", job.FailedSteps, []string{"Run tests"})
	equal(t, "link", job.Link("job.log", 1), ci.JobURL("unit"))
	equal(t, "log", must(readAll(job.Files.Open(t.Context(), job.Logs[0].Name))), spec.Log)
	equal(t, "glob", must(job.Files.Glob(t.Context(), "*.log")), []string{"job.log"})
	equal(t, "calls", len(w.gh.Calls()), 1)

	w.gh.Deny("checks:read")
	equal(t, "notices without annotations", len(w.open(t, ci, "unit").Notices), 1)
}

func TestJobsThatEndedOtherwise(t *testing.T) {
	w := simpleWorld(t)
	ci := w.pull.Run("CI", githubtest.Lost("lost"), githubtest.TimedOut("slow", ""), githubtest.Superseded("old"), githubtest.Passed("fine"))
	for name, want := range map[string]run.Result{"lost": run.Failed, "slow": run.Failed, "old": run.Aborted, "fine": run.Passed} {
		equal(t, name, w.open(t, ci, name).Result, want)
	}
	equal(t, "step that ran out of time", w.open(t, ci, "slow").FailedSteps, []string{"Run tests"})
	lost := w.open(t, ci, "lost")
	is(t, errorOf(lost.Files.Open(t.Context(), "job.log")), fs.ErrNotExist)
	if !lost.LogMissing() || !strings.Contains(lost.Status, "lost communication") {
		t.Errorf("log missing: %v, status: %q", lost.LogMissing(), lost.Status)
	}
	ci.SetLog("lost", "late\n")
	equal(t, "a late log", must(readAll(lost.Files.Open(t.Context(), "job.log"))), "late\n")
	equal(t, "still missing", lost.LogMissing(), false)
}

func TestBrokenDownloadIsNotAShortLog(t *testing.T) {
	for _, fault := range []githubtest.Fault{githubtest.ServerError, githubtest.LostReply, githubtest.CutReply, githubtest.Stall} {
		w := simpleWorld(t, impatient)
		job := w.open(t, w.pull.Run("CI", githubtest.Failed("unit", "boom\n")), "unit")
		w.gh.Fail(10, fault, "storage")
		_, err := readAll(job.Files.Open(t.Context(), "job.log"))
		if !errors.Is(err, run.ErrUnavailable) || errors.Is(err, io.ErrUnexpectedEOF) || strings.Contains(err.Error(), githubtest.SignedMark) || job.LogMissing() {
			t.Errorf("fault %d: %v", fault, err)
		}
	}
}

func TestDownloadThatStallsMidwayEnds(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprintln(w, "the start")
		is(t, http.NewResponseController(w).Flush(), nil)
		<-req.Context().Done()
	})
	w := simpleWorld(t, impatient, func(o *github.Options) { o.Endpoints = []string{endpoint} })
	job := must(w.repo.JobOpener(github.WorkflowRun{}, nil).Open(t.Context(), github.Job{ID: 1}))
	text, err := readAll(job.Files.Open(t.Context(), "job.log"))
	equal(t, "text", text, "the start\n")
	is(t, err, run.ErrUnavailable)
}

func TestArtifactsAreFetchedWhenNamed(t *testing.T) {
	w := simpleWorld(t)
	ctx := t.Context()
	job := w.open(t, w.pull.Run("CI", githubtest.Failed("unit", "").With(
		githubtest.Artifact{Name: "test-results", Files: map[string]string{"go/junit.xml": "zipped", `..\server.log`: "pods"}},
		githubtest.Artifact{Name: "junit.xml", Raw: "raw"},
		githubtest.Zip("dist", "app.xml", "binary"))), "unit")
	equal(t, "elsewhere", must(job.Files.Glob(ctx, "build-log.txt")), nil)
	equal(t, "calls", len(w.gh.Calls()), 0)
	equal(t, "reports", reports(t, job), []string{"raw", "zipped"})
	equal(t, "logs", must(job.Files.Glob(ctx, "artifacts/test-*/*.log")), []string{"artifacts/test-results/server.log"})
	equal(t, "calls: the list and two downloads", len(w.gh.Calls()), 3)

	equal(t, "archives", must(job.Files.Glob(ctx, "**/dist.zip")), []string{"artifacts/dist.zip"})
	equal(t, "an archive's start", must(readAll(job.Files.Open(ctx, "artifacts/dist.zip")))[:2], "PK")
	equal(t, "everything", must(job.Files.Glob(ctx, "**")), []string{
		"artifacts/dist/app.xml", "artifacts/junit.xml", "artifacts/test-results/go/junit.xml", "artifacts/test-results/server.log", "job.log",
	})
	is(t, errorOf(job.Files.Open(ctx, "artifacts/dist/other")), fs.ErrNotExist)
}

func TestUnreadableArtifactsAreReported(t *testing.T) {
	crowded := map[string]string{}
	for i := range run.MaxEntries + 1 {
		crowded[fmt.Sprint(i, "/")] = ""
	}
	for want, artifact := range map[string]githubtest.Artifact{
		"expired":         {Name: "bad", Raw: "x", Expired: true},
		"not a valid zip": {Name: "bad", Raw: "PK\x03\x04 and no more"},
		"100000 entries":  {Name: "bad", Files: crowded},
	} {
		w := simpleWorld(t)
		job := w.open(t, w.pull.Run("CI", githubtest.Failed("unit", "").With(artifact, githubtest.Zip("good", "a", "text"))), "unit")
		found, err := job.Files.Glob(t.Context(), "artifacts/{bad,good}/*")
		equal(t, "the rest", found, []string{"artifacts/good/a"})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, run.ErrUnavailable) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestArtifactIsFetchedAgainAfterAFault(t *testing.T) {
	w := simpleWorld(t)
	job := w.open(t, w.pull.Run("CI", githubtest.Failed("unit", "").With(githubtest.Zip("junit", "a.xml", "text"))), "unit")
	w.gh.Fail(1, githubtest.CutReply, "storage")
	is(t, errorOf(job.Files.Glob(t.Context(), "**/*.xml")), run.ErrUnavailable)
	equal(t, "reports", reports(t, job), []string{"text"})
}

func TestEachJobGetsOnlyItsOwnReports(t *testing.T) {
	// leg is a job whose report holds the job's name.
	leg := func(job githubtest.Job, artifact string, logged bool) githubtest.Job {
		report := githubtest.Zip(artifact, "junit.xml", job.Name)
		report.Unlogged = !logged
		return job.With(report)
	}
	failed := func(name string) githubtest.Job { return githubtest.Failed(name, "") }
	for name, c := range map[string]struct {
		jobs []githubtest.Job // the first is opened
		own  bool
	}{
		"by the log":       {[]githubtest.Job{leg(failed("t (a)"), "junit-1", true), leg(failed("t (b)"), "junit-a", true)}, true},
		"by the name":      {[]githubtest.Job{leg(failed("t (3.11)"), "junit-3.11", false), leg(failed("t (3.12)"), "junit-3.12", false)}, true},
		"by word order":    {[]githubtest.Job{leg(failed("t (1, 2)"), "junit-1-2", false), leg(failed("t (2, 1)"), "junit-2-1", false)}, true},
		"beside a pass":    {[]githubtest.Job{leg(failed("unit"), "junit", false), githubtest.Passed("lint")}, true},
		"no telling":       {[]githubtest.Job{leg(failed("t (a)"), "junit-1", false), leg(failed("t (b)"), "junit-2", false)}, false},
		"a passed leg's":   {[]githubtest.Job{failed("t (a)"), leg(githubtest.Passed("t (b)"), "junit", false)}, false},
		"uploaded nothing": {[]githubtest.Job{githubtest.Failed("test", "Cleaning up orphan processes\n"), leg(failed("e2e"), "test-results", true)}, false},
		"runner was lost":  {[]githubtest.Job{githubtest.Lost("test"), leg(failed("e2e"), "test-results", true)}, false},
	} {
		w := simpleWorld(t)
		var want []string
		if c.own {
			want = []string{c.jobs[0].Name}
		}
		equal(t, name, reports(t, w.open(t, w.pull.Run("CI", c.jobs...), c.jobs[0].Name)), want)
	}
}

func TestWhereReportsAreFound(t *testing.T) {
	w := simpleWorld(t)
	job := githubtest.Failed("unit", "")
	for artifact, file := range map[string]string{
		"trx-linux": "a/run.trx", "results": "e2e.ctrf.json", "test-output": "a/ctrf/e2e.json", "ctrf": "e2e.json",
		"reports": "pods.json", "binaries": "run.trx",
	} {
		job = job.With(githubtest.Zip(artifact, file, artifact))
	}
	found := reports(t, w.open(t, w.pull.Run("CI", job), "unit"))
	equal(t, "reports", slices.Sorted(slices.Values(found)), []string{"ctrf", "results", "test-output", "trx-linux"})
}

func TestEachAttemptGetsOnlyItsOwnReports(t *testing.T) {
	w := simpleWorld(t)
	failed := func(text string) githubtest.Job {
		return githubtest.Failed("unit", "").With(githubtest.Zip("junit", "junit.xml", text))
	}
	ci := w.pull.Run("CI", failed("first"))
	first := w.open(t, ci, "unit")
	ci.RerunFailed()
	ci.Finish(failed("second"))
	second := w.open(t, ci, "unit")
	ci.RerunFailed()
	ci.Finish(githubtest.Failed("unit", ""))
	equal(t, "first", reports(t, first), []string{"first"})
	equal(t, "second", reports(t, second), []string{"second"})
	equal(t, "third", reports(t, w.open(t, ci, "unit")), nil)
}
