package pull

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/matrix"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Job is a CI job that failed on the head commit, with its latest failed run.
type Job struct {
	Key      string   `json:"key"` // the same for every run of the job
	Name     string   `json:"name"`
	Standing Standing `json:"standing"`
	Run      string   `json:"run"`
	URL      string   `json:"url,omitempty"`
	// Record is the run's id in history. It differs from Run for an Actions job,
	// whose one execution reappears in each later attempt that does not rerun it.
	Record string `json:"record,omitempty"`
	// Began is when what the run tests was checked out: for a rerun on Actions, by its first attempt.
	Began    time.Time `json:"began,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Optional bool      `json:"optional,omitempty"`
	// SumsUp says that the job is a gate, whose output shows no failure of its own.
	SumsUp bool `json:"sums_up,omitempty"`
	// Gate is set in the states of earlier releases, which went by the name alone.
	Gate bool `json:"gate,omitempty"`
	// Ignored jobs get no row, but a rerun must still not sweep them up.
	Ignored bool `json:"ignored,omitempty"`

	// Exactly one of these is set.
	Prow    *ProwRun    `json:"prow,omitempty"`
	Actions *ActionsRun `json:"actions,omitempty"`

	// Verdict is on the run alone. It is nil until the run is judged.
	Verdict *verdict.Verdict `json:"verdict,omitempty"`
	// Weighed is Verdict in the light of history, as of the last pass, or nil.
	// Stamp says which history that was, where asking again is dear.
	Weighed *verdict.Verdict `json:"weighed,omitempty"`
	Stamp   string           `json:"stamp,omitempty"`
	// Alike is set, instead of Verdict and Weighed, only while the state is packed.
	Alike *Alike `json:"alike,omitempty"`
	// Headline is the verdict in a few words. It outlives Verdict in a comment's state.
	Headline string `json:"headline,omitempty"`
	// Waiting is when the run's artifacts were first found missing or out of
	// reach. While it is set, the run is judged again from time to time.
	Waiting time.Time `json:"waiting,omitzero"`
	Mark    *Mark     `json:"mark,omitempty"`
	// Request is a person's wish for a retest that has yet to be granted or refused.
	Request Request `json:"request,omitzero"`
	// Held says that an outage has held this run's retest.
	Held bool `json:"held,omitempty"`
}

// Standing says what has become of a job since it failed.
type Standing string

// The standings.
const (
	Failing    Standing = "failing"
	Running    Standing = "running"
	Passed     Standing = "passed"
	Overridden Standing = "overridden"
	Stopped    Standing = "stopped" // its next run was aborted
)

// A ProwRun is a failed run as its commit status told of it.
type ProwRun struct {
	StatusID int64  `json:"status_id,omitempty"`
	Context  string `json:"context"`
	TestName string `json:"test_name,omitempty"` // for /test NAME; empty if there is no safe one
}

// An ActionsRun is a failed job of a workflow run.
type ActionsRun struct {
	Workflow   string    `json:"workflow"` // the same for every run of the workflow on one kind of event
	WorkflowID int64     `json:"workflow_id,omitempty"`
	Title      string    `json:"title"` // the workflow's name
	Attempt    Attempt   `json:"attempt"`
	JobID      int64     `json:"job_id"`
	Started    time.Time `json:"started,omitzero"`
	Ended      time.Time `json:"ended,omitzero"` // like Started, by the runner's clock
	MergeQueue bool      `json:"merge_queue,omitempty"`
	// HeadOnly says that the run tests the head, and not its merge with the base branch.
	HeadOnly bool `json:"head_only,omitempty"`
	// Unfinished says that other jobs of the run were still going, so it cannot be rerun yet.
	Unfinished bool `json:"unfinished,omitempty"`
	// Only lists what sets a leg of a matrix apart from all that passed, such as "Windows".
	Only []string `json:"only,omitempty"`
}

// A Request is a person's wish to retest a job now. The zero value is none.
type Request struct {
	By         string `json:"by"`
	Maintainer bool   `json:"maintainer,omitempty"` // others stay within the budget
}

// A Mark is a maintainer's correction of a verdict.
type Mark struct {
	Class rules.Class `json:"class"`
	Issue string      `json:"issue,omitempty"`
	By    string      `json:"by"`
	// These are as in a verdict.Mark, and set only on one that was remembered.
	Bug        *verdict.Bug `json:"-"`
	Regression bool         `json:"-"`
}

// Clone returns a job that can be changed without changing j. Verdicts and
// marks are shared, since they are only ever replaced.
func (j *Job) Clone() *Job {
	c := *j
	if j.Prow != nil {
		c.Prow = new(*j.Prow)
	}
	if j.Actions != nil {
		c.Actions = new(*j.Actions)
	}
	return &c
}

// Over reports whether the job's failure no longer stands: it is neither failing nor running again.
func (j *Job) Over() bool { return j.Standing != Failing && j.Standing != Running }

// SetVerdict gives the job a verdict.
func (j *Job) SetVerdict(v *verdict.Verdict) {
	const longest = 160
	j.Verdict, j.Weighed, j.Headline = v, nil, ""
	if lead, ok := v.Lead(); ok {
		j.Headline = lead.Title
	} else if v.Cause != nil {
		j.Headline = v.Cause.Text
	}
	j.Headline = clip.Ellipsis(j.Headline, longest)
}

// Judged returns the verdict, weighed if it has been.
func (j *Job) Judged() *verdict.Verdict { return cmp.Or(j.Weighed, j.Verdict) }

// Marked returns the mark on this run, else the one remembered for its failures, else nil.
func (j *Job) Marked() *Mark {
	if j.Mark == nil && j.Weighed != nil {
		if m, ok := j.Weighed.Marked(); ok {
			return &Mark{Class: m.Class, Issue: m.Issue, By: m.By, Bug: m.Bug, Regression: m.Regression}
		}
	}
	return j.Mark
}

// AsWeighed returns a copy for showing, whose Verdict and Mark take in history.
func (j *Job) AsWeighed() *Job {
	c := j.Clone()
	c.Verdict, c.Mark = j.Judged(), j.Marked()
	return c
}

// Class returns the job's class, as corrected.
func (j *Job) Class() rules.Class {
	switch mark := j.Marked(); {
	case mark != nil:
		return mark.Class
	case j.Verdict != nil:
		return j.Verdict.Class
	}
	return rules.Unknown
}

// Causes returns the findings that explain the failure, unless a maintainer
// has given it another class.
func (j *Job) Causes() []verdict.Finding {
	if j.Verdict == nil || j.Class() != j.Verdict.Class {
		return nil
	}
	return j.Judged().Causes()
}

// Rules returns the ids of the rules and learned causes that a retest would rest on, whatever the job's mark.
func (j *Job) Rules() []string {
	if j.Verdict == nil {
		return nil
	}
	return j.Judged().RetestCauses()
}

// BlamesChange reports whether only a new push can mend the job.
func (j *Job) BlamesChange() bool {
	return j.Verdict != nil && j.Class() == rules.Code && j.Judged().BlamesChange()
}

// DeservesRetest reports whether rules or history ask for a retest. A mark on
// this very run can withdraw that, but does not grant it: a maintainer who wants
// a retest now asks for one.
func (j *Job) DeservesRetest() bool {
	if j.Mark != nil {
		return j.Verdict != nil && j.Verdict.Retest && (j.Mark.Class == rules.Flake || j.Mark.Class == rules.Infra)
	}
	return j.Verdict != nil && j.Judged().Retest
}

// InMergeQueue reports whether the job ran on a merge queue's commit.
func (j *Job) InMergeQueue() bool { return j.Actions != nil && j.Actions.MergeQueue }

// names returns what a person might call the job.
func (j *Job) names() []string {
	names := []string{j.Name}
	if j.Verdict != nil {
		names = append(names, j.Verdict.Job)
	}
	if j.Prow != nil {
		names = append(names, j.Prow.Context, j.Prow.TestName, j.Prow.Context[strings.LastIndex(j.Prow.Context, "/")+1:])
	}
	if j.Actions != nil {
		names = append(names, j.Actions.Title+" / "+j.Name)
	}
	return names
}

func sameName(name, typed string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(name), " "), typed)
}

func (j *Job) goesBy(typed string) bool {
	return slices.ContainsFunc(j.names(), func(name string) bool { return sameName(name, typed) })
}

// Failed returns the failing jobs that have a row and go by a name, in any
// letter case, or else the legs of that matrix. The empty name stands for them all.
func (s *State) Failed(name string) []*Job {
	named := func(j *Job) bool { return name == "" || j.goesBy(name) }
	if !slices.ContainsFunc(s.Shown(), named) {
		named = func(j *Job) bool { return sameName(matrix.Name(j.Name), name) }
	}
	return slices.DeleteFunc(s.Shown(), func(j *Job) bool { return j.Standing != Failing || !named(j) })
}

// Markable is Failed, but takes a matrix's name only if its legs fail alike. A mark
// is remembered, and one that was meant for a flake must not excuse another leg's fault.
func (s *State) Markable(name string) []*Job {
	jobs := s.Failed(name)
	differs := func(j *Job) bool {
		return !j.goesBy(name) && (gist(j.Verdict) == "" || gist(j.Verdict) != gist(jobs[0].Verdict))
	}
	if slices.ContainsFunc(jobs, differs) {
		return nil
	}
	return jobs
}
