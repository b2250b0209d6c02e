package dashboard

import (
	"context"

	"github.com/citriage/ci-triage/internal/filing"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/rules"
)

type unexplainedPage struct {
	Groups []groupRow
	Pager  pager
}

type groupRow struct {
	store.Group
	Summary string
	Count   count
}

func (d *dashboard) unexplained(ctx context.Context, v visit) (page unexplainedPage, err error) {
	total, err := d.history.UnexplainedGroups(ctx, v.since)
	if err != nil {
		return page, err
	}
	groups, err := d.history.Unexplained(ctx, v.since, v.offset(), pageSize)
	for _, g := range groups {
		row := groupRow{Group: g, Count: v.count(g.Runs, store.Filter{Class: rules.Unknown, Fingerprint: g.Fingerprint, NoCause: g.Fingerprint == ""})}
		if g.Fingerprint != "" && g.Latest.Verdict != nil {
			row.Summary = signature.Summarise(g.Latest.Verdict.Cause.Text)
		}
		page.Groups = append(page.Groups, row)
	}
	page.Pager = v.pager(total, "group")
	return page, err
}

type causePage struct {
	filing.Group
	Fingerprint string // of a cause line, or of a verdict
	Matches     matches
	Unexplained count
	Trial       string
	Report      *report.BugReport // nil if a rule explains all its runs
	Form        string
}

func (d *dashboard) cause(ctx context.Context, v visit) (page causePage, err error) {
	if page.Fingerprint = v.fingerprint(); page.Fingerprint == "" {
		return page, store.ErrNotFound
	}
	desk := filing.Desk{History: d.history, Scope: store.Everywhere, OnlyUnexplained: true}
	if page.Group, err = desk.Group(ctx, page.Fingerprint, v.since); err != nil {
		return page, err
	}
	if page.Trial = report.TrialText(page.Draft.Trial); page.Example.Class() == rules.Unknown || page.Specific() != nil {
		page.Report = new(page.BugReport())
		page.Form = d.Trackers.Form(page.RepositoryPage(), page.Report.Title(), page.Report.Body())
	}
	unexplained := store.Filter{Since: v.since, Fingerprint: page.Fingerprint, Class: rules.Unknown}
	n, err := d.history.Count(ctx, unexplained)
	if page.Unexplained = v.count(n, unexplained); err != nil {
		return page, err
	}
	page.Matches, err = d.matches(ctx, v, store.Filter{Fingerprint: page.Fingerprint}, page.Jobs)
	return page, err
}
