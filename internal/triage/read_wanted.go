package triage

import (
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/parallel"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
)

// readWanted reads the files and then the archives that rules name, each only
// for the rules that may still hold.
func (r *reader) readWanted(ctx context.Context, in match.Input) error {
	for _, source := range []match.Source{match.NamedFiles, match.Archives} {
		wanted := r.judge.rules.Wanted(in, source, r.focus)
		names, failed := r.list(ctx, wanted.Globs())
		for _, glob := range failed {
			r.totals.MissGlob(glob)
		}
		var tasks []func() error
		firstRank := len(r.run.Logs) + len(r.journal.filesRead())
		for i, name := range names {
			switch {
			case source == match.Archives:
				tasks = append(tasks, func() error { return r.readArchive(ctx, name, firstRank+i, wanted) })
			case !slices.ContainsFunc(r.run.Logs[:min(len(r.run.Logs), maxOwnLogs)], func(l run.Log) bool { return l.Name == name }):
				tasks = append(tasks, func() error { return r.readFile(ctx, name, firstRank+i) })
			}
		}
		if err := parallel.Run(tasks...); err != nil {
			return err
		}
		r.totals.Finish(wanted)
	}
	return nil
}

func (r *reader) readFile(ctx context.Context, name string, rank int) error {
	file := match.File{Name: name}
	tally := r.judge.rules.NewTally(file)
	defer r.totals.Add(tally, rank)
	content := r.open(ctx, name)
	if tally.Cut = content == nil; tally.Cut {
		return nil
	}
	defer content.Close()
	return r.scan(ctx, file, scan.Open(content, &r.budget), tally, nil)
}

func (r *reader) readArchive(ctx context.Context, archive string, rank int, wanted match.Wanted) error {
	content := r.open(ctx, archive)
	if content == nil {
		r.totals.MissArchive(archive)
		return ctx.Err()
	}
	defer content.Close()
	want := func(name string) bool { return wanted.Reads(match.File{Name: name, Archive: archive}) }
	err := scan.Walk(ctx, content, &r.budget, want, func(name string, in *scan.Input) error {
		file := match.File{Name: name, Archive: archive}
		tally := r.judge.rules.NewTally(file)
		defer r.totals.Add(tally, rank)
		return r.scan(ctx, file, in, tally, nil)
	})
	if err != nil {
		r.journal.noteTrouble(archive, err)
		r.totals.MissArchive(archive)
	}
	return ctx.Err()
}
