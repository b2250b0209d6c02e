package source

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
)

// noJobsText is all that is known of a run that failed by itself: the API does not give the reason.
const noJobsText = "The workflow failed, though none of its jobs did, as when its file is invalid or uses an action that is not allowed. The run's page has the reason."

// A listedAttempt is an attempt of a workflow run, with its jobs.
type listedAttempt struct {
	github.Attempt
	run    github.WorkflowRun
	opener github.JobOpener
	// jobless says that the run failed although no job did. Failed then holds a
	// job with no ID, which stands for the run.
	jobless bool
}

func listAttempt(ctx context.Context, repo *github.Repo, edition rulebook.Edition, w github.WorkflowRun) (a listedAttempt, err error) {
	var jobs []github.Job
	if w.Conclusion != "startup_failure" {
		jobs, err = repo.Jobs(ctx, w)
	}
	a = listedAttempt{Attempt: github.SortJobs(jobs), run: w, opener: repo.JobOpener(w, jobs)}
	a.opener.SpareAnnotations = !edition.AsksStatus
	if a.jobless = len(a.Failed) == 0 && mayHaveFailed(w) && w.Conclusion != "cancelled"; a.jobless {
		a.Failed = []github.Job{{Name: cmp.Or(w.Name, w.Path), URL: w.URL, Started: w.Started, Finished: w.Updated}}
	}
	return a, err
}

func (a listedAttempt) open(ctx context.Context, job github.Job) (Opened, error) {
	if a.jobless {
		return Opened{Run: &run.Run{
			Job: job.Name, URL: job.URL, Result: run.Failed, Status: noJobsText, Started: job.Started, Finished: job.Finished,
			Files: run.Unreachable(fs.ErrNotExist),
		}}, nil
	}
	r, err := a.opener.Open(ctx, job)
	if err != nil {
		return Opened{}, err
	}
	return Opened{Run: r.Run, late: r.LogMissing, close: r.Close}, nil
}

// jobRecord describes an Actions job as a pass on the run's branch. Its id is
// the same in each attempt that repeats the job's result without running it.
func jobRecord(repo string, w github.WorkflowRun, job github.Job) store.Run {
	execution := job.ID
	if !job.Started.IsZero() {
		execution = job.Started.Unix()
	}
	return store.Run{
		ID:         fmt.Sprintf("actions/%s/%d/%s/%d", strings.ToLower(repo), w.ID, job.Name, execution),
		Repository: repo, Workflow: w.Name, Job: job.Name, Branch: w.HeadBranch, Commit: w.HeadSHA, URL: job.URL,
		Started: job.Started, Finished: job.Finished, Result: run.Passed,
	}
}
