package triage

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/parallel"
	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxOwnLogs bounds the logs of failed steps, since text is kept of each.
const maxOwnLogs = 32

// withheld is what OpenShift's CI leaves in the place of a file in which it suspects a secret.
const withheld = "This file contained potentially sensitive information"

// A reader fetches and scans the files of one run. It decides nothing: hits go
// to the totals, and trouble to the journal.
type reader struct {
	judge   *Judge
	run     *run.Run
	budget  scan.Budget
	totals  *match.Totals
	journal journal
	passing Passing
	// situation is set if the files are a stored verdict's few lines, which cannot show it.
	situation *phase.Situation

	// These are set only when explaining.
	focus   string // the rule whose files are read in any case
	nearest *match.Nearest
}

func (j *Judge) newReader(r *run.Run) *reader {
	return &reader{judge: j, run: r, totals: j.rules.NewTotals()}
}

// ownFiles is what every run is judged by: its logs and test reports.
type ownFiles struct {
	logs      []failure.Log
	reports   []failure.Report
	sightings []*phase.Sightings
	tests     verdict.Tests // from the reports, since a log is searched only for failures
	results   []verdict.TestResult
}

func (o ownFiles) plus(more ownFiles) ownFiles {
	return ownFiles{
		append(o.logs, more.logs...), append(o.reports, more.reports...), append(o.sightings, more.sightings...),
		o.tests.Plus(more.tests), appendResults(o.results, more.results),
	}
}

func (r *reader) readOwn(ctx context.Context) (ownFiles, error) {
	logs := r.run.Logs
	if len(logs) > maxOwnLogs {
		logs = logs[:maxOwnLogs]
		r.journal.note(run.Notice{Text: "too many steps failed for all of their logs to be read", Matters: true}, nil)
	}
	reports, _ := r.list(ctx, r.run.Reports)
	reports = slices.DeleteFunc(reports, func(name string) bool {
		return slices.ContainsFunc(logs, func(l run.Log) bool { return l.Name == name })
	})
	if len(logs)+len(reports) == 0 && len(r.run.Notices) == 0 && failed(r.run) {
		r.journal.note(run.Notice{Text: "the run has no log", Matters: true}, nil)
	}

	each := make([]ownFiles, len(logs)+len(reports))
	var tasks []func() error
	for i, l := range logs {
		tasks = append(tasks, func() (err error) { each[i], err = r.readLog(ctx, l, i); return err })
	}
	room := newReportRoom()
	for _, name := range reports {
		i := len(tasks)
		tasks = append(tasks, func() (err error) { each[i], err = r.readReport(ctx, name, i, room); return err })
	}
	err := parallel.Run(tasks...)
	var own ownFiles
	for _, file := range each {
		if len(file.reports) == 0 || !repeatsOthers(file.reports[0], each) {
			own = own.plus(file)
		}
	}
	if len(own.logs)+len(own.reports) == 0 {
		r.totals.MissOwn()
	}
	if r.situation != nil {
		r.totals.MissAll()
	}
	return own, err
}

// readLog returns nothing if the log cannot be opened.
func (r *reader) readLog(ctx context.Context, l run.Log, rank int) (ownFiles, error) {
	file := match.File{Name: l.Name, Own: true}
	tally := r.judge.rules.NewTally(file)
	defer r.totals.Add(tally, rank)
	content := r.open(ctx, l.Name)
	if tally.Cut = content == nil; tally.Cut {
		return ownFiles{}, nil
	}
	defer content.Close()

	outliner, seen := r.judge.markers.NewReader(l.Step != ""), r.judge.signs.NewSightings(l.Name)
	in := scan.Open(content, &r.budget)
	if tally.Cut = bytes.HasPrefix(in.Head(), []byte(withheld)); tally.Cut {
		r.journal.note(run.Notice{Text: l.Name + " was withheld, as it may hold secrets", Matters: true}, fs.ErrNotExist)
		return ownFiles{}, nil
	}
	empty := len(in.Head()) == 0
	err := r.scan(ctx, file, in, tally, func(b *scan.Block) {
		outliner.Read(b)
		for i := range b.Hits {
			seen.Add(&b.Hits[i])
		}
	})
	if empty && l.Step == "" && !tally.Cut && failed(r.run) {
		r.journal.noteEmpty(l.Name)
	}
	return ownFiles{logs: []failure.Log{{Log: l, Outline: outliner.Finish(), Cut: tally.Cut}}, sightings: []*phase.Sightings{seen}}, err
}

// open opens a file, or notes why it cannot and returns nil.
func (r *reader) open(ctx context.Context, name string) io.ReadCloser {
	content, err := r.run.Files.Open(ctx, name)
	if err != nil {
		r.journal.noteTrouble(name, err)
		return nil
	}
	r.journal.noteRead(name)
	return content
}

// scan streams a file into its tally, and past also if that is not nil.
func (r *reader) scan(ctx context.Context, file match.File, in *scan.Input, tally *match.Tally, also func(*scan.Block)) error {
	result, err := r.judge.tables.Lines.Scan(ctx, in, func(b *scan.Block) error {
		for i := range b.Hits {
			tally.Add(&b.Hits[i])
		}
		r.nearest.Read(b, tally)
		if also != nil {
			also(b)
		}
		return nil
	})
	if result.Cut != nil {
		tally.Cut = true
		r.journal.noteTrouble(file.String(), result.Cut)
	}
	return err
}

// list returns the sorted names that match any of some globs, and the globs
// that could not be listed in full.
func (r *reader) list(ctx context.Context, globs []string) (names, failed []string) {
	if r.run.Files == nil {
		return nil, nil
	}
	for _, glob := range slices.Compact(slices.Sorted(slices.Values(globs))) {
		found, err := r.run.Files.Glob(ctx, glob)
		if err != nil {
			r.journal.noteTrouble(glob, err)
			failed = append(failed, glob)
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names), failed
}
