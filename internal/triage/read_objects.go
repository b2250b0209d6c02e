package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cluster"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/parallel"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// maxStateFiles allows for a job with a few clusters.
	maxStateFiles = 16
	// maxTroubled bounds the objects in trouble that are kept of one file.
	maxTroubled = 2000
)

// readObjects reads the cluster's objects, for the rules that may still hold and, after
// a stall, for their own sake. It returns those in trouble, not yet masked.
func (r *reader) readObjects(ctx context.Context, in match.Input) ([]verdict.ObjectState, error) {
	wanted := r.judge.rules.Wanted(in, match.Objects, r.focus)
	asked, failed := r.list(ctx, wanted.Globs())
	for _, glob := range failed {
		r.totals.MissGlob(glob)
	}
	var state []string
	if len(in.Failures) > 0 && in.Situation.Stalled {
		state = r.listState(ctx)
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(asked, state))))
	troubled := make([][]verdict.ObjectState, len(names))
	var tasks []func() error
	for i, name := range names {
		tasks = append(tasks, func() error {
			tally := r.judge.rules.NewTally(match.File{Name: name, Objects: true})
			defer r.totals.Add(tally, i)
			err := r.eachObject(ctx, name, func(o cluster.Object) {
				tally.AddObject(o)
				if s, ok := cluster.Trouble(o, in.Situation.Goal); ok && slices.Contains(state, name) && len(troubled[i]) < maxTroubled {
					s.Log = verdict.LogPlace{File: name, Line: o.Line}
					troubled[i] = append(troubled[i], s.Clone())
				}
			})
			if tally.Cut = err != nil; tally.Cut {
				r.noteState(name, err, slices.Contains(asked, name))
			}
			return ctx.Err()
		})
	}
	err := parallel.Run(tasks...)
	r.totals.Finish(wanted)
	return slices.Concat(troubled...), err
}

func (r *reader) listState(ctx context.Context) (names []string) {
	for _, glob := range r.judge.signs.StateGlobs() {
		if r.run.Files == nil {
			break
		}
		found, err := r.run.Files.Glob(ctx, glob)
		if names = append(names, found...); err != nil {
			r.noteState(glob, err, false)
		}
	}
	return names[:min(len(names), maxStateFiles)]
}

// noteState notes trouble with objects. The verdict does not rest on those that no rule asked for.
func (r *reader) noteState(what string, err error, asked bool) {
	r.journal.note(run.Notice{Text: fmt.Sprintf("%s: %v", what, err), Matters: asked || errors.Is(err, run.ErrUnavailable)}, err)
}

func (r *reader) eachObject(ctx context.Context, name string, visit func(cluster.Object)) error {
	content, err := r.run.Files.Open(ctx, name)
	if err != nil {
		return err
	}
	defer content.Close()
	r.journal.noteRead(name)
	return cluster.Read(scan.Cancelable(ctx, scan.Open(content, &r.budget)), visit)
}
