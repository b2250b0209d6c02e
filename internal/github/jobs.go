package github

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	gogithub "github.com/google/go-github/v50/github"

	"github.com/citriage/ci-triage/internal/matrix"
)

// maxCancelledAsked is how many cancelled jobs of an attempt are each asked
// why. A matrix can have 256, and every question is a call.
const maxCancelledAsked = 16

// A Job is one job of one attempt of a workflow run.
type Job struct {
	// ID changes with each attempt, also for a job that is not run again. Such
	// a job keeps its Started, so Name and Started tell executions apart.
	ID                int64
	Name              string
	URL               string
	Conclusion        string // empty until it has ended
	Steps             []Step
	Started, Finished time.Time
	// Annotations are the messages of its failure annotations. [Repo.Jobs] reads
	// them only for cancelled jobs, since nothing else shows a timeout.
	Annotations []string
}

// A Step is one step of a job.
type Step struct{ Name, Conclusion string }

func newJob(j *gogithub.WorkflowJob) Job {
	return Job{
		ID:         j.GetID(),
		Name:       MaskName(j.GetName()),
		URL:        j.GetHTMLURL(),
		Conclusion: j.GetConclusion(),
		Steps:      appendConverted(nil, j.Steps, func(s *gogithub.TaskStep) Step { return Step{s.GetName(), s.GetConclusion()} }),
		Started:    j.GetStartedAt().Time,
		Finished:   j.GetCompletedAt().Time,
	}
}

func (j Job) took() time.Duration { return j.Finished.Sub(j.Started) }

func (j Job) matrix() string { return matrix.Name(j.Name) }

// endedByAStep reports whether the job failed in the ordinary way: a step did,
// and the runner lived to finish the others.
func (j Job) endedByAStep() bool {
	cutOff := func(s Step) bool { return !slices.Contains([]string{"success", "failure", "skipped"}, s.Conclusion) }
	return j.Conclusion == "failure" && len(j.failedSteps()) > 0 && !slices.ContainsFunc(j.Steps, cutOff)
}

// failedSteps returns the steps that failed, or else the one that was cut off.
func (j Job) failedSteps() []string {
	var failed []string
	for _, step := range j.Steps {
		if step.Conclusion == "failure" || step.Conclusion == "timed_out" {
			failed = append(failed, step.Name)
		}
	}
	if i := slices.IndexFunc(j.Steps, func(s Step) bool { return s.Conclusion == "cancelled" }); failed == nil && i >= 0 {
		return []string{j.Steps[i].Name}
	}
	return failed
}

// Jobs returns the jobs of the run's attempt, ready for [SortJobs]. It makes a
// call for each 100 jobs, and one for each cancelled job up to a limit.
func (r *Repo) Jobs(ctx context.Context, w WorkflowRun) ([]Job, error) {
	jobs, err := r.ListJobs(ctx, w)
	if err == nil {
		err = r.askWhyCancelled(ctx, jobs)
	}
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// ListJobs is Jobs without asking why any was cancelled, so a timeout is not told apart.
func (r *Repo) ListJobs(ctx context.Context, w WorkflowRun) (jobs []Job, err error) {
	err = list(ctx, r, get("/actions/runs/{id}/attempts/{attempt}/jobs", w.ID, w.Attempt), func(page gogithub.Jobs) bool {
		jobs = appendConverted(jobs, page.Jobs, newJob)
		return true
	})
	return jobs, err
}

// askWhyCancelled reads the annotations of cancelled jobs, the longest first.
// Past the limit it leaves out the legs of a matrix in which a longer leg did
// not time out.
func (r *Repo) askWhyCancelled(ctx context.Context, jobs []Job) error {
	var cancelled []*Job
	for i := range jobs {
		if jobs[i].Conclusion == "cancelled" {
			cancelled = append(cancelled, &jobs[i])
		}
	}
	slices.SortStableFunc(cancelled, func(a, b *Job) int { return cmp.Compare(b.took(), a.took()) })
	inTime := map[string]bool{}
	for i, job := range cancelled {
		if i >= maxCancelledAsked && inTime[job.matrix()] {
			continue
		}
		var err error
		if job.Annotations, err = r.annotations(ctx, job.ID); errors.Is(err, ErrRefused) {
			r.client.opts.Log.WithError(err).Warn("Cannot tell timeouts from cancelled jobs: grant read access to checks")
			return nil
		} else if err != nil {
			return err
		}
		inTime[job.matrix()] = !job.timedOut()
	}
	return nil
}

// annotations returns the messages of a job's failure annotations. Warnings,
// such as that a cache could not be reached, are not why it failed.
func (r *Repo) annotations(ctx context.Context, jobID int64) ([]string, error) {
	var messages []string
	err := list(ctx, r, get("/check-runs/{id}/annotations", jobID), func(page []*gogithub.CheckRunAnnotation) bool {
		for _, note := range page {
			if level := note.GetAnnotationLevel(); level != "warning" && level != "notice" {
				messages = append(messages, note.GetMessage())
			}
		}
		return true
	})
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return messages, err
}
