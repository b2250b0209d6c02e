package dashboard

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/rules"
)

type jobsPage struct {
	Jobs  []jobRow
	Pager pager
}

type jobRow struct {
	store.Job
	Runs, Failed count
}

// has reports whether some texts hold what the visitor typed, in any case.
func (v visit) has(texts ...string) bool {
	return strings.Contains(strings.ToLower(strings.Join(texts, " ")), strings.ToLower(strings.TrimSpace(v.Get("q"))))
}

func (d *dashboard) jobs(ctx context.Context, v visit) (page jobsPage, err error) {
	totals, err := d.history.JobTotals(ctx, v.since)
	totals, page.Pager = paged(v, slices.DeleteFunc(totals, func(t store.JobTotal) bool { return !v.has(t.Repository, t.String()) }), "job")
	for _, t := range totals {
		page.Jobs = append(page.Jobs, jobRow{t.Job, v.count(t.Runs, store.Filter{Job: &t.Job}), v.count(t.Failed, store.Filter{Job: &t.Job, Failed: true})})
	}
	return page, err
}

type jobPage struct {
	Job      store.Job
	Chart    chart
	Totals   totals
	Outcomes []outcomeRow
	AllOf    int // outcomes, of which Outcomes has the first
	Latest   []store.Run
}

type outcomeRow struct {
	store.Outcome
	Label label
	Count count
}

func (d *dashboard) job(ctx context.Context, v visit) (page jobPage, err error) {
	if v.job() == nil {
		return page, store.ErrNotFound
	}
	page.Job = *v.job()
	if page.Latest, err = d.history.Runs(ctx, store.Filter{Job: &page.Job}, 0, 2*topRows); err != nil {
		return page, err
	} else if len(page.Latest) == 0 {
		return page, store.ErrNotFound
	}
	page.Latest = slices.DeleteFunc(page.Latest, func(r store.Run) bool { return r.At.Before(v.since) })
	days, err := d.history.JobDays(ctx, page.Job, v.since)
	if err != nil {
		return page, err
	}
	first, last := v.span(days)
	page.Chart = newChart(first, last, maxBars, days, append(slices.Clone(classes), rules.None))
	page.Totals = v.totals(page.Chart, &page.Job)

	outcomes, err := d.history.JobOutcomes(ctx, page.Job, v.since)
	if page.AllOf = len(outcomes); err != nil {
		return page, err
	}
	for _, o := range outcomes[:min(len(outcomes), 2*topRows)] {
		runs := store.Filter{Since: v.since, Job: &page.Job, Class: o.Class, Lead: &o.Rule}
		l, err := d.label(ctx, o.Rule, runs, o.Runs)
		if err != nil {
			return page, err
		}
		page.Outcomes = append(page.Outcomes, outcomeRow{o, l, v.count(o.Runs, runs)})
	}
	return page, nil
}
