// Package rejudge judges stored runs again, with today's rules.
package rejudge

import (
	"cmp"
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Source is what a run was judged from.
type Source string

// The sources.
const (
	Artifacts Source = "artifacts"
	Stored    Source = "stored"
)

// An Opener returns a stored run's artifacts and what releases them, or nil if they are not to be had.
type Opener func(context.Context, store.Run) (_ *run.Run, release func())

// An Outcome is a run's new verdict.
type Outcome struct {
	Verdict *verdict.Verdict
	From    Source
	Changed bool // in what it says of the causes
}

// Run judges a failed run from its artifacts while those are as whole as they were,
// and else from its stored verdict. It records the result if that has changed.
func Run(ctx context.Context, judge *triage.Judge, r store.Run, open Opener, record func(context.Context, store.Run) error) (Outcome, error) {
	o := Outcome{From: Artifacts}
	var err error
	if opened, release := open(ctx, r); opened != nil {
		opened.Job, opened.URL = cmp.Or(r.Verdict.Job, opened.Job), cmp.Or(r.Verdict.URL, opened.URL)
		o.Verdict, err = judge.Analyze(ctx, opened)
		release()
	}
	if err == nil && !isAsWhole(o.Verdict, r.Verdict) {
		o.From = Stored
		o.Verdict, err = judge.AnalyzeStored(ctx, r.Verdict, r.Started)
	}
	if err != nil {
		return Outcome{}, err
	}
	if o.Changed = !saysSame(o.Verdict, r.Verdict); !o.Changed {
		return o, nil
	}
	r.Verdict = o.Verdict
	return o, record(ctx, r)
}

// isAsWhole reports whether a verdict saw all that an earlier one did. Artifacts may expire one by one.
func isAsWhole(now, was *verdict.Verdict) bool {
	if now == nil || now.Unavailable != nil || now.Class == rules.None {
		return false
	}
	return (now.Complete || !was.Complete && len(now.Notices) <= len(was.Notices)) &&
		now.Tests.Total >= was.Tests.Total && (now.Cluster != nil || was.Cluster == nil)
}

func saysSame(a, b *verdict.Verdict) bool {
	sameRetest := a.Retest == b.Retest || a.FromStored
	return a.Class == b.Class && sameRetest && slices.EqualFunc(a.Findings, b.Findings, func(x, y verdict.Finding) bool {
		return x.Rule == y.Rule && x.Role == y.Role && x.Class == y.Class && x.Title == y.Title && x.Issue == y.Issue &&
			x.Owner == y.Owner && x.Advice == y.Advice && x.Regression == y.Regression && slices.Equal(x.Tags, y.Tags)
	})
}
