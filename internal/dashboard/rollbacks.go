package dashboard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A grid has the commonest rows, and the page the newest pairs.
const (
	maxGridRows = 20
	maxGrids    = 20
)

// A grid is the failed rollback runs of one pair of versions, by cause and stage.
type grid struct {
	Older, Newer string
	Runs         count
	Stages       []stage
	Rows         []gridRow
	Others       int // rows that are not shown
}

type stage struct {
	Phase rules.Phase
	Leg   verdict.Leg
}

type gridRow struct {
	Label label
	Cells []cell // one for each stage
	All   count
}

type cell struct {
	count
	Heat int // from 1 to 3, by its share of the grid's runs
}

var (
	phaseOrder = []rules.Phase{rules.PhaseSetup, rules.PhaseInstall, rules.PhaseUpgrade, rules.PhaseRollback, rules.PhaseTest, rules.PhaseTeardown, ""}
	legOrder   = []verdict.Leg{verdict.LegBefore, verdict.LegDuring, verdict.LegAfter, verdict.LegUnknown}
)

type rollbacksPage struct {
	Grids []grid
	Pairs int
}

func (d *dashboard) rollbacks(ctx context.Context, v visit) (page rollbacksPage, err error) {
	outcomes, err := d.history.Rollbacks(ctx, v.since)
	if err != nil {
		return page, err
	}
	causes, err := d.history.RollbackCauses(ctx, v.since)
	if err != nil {
		return page, err
	}
	runs := map[[2]string]int{}
	for _, o := range outcomes {
		if runs[[2]string{o.Older, o.Newer}] += o.Runs; o.Class == rules.Unknown {
			o.Rule = ""
			causes = append(causes, o)
		}
	}
	pairs := slices.SortedFunc(maps.Keys(runs), func(a, b [2]string) int { return cmp.Or(compareVersions(b[1], a[1]), compareVersions(b[0], a[0])) })
	page.Pairs = len(pairs)
	for _, pair := range pairs[:min(len(pairs), maxGrids)] {
		g := newGrid(v, pair, runs[pair], slices.DeleteFunc(slices.Clone(causes), func(o store.RollbackOutcome) bool { return [2]string{o.Older, o.Newer} != pair }))
		for i, row := range g.Rows {
			if g.Rows[i].Label, err = d.label(ctx, row.Label.Key, runsOf(v, pair, row.Label.Key), row.All.N); err != nil {
				return page, err
			}
		}
		page.Grids = append(page.Grids, g)
	}
	return page, nil
}

// runsOf picks the rollback runs in which a rule explains a failure or, with no rule, those with one that none does.
func runsOf(v visit, pair [2]string, rule store.RuleKey) store.Filter {
	if rule == "" {
		return store.Filter{Since: v.since, Versions: &pair, Class: rules.Unknown}
	}
	return store.Filter{Since: v.since, Versions: &pair, Rule: rule, Role: verdict.Cause}
}

// compareVersions puts 4.10 after 4.9, and an unknown version first.
func compareVersions(a, b string) int {
	majorA, _, _ := strings.Cut(a, ".")
	majorB, _, _ := strings.Cut(b, ".")
	return cmp.Or(len(majorA)-len(majorB), cmp.Compare(majorA, majorB), len(a)-len(b), cmp.Compare(a, b))
}

func newGrid(v visit, pair [2]string, runs int, causes []store.RollbackOutcome) grid {
	g := grid{Older: pair[0], Newer: pair[1], Runs: v.count(runs, store.Filter{Versions: &pair})}
	for _, o := range causes {
		if at := (stage{o.Phase, o.Leg}); !slices.Contains(g.Stages, at) {
			g.Stages = append(g.Stages, at)
		}
	}
	slices.SortFunc(g.Stages, func(a, b stage) int {
		return cmp.Or(slices.Index(phaseOrder, a.Phase)-slices.Index(phaseOrder, b.Phase), slices.Index(legOrder, a.Leg)-slices.Index(legOrder, b.Leg))
	})
	for _, o := range causes {
		i := slices.IndexFunc(g.Rows, func(r gridRow) bool { return r.Label.Key == o.Rule })
		if i < 0 {
			i, g.Rows = len(g.Rows), append(g.Rows, gridRow{Label: label{Key: o.Rule}, Cells: make([]cell, len(g.Stages))})
		}
		row, f := &g.Rows[i], runsOf(v, pair, o.Rule)
		row.All = v.count(row.All.N+o.Runs, f)
		f.Phase, f.Leg = &o.Phase, o.Leg
		at := &row.Cells[slices.Index(g.Stages, stage{o.Phase, o.Leg})]
		*at = cell{v.count(at.N+o.Runs, f), min(3, 1+10*(at.N+o.Runs)/runs)}
	}
	slices.SortStableFunc(g.Rows, func(a, b gridRow) int { return b.All.N - a.All.N })
	g.Others, g.Rows = max(0, len(g.Rows)-maxGridRows), g.Rows[:min(len(g.Rows), maxGridRows)]
	return g
}
