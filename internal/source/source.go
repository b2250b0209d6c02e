// Package source puts each CI system behind one interface. A system says what
// it knows as values, and changes nothing but by [Source.Rerun].
package source

import (
	"context"
	"errors"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/rulebook"
)

// A System is a CI system. Each method passes over the events of other systems.
type System interface {
	// Concerns reports, without any call, whether an event is worth following up.
	Concerns(handlers.Event) bool
	// Pulls returns the pull requests that an event concerns. Good news matters
	// only where something has failed, so with an index it costs no call.
	Pulls(context.Context, *github.Repo, handlers.Event, FailureIndex) ([]int, error)
	// Matters reports, without any call, whether an event could change a state,
	// and how long it may wait for more of its kind.
	Matters(handlers.Event, *pull.State) (matters bool, after time.Duration)
	// Ended returns the runs of an event that no pass will put in history: those
	// that passed, and those of no pull request. It may return [ErrNotYet].
	Ended(context.Context, News) ([]Ended, error)
	// Results returns, by number, what needs a row on some pull requests' heads.
	// None of them is older than since.
	Results(ctx context.Context, repo *github.Repo, pulls []github.Pull, since time.Time) (map[int][]Result, error)
	// For returns the system as one pass sees it.
	For(Request) Source
}

// A Source is a CI system's side of one pass over one pull request.
type Source interface {
	// Announced returns the failures that the event itself tells of. Its State is nil.
	Announced(context.Context, *pull.State) (Observation, error)
	// Observe returns a copy of the state, in line with the system's results on the head.
	Observe(context.Context, Head, *pull.State) (Observation, error)
	// Rerun makes those of the calls that are for this system's jobs. It stops
	// at an outcome that calls for another pass.
	Rerun(context.Context, []retest.Call) []Rerun
}

// A FailureIndex knows which pull requests have had a failed run on a commit.
type FailureIndex interface {
	PullsFailedOn(ctx context.Context, repo, commit string) ([]int, error)
}

// A Request says which pass a Source serves.
type Request struct {
	Repo   *github.Repo
	Number int
	Rules  rulebook.Edition
	// Event is only a hint: of where to look, and of what GitHub's lists may not show yet.
	Event    handlers.Event
	Received time.Time
	Log      logrus.FieldLogger
	Now      func() time.Time

	Thorough  bool // every system is asked, whichever the event came from
	Reopen    bool // failed runs are needed although they have verdicts
	Stateless bool // there is no database, so the system's own counts bound the retests
}

// endOf returns when the run with a status or workflow run id ended: when its
// event came, if this is that event, else when GitHub says. Outages and delays
// are thus measured on our own clock where they can be.
func (r Request) endOf(reported time.Time, id int64) time.Time {
	e := r.Event
	announced := e.Status != nil && e.Status.ID == id || e.WorkflowRun != nil && e.WorkflowRun.ID == id
	if reported.IsZero() || announced && !r.Stateless {
		return r.Received
	}
	return reported
}

// A Head is an open pull request, as it has just been read.
type Head struct {
	github.Pull
	// OurComments is nil if the state can be trusted on what we have written.
	OurComments func(context.Context) ([]github.Comment, error)
}

// A Result is a run that needs a row. It reports whether a state shows it.
type Result func(*pull.State) bool

// A Rerun is one request to run jobs again, and how it went.
type Rerun struct {
	Jobs []*pull.Job
	Err  error // nil, ErrBusy, ErrRefused, or a reason for another pass
}

// Errors that callers tell apart.
var (
	// ErrBusy says that the jobs can be rerun only once their workflow has ended.
	ErrBusy = errors.New("the workflow is still running")
	// ErrRefused says that the jobs will never be rerun for us.
	ErrRefused = errors.New("the rerun was refused")
	// ErrForeign is for a run that turns out to be another's when it is opened.
	ErrForeign = errors.New("the run tested another repository or pull request")
	// ErrNotYet is for a run that cannot be placed until more of it is uploaded.
	ErrNotYet = errors.New("the run's metadata is not there yet")
)

// noteNoPass only logs an error. A verdict does without a passing run on any
// trouble, a rate limit included.
func (r Request) noteNoPass(err error) {
	if err != nil {
		r.Log.WithError(err).Info("Could not look for the job's last pass.")
	}
}
