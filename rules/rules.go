// Package rules loads, layers and checks ci-triage's rule files. The format is
// described in docs/rules.md.
package rules

import (
	"time"
)

// A Set is the result of layering rule files over the built-in packs. It must
// not be changed once loaded.
type Set struct {
	Rules  []*Rule // in layer order, without replaced and disabled ones
	Policy Policy
	Layout Layout
}

// Class says whose fault a failure is.
type Class string

// The classes. A rule may have the first four; the others are verdicts only.
const (
	Code    Class = "code"    // the code's own fault
	Product Class = "product" // the system under test misbehaved
	Flake   Class = "flake"   // a fault known to come and go
	Infra   Class = "infra"   // the CI system, cloud or network around the job
	Unknown Class = "unknown" // some failure has no explanation
	None    Class = "none"    // the run did not fail
)

// Phase is a stage of a job. It is empty when the evidence does not say.
type Phase string

// The phases, in the order that a job goes through them.
const (
	PhaseSetup    Phase = "setup"
	PhaseInstall  Phase = "install"
	PhaseUpgrade  Phase = "upgrade"
	PhaseRollback Phase = "rollback"
	PhaseTest     Phase = "test"
	PhaseTeardown Phase = "teardown"
)

// A Rule is the signature of one kind of failure.
type Rule struct {
	ID      string
	Title   string // {{name}} stands for a named capture
	Class   Class
	Issue   string
	SeeAlso []string
	Owner   string
	Advice  string
	Tags    []string
	Retest  bool // with the class's default applied

	Fallback bool     // any other rule that explains the same failure wins
	WholeJob bool     // explains every failure of the job, as a dead runner does
	Symptoms []string // rules whose failures this one explains, as their root cause
	Observe  bool     // hits are counted and change no verdict
	Fixed    Fix      // a later hit is a possible regression

	When     When
	Match    Condition
	Examples []Example

	Position Position
}

// A Fix says when a bug was fixed. At most one field is set.
type Fix struct {
	Date    time.Time
	Version Version
}

// When limits the runs to which a rule applies. Zero fields do not limit.
type When struct {
	Job      Pattern
	Phases   []Phase
	Versions VersionRange
	Until    time.Time // runs that started after this day are out
}

// A Pattern is a valid Go regular expression. It is applied to one clean line.
type Pattern string

// A Condition is a node of a rule's match. Exactly one field of the first two
// groups is set.
type Condition struct {
	Regex    Pattern // a line of the job's logs or failed tests' output, or of Files
	Contains string  // as Regex, but literal
	Output   Pattern // a line of the output of the failure being explained
	Test     Pattern // the name of the failed test being explained
	Step     Pattern // the name of the failed step
	Status   Pattern // a line of the job's status text

	All      []Condition
	Any      []Condition
	Sequence []Condition // Regex and Contains conditions, on ever later lines of one file
	Not      *Condition

	Files    []string // globs; a group hands them down to the conditions in it
	Archive  string   // a glob of tar or zip files, inside which Files is looked up
	MinCount int      // matching lines needed in one file; 0 means 1
	Within   int      // for All and Sequence: the most lines from first hit to last

	Position Position
}

// An Example is a small run that a rule must, or must not, explain.
type Example struct {
	Job     string
	Status  string
	Step    string // the failed step
	Started time.Time
	Log     string
	Files   []ExampleFile
	Matches bool

	Position Position
}

// An ExampleFile is an artifact of an Example.
type ExampleFile struct{ Name, Text string }

// A Position is a place in a rule file. Line and Column count from 1.
type Position struct {
	File         string
	Line, Column int
}
