package history

import (
	"cmp"
	"context"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Query asks what is known beyond a failed run.
type Query struct {
	// Run has the verdict on the run alone. It need not have been recorded.
	Run store.Run
	// Before hides what ended at that time or later. The zero time hides nothing.
	Before time.Time

	// Actions is set for a job of a workflow, so that GitHub's API can be asked.
	Actions *ActionsJob

	// These two are the caller's to know. Weigh adds them to the facts.
	Changed    verdict.ChangedFiles
	NoLearning bool
}

// An ActionsJob is a failed job of a workflow run.
type ActionsJob struct {
	pull.ActionsRun
	Name string
}

// QueryOf returns the query for r, the failed run of a pull request's job.
func QueryOf(r store.Run, job *pull.Job) Query {
	q := Query{Run: r}
	if q.Run.Started = cmp.Or(job.Began, r.Started); job.Actions != nil {
		q.Actions = &ActionsJob{*job.Actions, job.Name}
	}
	return q
}

// A Lookup finds facts: in a database, through a CI system's API, or nowhere.
type Lookup interface {
	Facts(context.Context, Query) (verdict.Facts, error)
}

// Weigh returns the verdict of a query's run, weighed with what a lookup knows.
// With an error it still returns one, weighed without that.
func Weigh(ctx context.Context, lookup Lookup, q Query) (*verdict.Verdict, error) {
	if q.Run.Verdict.Class == rules.None {
		return q.Run.Verdict, nil
	}
	facts, err := lookup.Facts(ctx, q)
	if err != nil {
		facts = verdict.Facts{}
	}
	facts.Changed, facts.NoLearning = q.Changed, q.NoLearning
	return new(insight.Weigh(*q.Run.Verdict, facts)), err
}

// Facts looks in the runs of the repository and of its peers.
func (h Stored) Facts(ctx context.Context, q Query) (verdict.Facts, error) {
	return h.Store.Facts(ctx, store.In(h.peers(q.Run.Repository)...), q.Run, q.Before)
}

// Facts knows nothing.
func (None) Facts(context.Context, Query) (verdict.Facts, error) { return verdict.Facts{}, nil }
