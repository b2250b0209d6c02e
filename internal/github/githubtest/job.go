package githubtest

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A Job says how a job of a workflow ends. The functions below make the usual ones.
type Job struct {
	Name        string
	Conclusion  string // empty means success
	Log         string // served as it is; if empty, the log is missing
	Step        string // the step that fails or is cancelled, if any
	Annotations []string
	Warnings    []string // annotations that are only warnings
	Artifacts   []Artifact
	// Needs names the jobs that it starts after, and is run again with.
	Needs []string
}

const (
	usualStep = "Run tests"
	canceled  = "The operation was canceled."
)

// Passed is a job that passed.
func Passed(name string) Job { return Job{Name: name, Log: "ok\n"} }

// Failed is a job whose one step failed. The runner's closing line is added to log.
func Failed(name, log string) Job {
	const exit = "Process completed with exit code 1."
	return Job{Name: name, Conclusion: "failure", Step: usualStep, Log: log + "##[error]" + exit + "\n", Annotations: []string{exit}}
}

// Cancelled is a leg of a matrix that fail-fast stopped.
func Cancelled(name string) Job {
	return stopped(name, "", `The strategy configuration was canceled because "test._1" failed`)
}

// Superseded is a job that a newer push stopped.
func Superseded(name string) Job {
	return stopped(name, "", "Canceling since a higher priority waiting request for ci exists")
}

// TimedOut is a job that ran out of time, which GitHub calls cancelled.
func TimedOut(name, log string) Job {
	return stopped(name, log, "The job has exceeded the maximum execution time of 30m0s")
}

func stopped(name, log, why string) Job {
	return Job{Name: name, Conclusion: "cancelled", Step: usualStep, Log: log + "##[error]" + canceled + "\n", Annotations: []string{why, canceled}}
}

// Lost is a job whose runner vanished, leaving no log.
func Lost(name string) Job {
	return Job{Name: name, Conclusion: "failure", Annotations: []string{"The hosted runner lost communication with the server. " +
		"Anything in your workflow that terminates the runner process, starves it for CPU/Memory, or blocks its network access can cause this error."}}
}

// Gate is a job that failed because one of those that it needs did not pass.
func Gate(name string, needs ...string) Job {
	gate := Failed(name, "")
	gate.Step, gate.Needs = "Run exit 1", needs
	return gate
}

// With returns the job with artifacts that it uploaded.
func (j Job) With(artifacts ...Artifact) Job {
	j.Artifacts = slices.Concat(j.Artifacts, artifacts)
	return j
}

// A job is a Job in one attempt.
type job struct {
	Job
	id                int64
	attempt           *attempt
	started, finished time.Time // finished is zero while it runs
}

func (j *job) conclusion() string {
	if j.finished.IsZero() {
		return ""
	}
	return cmp.Or(j.Conclusion, "success")
}

func (j *job) web() string { return fmt.Sprint(j.attempt.run.URL, "/job/", j.id) }

func (j *job) json() object {
	run := j.attempt.run
	steps := []object{stepJSON(1, "Set up job", "success")}
	if j.Step != "" && j.conclusion() != "" {
		steps = append(steps, stepJSON(2, j.Step, j.conclusion()))
	}
	return object{
		"id": j.id, "node_id": "J", "name": j.Name, "run_id": run.ID, "run_attempt": j.attempt.number, "workflow_name": run.name,
		"head_sha": run.sha, "head_branch": run.branch, "status": statusOf(j.conclusion()), "conclusion": orNull(j.conclusion()),
		"url": fmt.Sprint(run.repo.api(), "/actions/jobs/", j.id), "html_url": j.web(), "run_url": run.api(),
		"check_run_url": fmt.Sprint(run.repo.api(), "/check-runs/", j.id), "labels": []string{"ubuntu-latest"}, "steps": steps,
	}.fill(nil, "runner_id runner_name runner_group_id runner_group_name").
		times("created_at started_at", j.started).times("completed_at", j.finished)
}

func stepJSON(number int, name, conclusion string) object {
	return object{"number": number, "name": name, "status": "completed", "conclusion": conclusion}
}

func statusOf(conclusion string) string {
	if conclusion == "" {
		return "in_progress"
	}
	return "completed"
}

// withJob calls handle with the job that the path names.
func (x *exchange) withJob(handle func(*job) reply) reply {
	if j := x.repo.jobs[x.number("job_id")+x.number("check_run_id")]; j != nil {
		return handle(j)
	}
	return notFound
}

func (x *exchange) getJob() reply {
	return x.withJob(func(j *job) reply { return ok(j.json()) })
}

func (x *exchange) getLog() reply {
	return x.withJob(func(j *job) reply {
		if j.Log == "" || j.finished.IsZero() {
			return notFound
		}
		return x.redirect(j.Log)
	})
}
