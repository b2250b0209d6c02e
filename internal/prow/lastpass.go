package prow

import (
	"context"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	// maxRunsWalked bounds the search for a pass. Nothing indexes results, so each run costs two reads.
	maxRunsWalked = 10
	// maxPassAge keeps the listing short: a busy job has many thousands of runs.
	maxPassAge = 7 * 24 * time.Hour
	// snowflakeTimeShift is where a build id has its milliseconds.
	snowflakeTimeShift = 22
)

// LastPass returns the latest passing run of a presubmit's job on another pull
// request of the same repository and base branch, or nil. That run tested
// someone's change, which may never have been accepted.
func (b *Buckets) LastPass(ctx context.Context, failed *Run) (*Run, error) {
	own := failed.Location
	if own.Kind != Presubmit {
		return nil, nil
	}
	prefix, _, _ := strings.Cut(own.Path, "pr-logs/pull/")
	index := Location{Bucket: own.Bucket, Path: path.Join(prefix, "pr-logs/directory", own.Job), Kind: Index, Job: own.Job, deck: own.deck, gcsweb: own.gcsweb}
	entries, err := b.Builds(ctx, index, maxRunsWalked, buildBefore(own.Build, maxPassAge))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Build == own.Build {
			continue
		}
		r, err := b.openIfPassed(ctx, entry, own)
		if mayClear(ctx, err) {
			return nil, err
		}
		if r != nil && r.Result == run.Passed && r.Refs.BaseRef == failed.Refs.BaseRef {
			return r, nil
		}
	}
	return nil, nil
}

// openIfPassed opens the run of an index entry, unless it did not pass, or is
// another repository's or the same pull request's as own.
func (b *Buckets) openIfPassed(ctx context.Context, entry, own Location) (*Run, error) {
	l, err := b.follow(ctx, entry)
	if err != nil || l.Kind != Presubmit || l.repoPart != own.repoPart || l.Pull == own.Pull {
		return nil, err
	}
	files, err := b.folder(ctx, l)
	if err != nil {
		return nil, err
	}
	if end, err := readJSON[finished](ctx, files, finishedFile); err != nil || end.result() != run.Passed {
		return nil, err
	}
	return b.Open(ctx, l)
}

// buildBefore returns the id that a build would have had some time before
// another, or "" if ids do not tell the time.
func buildBefore(build string, d time.Duration) string {
	id, err := strconv.ParseInt(build, 10, 64)
	if err != nil || len(build) != snowflakeDigits {
		return ""
	}
	return strconv.FormatInt(id-d.Milliseconds()<<snowflakeTimeShift, 10)
}
