package dashboard

import (
	"cmp"
	"context"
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
	Runs         int
	Stages       []stage
	Rows         []gridRow
	Others       int // runs in rows that are not shown
}

type stage struct {
	Phase rules.Phase
	Leg   verdict.Leg
}

type gridRow struct {
	outcomeRow
	Cells []cell // one for each stage
}

type cell struct {
	Runs int
	Link string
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
	byPair := map[[2]string][]store.RollbackOutcome{}
	for _, o := range outcomes {
		pair := [2]string{o.Older, o.Newer}
		byPair[pair] = append(byPair[pair], o)
	}
	for _, outcomes := range byPair {
		page.Grids = append(page.Grids, newGrid(v, outcomes))
	}
	slices.SortFunc(page.Grids, func(a, b grid) int {
		return cmp.Or(compareVersions(b.Newer, a.Newer), compareVersions(b.Older, a.Older))
	})
	page.Pairs, page.Grids = len(page.Grids), page.Grids[:min(len(page.Grids), maxGrids)]

	findings := map[string]verdict.Finding{}
	for _, g := range page.Grids {
		for i, row := range g.Rows {
			if _, known := findings[row.Rule]; !known {
				if findings[row.Rule], err = d.finding(ctx, row.Rule); err != nil {
					return page, err
				}
			}
			g.Rows[i].Latest = findings[row.Rule]
		}
	}
	return page, nil
}

// compareVersions puts 4.10 after 4.9, and an unknown version first.
func compareVersions(a, b string) int {
	majorA, _, _ := strings.Cut(a, ".")
	majorB, _, _ := strings.Cut(b, ".")
	return cmp.Or(len(majorA)-len(majorB), cmp.Compare(majorA, majorB), len(a)-len(b), cmp.Compare(a, b))
}

func newGrid(v visit, outcomes []store.RollbackOutcome) grid {
	g := grid{Older: outcomes[0].Older, Newer: outcomes[0].Newer}
	for _, o := range outcomes {
		g.Runs += o.Runs
		if at := (stage{o.Phase, o.Leg}); !slices.Contains(g.Stages, at) {
			g.Stages = append(g.Stages, at)
		}
	}
	slices.SortFunc(g.Stages, func(a, b stage) int {
		return cmp.Or(slices.Index(phaseOrder, a.Phase)-slices.Index(phaseOrder, b.Phase), slices.Index(legOrder, a.Leg)-slices.Index(legOrder, b.Leg))
	})
	for _, o := range outcomes {
		i := slices.IndexFunc(g.Rows, func(r gridRow) bool { return r.Rule == o.Rule && r.Class == o.Class })
		if i < 0 {
			i = len(g.Rows)
			g.Rows = append(g.Rows, gridRow{Cells: make([]cell, len(g.Stages))})
		}
		row := &g.Rows[i]
		row.Class, row.Rule, row.Runs = o.Class, o.Rule, row.Runs+o.Runs
		row.Cells[slices.Index(g.Stages, stage{o.Phase, o.Leg})] = cell{
			Runs: o.Runs,
			Heat: min(3, 1+10*o.Runs/g.Runs),
			Link: v.link("runs", "older", o.Older, "newer", o.Newer, "phase", string(o.Phase), "leg", string(o.Leg),
				"class", string(o.Class), "rule", o.Rule),
		}
	}
	slices.SortStableFunc(g.Rows, func(a, b gridRow) int { return b.Runs - a.Runs })
	shown := min(len(g.Rows), maxGridRows)
	for _, row := range g.Rows[shown:] {
		g.Others += row.Runs
	}
	g.Rows = g.Rows[:shown]
	return g
}
