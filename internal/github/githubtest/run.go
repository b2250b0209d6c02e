package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// An attempt lasts attemptTime and ends now, or, to keep it apart from the one
// before, a little in the future. Its artifacts date from its middle.
const attemptTime = 14 * time.Second

// The limits on reruns.
const (
	maxReruns = 50
	maxRunAge = 30 * 24 * time.Hour
)

// A Run is a workflow run.
type Run struct {
	ID  int64
	URL string // of its page

	repo                     *Repo
	pull                     *Pull
	name, event, sha, branch string
	headRepo                 json.RawMessage
	created                  time.Time
	attempts                 []*attempt
	uploads                  []*upload
	reruns                   [][]string
}

type attempt struct {
	run              *Run
	number           int
	jobs             []*job
	started, updated time.Time
	ending           string // its conclusion, if it has no jobs
}

// Run adds a completed run of a workflow for the pull request's head.
func (p *Pull) Run(workflow string, jobs ...Job) *Run {
	run := p.Start(workflow, jobs...)
	run.Finish(jobs...)
	return run
}

// RunWithoutJobs adds a run that ended, with a conclusion such as startup_failure, before any job began.
func (p *Pull) RunWithoutJobs(workflow, conclusion string) *Run {
	run := p.Start(workflow)
	defer p.repo.lock()()
	run.latest().ending = conclusion
	return run
}

// Start is Run, but the jobs go on running until [Run.Finish] says how they end.
func (p *Pull) Start(workflow string, jobs ...Job) *Run {
	defer p.repo.lock()()
	return p.repo.start(&Run{pull: p, name: workflow, event: "pull_request", sha: p.spec.SHA, branch: p.branch(), headRepo: p.headRepo}, jobs)
}

// RunInQueue adds a completed run of the merge queue for the pull request.
func (p *Pull) RunInQueue(workflow string, jobs ...Job) *Run {
	unlock := p.repo.lock()
	branch := fmt.Sprintf("gh-readonly-queue/%s/pr-%d-%s", p.spec.Base, p.Number, hash(p.spec.Base))
	run := p.repo.start(&Run{name: workflow, event: "merge_group", sha: hash(branch, p.spec.SHA), branch: branch, headRepo: p.repo.rendered}, jobs)
	unlock()
	run.Finish(jobs...)
	return run
}

// Run adds a completed run on a new commit of the default branch, started by an event such as push or schedule.
func (r *Repo) Run(event, workflow string, jobs ...Job) *Run {
	unlock := r.lock()
	run := r.start(&Run{name: workflow, event: event, sha: hash(DefaultBranch, len(r.runs)), branch: DefaultBranch, headRepo: r.rendered}, jobs)
	unlock()
	run.Finish(jobs...)
	return run
}

func (r *Repo) start(run *Run, jobs []Job) *Run {
	run.ID, run.repo, run.created = r.s.newID(), r, r.s.now().Add(-attemptTime)
	run.URL = fmt.Sprint(r.web(), "/actions/runs/", run.ID)
	r.runs, r.runsByID[run.ID], r.runsBySHA[run.sha] = append(r.runs, run), run, append(r.runsBySHA[run.sha], run)
	first := run.newAttempt(run.created)
	for _, spec := range jobs {
		first.add(job{Job: Job{Name: spec.Name, Needs: spec.Needs}, started: first.started})
	}
	return run
}

func (r *Run) newAttempt(start time.Time) *attempt {
	a := &attempt{run: r, number: len(r.attempts) + 1, started: start, updated: start}
	r.attempts = append(r.attempts, a)
	return a
}

func (a *attempt) add(j job) {
	j.id, j.attempt = a.run.repo.s.newID(), a
	a.jobs, a.run.repo.jobs[j.id] = append(a.jobs, &j), &j
}

func (r *Run) latest() *attempt { return r.attempts[len(r.attempts)-1] }
func (r *Run) api() string      { return fmt.Sprint(r.repo.api(), "/actions/runs/", r.ID) }

// Finish ends the attempt that is running, and returns its event. Running jobs
// that are not among jobs pass. To name one that is not running fails the test.
func (r *Run) Finish(jobs ...Job) Event {
	defer r.repo.lock()()
	a := r.latest()
	if a.conclusion() != "" {
		r.repo.s.t.Errorf("fake GitHub: run %d of %s is not running", r.ID, r.name)
	}
	outcomes := map[string]Job{}
	for _, spec := range jobs {
		outcomes[spec.Name] = spec
	}
	a.updated = later(r.repo.s.now(), a.started.Add(attemptTime))
	for _, j := range a.jobs {
		if j.finished.IsZero() {
			j.finish(outcomes)
			delete(outcomes, j.Name)
		}
	}
	for name := range outcomes {
		r.repo.s.t.Errorf("fake GitHub: job %q is not running in attempt %d", name, a.number)
	}
	return a.event()
}

// FinishJob ends one job of the attempt that is running, and returns its workflow_job event.
func (r *Run) FinishJob(spec Job) Event {
	defer r.repo.lock()()
	a, j := r.latest(), r.job(spec.Name)
	a.updated = later(r.repo.s.now(), a.started.Add(attemptTime))
	j.finish(map[string]Job{spec.Name: spec})
	return r.repo.event("workflow_job", Author, object{"action": "completed", "workflow_job": j.json()})
}

func (j *job) finish(outcomes map[string]Job) {
	outcome, given := outcomes[j.Name]
	if !given {
		outcome = Passed(j.Name)
	}
	outcome.Needs = j.Needs
	j.Job, j.finished = outcome, j.attempt.updated.Add(-time.Second)
	if len(j.Needs) > 0 {
		j.started, j.finished = j.finished, j.attempt.updated
	}
	for _, artifact := range j.Artifacts {
		j.upload(artifact)
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Event returns the workflow_run event of the latest attempt, as it stands.
func (r *Run) Event() Event {
	defer r.repo.lock()()
	return r.latest().event()
}

// Reruns returns, for each rerun that was granted, the names of the jobs that it ran.
func (r *Run) Reruns() [][]string {
	defer r.repo.lock()()
	return slices.Clone(r.reruns)
}

// Commit returns the commit that the run is of.
func (r *Run) Commit() string { return r.sha }

// Running reports whether an attempt awaits [Run.Finish].
func (r *Run) Running() bool {
	defer r.repo.lock()()
	return r.latest().conclusion() == ""
}

// JobURL returns the page of a job of the latest attempt.
func (r *Run) JobURL(name string) string {
	defer r.repo.lock()()
	return r.job(name).web()
}

// SetLog replaces the log of a job of the latest attempt, as when it arrives late.
func (r *Run) SetLog(name, log string) {
	defer r.repo.lock()()
	r.job(name).Log = log
}

// RerunFailed starts a new attempt as a person would. It does not count among Reruns.
func (r *Run) RerunFailed() {
	defer r.repo.lock()()
	r.rerun((*job).unsuccessful)
}

func (r *Run) job(name string) *job {
	jobs := r.latest().jobs
	i := slices.IndexFunc(jobs, func(j *job) bool { return j.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("fake GitHub: %s has no job %q", r.name, name))
	}
	return jobs[i]
}

func (j *job) unsuccessful() bool { return j.conclusion() != "success" && j.conclusion() != "skipped" }

// rerun starts an attempt with the chosen jobs and their dependants, whose
// names it returns. The other jobs are carried over under new ids.
func (r *Run) rerun(chosen func(*job) bool) []string {
	previous := r.latest()
	next := r.newAttempt(later(r.repo.s.now(), previous.updated))
	var again func(j *job) bool
	again = func(j *job) bool {
		return chosen(j) || slices.ContainsFunc(previous.jobs, func(other *job) bool { return slices.Contains(j.Needs, other.Name) && again(other) })
	}
	var names []string
	for _, j := range previous.jobs {
		if again(j) {
			names = append(names, j.Name)
			j = &job{Job: Job{Name: j.Name, Needs: j.Needs}, started: next.started}
		}
		next.add(*j)
	}
	return names
}

func (x *exchange) grantRerun(run *Run, busy string, chosen func(*job) bool) reply {
	switch last := run.latest(); {
	case last.conclusion() == "":
		return refuse(http.StatusForbidden, busy)
	case last.number > maxReruns, x.now().Sub(run.created) > maxRunAge, !slices.ContainsFunc(last.jobs, chosen):
		return refuse(http.StatusForbidden, "This workflow run cannot be retried")
	}
	run.reruns = append(run.reruns, run.rerun(chosen))
	return created(object{})
}

func (x *exchange) rerunFailed() reply {
	return x.withAttempt(func(a *attempt) reply {
		return x.grantRerun(a.run, "This workflow is already running", (*job).unsuccessful)
	})
}

func (x *exchange) rerunJob() reply {
	return x.withJob(func(j *job) reply {
		return x.grantRerun(j.attempt.run, "The workflow run containing this job is already running", func(other *job) bool { return other == j })
	})
}
