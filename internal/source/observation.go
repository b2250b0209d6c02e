package source

import (
	"cmp"
	"time"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/store"
)

// An Observation is what a CI system says of a pull request.
type Observation struct {
	State *pull.State
	// Failures are the failed runs that were come across. One that State already
	// has a verdict on may be left out.
	Failures []Failure
	Passed   []store.Run // jobs that passed beside them, for history
	// Sequels are what has become of retests of ours.
	Sequels []Sequel
	Reruns  retest.Reruns
	// LookAgain is set if the system's lists lag behind its events.
	LookAgain time.Time
}

// A Sequel is news of a retest that we asked for.
type Sequel struct {
	Job pull.Job // with the failed run that was retested, and the Standing of the next
	By  string   // who asked; empty if it was automatic
	// Confirmed says that until now it was not known whether the request got through.
	Confirmed bool
	Ended     bool // the next run has passed or failed
}

func newObservation(state *pull.State) *Observation {
	return &Observation{State: state.Clone(), Reruns: retest.Reruns{ByJob: map[string]int{}}}
}

// enterFailure puts a failed run in the state, as its job's latest.
func (o *Observation) enterFailure(f Failure, stateless bool) {
	o.Failures = append(o.Failures, f)
	job, fresh := o.State.Job(f.Job.Key), f.Job.Clone()
	if job != nil && job.Run == fresh.Run {
		// Some uploads show only when the workflow has ended, and a retest must not rest on less.
		if a := job.Actions; a != nil && a.Unfinished && !fresh.Actions.Unfinished && job.Verdict != nil && job.Verdict.Retest {
			job.Waiting = fresh.Finished
		}
		job.Standing, job.Ignored, job.Name, job.URL, job.Actions = pull.Failing, fresh.Ignored, fresh.Name, fresh.URL, fresh.Actions
		if stateless { // the comment's word is not taken for when a delay ends
			job.Finished = fresh.Finished
		}
		return
	}
	if job != nil {
		o.moveOn(job, pull.Failing)
		if a := job.Actions; a != nil && a.Attempt.Run == fresh.Actions.Attempt.Run {
			fresh.Began = cmp.Or(job.Began, fresh.Began)
		}
		if job.Record == fresh.Record { // it was only carried into a new attempt
			fresh.Mark, fresh.Request, fresh.Optional = job.Mark, job.Request, job.Optional
			fresh.Verdict, fresh.Headline, fresh.SumsUp = job.Verdict, job.Headline, job.SumsUp
			fresh.Weighed, fresh.Stamp = job.Weighed, job.Stamp
		}
	}
	o.State.Put(fresh)
}

// moveOn notes that a job has had another run since the one that failed, and how that stands.
func (o *Observation) moveOn(job *pull.Job, standing pull.Standing) {
	was := job.Standing
	job.Standing, job.Waiting = standing, time.Time{}
	entry := o.State.RetestOf(job)
	if entry == nil || entry.Outcome == pull.Refused || was != pull.Failing && was != pull.Running {
		return
	}
	o.Sequels = append(o.Sequels, Sequel{
		Job: *job, By: entry.By, Confirmed: entry.Outcome == pull.Intended,
		Ended: standing == pull.Passed || standing == pull.Failing,
	})
	entry.Outcome = pull.Sent
}
