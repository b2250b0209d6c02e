package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/run"
)

// The files of a job are its log, and what it uploaded: each artifact as a
// directory artifacts/NAME and as an archive artifacts/NAME.zip, or, if it was
// uploaded unzipped, as the file artifacts/NAME.
const (
	logName      = "job.log"
	artifactsDir = "artifacts/"
)

const (
	// reportArtifacts names the artifacts in which reports are looked for, so that
	// a build's binaries are not downloaded for the purpose.
	reportArtifacts = artifactsDir + "*{[Tt]est,TEST,[Uu]nit,UNIT,[Rr]esult,[Rr]eport,[Ss]urefire,[Ss]pec,e2e,[Ll]og,[Oo]utput,artifact,trx,TRX,ctrf,CTRF}*"
	reportNames     = "{*.xml," + junit.OtherNames + "}"
)

var reportGlobs = []string{
	artifactsDir + reportNames,
	reportArtifacts + "/**/" + reportNames,
	reportArtifacts + "/**/" + junit.CTRFFolder,
	artifactsDir + "*{ctrf,CTRF}*/*.json", // an upload of that folder loses its name
}

// A JobRun is an Actions job as evidence. Its log and artifacts are fetched
// when they are asked for.
type JobRun struct {
	*run.Run
	files *jobFiles
}

// LogMissing reports whether the log was asked for and was not there. It can
// appear a little after a job ends; that of a lost runner never does.
func (j *JobRun) LogMissing() bool { return j.files.logMissing.Load() }

// Close discards the artifacts that were downloaded.
func (j *JobRun) Close() error {
	if ahead := j.files.ahead.Swap(nil); ahead != nil && ahead.err == nil {
		ahead.log.Close()
	}
	return j.files.artifacts.close()
}

// A JobOpener opens jobs of one attempt, and lists the run's artifacts once for them all.
type JobOpener struct {
	repo    *Repo
	run     WorkflowRun
	attempt []Job
	uploads *uploadList
	// SpareAnnotations leaves them unread where they only repeat the errors in the job's log.
	SpareAnnotations bool
}

// JobOpener returns an opener for w's attempt. Its jobs are needed to tell whose
// an artifact is; if they are nil they are listed when that arises.
func (r *Repo) JobOpener(w WorkflowRun, attempt []Job) JobOpener {
	return JobOpener{repo: r, run: w, attempt: attempt, uploads: &uploadList{repo: r, run: w.ID}}
}

// Open returns a job as evidence, at the cost of at most one call for its annotations.
func (o JobOpener) Open(ctx context.Context, job Job) (*JobRun, error) {
	r, w := o.repo, o.run
	files := &jobFiles{repo: r, jobID: job.ID}
	files.artifacts = &artifacts{repo: r, run: w, job: job, attempt: o.attempt, uploads: o.uploads}
	page := cmp.Or(job.URL, w.URL)
	evidence := &run.Run{
		Job:         job.Name,
		URL:         page,
		Result:      job.result(),
		FailedSteps: job.failedSteps(),
		Started:     job.Started,
		Finished:    job.Finished,
		Logs:        []run.Log{{Name: logName}},
		Reports:     slices.Clone(reportGlobs),
		Files:       files,
		// GitHub numbers lines within a step, and the log does not mark all steps.
		Link: func(string, int) string { return page },
	}
	if o.SpareAnnotations && job.endedByAStep() {
		log, err := r.jobLog(ctx, job.ID)
		if files.ahead.Store(&openedLog{log, err}); !errors.Is(err, ErrNotFound) {
			return &JobRun{evidence, files}, nil
		}
	}
	if job.Annotations == nil && evidence.Result == run.Failed {
		var err error
		job.Annotations, err = r.annotations(ctx, job.ID)
		if errors.Is(err, ErrRefused) {
			evidence.Notices = []run.Notice{{Text: "The job's annotations could not be read: that needs read access to checks."}}
		} else if err != nil {
			return nil, fmt.Errorf("opening job %q: %w", job.Name, err)
		}
	}
	evidence.Status = strings.Join(job.Annotations, "\n")
	return &JobRun{evidence, files}, nil
}

func (j Job) result() run.Result {
	switch sorted := SortJobs([]Job{j}); {
	case len(sorted.Failed) > 0:
		return run.Failed
	case len(sorted.Passed) > 0:
		return run.Passed
	case len(sorted.Running) > 0:
		return run.Pending
	}
	return run.Aborted
}

type jobFiles struct {
	repo       *Repo
	jobID      int64
	logMissing atomic.Bool
	ahead      atomic.Pointer[openedLog] // asked for before its first Open
	artifacts  *artifacts
}

type openedLog struct {
	log io.ReadCloser
	err error
}

func (f *jobFiles) Glob(ctx context.Context, pattern string) ([]string, error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("listing %s: %w", pattern, doublestar.ErrBadPattern)
	}
	names, err := f.artifacts.glob(ctx, pattern)
	if doublestar.MatchUnvalidated(pattern, logName) {
		names = append(names, logName)
	}
	slices.Sort(names)
	return names, err
}

func (f *jobFiles) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if name != logName {
		return f.artifacts.open(ctx, name)
	}
	opened := f.ahead.Swap(nil)
	if opened == nil {
		opened = &openedLog{}
		opened.log, opened.err = f.repo.jobLog(ctx, f.jobID)
	}
	missing := errors.Is(opened.err, ErrNotFound)
	if f.logMissing.Store(missing); missing {
		return nil, fmt.Errorf("GitHub has no log of this job: %w", fs.ErrNotExist)
	}
	return opened.log, opened.err
}

func (r *Repo) jobLog(ctx context.Context, jobID int64) (io.ReadCloser, error) {
	return r.download(ctx, get("/actions/jobs/{id}/logs", jobID))
}
