// Package pull holds what is known of one pull request between events. Its
// JSON form is stored, in the database or in our comment, so fields are only
// ever added.
package pull

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// Bounds on what one pull request's state remembers.
const (
	maxRetests  = 1000
	maxAnswered = 100
	maxMarks    = 100
)

// State is the bot's memory of a pull request.
type State struct {
	Version int    `json:"version"`
	Head    string `json:"head,omitempty"`
	// Jobs are those that failed on Head, at any time, in the order noticed.
	Jobs []*Job `json:"jobs,omitempty"`
	// Examined holds, by ActionsRun.Workflow, the latest attempt that Jobs reflects in full.
	Examined map[string]Attempt `json:"examined,omitempty"`
	// Retests outlive Head, so that pushing an old commit again refills no budget.
	Retests  []Retest `json:"retests,omitempty"`
	PausedBy string   `json:"paused_by,omitempty"`
	// PauseSetAt is the comment that last paused or resumed: a late, older one must not undo it.
	PauseSetAt int64 `json:"pause_set_at,omitempty"`
	// Lost says that the state before this one could not be read.
	Lost bool `json:"lost,omitempty"`
	// Due says that a later pass is needed even if no news comes.
	Due      bool      `json:"due,omitempty"`
	Applied  []int64   `json:"applied,omitempty"`  // comments whose commands have changed this state
	Answered []int64   `json:"answered,omitempty"` // and those that have had their reaction and reply too
	Proposal *Proposal `json:"proposal,omitempty"` // nil until Head's changed files have been looked at
	// Changed is nil until Head's changed files have been listed.
	Changed *verdict.ChangedFiles `json:"changed,omitempty"`
	// Marks are those made here, by fingerprint. They outlive Head: with no
	// database, other pull requests find them in this state.
	Marks map[string]verdict.Mark `json:"marks,omitempty"`
	// Closed says that the last pass found the pull request closed.
	Closed bool `json:"closed,omitempty"`
	// Unfinished says that the last pass did not get to the end of its writes.
	Unfinished bool    `json:"unfinished,omitempty"`
	Comment    Comment `json:"comment,omitzero"`
	// Doubted is when a write last failed in such a way that it may yet land.
	Doubted time.Time `json:"doubted,omitzero"`
}

// An Attempt names one attempt of a workflow run.
type Attempt struct {
	Run    int64 `json:"run"`
	Number int   `json:"number"`
}

// Before reports whether a began before b, of the same workflow.
func (a Attempt) Before(b Attempt) bool {
	return a.Run < b.Run || a.Run == b.Run && a.Number < b.Number
}

// Comment is what is known of our comment.
type Comment struct {
	ID     int64  `json:"id,omitempty"`
	URL    string `json:"url,omitempty"`
	Digest string `json:"digest,omitempty"` // of the body last written
	// Creating is set before the comment is created: if it is still set
	// afterwards, the write may or may not have happened.
	Creating time.Time `json:"creating,omitzero"`
}

// A Proposal is the result of checking the rule file as a pull request would leave it.
type Proposal struct {
	File     string   `json:"file,omitempty"` // empty if the pull request leaves the rules alone
	Rules    int      `json:"rules,omitempty"`
	Examples int      `json:"examples,omitempty"`
	Errors   []string `json:"errors,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Retest is an entry in the ledger of retests. It is written before the
// retest is sent.
type Retest struct {
	Head string `json:"head"`
	Job  string `json:"job"` // a Job's Key
	Run  string `json:"run"` // the failed run
	// Call is shared by the jobs that one request reruns. Calls are what the
	// budget of a commit counts.
	Call    string    `json:"call"`
	Ordinal int       `json:"ordinal"` // among the job's retests on this head, from 1
	At      time.Time `json:"at,omitzero"`
	By      string    `json:"by,omitempty"` // who asked; empty if it was automatic
	Outcome Outcome   `json:"outcome"`
}

// Outcome says what became of the intent to retest.
type Outcome string

// The outcomes.
const (
	Intended Outcome = "intended" // perhaps sent, perhaps not
	Sent     Outcome = "sent"
	Refused  Outcome = "refused" // GitHub will not rerun it
)

// MoveTo starts the table afresh if head is a new commit.
func (s *State) MoveTo(head string) {
	if s.Head != head {
		s.Lost = s.Lost && s.Head == ""
		s.Head, s.Jobs, s.Proposal, s.Changed = head, nil, nil, nil
		// A merge queue's run does not say which head it tested, so this is all
		// that keeps a repeated event from blaming the new one.
		maps.DeleteFunc(s.Examined, func(workflow string, _ Attempt) bool { return !strings.HasSuffix(workflow, "/merge_group") })
	}
}

// Clone returns a state that can be changed without changing s.
func (s *State) Clone() *State {
	c := *s
	c.Jobs, c.Examined, c.Retests = slices.Clone(s.Jobs), maps.Clone(s.Examined), slices.Clone(s.Retests)
	c.Applied, c.Answered, c.Marks = slices.Clone(s.Applied), slices.Clone(s.Answered), maps.Clone(s.Marks)
	for i, job := range c.Jobs {
		c.Jobs[i] = job.Clone()
	}
	return &c
}

// HasProwJobs reports whether a job of Prow's has failed on the head.
func (s *State) HasProwJobs() bool {
	return slices.ContainsFunc(s.Jobs, func(j *Job) bool { return j.Prow != nil })
}

// AwaitsVerdict reports whether a failing job with a row has yet to be judged.
func (s *State) AwaitsVerdict() bool {
	return slices.ContainsFunc(s.Failed(""), func(j *Job) bool { return j.Verdict == nil })
}

// Job returns the job with a key, or nil.
func (s *State) Job(key string) *Job {
	if i := slices.IndexFunc(s.Jobs, func(j *Job) bool { return j.Key == key }); i >= 0 {
		return s.Jobs[i]
	}
	return nil
}

// Put adds a job, or replaces the one with its key.
func (s *State) Put(job *Job) {
	if old := s.Job(job.Key); old != nil {
		*old = *job
		return
	}
	s.Jobs = append(s.Jobs, job)
}

// Drop forgets the jobs that are as described.
func (s *State) Drop(described func(*Job) bool) { s.Jobs = slices.DeleteFunc(s.Jobs, described) }

// SetExamined notes that Jobs reflects an attempt in full.
func (s *State) SetExamined(workflow string, a Attempt) {
	if s.Examined == nil {
		s.Examined = map[string]Attempt{}
	}
	s.Examined[workflow] = a
}

// Shown returns the jobs that get a row: not ignored ones, nor a gate that
// failed because another job did. On Actions only such a gate is taken for one.
func (s *State) Shown() []*Job {
	isGate := func(j *Job) bool { return j.SumsUp || j.Gate && j.Class() != rules.Code }
	othersFailed := slices.ContainsFunc(s.Jobs, func(j *Job) bool { return !isGate(j) })
	othersFailing := slices.ContainsFunc(s.Jobs, func(j *Job) bool { return !isGate(j) && j.Standing != Passed && j.Standing != Overridden })
	return slices.DeleteFunc(slices.Clone(s.Jobs), func(j *Job) bool {
		return j.Ignored || isGate(j) && (j.Actions != nil || othersFailing || othersFailed && j.Standing != Failing)
	})
}

// RetestOf returns the ledger's entry for a job's failed run, or nil.
func (s *State) RetestOf(job *Job) *Retest {
	for i := range s.Retests {
		if r := &s.Retests[i]; r.Job == job.Key && r.Run == job.Run && r.Head == s.Head {
			return r
		}
	}
	return nil
}

// Enter writes a retest of a job's failed run in the ledger, over any earlier entry for it.
func (s *State) Enter(job *Job, r Retest) {
	r.Head, r.Job, r.Run = s.Head, job.Key, job.Run
	if old := s.RetestOf(job); old != nil {
		*old = r
		return
	}
	s.Retests = appendBounded(s.Retests, r, maxRetests)
}

// MarkApplied notes that the commands of a comment must not take effect again.
func (s *State) MarkApplied(comment int64) {
	if !slices.Contains(s.Applied, comment) {
		s.Applied = appendBounded(s.Applied, comment, maxAnswered)
	}
}

// MarkAnswered notes that the commands of a comment are done.
func (s *State) MarkAnswered(comment int64) {
	s.Answered = appendBounded(s.Answered, comment, maxAnswered)
}

// SetMark corrects the verdict on a job's run, and remembers that for its
// failures. To blame a run of several does not say which is at fault, so that
// only corrects the marks that they have.
func (s *State) SetMark(job *Job, m Mark) {
	job.Mark = &m
	if s.Marks == nil {
		s.Marks = map[string]verdict.Mark{}
	}
	remembered, alone := verdict.Mark{Class: m.Class, Issue: m.Issue, By: m.By}, len(job.Verdict.Sightings()) == 1
	if job.Verdict == nil {
		return
	}
	for _, f := range job.Judged().Failures {
		if f.Consequence || !alone && !remembered.Excuses() && (f.History == nil || f.History.Mark == nil) {
			continue
		}
		for _, fingerprint := range f.Sighting().Fingerprints() {
			if _, known := s.Marks[fingerprint]; known || len(s.Marks) < maxMarks {
				s.Marks[fingerprint] = remembered
			}
		}
	}
}

// SetPause pauses automatic retests in the name of by, or resumes them if by is
// empty, unless a later comment has already spoken.
func (s *State) SetPause(by string, comment int64) {
	if comment >= s.PauseSetAt {
		s.PausedBy, s.PauseSetAt, s.Lost = by, comment, false
	}
}

func appendBounded[T any](list []T, item T, limit int) []T {
	list = append(list, item)
	return list[max(0, len(list)-limit):]
}
