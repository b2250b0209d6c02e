package dashboard

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/filing"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	topRows   = 10 // of a list that has a page of its own
	topGroups = 30
)

type overviewPage struct {
	Chart  chart
	Causes []ruleRow
	Latest []store.Run
}

func (d *dashboard) overview(ctx context.Context, v visit) (page overviewPage, err error) {
	days, err := d.history.ClassDays(ctx, v.since)
	if err != nil {
		return page, err
	}
	first, last := v.span(days)
	page.Chart = newChart(first, last, maxBars, days, classes)
	trends, err := d.history.RuleTrends(ctx, v.since)
	if err != nil {
		return page, err
	}
	trends = slices.DeleteFunc(trends, func(t store.RuleTrend) bool { return t.Causes == 0 })
	if page.Causes, err = d.ruleRows(ctx, trends[:min(len(trends), topRows)], first, last); err != nil {
		return page, err
	}
	page.Latest, err = d.history.Runs(ctx, store.Filter{Since: v.since, Failed: true}, 0, topRows)
	return page, err
}

// A ruleRow is a rule's trend, with what it said when it last matched.
type ruleRow struct {
	store.RuleTrend
	Latest verdict.Finding
	Chart  chart
}

// Seen returns the runs in which the rule matched and explained nothing.
func (r ruleRow) Seen() int { return r.Runs - r.Causes }

// Last returns the last day on which the rule matched.
func (r ruleRow) Last() time.Time { return r.Days[len(r.Days)-1].Day }

func (d *dashboard) ruleRows(ctx context.Context, trends []store.RuleTrend, first, last time.Time) ([]ruleRow, error) {
	rows := make([]ruleRow, len(trends))
	for i, trend := range trends {
		latest, err := d.finding(ctx, trend.Rule)
		if err != nil {
			return nil, err
		}
		rows[i] = ruleRow{RuleTrend: trend, Latest: latest, Chart: ruleChart(first, last, sparkBars, trend, latest.Class)}
	}
	return rows, nil
}

// finding describes a rule by its latest match, since history also holds rules
// that have been removed, and those of repositories' own files.
func (d *dashboard) finding(ctx context.Context, rule string) (verdict.Finding, error) {
	if rule == "" {
		return verdict.Finding{}, nil
	}
	latest, err := d.history.LatestFinding(ctx, rule)
	if errors.Is(err, store.ErrNotFound) { // pruned just now
		return verdict.Finding{Rule: rule, Title: rule}, nil
	}
	return latest, err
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
	trends, page.Pager = paged(v, trends[min(v.offset(), len(trends)):])
	page.Rules, err = d.ruleRows(ctx, trends, first, last)
	return page, err
}

// matches is where a rule or a fingerprint strikes.
type matches struct {
	Total  store.Impact // over the jobs that it strikes
	Jobs   []store.Impact
	AllOf  int // jobs that it strikes, of which Jobs has the first
	Latest []store.Run
}

func (d *dashboard) matches(ctx context.Context, v visit, q store.Query) (m matches, err error) {
	impacts, err := d.history.Search(ctx, q, v.since)
	if err != nil {
		return m, err
	}
	impacts = slices.DeleteFunc(impacts, func(i store.Impact) bool { return i.Matches == 0 })
	for _, impact := range impacts {
		m.Total.Add(impact)
	}
	m.Jobs, m.AllOf = impacts[:min(len(impacts), 2*topRows)], len(impacts)
	m.Latest, err = d.history.Runs(ctx, store.Filter{Since: v.since, Rule: q.Rule, Fingerprint: q.Fingerprint}, 0, topRows)
	return m, err
}

type rulePage struct {
	ruleRow
	Matches matches
	Payoff  store.Payoff
	Marks   []store.Mark
}

func (d *dashboard) rule(ctx context.Context, v visit) (page rulePage, err error) {
	id := v.Get("id")
	if page.Latest, err = d.history.LatestFinding(ctx, id); err != nil {
		return page, err
	}
	trends, first, last, err := d.trends(ctx, v)
	if err != nil {
		return page, err
	}
	if i := slices.IndexFunc(trends, func(t store.RuleTrend) bool { return t.Rule == id }); i >= 0 {
		page.RuleTrend = trends[i]
	}
	page.Chart = ruleChart(first, last, maxBars, page.RuleTrend, page.Latest.Class)
	if page.Matches, err = d.matches(ctx, v, store.Query{Rule: id}); err != nil {
		return page, err
	}
	if page.Payoff, err = d.history.Payoff(ctx, store.Everywhere, id); err != nil {
		return page, err
	}
	page.Marks, err = d.marks(ctx, v.since, func(m store.Mark) bool { return m.Rule == id })
	return page, err
}

func (d *dashboard) marks(ctx context.Context, since time.Time, wanted func(store.Mark) bool) ([]store.Mark, error) {
	marks, err := d.history.Marks(ctx, store.Everywhere, since)
	marks = slices.DeleteFunc(marks, func(m store.Mark) bool { return !wanted(m) })
	return marks[:min(len(marks), pageSize)], err
}

type groupRow struct {
	store.Group
	Summary string
}

func (d *dashboard) unexplained(ctx context.Context, v visit) ([]groupRow, error) {
	groups, err := d.history.Unexplained(ctx, v.since, topGroups)
	rows := make([]groupRow, len(groups))
	for i, g := range groups {
		rows[i] = groupRow{g, summary(g.Latest)}
	}
	return rows, err
}

// summary returns a run's cause line without its variable parts.
func summary(r store.Run) string {
	if r.Fingerprint == "" || r.Verdict == nil || r.Verdict.Cause == nil {
		return ""
	}
	return signature.Summarise(r.Verdict.Cause.Text)
}

type causePage struct {
	Fingerprint string // of a cause line, or of a verdict
	Example     store.Run
	Summary     string
	Draft       string
	Matches     matches
}

func (d *dashboard) cause(ctx context.Context, v visit) (page causePage, err error) {
	if page.Fingerprint = v.fingerprint(); page.Fingerprint == "" {
		return page, store.ErrNotFound
	}
	latest, err := d.history.Runs(ctx, store.Filter{Fingerprint: page.Fingerprint}, 0, 1)
	if err != nil {
		return page, err
	} else if len(latest) == 0 {
		return page, store.ErrNotFound
	}
	page.Example, page.Summary = latest[0], summary(latest[0])
	if _, explained := page.Example.Verdict.Lead(); !explained {
		drafted, err := (&filing.Desk{History: d.history, Scope: store.Everywhere}).Draft(ctx, page.Example.Verdict, draft.Options{})
		if page.Draft = drafted.YAML; err != nil {
			return page, err
		}
	}
	page.Matches, err = d.matches(ctx, v, store.Query{Fingerprint: page.Fingerprint})
	return page, err
}
