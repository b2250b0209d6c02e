package source

import (
	"context"
	"strings"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
)

// Ended implements [System].
func (p Prow) Ended(ctx context.Context, news News) ([]Ended, error) {
	switch e := news.Event; {
	case e.Status != nil:
		return p.endedByStatus(ctx, news)
	case e.ProwReport != nil:
		return p.endedByReport(e.Repo, e.ProwReport), nil
	}
	return nil, nil
}

func (p Prow) endedByStatus(ctx context.Context, news News) ([]Ended, error) {
	repo, status := news.Event.Repo, news.Event.Status
	said := prow.ReadStatus(status.State, status.Description)
	l, foreign := p.locate(repo, status.TargetURL)
	if foreign != nil || said.Overridden || said.Result != run.Passed && said.Result != run.Failed {
		return nil, nil //nolint:nilerr // not a run of ours
	}
	record := store.Run{ID: l.ID(), Repository: repo, Job: l.Job, Pull: l.Pull, Commit: status.SHA, URL: l.URL(), Result: said.Result}
	if l.Kind == prow.Presubmit {
		if record.Finished = news.Received; said.Result == run.Passed {
			return []Ended{{Record: record, Reports: p.reports(l, said)}}, nil
		}
		return nil, nil
	}
	// A postsubmit's path names no repository, so until its metadata does, it may be another's.
	r, opened := p.open(ctx, l, said)
	switch {
	case r.Refs.Repo == "":
		return nil, ErrNotYet
	case !strings.EqualFold(r.Refs.Repo, repo):
		return nil, nil
	}
	record.Branch = r.Refs.BaseRef
	return []Ended{{Record: record, Reports: p.reports(l, said), Open: func(context.Context) (Opened, error) { return opened, nil }}}, nil
}

// endedByReport returns the run that Pub/Sub or the poller told of.
func (p Prow) endedByReport(repo string, report *handlers.ProwReport) []Ended {
	l, readable := p.Reported(report)
	if !readable {
		p.Log.WithField("job", report.Job).WithField("path", report.Path).Warn("Ignored a report of a run that is in no allowed bucket.")
		return nil
	}
	said := prow.ReadStatus(report.State, report.Message)
	record := store.Run{
		ID: l.ID(), Repository: repo, Job: l.Job, URL: l.URL(), Result: said.Result,
		Pull: report.Pull, Author: report.Author, Branch: report.Branch, Commit: report.Commit,
	}
	if report.Type == "batch" { // it tests no one pull request, nor the branch
		record.Pull, record.Author, record.Branch, record.Commit = 0, "", "", ""
	}
	return []Ended{{Record: record, Unclaimed: true, Reports: p.reports(l, said), Open: func(ctx context.Context) (Opened, error) {
		_, opened := p.open(ctx, l, said)
		return opened, nil
	}}}
}

func (p Prow) reports(l prow.Location, said prow.Status) func(context.Context) ([]Opened, error) {
	return func(ctx context.Context) ([]Opened, error) {
		_, opened := p.open(ctx, l, said)
		return []Opened{opened}, nil
	}
}

// Reported returns the run that a report is of, and whether it may be read.
func (p Prow) Reported(report *handlers.ProwReport) (prow.Location, bool) {
	l, err := prow.ParseURL(report.URL) // for its links to Deck
	if stored, pathErr := prow.ParseURL(report.Path); pathErr == nil && (err != nil || l.ID() != stored.ID()) {
		l, err = stored, nil
	}
	return l, err == nil && l.Build != "" && p.Buckets.Allows(l)
}
