package store

// A Task is stored as one of River's jobs. The JSON here is part of the schema,
// and during a rolling upgrade the previous release reads it too.

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

var (
	waitingStates = []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateScheduled,
	}
	unfinishedStates = append([]rivertype.JobState{rivertype.JobStateRunning}, waitingStates...)
)

// taskArgs are a job's arguments. Those marked unique say which tasks are equal.
type taskArgs struct {
	Payload []byte `json:"payload"`
	Key     string `json:"key,omitempty"     river:"unique"`
	At      int64  `json:"at,omitempty"      river:"unique"` // in Unix milliseconds
	Follows int64  `json:"follows,omitempty" river:"unique"` // a job's ID
}

func (taskArgs) Kind() string { return "task" }

// taskLabels are a job's metadata. The times are by the Store's clock, whereas
// River's are by the real one.
type taskLabels struct {
	Group    string    `json:"group"`
	Key      string    `json:"key,omitempty"`
	Enqueued time.Time `json:"enqueued"`
	Due      time.Time `json:"due"`
	InLine   bool      `json:"in_line,omitempty"` // it is due, and snoozes until its group's turn
}

// labelsOf reads a job's labels. The first release wrote no times: its Due is zero,
// and River's own time says when the job was enqueued.
func labelsOf(job *rivertype.JobRow) (taskLabels, error) {
	labels := taskLabels{Enqueued: job.CreatedAt}
	err := json.Unmarshal(job.Metadata, &labels)
	return labels, wrap("reading a task's labels", err)
}

// relabel notes why a job that is being worked goes back to the queue. River
// stores that together with the job's outcome.
func relabel(ctx context.Context, due time.Time, inLine bool) error {
	return errors.Join(river.MetadataSet(ctx, "due", due), river.MetadataSet(ctx, "in_line", inLine))
}

// An attempt is one handing-out of a job.
type attempt struct {
	job int64
	at  int64 // in Unix microseconds
}

func lastAttempt(job *rivertype.JobRow) attempt {
	if job.AttemptedAt == nil {
		return attempt{job: job.ID}
	}
	return attempt{job.ID, job.AttemptedAt.UnixMicro()}
}

// lastWorker returns the ID of the process that took the job last, or "".
func lastWorker(job *rivertype.JobRow) string {
	if len(job.AttemptedBy) == 0 {
		return ""
	}
	return job.AttemptedBy[len(job.AttemptedBy)-1]
}
