package source

import (
	"context"
	"fmt"
	"strings"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
)

// Ended implements [System].
func (*Actions) Ended(ctx context.Context, news News) ([]Ended, error) {
	if news.Event.WorkflowRun == nil {
		return nil, nil
	}
	w := workflowRun(news.Event.WorkflowRun)
	onBranch := len(news.Pulls) == 0 && w.IsOwn(news.Event.Repo)
	if w.Conclusion == "success" {
		passed := Ended{Record: PassedWorkflow(news.Event.Repo, w)}
		if onBranch {
			passed.ReportsCostCalls, passed.Reports = true, func(ctx context.Context) ([]Opened, error) {
				attempt, err := listAttempt(ctx, news.Repo, rulebook.Edition{}, w)
				if err != nil {
					return nil, err
				}
				return attempt.openRun(ctx, attempt.Passed...)
			}
		} else {
			passed.Record.Branch, passed.Record.Finished = "", news.Received
		}
		if len(news.Pulls) > 0 {
			passed.Record.Pull = news.Pulls[0]
		}
		return []Ended{passed}, nil
	}
	if !onBranch || !mayHaveFailed(w) {
		return nil, nil
	}
	edition, err := news.Rules(ctx)
	if err != nil {
		return nil, err
	}
	return EndedJobs(ctx, news.Repo, edition, w)
}

// PassedWorkflow describes a run that passed, as one on its branch. Listing its
// jobs would cost a call, so the workflow stands for them.
func PassedWorkflow(repo string, w github.WorkflowRun) store.Run {
	record := jobRecord(repo, w, github.Job{URL: w.URL, Started: w.Started, Finished: w.Updated})
	record.ID = fmt.Sprintf("actions/%s/%d/%d", strings.ToLower(repo), w.ID, w.Attempt)
	return record
}

// EndedJobs returns the jobs of an attempt that did not pass, as runs on its branch.
func EndedJobs(ctx context.Context, repo *github.Repo, edition rulebook.Edition, w github.WorkflowRun) ([]Ended, error) {
	if !mayHaveFailed(w) {
		return nil, nil
	}
	attempt, err := listAttempt(ctx, repo, edition, w)
	if err != nil {
		return nil, err
	}
	var ended []Ended
	for _, job := range attempt.Passed {
		ended = append(ended, Ended{Record: jobRecord(repo.Name(), w, job), ReportsCostCalls: true, Reports: func(ctx context.Context) ([]Opened, error) {
			return attempt.openRun(ctx, job)
		}})
	}
	for _, job := range attempt.Failed {
		record := jobRecord(repo.Name(), w, job)
		record.Result = run.Failed
		ended = append(ended, Ended{Record: record, Gate: attempt.SuspectGate(edition.Policy, job), Open: func(ctx context.Context) (Opened, error) {
			return attempt.open(ctx, job)
		}})
	}
	return ended, nil
}

// openRun opens those of some jobs that ran in this attempt, and were not merely carried into it.
func (a listedAttempt) openRun(ctx context.Context, jobs ...github.Job) (all []Opened, err error) {
	for _, job := range jobs {
		if a.run.Attempt > 1 && job.Started.Before(a.run.Started) {
			continue
		}
		opened, err := a.open(ctx, job)
		if err != nil {
			return all, err
		}
		all = append(all, opened)
	}
	return all, nil
}

// IsRerun reports whether the second of two runs of a job on one commit, given by
// their ids in history, repeats the first. On Actions a new run of the workflow, as
// on each night of a schedule, does not.
func IsRerun(first, second string) bool {
	const workflowRun = 4 // actions/OWNER/NAME/RUN
	parts := strings.SplitAfterN(first, "/", workflowRun+1)
	return parts[0] != "actions/" || len(parts) <= workflowRun || strings.HasPrefix(second, strings.Join(parts[:workflowRun], ""))
}
