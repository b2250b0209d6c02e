package dashboard

import (
	"context"
	"errors"
	"slices"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxRepositories bounds those whose branches are looked at, the latest by name.
const maxRepositories = 200

type learnedPage struct {
	Flaky   top[insight.TestRecord]
	Retests top[retestRow]
	Red     top[store.RedJob]
	Bugs    top[store.KnownBug]
}

// A top is the start of a list.
type top[T any] struct {
	Rows []T
	Of   int
}

func topOf[T any](all []T) top[T] { return top[T]{all[:min(len(all), 2*topRows)], len(all)} }

type retestRow struct {
	store.RetestTotal
	Learned bool
	Why     reason
}

func (d *dashboard) learned(ctx context.Context, v visit) (page learnedPage, err error) {
	records, err := d.history.TestRecords(ctx, store.Everywhere, v.since)
	if err != nil {
		return page, err
	}
	flakes := func(r insight.TestRecord) int { return r.Flaked + r.PassedOnRerun }
	records = slices.DeleteFunc(records, func(r insight.TestRecord) bool { return flakes(r) == 0 })
	slices.SortStableFunc(records, func(a, b insight.TestRecord) int { return flakes(b) - flakes(a) })
	page.Flaky = topOf(records)

	if page.Retests, err = d.retests(ctx, v); err != nil {
		return page, err
	}
	if page.Red, err = d.redJobs(ctx, v); err != nil {
		return page, err
	}
	bugs, err := d.history.KnownBugs(ctx)
	page.Bugs = topOf(bugs)
	return page, err
}

func (d *dashboard) retests(ctx context.Context, v visit) (rows top[retestRow], _ error) {
	totals, err := d.history.RetestTotals(ctx, v.since)
	for _, t := range topOf(totals).Rows {
		r, err := d.history.Run(ctx, t.RunID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return rows, err
		}
		row := retestRow{t, verdict.IsLearned(t.Cause), reason{Text: t.Cause}}
		if r.Verdict == nil {
			row.RunID = ""
		} else if found, ok := r.Verdict.Finding(t.Cause); ok {
			row.Why.Text = label{Finding: found}.neutralTitle()
		} else if r.Verdict.Cause != nil {
			row.Why = reason{r.Verdict.Cause.Text, true}
		}
		rows.Rows = append(rows.Rows, row)
	}
	rows.Of = len(totals)
	return rows, err
}

func (d *dashboard) redJobs(ctx context.Context, v visit) (top[store.RedJob], error) {
	repositories, err := d.history.Repositories(ctx, v.since)
	var all []store.RedJob
	for _, name := range append(repositories[:min(len(repositories), maxRepositories)], "") {
		if err == nil {
			var red []store.RedJob
			red, err = d.history.RedJobs(ctx, name, v.since)
			all = append(all, red...)
		}
	}
	slices.SortStableFunc(all, func(a, b store.RedJob) int { return b.Failures - a.Failures })
	return topOf(all), err
}
