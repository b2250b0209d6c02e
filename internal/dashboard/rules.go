package dashboard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/tracker"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const topRows = 10 // of a list that has a page of its own

type overviewPage struct {
	Chart  chart
	Totals totals
	Causes []ruleRow
	Latest []store.Run
}

// totals are the counts above a chart of runs.
type totals struct{ Runs, Failed, Unexplained count }

func (v visit) totals(c chart, job *store.Job) totals {
	return totals{
		v.count(c.Runs, store.Filter{Job: job}), v.count(c.Failed, store.Filter{Job: job, Failed: true}),
		v.count(c.Unexplained, store.Filter{Job: job, Class: rules.Unknown}),
	}
}

// Explained returns how many failed runs have no unexplained failure.
func (t totals) Explained() int { return t.Failed.N - t.Unexplained.N }

func (d *dashboard) overview(ctx context.Context, v visit) (page overviewPage, err error) {
	days, err := d.history.ClassDays(ctx, v.since)
	if err != nil {
		return page, err
	}
	first, last := v.span(days)
	page.Chart = newChart(first, last, maxBars, days, classes)
	page.Totals = v.totals(page.Chart, nil)

	trends, err := d.history.RuleTrends(ctx, v.since)
	if err != nil {
		return page, err
	}
	trends = slices.DeleteFunc(trends, func(t store.RuleTrend) bool { return t.Causes == 0 })
	if page.Causes, err = d.ruleRows(ctx, v, trends[:min(len(trends), topRows)], first, last); err != nil {
		return page, err
	}
	page.Latest, err = d.history.Runs(ctx, store.Filter{Since: v.since, Failed: true}, 0, topRows)
	return page, err
}

// A label describes a rule in one row of a page.
type label struct {
	Key store.RuleKey // empty for runs that no rule explains
	verdict.Finding
}

// label describes a rule by the latest of a row's own runs, since history also holds rules that
// have been removed. A title with captures is true of just that run, so several get it without them.
func (d *dashboard) label(ctx context.Context, key store.RuleKey, row store.Filter, runs int) (label, error) {
	l := label{key, verdict.Finding{Rule: key.ID(), Class: rules.Unknown}} // all that is known if it was pruned just now
	if key == "" {
		return l, nil
	}
	latest, err := d.history.Runs(ctx, row, 0, 1)
	if err != nil || len(latest) == 0 {
		return l, err
	}
	if found, ok := latest[0].FindingOf(key); ok {
		l.Finding = found
	}
	if runs != 1 {
		l.Title = l.neutralTitle()
	}
	bugs, err := d.bugs(ctx, nil, l.Issue)
	if bug, known := bugs[l.Issue]; known {
		l.Bug = &bug
	}
	return l, err
}

func (l label) neutralTitle() string { return cmp.Or(l.Generic, l.Title) }

// bugs returns the state of some bugs: from some trackers, which may be nil, or else as it was last stored.
func (d *dashboard) bugs(ctx context.Context, trackers *tracker.Trackers, issues ...string) (map[string]verdict.Bug, error) {
	issues = slices.DeleteFunc(issues, func(issue string) bool { return issue == "" })
	bugs, err := d.history.Bugs(ctx, issues)
	if err == nil && trackers != nil {
		live := trackers.Look(ctx, nil, issues)
		maps.DeleteFunc(live, func(issue string, bug verdict.Bug) bool { return bug.State == "" && bugs[issue].URL != "" })
		maps.Copy(bugs, live)
	}
	return bugs, err
}

// A ruleRow is a rule's trend.
type ruleRow struct {
	Label          label
	Explains, Seen count
	Last           time.Time // the last day on which it matched
	Chart          chart
}

func (d *dashboard) ruleRows(ctx context.Context, v visit, trends []store.RuleTrend, first, last time.Time) ([]ruleRow, error) {
	rows := make([]ruleRow, len(trends))
	for i, trend := range trends {
		l, err := d.label(ctx, trend.Rule, store.Filter{Since: v.since, Rule: trend.Rule}, trend.Runs)
		if err != nil {
			return nil, err
		}
		rows[i] = v.ruleRow(l, trend, ruleChart(first, last, sparkBars, trend, l.Class))
	}
	return rows, nil
}

func (v visit) ruleRow(l label, trend store.RuleTrend, c chart) ruleRow {
	row := ruleRow{
		Label: l, Chart: c,
		Explains: v.count(trend.Causes, store.Filter{Rule: l.Key, Role: verdict.Cause}),
		Seen:     v.count(trend.Runs-trend.Causes, store.Filter{Rule: l.Key, Role: verdict.Seen}),
	}
	for _, day := range trend.Days {
		row.Last = day.Day
	}
	return row
}

// trends returns the rules that have matched, and the days to chart them over.
func (d *dashboard) trends(ctx context.Context, v visit) (trends []store.RuleTrend, first, last time.Time, err error) {
	days, err := d.history.ClassDays(ctx, v.since)
	if err == nil {
		trends, err = d.history.RuleTrends(ctx, v.since)
	}
	first, last = v.span(days)
	return trends, first, last, err
}

type rulesPage struct {
	Rules []ruleRow
	Pager pager
}

func (d *dashboard) rules(ctx context.Context, v visit) (page rulesPage, err error) {
	trends, first, last, err := d.trends(ctx, v)
	if err != nil {
		return page, err
	}
	trends, page.Pager = paged(v, trends, "rule")
	page.Rules, err = d.ruleRows(ctx, v, trends, first, last)
	return page, err
}

// matches is where a rule or a fingerprint strikes.
type matches struct {
	Total  store.Impact // over the jobs that it strikes
	All    count
	Jobs   []struckJob
	AllOf  int // jobs that it strikes, of which Jobs has the first
	Latest []store.Run
}

type struckJob struct {
	store.Impact
	Ran, Struck count
}

// matches lists the runs of a filter, whose impact on each job is given.
func (d *dashboard) matches(ctx context.Context, v visit, f store.Filter, impacts []store.Impact) (m matches, err error) {
	for _, impact := range impacts {
		if impact.Matches == 0 {
			continue
		}
		m.Total.Add(impact)
		if m.AllOf++; m.AllOf <= 2*topRows {
			struck := f
			struck.Job = &impact.Job
			m.Jobs = append(m.Jobs, struckJob{impact, v.count(impact.Runs, store.Filter{Job: &impact.Job}), v.count(impact.Matches, struck)})
		}
	}
	m.All, f.Since = v.count(m.Total.Matches, f), v.since
	m.Latest, err = d.history.Runs(ctx, f, 0, topRows)
	return m, err
}

type rulePage struct {
	ruleRow
	Namesakes []store.RuleKey // other rules with its id
	Matches   matches
	Payoff    store.Payoff
	Marks     []store.Mark
}

func (d *dashboard) rule(ctx context.Context, v visit) (page rulePage, err error) {
	key := v.ruleKey("id")
	keys, err := d.history.RuleKeys(ctx, key.ID())
	switch {
	case err != nil:
		return page, err
	case len(keys) == 0, v.Has("from") && !slices.Contains(keys, key):
		return page, store.ErrNotFound
	case !slices.Contains(keys, key):
		key = keys[0]
	}
	page.Namesakes = slices.DeleteFunc(keys, func(k store.RuleKey) bool { return k == key })
	trends, first, last, err := d.trends(ctx, v)
	if err != nil {
		return page, err
	}
	var trend store.RuleTrend
	if i := slices.IndexFunc(trends, func(t store.RuleTrend) bool { return t.Rule == key }); i >= 0 {
		trend = trends[i]
	}
	l, err := d.label(ctx, key, store.Filter{Rule: key}, trend.Runs)
	if err != nil {
		return page, err
	}
	bugs, err := d.bugs(ctx, d.Trackers, l.Issue)
	if bug, known := bugs[l.Issue]; err != nil {
		return page, err
	} else if known {
		l.Bug = &bug
	}
	page.ruleRow = v.ruleRow(l, trend, ruleChart(first, last, maxBars, trend, l.Class))
	impacts, err := d.history.Search(ctx, store.Query{Key: key}, v.since)
	if err == nil {
		page.Matches, err = d.matches(ctx, v, store.Filter{Rule: key}, impacts)
	}
	if err != nil {
		return page, err
	}
	scope := store.Everywhere
	if key.Origin() != "" && len(page.Matches.Latest) > 0 {
		scope = store.In(page.Matches.Latest[0].Repository)
	}
	if page.Payoff, err = d.history.Payoff(ctx, scope, key.ID()); err != nil {
		return page, err
	}
	page.Marks, err = d.marks(ctx, v.since, func(m store.Mark) bool { return m.Rule == key.ID() && scope.Has(m.Repository) })
	return page, err
}

func (d *dashboard) marks(ctx context.Context, since time.Time, wanted func(store.Mark) bool) ([]store.Mark, error) {
	marks, err := d.history.Marks(ctx, store.Everywhere, since)
	marks = slices.DeleteFunc(marks, func(m store.Mark) bool { return !wanted(m) })
	return marks[:min(len(marks), pageSize)], err
}
