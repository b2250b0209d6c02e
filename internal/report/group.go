package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/matrix"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	maxNamed = 5 // jobs or matrices in one cell
	manyLegs = 3 // from which the legs of a matrix are counted instead of named
)

// A group is the jobs that share a row. Its cells are those of the first.
type group struct {
	rows         []Row
	verdict, why string
}

// groups returns the table's rows, those that need the author first. Jobs with one
// verdict and one next step share a row if their words or their failures are the same.
func (c Comment) groups() []group {
	rows := slices.Clone(c.Rows)
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(a.Name, b.Name))
	})
	type key struct{ verdict, next, story string }
	var groups []group
	index := map[key]int{}
	for _, row := range rows {
		g := group{rows: []Row{row}, verdict: row.verdict(), why: row.why(c.Source) + row.testsBelow(c.Source)}
		words := key{g.verdict, c.next(row, anyJob), g.why}
		failures := key{words.verdict, words.next, cmp.Or(row.identity(), g.why)}
		i, seen := index[failures]
		if !seen {
			i, seen = index[words]
		}
		if seen {
			groups[i].rows = append(groups[i].rows, row)
		} else {
			i, groups = len(groups), append(groups, g)
		}
		index[words], index[failures] = i, i
	}
	return groups
}

func (r Row) urgency() int {
	return slices.Index([]bool{r.needsAuthor() && r.isChanges(), r.needsAuthor(), r.Standing != pull.Passed, true}, true)
}

// identity is equal for jobs with the same failures, however their systems write
// paths and their compilers word errors. It is empty if there is nothing to go by.
func (r Row) identity() string {
	if r.Verdict == nil || !r.Verdict.Complete || r.Over() {
		return ""
	}
	var failures []string
	for _, f := range r.weighedFailures() {
		switch {
		case f.Location.Line > 0 && f.Kind == verdict.FailedTest:
			failures = append(failures, f.Location.String()+" "+f.Name)
		case f.Location.Line > 0:
			failures = append(failures, places(f)...)
		case f.Fingerprint != "":
			failures = append(failures, f.Fingerprint)
		default:
			return ""
		}
	}
	slices.Sort(failures)
	return strings.Join(failures, "\n")
}

// places returns the lines of the source at which a failure has errors, each once.
func places(f verdict.Failure) (all []string) {
	for _, e := range append([]verdict.Diagnostic{{Location: f.Location}}, f.Errors...) {
		if e.Location.Line > 0 && !slices.Contains(all, e.Location.String()) {
			all = append(all, e.Location.String())
		}
	}
	return all
}

// An entry is one job, or the legs of one matrix.
type entry []Row

func (g group) entries() []entry {
	var matrices []entry
	for _, row := range g.rows {
		i := slices.IndexFunc(matrices, func(m entry) bool {
			return matrix.Name(m[0].Name) == matrix.Name(row.Name) && m[0].standingNote() == row.standingNote()
		})
		if i < 0 {
			i, matrices = len(matrices), append(matrices, nil)
		}
		matrices[i] = append(matrices[i], row)
	}
	var entries []entry
	for _, legs := range matrices {
		if len(legs) >= manyLegs {
			entries = append(entries, legs)
		} else {
			entries = slices.AppendSeq(entries, slices.Chunk(legs, 1))
		}
	}
	return entries
}

func (r Row) standingNote() (note string) {
	if r.InMergeQueue() {
		note += " (merge queue)"
	}
	if r.Optional {
		note += " (optional)"
	}
	return note
}

func (e entry) name() string {
	if len(e) == 1 {
		return clip.Ellipsis(e[0].Name, maxName)
	}
	return fmt.Sprintf("%s, %d legs", clip.Ellipsis(matrix.Name(e[0].Name), maxName), len(e))
}

// commandName returns what a command calls the group's jobs.
func (g group) commandName() string {
	switch {
	case len(g.rows) == 1:
		return g.rows[0].Name
	case len(g.entries()) == 1:
		return matrix.Name(g.rows[0].Name)
	}
	return anyJob
}

// names returns the cell of the group's jobs.
func (g group) names() string {
	var names []string
	entries, left := g.entries(), len(g.rows)
	for _, e := range entries[:min(maxNamed, len(entries))] {
		names, left = append(names, link(plain(e.name()), e[0].URL)+e[0].standingNote()), left-len(e)
	}
	if left > 0 {
		names = append(names, fmt.Sprintf("and %d more", left))
	}
	var only [][]string
	for _, row := range g.rows {
		only = append(only, cmp.Or(row.Actions, &pull.ActionsRun{}).Only)
	}
	if shared := matrix.Shared(only...); len(shared) > 0 && !g.rows[0].Over() {
		names = append(names, "only "+plain(clip.Ellipsis(strings.Join(shared, " with "), maxName)))
	}
	return strings.Join(names, "<br>")
}
