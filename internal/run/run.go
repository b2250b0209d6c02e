// Package run is the vocabulary that sources and judges share: a job run, its
// artifacts, and a place in one of them.
package run

import (
	"context"
	"io"
	"time"
)

// Limits on what one run may make us read.
const (
	MaxFileBytes = 4 << 30 // one artifact, unpacked
	MaxRunBytes  = 8 << 30 // all artifacts of a run, unpacked
	MaxEntries   = 100_000 // objects in a listing, or entries in an archive
)

// Result says how a run ended.
type Result string

// The ways a run can end. An aborted run was stopped by a person or by a newer
// run, so it is not a failure.
const (
	Failed  Result = "failed"
	Passed  Result = "passed"
	Aborted Result = "aborted"
	Pending Result = "pending"
)

// A Run is one execution of a CI job, as its CI system describes it.
type Run struct {
	Job    string
	URL    string // the page that a person would open; may be empty
	Result Result // empty means that there was no metadata, and counts as Failed
	// Status is what the CI system says of the ending: Prow's description, or
	// an Actions job's annotations, one to a line.
	Status            string
	FailedSteps       []string  // names, in order, where the CI system lists them
	Started, Finished time.Time // zero if unknown

	Logs    []Log    // the job's own logs, the main one first
	Reports []string // globs of the JUnit files
	Files   Files
	// Link returns the address of a line of an artifact, or "". It may be nil.
	Link    func(file string, line int) string
	Notices []Notice // what the source could not read
}

// A Log is one of a job's own logs.
type Log struct {
	Name string
	// Step names the failed step whose whole output this file is. It is empty
	// for a log of the job as a whole.
	Step string
}

// Files gives access to a run's artifacts. Names are slash-separated and
// relative to the run. Implementations are safe for concurrent use.
type Files interface {
	// Glob returns the sorted names that match a doublestar pattern. With an
	// error it returns the names found until then.
	Glob(ctx context.Context, pattern string) ([]string, error)
	// Open returns an artifact's bytes as stored, which may be compressed.
	// The error for a missing one wraps fs.ErrNotExist.
	Open(ctx context.Context, name string) (io.ReadCloser, error)
}

// A Line is a place in an artifact, with its cleaned text.
type Line struct {
	File   string `json:"file"`
	Number int    `json:"line"` // from 1, counting \n in the unpacked file; 0 if not from a file
	Text   string `json:"text"`
	URL    string `json:"url,omitempty"`
}

// A Notice says that something was unreadable, skipped or cut.
type Notice struct {
	Text    string
	Matters bool // the verdict could differ had it been read
}
