package prow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/citriage/ci-triage/internal/run"
)

// The files that Prow keeps at the top of a run.
const (
	buildLog     = "build-log.txt"
	startedFile  = "started.json"
	finishedFile = "finished.json"
	prowJobFile  = "prowjob.json"
)

// parallelReads is how many requests one step of reading a run has in flight.
const parallelReads = 8

// A Run is a run with what only Prow knows of it. Result is empty if no file
// gives one; a caller that has heard from Prow should call SetStatus.
type Run struct {
	*run.Run
	Metadata
	// Location is where the run is stored, never an Index entry. For a directory
	// it is where prowjob.json says that the run came from, or zero.
	Location Location

	// Artifacts may trail the news of a run's end, or never come.
	HasFinished bool // finished.json has arrived
	HasLog      bool // a build log has
	Empty       bool // nothing of a run has
}

// OpenDir reads a run that was copied to a directory. A directory that is not
// laid out as Prow's is taken to hold logs and test reports.
func OpenDir(ctx context.Context, dir fs.FS) (*Run, error) {
	r, job, err := read(ctx, run.FS(dir))
	if err != nil {
		return nil, err
	}
	if l, err := ParseURL(job.Status.URL); err == nil && l.Build != "" {
		r.place(l)
	}
	return r, nil
}

func (r *Run) place(l Location) {
	r.Location, r.URL, r.Link = l, l.URL(), l.link
	r.Job = cmp.Or(l.Job, r.Job)
}

// read finds a run's metadata, logs and reports, wherever its files are kept.
// A file that cannot be read becomes a notice, unless trying again may help.
func read(ctx context.Context, files run.Files) (*Run, prowJob, error) {
	r := &Run{Run: &run.Run{Files: files}}
	top, err := topFiles(ctx, files)
	if err != nil {
		return nil, prowJob{}, err
	}
	job, err := r.readMetadata(ctx, top)
	if err != nil {
		return nil, prowJob{}, err
	}
	for _, name := range buildLogs(top) {
		r.Logs = append(r.Logs, run.Log{Name: name})
	}
	r.HasLog = len(r.Logs) > 0
	if err := r.findArtifacts(ctx, top); err != nil {
		return nil, prowJob{}, err
	}
	return r, job, nil
}

// topFiles lists the top of a run. In a bucket that may be read but not listed,
// it tries the names that Prow uses.
func topFiles(ctx context.Context, files run.Files) ([]string, error) {
	top, listErr := files.Glob(ctx, "*")
	if !errors.Is(listErr, fs.ErrPermission) {
		return top, listErr
	}
	for _, name := range []string{buildLog, startedFile, finishedFile, prowJobFile} {
		if file, err := files.Open(ctx, name); err == nil {
			file.Close()
			top = append(top, name)
		} else if mayClear(ctx, err) {
			return nil, err
		}
	}
	if len(top) == 0 {
		return nil, listErr
	}
	return top, nil
}

// mayClear reports whether err says nothing lasting about the run.
func mayClear(ctx context.Context, err error) bool {
	return err != nil && (errors.Is(err, run.ErrUnavailable) || ctx.Err() != nil)
}

func (r *Run) readMetadata(ctx context.Context, top []string) (prowJob, error) {
	var (
		start started
		end   finished
		job   prowJob
	)
	readers := []struct {
		name string
		read func() error
		err  error
	}{
		{name: startedFile, read: func() (err error) { start, err = readJSON[started](ctx, r.Files, startedFile); return err }},
		{name: finishedFile, read: func() (err error) { end, err = readJSON[finished](ctx, r.Files, finishedFile); return err }},
		{name: prowJobFile, read: func() (err error) { job, err = readJSON[prowJob](ctx, r.Files, prowJobFile); return err }},
	}
	var group errgroup.Group
	for i := range readers {
		if reader := &readers[i]; slices.Contains(top, reader.name) {
			group.Go(func() error {
				if reader.err = reader.read(); mayClear(ctx, reader.err) {
					return reader.err
				}
				return nil
			})
		}
	}
	if err := group.Wait(); err != nil {
		return prowJob{}, err
	}

	r.describe(start, end, job)
	r.HasFinished = slices.Contains(top, finishedFile)
	for _, reader := range readers {
		if reader.err != nil {
			r.notice(reader.name == finishedFile && r.Result == "", "%s could not be read: %v", reader.name, reader.err)
		}
	}
	if !r.HasFinished && slices.Contains(top, startedFile) {
		r.notice(false, "%s is missing: the job is still running, or its pod was lost", finishedFile)
	}
	return job, nil
}

func (r *Run) describe(start started, end finished, job prowJob) {
	r.Job, r.Metadata = job.Spec.Job, job.metadata()
	r.Refs = cmp.Or(r.Refs, start.refs())
	r.Started = cmp.Or(start.Timestamp.Time, job.Status.StartTime)
	r.Finished = cmp.Or(end.Timestamp.Time, job.Status.CompletionTime)

	// prowjob.json knows why a pod was stopped, but may lag behind finished.json.
	r.Result = end.result()
	switch status := ReadStatus(job.Status.State, job.Status.Description); {
	case job.Status.State == "":
	case status.Result == run.Pending:
		r.Result = cmp.Or(r.Result, run.Pending)
	case status.Result != run.Passed || r.Result != run.Failed:
		r.Result, r.Status = status.Result, status.Text
	}
}

func (r *Run) notice(matters bool, format string, args ...any) {
	r.Notices = append(r.Notices, run.Notice{Text: fmt.Sprintf(format, args...), Matters: matters})
}

// buildLogs picks the build log, or with several containers the log of each.
// The one named "test" is Prow's default, and comes first.
func buildLogs(names []string) []string {
	var main, others []string
	for _, name := range names {
		plain := strings.TrimSuffix(name, ".gz")
		switch {
		case plain != name && slices.Contains(names, plain):
		case plain == buildLog, plain == "test-"+buildLog:
			main = append(main, name)
		case strings.HasSuffix(plain, "-"+buildLog):
			others = append(others, name)
		}
	}
	return append(main, others...)
}

// Contradicts is [Metadata.Contradicts], but where the path could well be another
// repository's, a run that has started must also name this one.
func (r *Run) Contradicts(repo string, pull int) bool {
	return r.Metadata.Contradicts(repo, pull) || r.Refs.Repo == "" && !r.Started.IsZero() && r.Location.mayBeAnothers(repo)
}
