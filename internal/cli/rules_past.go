package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
)

// A pastRun is a run to backtest, not yet opened.
type pastRun struct {
	name string
	open func(context.Context) (*target, error)
}

// pastRuns returns the runs that an address stands for.
func (p Process) pastRuns(ctx context.Context, address string, o backtestOptions) ([]pastRun, error) {
	if address == "-" {
		return nil, badInput("backtest reads each run twice; save standard input to a file")
	}
	if job, err := prow.ParseURL(address); err == nil && job.Build == "" {
		return p.lastRuns(ctx, address, o.last)
	}
	var runs []pastRun
	for _, name := range runsIn(address) {
		runs = append(runs, pastRun{name, func(ctx context.Context) (*target, error) { return p.openTarget(ctx, name, o.job) }})
	}
	if info, err := os.Stat(address); err != nil || len(runs) > 1 || !info.IsDir() && !info.Mode().IsRegular() {
		return runs, nil //nolint:nilerr // a URL, or left for openTarget to complain of
	}
	// The logs of an Actions run may hold several jobs that failed.
	targets, err := p.openTargets(ctx, runs[0].name, o.job, true)
	if err != nil {
		return nil, err
	}
	if !targets[0].inArchive {
		targets[0].Close()
		return runs, nil
	}
	runs = nil
	for _, t := range targets {
		runs = append(runs, pastRun{address + ": " + t.Job, func(context.Context) (*target, error) { return t, nil }})
	}
	return runs, nil
}

// runFiles matches the files that mark a run's directory.
const runFiles = "{*build-log.txt*,started.json,finished.json,prowjob.json}"

// runsIn returns the runs in a directory of runs, or else the address alone.
func runsIn(address string) []string {
	// An address that cannot be listed is left for openTarget to complain of.
	own, _ := doublestar.Glob(os.DirFS(address), runFiles)
	below, _ := doublestar.Glob(os.DirFS(address), "*/"+runFiles)
	if len(own) > 0 || len(below) == 0 {
		return []string{address}
	}
	for i, name := range below {
		below[i] = filepath.Join(address, filepath.Dir(name))
	}
	slices.Sort(below)
	return slices.Compact(below)
}

// lastRuns returns a Prow job's last n runs, newest first.
func (p Process) lastRuns(ctx context.Context, address string, n int) ([]pastRun, error) {
	buckets, job, err := p.bucketOf(address)
	if err != nil {
		return nil, err
	}
	builds, err := buckets.Builds(ctx, job, n, "")
	if err != nil {
		return nil, bucketError(job, err)
	}
	if len(builds) == 0 {
		return nil, badInput("there are no runs at %s: check the address", job.ID())
	}
	runs := make([]pastRun, len(builds))
	for i, build := range builds {
		runs[i] = pastRun{build.URL(), func(ctx context.Context) (*target, error) {
			r, err := buckets.Open(ctx, build)
			if err != nil {
				return nil, bucketError(build, err)
			}
			if !r.HasFinished {
				r.Result = run.Pending
			}
			return &target{Run: r.Run}, nil
		}}
	}
	return runs, nil
}
