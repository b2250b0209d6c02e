package dashboard

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

type jobsPage struct {
	Jobs  []store.JobTotal
	Pager pager
}

func (d *dashboard) jobs(ctx context.Context, v visit) (page jobsPage, err error) {
	totals, err := d.history.JobTotals(ctx, v.since)
	wanted := strings.ToLower(strings.TrimSpace(v.Get("q")))
	totals = slices.DeleteFunc(totals, func(t store.JobTotal) bool {
		return !strings.Contains(strings.ToLower(t.Repository+" "+t.String()), wanted)
	})
	page.Jobs, page.Pager = paged(v, totals[min(v.offset(), len(totals)):])
	return page, err
}

type jobPage struct {
	Job      store.Job
	Chart    chart
	Outcomes []outcomeRow
	Latest   []store.Run
}

type outcomeRow struct {
	store.Outcome
	Latest verdict.Finding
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
	days, err := d.history.JobDays(ctx, page.Job, v.since)
	if err != nil {
		return page, err
	}
	first, last := v.span(days)
	page.Chart = newChart(first, last, maxBars, days, append(slices.Clone(classes), rules.None))
	outcomes, err := d.history.JobOutcomes(ctx, page.Job, v.since)
	if err != nil {
		return page, err
	}
	for _, outcome := range outcomes[:min(len(outcomes), 2*topRows)] {
		latest, err := d.finding(ctx, outcome.Rule)
		if err != nil {
			return page, err
		}
		page.Outcomes = append(page.Outcomes, outcomeRow{outcome, latest})
	}
	return page, nil
}

type runsPage struct {
	Filter store.Filter
	Runs   []store.Run
	Pager  pager
}

func (d *dashboard) runs(ctx context.Context, v visit) (page runsPage, err error) {
	page.Filter = store.Filter{Since: v.since, Job: v.job(), Fingerprint: v.fingerprint(), Class: rules.Class(v.Get("class"))}
	if v.Has("leg") {
		page.Filter.Rollback = &store.RollbackOutcome{
			Rollback: verdict.Rollback{Leg: verdict.Leg(v.Get("leg")), Older: v.Get("older"), Newer: v.Get("newer")},
			Phase:    rules.Phase(v.Get("phase")),
			Outcome:  store.Outcome{Class: page.Filter.Class, Rule: v.Get("rule")},
		}
	} else if rule := v.Get("rule"); rule != "" {
		page.Filter = store.Filter{Since: v.since, Rule: rule}
	}
	runs, err := d.history.Runs(ctx, page.Filter, v.offset(), pageSize+1)
	page.Runs, page.Pager = paged(v, runs)
	return page, err
}

type runPage struct {
	store.Run
	Marks []store.Mark
}

func (d *dashboard) run(ctx context.Context, v visit) (page runPage, err error) {
	if page.Run, err = d.history.Run(ctx, v.Get("id")); err != nil {
		return page, err
	}
	page.Marks, err = d.marks(ctx, page.Started, func(m store.Mark) bool { return m.RunID == page.ID })
	return page, err
}

// A block is consecutive lines of one file.
type block struct {
	File  string
	Lines []quotedLine
}

type quotedLine struct {
	run.Line
	Cause bool
}

// excerpt returns what a verdict quotes, which is at least its cause.
func excerpt(v *verdict.Verdict) []block {
	lines := v.Excerpt
	if len(lines) == 0 && v.Cause != nil {
		lines = []run.Line{*v.Cause}
	}
	var blocks []block
	for i, line := range lines {
		if i == 0 || line.File != lines[i-1].File || line.Number > lines[i-1].Number+1 || line.Number < lines[i-1].Number {
			blocks = append(blocks, block{File: line.File})
		}
		cause := v.Cause != nil && line.File == v.Cause.File && line.Number == v.Cause.Number && line.Text == v.Cause.Text
		b := &blocks[len(blocks)-1]
		b.Lines = append(b.Lines, quotedLine{line, cause})
	}
	return blocks
}
