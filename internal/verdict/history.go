package verdict

import (
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/signature"
)

// Blame says whose doing a failure is.
type Blame string

// The blames.
const (
	BlameChange    Blame = "change"
	BlameElsewhere Blame = "elsewhere"
	BlameUnsure    Blame = "unsure"
)

// History is what is known of one failure beyond its run.
type History struct {
	Blame Blame `json:"blame"`
	// Evidence is the kind of record that shows the failure to come and go, and
	// Record is that record. Without Evidence, it is that of the same failure.
	Evidence Evidence `json:"evidence,omitempty"`
	Record   Record   `json:"record,omitzero"`
	// Cause is set if history or a mark earns the failure a retest. It is the same
	// in every run, and stands where a rule's id would.
	Cause string `json:"cause,omitempty"`

	New      bool `json:"new,omitempty"`       // no other change has failed this way
	CameBack int  `json:"came_back,omitempty"` // how often it has, on reruns of this commit
	// InChangedFile is nil if the failure has no location, or the changed files are unknown.
	InChangedFile *bool   `json:"in_changed_file,omitempty"`
	Base          *OnBase `json:"base,omitempty"`
	Mark          *Mark   `json:"mark,omitempty"` // nil once it has stopped paying
	// Rollback is set if it shows that the test or the failure belongs to rollbacks.
	Rollback *RollbackComparison `json:"rollback,omitempty"`
}

// Evidence is a kind of record.
type Evidence string

// The kinds of evidence, from the strongest. Only the first says whose fault a failure is.
const (
	SameFailure Evidence = "failure"  // this very failure
	SameTest    Evidence = "test"     // this test, with other messages
	SameRule    Evidence = "rule"     // other infrastructure failures that its rule explains
	Machines    Evidence = "machines" // other faults of the machines, in any job
	SameCommit  Evidence = "commit"   // the job's, which has passed on this commit of the branch
	SameJob     Evidence = "job"      // the job's, for a failure that names no test or fault in the code
)

// learnedPrefix begins the id of a learned cause. No rule's id has a space.
const learnedPrefix = "learned "

// IsLearned reports whether an id is a learned cause's, and not a rule's.
func IsLearned(id string) bool { return strings.HasPrefix(id, learnedPrefix) }

// Cause returns the id that stands for a kind of evidence about a failure of a job.
// It is stored, so it must not change.
func (s Sighting) Cause(kind Evidence, job string) string {
	about := s.Fingerprint
	switch kind {
	case SameFailure:
	case SameTest:
		about = signature.Join(s.ID.Suite, s.ID.Name)
	case SameRule:
		about = s.Rule
	case Machines:
		about = "all"
	case SameCommit, SameJob:
		about = job
	}
	return learnedPrefix + string(kind) + " " + about
}

// A Record counts failed runs of other changes, as far as they were looked at.
type Record struct {
	Seen     int `json:"seen"`
	Passed   int `json:"passed"`    // of those, the job then passed on the same commit
	Gone     int `json:"gone"`      // were on a branch, whose next run passed
	CameBack int `json:"came_back"` // failed again
	Pulls    int `json:"pulls"`     // distinct pull requests among those that passed
	// Examples are up to three of those that passed or were gone, newest first.
	Examples []Example `json:"examples,omitempty"`
}

// An Example is an earlier run to link to.
type Example struct {
	URL        string `json:"url,omitempty"`
	Repository string `json:"repository,omitempty"`
	Pull       int    `json:"pull,omitempty"`
	Branch     string `json:"branch,omitempty"`
}

// OnBase says that the base branch has, or had, a failure too.
type OnBase struct {
	Branch string    `json:"branch"`
	Since  time.Time `json:"since,omitzero"` // the earliest run that is known to have it, with no pass between
	URL    string    `json:"url,omitempty"`  // the latest
	// Mended says that the branch has lost it since this run began.
	Mended bool `json:"mended,omitempty"`
	// Added counts the failure's errors that the branch lacks. The failure's
	// message is then the first of those.
	Added int `json:"added,omitempty"`
}

// LearnedCauses returns the sorted ids of what history gives as reasons for a retest.
func (v *Verdict) LearnedCauses() []string {
	var ids []string
	for _, f := range v.Failures {
		if f.History != nil && f.History.Cause != "" {
			ids = append(ids, f.History.Cause)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Marked returns the remembered mark that gives the whole run its class: the
// gravest, unless a failure that has none is graver.
func (v *Verdict) Marked() (mark Mark, ok bool) {
	unmarked := -1
	for _, f := range v.Failures {
		switch {
		case f.Consequence:
		case f.History == nil || f.History.Mark == nil:
			unmarked = max(unmarked, Gravity(f.Class))
		case !ok || Gravity(f.History.Mark.Class) > Gravity(mark.Class):
			mark, ok = *f.History.Mark, true
		}
	}
	if !ok || Gravity(mark.Class) < unmarked || mark.Excuses() && !v.Complete {
		return Mark{}, false
	}
	return mark, true
}

// SaysSameOfBase reports whether two weighings of one run agree on what the base branch has of its failures.
func (v *Verdict) SaysSameOfBase(other *Verdict) bool {
	type said struct {
		shared, mended bool
		added          int
	}
	of := func(f Failure) said {
		if f.History == nil || f.History.Base == nil {
			return said{}
		}
		return said{true, f.History.Base.Mended, f.History.Base.Added}
	}
	return slices.EqualFunc(v.Failures, other.Failures, func(a, b Failure) bool { return of(a) == of(b) })
}

// RetestCauses returns the ids of the rules and the learned causes on whose word a run is retested.
func (v *Verdict) RetestCauses() []string {
	learned := v.LearnedCauses()
	ids := slices.Clone(learned)
	for _, found := range v.Causes() {
		// A rule that only says "a test failed" has no part in a learned retest.
		asked := func(f Failure) bool { return f.Rule == found.Rule && f.Retest == RetestAsked }
		if len(learned) == 0 || slices.ContainsFunc(v.Failures, asked) {
			ids = append(ids, found.Rule)
		}
	}
	return ids
}
