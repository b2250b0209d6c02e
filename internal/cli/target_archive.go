package cli

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/citriage/ci-triage/internal/logarchive"
	"github.com/citriage/ci-triage/internal/prow"
)

// openLogArchive returns the jobs that failed in an Actions run's logs, or those
// called job. It returns none if dir holds something else.
func openLogArchive(ctx context.Context, path string, dir fs.FS, job string) ([]*target, error) {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	archive, err := logarchive.Open(ctx, dir, filepath.Base(path), prow.FolderReports())
	if archive == nil && err == nil {
		archive, err = logarchive.Open(ctx, withoutWrapper(dir), filepath.Base(path), prow.FolderReports())
	}
	if archive == nil || err != nil {
		return nil, err
	}
	jobs := archive.Failed()
	if job != "" && len(archive.Jobs) > 1 {
		if jobs = archive.Named(job); len(jobs) == 0 {
			return nil, badInput("the archive has no job %q, only %s", job, logarchive.Names(archive.Jobs))
		}
	}
	var targets []*target
	for _, r := range jobs {
		targets = append(targets, &target{Run: r, inArchive: true})
	}
	return targets, nil
}
