package pull

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Alike stands in a packed state for a verdict that is another job's but for where
// its log says so. The legs of a matrix thus take the room of one.
type Alike struct {
	Job   string    `json:"job"` // the Key of the one that keeps the verdict
	Cause *run.Line `json:"cause,omitempty"`
}

// gist is equal for verdicts that differ only in their evidence. It is empty if that cannot be told.
func gist(v *verdict.Verdict) string {
	if v == nil || v.Fingerprint == "" || v.Rollback != nil || v.Cluster != nil || v.Stopped != nil {
		return ""
	}
	all := fmt.Sprintln(v.Fingerprint, v.Class, v.Retest, v.Reason, v.Blame, v.Phase, v.Notices)
	for _, f := range v.Causes() {
		all += fmt.Sprintln(f.Rule, f.Title, f.Regression)
	}
	for _, f := range v.Failures {
		all += fmt.Sprintln(f.TestID(), f.Rule, f.Location, f.Sighting().Fingerprints())
	}
	return all
}

// shareVerdicts leaves each verdict with the first job by name that has it, whose evidence the comment shows.
func shareVerdicts(jobs []*Job) {
	keepers := map[[2]string]*Job{}
	for _, job := range slices.SortedStableFunc(slices.Values(jobs), func(a, b *Job) int { return cmp.Compare(a.Name, b.Name) }) {
		key := [2]string{gist(job.Verdict), gist(job.Weighed)}
		if keeper := keepers[key]; keeper != nil && key[0] != "" && job.Verdict.Job == job.Name {
			job.Alike, job.Verdict, job.Weighed = &Alike{keeper.Key, job.Verdict.Cause}, nil, nil
		} else if keeper == nil {
			keepers[key] = job
		}
	}
}

// unshareVerdicts undoes shareVerdicts, but for the lines around each cause.
func (s *State) unshareVerdicts() {
	for _, job := range s.Jobs {
		if job.Alike == nil {
			continue
		}
		if keeper := s.Job(job.Alike.Job); keeper != nil {
			job.Verdict, job.Weighed = job.adapted(keeper.Verdict), job.adapted(keeper.Weighed)
		}
		job.Alike = nil
	}
}

// adapted returns another job's verdict with this one's name and cause, and without the other's lines.
func (j *Job) adapted(v *verdict.Verdict) *verdict.Verdict {
	if v == nil {
		return nil
	}
	c := *v
	c.Job, c.Cause, c.Excerpt = j.Name, j.Alike.Cause, nil
	c.Findings = slices.Clone(c.Findings)
	for i := range c.Findings {
		c.Findings[i].Evidence = nil
	}
	return &c
}
