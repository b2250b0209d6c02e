package verdict

import (
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/rules"
)

// MaxWeighed is the most failures that a verdict may have for earlier runs to be
// asked about each. When more fail together, only the base branch is compared.
const MaxWeighed = 50

// Facts is what is known beyond a failed run. It is plain values, which a
// database or a walk of the CI system's API can supply. The zero value knows nothing.
type Facts struct {
	Run Subject
	// NoLearning is retest.learned: false. Then the rules alone decide a retest.
	NoLearning bool
	Changed    ChangedFiles

	// Searched says that Earlier comes from a search of other changes' runs, so
	// that a failure which it lacks can be called new.
	Searched bool
	// Earlier holds failed runs in any order, each once, and never the run itself:
	// those that failed alike or in the same tests, the job's latest, and its
	// earlier ones on this commit. Runs that bear on nothing do no harm.
	Earlier []PastRun
	// Base holds the job's latest runs on Run.Branch, passed ones too, in any order.
	Base []BaseRun
	// Marks holds the latest mark of each fingerprint.
	Marks map[string]Mark
	// Rollbacks is empty unless the run is of a rollback job.
	Rollbacks RollbackFacts
}

// A Subject is the run that is being weighed.
type Subject struct {
	Repository string
	Job        string
	Pull       int    // 0 for a run on a branch or a schedule
	Branch     string // for a pull request, its base
	Commit     string
	Started    time.Time // of the first attempt, where reruns test the same merge; zero if unknown
}

// ChangedFiles are the files that a pull request changes. The zero value is
// "unknown", which is not "untouched".
type ChangedFiles struct {
	Paths    []string `json:"paths"`    // relative to the repository, with slashes
	Complete bool     `json:"complete"` // Paths has them all
}

// Has reports whether a file is known to be changed. Tools that run in a
// subdirectory give only the end of a path, which will do.
func (c ChangedFiles) Has(file string) bool {
	return file != "" && slices.ContainsFunc(c.Paths, func(path string) bool { return path == file || strings.HasSuffix(path, "/"+file) })
}

// Resolve returns the whole path of a file, if just one changed file ends in it. Else it returns file.
func (c ChangedFiles) Resolve(file string) string {
	whole := slices.DeleteFunc(slices.Clone(c.Paths), func(path string) bool { return path != file && !strings.HasSuffix(path, "/"+file) })
	if len(whole) != 1 {
		return file
	}
	return whole[0]
}

// A PastRun is a failed run, and what came of it.
type PastRun struct {
	URL        string
	At         time.Time // when it ended
	Repository string
	Job        string // Subject.Job if it is that job, or its twin on a branch
	Pull       int    // below 0 for one whose number is not known
	Branch     string
	Commit     string
	Author     string
	// Trusted says that the pull request is no stranger's: its branch is in the
	// repository, or its author can write there. It is ignored without a Pull.
	Trusted bool

	// Failures is Verdict.Sightings. It is nil if the run was not read, and then
	// only the job's record gains by it.
	Failures []Sighting
	// Rerun is Passed if the job later passed on the same commit, and Failed if it
	// ran again there and never did.
	Rerun Outcome
	// Next is how the job's next run on the branch ended. It is for runs with no Pull.
	Next Outcome
}

// An Outcome says how a later run ended. It is empty if there was none.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "passed"
	Failed Outcome = "failed"
)

// A BaseRun is a run of the job on the base branch.
type BaseRun struct {
	URL      string
	At       time.Time // when it ended
	Commit   string
	Passed   bool
	Failures []Sighting // nil if it passed, or was not read
}

// A Sighting is what history compares of a failure.
type Sighting struct {
	Kind        FailureKind
	ID          TestID
	Class       rules.Class
	Rule        string
	Fingerprint string
	Errors      []string // the fingerprints of its diagnostics
	Machine     bool     // it is no test, and a fault of the machine that ran the job
}

// Sighting returns what history compares of the failure, but for what its rule's tags say.
func (f Failure) Sighting() Sighting {
	s := Sighting{Kind: f.Kind, ID: f.TestID(), Class: f.Class, Rule: f.Rule, Fingerprint: f.Fingerprint}
	for _, d := range f.Errors {
		s.Errors = append(s.Errors, d.Fingerprint)
	}
	return s
}

// Sighting returns all that history compares of one of the verdict's failures.
func (v *Verdict) Sighting(f Failure) Sighting {
	s := f.Sighting()
	s.Machine = f.Kind != FailedTest && f.Class == rules.Infra &&
		slices.ContainsFunc(v.Findings, func(found Finding) bool { return found.Rule == f.Rule && found.Tagged(TagMachine) })
	return s
}

// Sightings returns the failures that are no consequence. v may be nil.
func (v *Verdict) Sightings() []Sighting {
	if v == nil {
		return nil
	}
	var all []Sighting
	for _, f := range v.Failures {
		if !f.Consequence {
			all = append(all, v.Sighting(f))
		}
	}
	return all
}

// IsVague reports whether the failure names no test, and no fault of the code or the product.
func (s Sighting) IsVague() bool {
	return s.Kind != FailedTest && (s.Class == rules.Unknown || s.Class == rules.Infra)
}

// Fingerprints returns all that a mark must cover to apply to the failure: its own
// fingerprint and its diagnostics'. It is nil if there is nothing to go by.
func (s Sighting) Fingerprints() []string {
	if s.Fingerprint == "" {
		return nil
	}
	return append([]string{s.Fingerprint}, s.Errors...)
}

// A Mark is a maintainer's word on a failure.
type Mark struct {
	Class rules.Class `json:"class"`
	Issue string      `json:"issue,omitempty"`
	By    string      `json:"by"`
	At    time.Time   `json:"at,omitzero"`
	// These are as in a Finding.
	Bug        *Bug `json:"bug,omitempty"`
	Regression bool `json:"regression,omitempty"`
}

// Excuses reports whether the mark says that the failure is not the change's.
func (m Mark) Excuses() bool { return m.Class == rules.Flake || m.Class == rules.Infra }
