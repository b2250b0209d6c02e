package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

type runsPage struct {
	Filter store.Filter
	Words  string // what the filter asks for besides a class
	Runs   []store.Run
	Pager  pager
}

func (d *dashboard) list(ctx context.Context, v visit, f store.Filter) (page runsPage, err error) {
	total, err := d.history.Count(ctx, f)
	if err != nil {
		return page, err
	}
	runs, err := d.history.Runs(ctx, f, v.offset(), pageSize)
	return runsPage{f, describe(f), runs, v.pager(total, "run")}, err
}

func (d *dashboard) runs(ctx context.Context, v visit) (runsPage, error) {
	f := v.filter()
	if f.Rule != "" && !v.Has("from") { // an address from before rules had origins
		keys, err := d.history.RuleKeys(ctx, f.Rule.ID())
		if err != nil {
			return runsPage{}, err
		} else if len(keys) > 0 {
			f.Rule = keys[0]
		}
	}
	return d.list(ctx, v, f)
}

type searchPage struct {
	Query string
	Found []foundRun
	Pager pager
	Cut   bool // older runs may match too
}

type foundRun struct {
	store.Run
	Text string // in which it was found
}

func (d *dashboard) search(ctx context.Context, v visit) (page searchPage, err error) {
	if page.Query = strings.TrimSpace(v.Get("q")); page.Query == "" {
		return page, nil
	}
	found, err := d.list(ctx, v, store.Filter{Since: v.since, Text: page.Query})
	if errors.Is(err, store.ErrNoIndex) {
		return page, problem{http.StatusConflict, "An earlier release wrote this database, which has no text index. " +
			"'ci-triage serve' or 'ci-triage analyze --database' adds one."}
	}
	page.Pager, page.Cut = found.Pager, found.Pager.Total == store.MaxFound
	phrase := " " + strings.Join(store.Words(page.Query), " ")
	for _, r := range found.Runs {
		texts := store.Searched(cmp.Or(r.Verdict, new(verdict.Verdict)))
		i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(" "+strings.Join(store.WordsOf(text), " "), phrase) })
		page.Found = append(page.Found, foundRun{r, strings.TrimSpace(append(texts, "")[max(i, 0)])})
	}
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
	if page.Verdict, err = d.inContext(ctx, page.Run); err != nil {
		return page, err
	}
	page.Marks, err = d.marks(ctx, page.Started, func(m store.Mark) bool { return m.RunID == page.ID })
	return page, err
}

// inContext returns a run's verdict, which may be nil, with the state of its bugs and its comparison with upgrade jobs.
func (d *dashboard) inContext(ctx context.Context, r store.Run) (*verdict.Verdict, error) {
	if r.Verdict == nil {
		return nil, nil
	}
	rollbacks, err := d.history.CompareRollbacks(ctx, store.In(r.Repository), r, r.Verdict.Failures, time.Time{})
	if err != nil {
		return nil, err
	}
	bugs, err := d.bugs(ctx, d.Trackers, r.Verdict.Issues()...)
	return new(insight.WithBugs(insight.WithRollbacks(*r.Verdict, rollbacks), bugs, cmp.Or(r.Started, r.At))), err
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
