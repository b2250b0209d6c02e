// Package filing gathers from history what it takes to act on a group of failures:
// its impact, a drafted rule, and a bug report. It files nothing.
package filing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// triedRuns is how many of the latest failed runs a draft is tried on.
const triedRuns = 1000

// A Group is the runs that have one fingerprint.
type Group struct {
	// Example is the latest of them that no rule explains, or else the latest.
	Example store.Run
	Total   store.Impact
	Jobs    []store.Impact // those that it strikes, the most struck first
	// Rollbacks compares the releases in whose rollback jobs it strikes.
	Rollbacks []verdict.RollbackComparison
	Owners    []owner.Suggestion
	Draft     draft.Draft
}

// A Desk gathers groups from one history. It reads the runs on which drafts are tried only once.
type Desk struct {
	History *store.Store
	Scope   store.Scope
	Files   owner.Files // may be nil
	// OnlyUnexplained drafts no rule for a group whose runs all have one, unless it belongs to rollbacks.
	OnlyUnexplained bool

	recent []*verdict.Verdict
}

// Group gathers the group of a fingerprint, of a cause line or a verdict, with its impact since a time.
// It fails with [store.ErrNotFound] if no run has it.
func (d *Desk) Group(ctx context.Context, fingerprint string, since time.Time) (g Group, err error) {
	if g.Example, err = d.example(ctx, fingerprint); err == nil {
		g, err = d.Impact(ctx, g.Example, fingerprint, since)
	}
	if err != nil {
		return g, err
	}
	g.Owners = owner.Suggest(g.Example.Verdict.Blamed(), d.Files)
	if d.OnlyUnexplained && g.Example.Class() != rules.Unknown && g.Specific() == nil {
		return g, nil
	}
	g.Draft, err = d.Draft(ctx, g.Example.Verdict, draft.Options{Owners: g.Owners, Rollback: g.Specific() != nil})
	return g, err
}

// Impact says where the group of a run strikes, and drafts nothing.
func (d *Desk) Impact(ctx context.Context, example store.Run, fingerprint string, since time.Time) (Group, error) {
	g := Group{Example: example}
	impacts, err := d.History.Search(ctx, store.Query{Fingerprint: fingerprint}, since)
	if err != nil {
		return g, err
	}
	var shares []insight.JobShare
	for _, impact := range impacts {
		if strings.EqualFold(impact.Repository, g.Example.Repository) {
			job := insight.NewTestJob("", impact.Name, impact.Name == g.Example.Job && g.Example.Verdict.Rollback != nil)
			shares = append(shares, insight.JobShare{Job: job, Share: verdict.Share{Failed: impact.Matches, Runs: impact.Runs}})
		}
		if impact.Matches > 0 && d.Scope.Has(impact.Repository) {
			g.Jobs = append(g.Jobs, impact)
			g.Total.Add(impact)
		}
	}
	g.Rollbacks = insight.CompareRollbacks(shares)
	return g, nil
}

func (d *Desk) example(ctx context.Context, fingerprint string) (store.Run, error) {
	for _, f := range []store.Filter{{Class: rules.Unknown}, {}} {
		f.Fingerprint = fingerprint
		if latest, err := d.History.Runs(ctx, f, 0, 1); err != nil {
			return store.Run{}, err
		} else if len(latest) > 0 {
			return latest[0], nil
		}
	}
	return store.Run{}, store.ErrNotFound
}

// Draft drafts a rule and tries it on the latest failed runs. With nothing to draft from, it is empty.
func (d *Desk) Draft(ctx context.Context, v *verdict.Verdict, o draft.Options) (draft.Draft, error) {
	drafted, err := draft.From(ctx, v, o)
	if errors.Is(err, draft.ErrNoCause) {
		return draft.Draft{}, nil
	} else if err != nil {
		return drafted, err
	}
	return d.Try(ctx, drafted)
}

// Try tries a draft on the latest failed runs.
func (d *Desk) Try(ctx context.Context, drafted draft.Draft) (draft.Draft, error) {
	if d.recent == nil {
		runs, err := d.History.Runs(ctx, store.Filter{Failed: true, Scope: &d.Scope}, 0, triedRuns)
		if err != nil {
			return drafted, err
		}
		for _, r := range runs {
			if r.Verdict != nil {
				d.recent = append(d.recent, r.Verdict)
			}
		}
	}
	return drafted.Tried(d.recent), nil
}

// Specific returns the latest comparison which shows that the group belongs to rollbacks, or nil.
func (g Group) Specific() *verdict.RollbackComparison {
	for _, c := range slices.Backward(g.Rollbacks) {
		if c.Specific {
			return &c
		}
	}
	return nil
}

// Summary returns the group's cause line without its variable parts.
func (g Group) Summary() string {
	if cause := g.Example.Verdict.Cause; cause != nil {
		return signature.Summarise(cause.Text)
	}
	return ""
}

// RepositoryPage returns the page of the example's repository on GitHub, or "". A run of
// Prow does not say which GitHub that is, and is taken to be of github.com.
func (g Group) RepositoryPage() string {
	if job, ok := github.ParseTarget(g.Example.URL); ok {
		return job.Server + "/" + job.Repo
	} else if g.Example.Repository != "" {
		return "https://github.com/" + g.Example.Repository
	}
	return ""
}

// BugReport returns the report that a person can file.
func (g Group) BugReport() report.BugReport {
	r := report.BugReport{
		Summary: g.Summary(), Verdict: g.Example.Verdict, URL: g.Example.URL,
		Runs: g.Total.Matches, First: g.Total.First, Last: g.Total.Last, Rollback: g.Specific(), Owners: g.Owners,
	}
	for _, job := range g.Jobs {
		r.Jobs = append(r.Jobs, report.StruckJob{Name: job.String(), Share: verdict.Share{Failed: job.Matches, Runs: job.Runs}})
	}
	return r
}
