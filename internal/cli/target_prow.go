package cli

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
)

// maxRunning is how many of a job's latest runs are tried for one that has finished.
const maxRunning = 20

// openProw opens a run in a bucket or, given a job, its latest finished run.
func (p Process) openProw(ctx context.Context, address string) (*target, error) {
	buckets, place, err := p.bucketOf(address)
	if err != nil {
		return nil, err
	}
	var r *prow.Run
	if place.Kind != "" && place.Build == "" {
		r, err = latestFinished(ctx, buckets, place)
	} else {
		r, err = buckets.Open(ctx, place)
	}
	if err != nil {
		return nil, bucketError(place, err)
	}
	if r.Empty {
		return nil, badInput("there is no run at %s: check the address, or its artifacts may have expired", place.ID())
	}
	return prowTarget(r), nil
}

// bucketOf returns the place that a URL names, and a reader of that bucket alone.
func (p Process) bucketOf(address string) (*prow.Buckets, prow.Location, error) {
	place, err := prow.ParseURL(address)
	if errors.Is(err, prow.ErrLayout) {
		if folder, folderErr := prow.ParseFolder(address); folderErr == nil && folder.Path != "" {
			place, err = folder, nil
		}
	}
	if err != nil {
		return nil, place, inputError{err}
	}
	buckets, err := prow.NewBuckets([]string{place.Bucket}, p.Getenv)
	return buckets, place, err
}

func latestFinished(ctx context.Context, buckets *prow.Buckets, job prow.Location) (*prow.Run, error) {
	builds, err := buckets.Builds(ctx, job, maxRunning, "")
	if err != nil {
		return nil, err
	}
	for _, build := range builds {
		if r, err := buckets.Open(ctx, build); err != nil || r.HasFinished {
			return r, err
		}
	}
	return nil, badInput("there is no finished run of the job at %s", job.ID())
}

// bucketError gives the user a remedy, where they have one.
func bucketError(place prow.Location, err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission) && strings.HasPrefix(place.Bucket, "s3:"):
		return badInput("%w; for a private bucket set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", err)
	case errors.Is(err, fs.ErrPermission):
		return badInput("%w; for a private bucket set GOOGLE_APPLICATION_CREDENTIALS", err)
	case errors.Is(err, prow.ErrNotAllowed):
		return badInput("the index points to another bucket: %w; give that address to read it", err)
	case errors.Is(err, fs.ErrNotExist):
		return inputError{err}
	}
	return err
}

// prowTarget adapts a run of which nobody has told us more than its files do.
func prowTarget(r *prow.Run) *target {
	if r.Result == run.Pending {
		// A person who asks about such a run wants to know what is wrong so far.
		r.Result = run.Failed
		r.Notices = append(r.Notices, run.Notice{Text: "the run had not ended, and is judged as if it had failed", Matters: true})
	}
	t := &target{Run: r.Run, refs: r.Refs}
	if r.Location.Bucket != "" {
		t.id = r.Location.ID()
	}
	return t
}
