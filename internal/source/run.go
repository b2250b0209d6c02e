package source

import (
	"context"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/gate"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A Failure is a failed run of a pull request, not yet read.
type Failure struct {
	Job    pull.Job // as the CI system lists it, with no verdict
	Commit string
	Gate   gate.Suspicion
	// Open may return [ErrForeign].
	Open func(context.Context) (Opened, error)
}

// News is an event, with the pull requests that it concerns.
type News struct {
	Repo     *github.Repo
	Event    handlers.Event
	Pulls    []int
	Received time.Time
	// Rules fetches the repository's rules.
	Rules func(context.Context) (rulebook.Edition, error)
}

// Ended is a run that belongs to no pass.
type Ended struct {
	Record store.Run
	Gate   gate.Suspicion
	// Open is nil if Record says all that there is to know.
	Open func(context.Context) (Opened, error)
	// Unclaimed says that the repository which the run tested may not be one of ours.
	Unclaimed bool
	// Reports, for a run that passed, opens whatever may list its tests. It may be nil.
	Reports          func(context.Context) ([]Opened, error)
	ReportsCostCalls bool // to GitHub
}

// Judge reads a failed run as it is now. A file that is out of reach is an error.
func (e Ended) Judge(ctx context.Context, edition rulebook.Edition) (*verdict.Verdict, error) {
	opened, err := e.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	v, err := edition.Judge.Analyze(ctx, opened.Run)
	if err != nil {
		return nil, err
	}
	return v, v.Unavailable
}

// Opened is a run that is ready to be read.
type Opened struct {
	*run.Run
	// Passing finds the job's last pass.
	Passing triage.Passing
	// Describe, if set, adds to a job what only its run's own files tell.
	Describe func(*pull.Job)

	late  func() bool // once the run has been read: whether more of it may yet arrive
	close func() error
}

// Close discards what was downloaded.
func (o Opened) Close() {
	if o.close != nil {
		_ = o.close() // nothing is left to do about a temporary file
	}
}

// A Patience bounds the wait for a run's artifacts. During Quiet the run has no
// row. After that its row shows what can be told so far, and the run is judged
// again from time to time until Limit. The zero value is not to wait.
type Patience struct{ Quiet, Limit time.Duration }

// The reasons to wait.
var (
	// Prow uploads an aborted or evicted job's artifacts after its status, or never.
	ForLateArtifacts = Patience{Quiet: 12 * time.Second, Limit: 5 * time.Minute}
	ForOutages       = Patience{Quiet: 30 * time.Second, Limit: time.Hour}
)

// Patience says how long a better verdict on the run than v is worth waiting for.
func (o Opened) Patience(v *verdict.Verdict) Patience {
	switch {
	case v.Unavailable != nil:
		return ForOutages
	case o.late != nil && o.late() && !v.Retest:
		return ForLateArtifacts
	}
	return Patience{}
}
