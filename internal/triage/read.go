package triage

import (
	"context"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
)

const (
	// parallelFiles is how many files are read at once.
	parallelFiles = 6
	// maxOwnLogs bounds the logs of failed steps, since text is kept of each.
	maxOwnLogs = 32
)

// A jobLog is one of the job's own logs, once read.
type jobLog struct {
	run.Log
	outline.Outline
	tally *tally
	signs sightings
	turn  int // the index of the turn-around line, or 0
}

// readOwn reads what every run is judged by: its logs and reports.
func (a *analysis) readOwn(ctx context.Context) error {
	logs := a.run.Logs
	if len(logs) > maxOwnLogs {
		logs = logs[:maxOwnLogs]
		a.notice(notice{Notice: run.Notice{Text: "too many steps failed for all of their logs to be read", Matters: true}})
	}
	reports, _ := a.list(ctx, a.run.Reports)
	reports = slices.DeleteFunc(reports, func(name string) bool {
		return slices.ContainsFunc(logs, func(l run.Log) bool { return l.Name == name })
	})
	if len(logs)+len(reports) == 0 && len(a.run.Notices) == 0 && a.failed() {
		a.notice(notice{Notice: run.Notice{Text: "the run has no log", Matters: true}})
	}

	a.logs, a.reports = make([]*jobLog, len(logs)), make([]*report, len(reports))
	var tasks []func() error
	for i, l := range logs {
		tasks = append(tasks, func() (err error) { a.logs[i], err = a.readLog(ctx, l, i); return err })
	}
	room := newReportRoom()
	for i, name := range reports {
		tasks = append(tasks, func() (err error) { a.reports[i], err = a.readReport(ctx, name, len(logs)+i, room); return err })
	}
	err := inParallel(tasks...)
	a.logs = slices.DeleteFunc(a.logs, func(l *jobLog) bool { return l == nil })
	a.reports = slices.DeleteFunc(a.reports, func(r *report) bool { return r == nil })
	if len(a.logs)+len(a.reports) == 0 {
		a.cut(func(n *node) bool { return n.reads(fileName{own: true}) })
	}
	return err
}

func inParallel(tasks ...func() error) error {
	var g errgroup.Group
	g.SetLimit(parallelFiles)
	for _, task := range tasks {
		g.Go(func() error { return guard(task) })
	}
	return g.Wait()
}

// readLog returns nil if the log cannot be opened.
func (a *analysis) readLog(ctx context.Context, l run.Log, rank int) (*jobLog, error) {
	log := &jobLog{Log: l, tally: a.newTally(fileName{name: l.Name, own: true}), signs: sightings{}}
	defer a.count(log.tally, rank)
	content := a.open(ctx, log.tally)
	if content == nil {
		return nil, nil
	}
	defer content.Close()
	reader := a.markers.NewReader(l.Step != "")
	in := scan.Open(content, &a.budget)
	empty := len(in.Head()) == 0
	err := a.scan(ctx, in, log.tally, func(b *scan.Block) {
		reader.Read(b)
		for i := range b.Hits {
			a.signs.note(log.signs, &b.Hits[i])
		}
	})
	if empty && l.Step == "" && !log.tally.cut && a.failed() {
		a.noteEmpty(l.Name)
	}
	log.Outline, log.turn = reader.Finish(), log.signs.earliest(a.signs.turned)
	return log, err
}

// open opens the file of a tally, or notes why it cannot and returns nil.
func (a *analysis) open(ctx context.Context, t *tally) io.ReadCloser {
	content, err := a.run.Files.Open(ctx, t.file.name)
	if err != nil {
		t.cut = true
		a.trouble(t.file.name, err)
		return nil
	}
	a.noteRead(t.file.name)
	return content
}

func (a *analysis) noteRead(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.read = append(a.read, name)
}

// scan streams a file into its tally, and past also if that is not nil.
func (a *analysis) scan(ctx context.Context, in *scan.Input, t *tally, also func(*scan.Block)) error {
	result, err := a.lines.matcher.Scan(ctx, in, func(b *scan.Block) error {
		t.addBlock(b)
		a.nearest.read(b, t)
		if also != nil {
			also(b)
		}
		return nil
	})
	if result.Cut != nil {
		t.cut = true
		a.trouble(t.file.String(), result.Cut)
	}
	return err
}

func (a *analysis) count(t *tally, rank int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.totals.add(t, rank)
}

// cut notes that some conditions lack part of their input.
func (a *analysis) cut(which func(*node) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i, n := range a.slots {
		if n.op == opLine && which(n) {
			a.totals.slots[i].cut = true
		}
	}
}

// list returns the sorted names that match any of some globs, and the globs
// that could not be listed in full.
func (a *analysis) list(ctx context.Context, globs []string) (names, failed []string) {
	if a.run.Files == nil {
		return nil, nil
	}
	for _, glob := range slices.Compact(slices.Sorted(slices.Values(globs))) {
		found, err := a.run.Files.Glob(ctx, glob)
		if err != nil {
			a.trouble(glob, err)
			failed = append(failed, glob)
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names), failed
}

func (a *analysis) failed() bool { return a.run.Result == "" || a.run.Result == run.Failed }
