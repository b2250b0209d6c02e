// Package rules loads, layers and checks ci-triage's rule files. The format is
// described in docs/rules.md.
package rules

import (
	"fmt"
	"slices"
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

// A Rule is the signature of one kind of failure. Here and below, the tags
// declare the file format, and a field's doc tag is its documentation.
type Rule struct {
	ID      string   `yaml:"id,required" hint:"name" doc:"It names the rule, as in registry-timeout. A later file's rule with the same id replaces it."`
	Title   string   `yaml:"title,required" hint:"summary,description,message" doc:"It says in one line what went wrong; {{name}} stands for a named capture."`
	Class   Class    `yaml:"class,required" hint:"category,type,kind" doc:"It says whose fault the failure is: code, product, flake or infra."`
	Issue   string   `yaml:"issue" hint:"bug,url,link" doc:"The address of the bug that tracks this failure, or its key in Jira."`
	SeeAlso []string `yaml:"see_also" doc:"Addresses of related bugs."`
	Owner   string   `yaml:"owner" hint:"team" doc:"Who looks after this kind of failure."`
	Advice  string   `yaml:"advice" doc:"What the pull request's author can do."`
	Tags    []string `yaml:"tags" hint:"labels" doc:"Free words. The bot understands rollback, compile, lint, conflict and machine."`
	Retest  bool     `yaml:"retest" hint:"retry,rerun" doc:"Whether the failure is worth a retest. Left out: true for flake and infra."`

	General    bool     `yaml:"general" doc:"The rule is written for any project, and so yields to one written for this very failure."`
	Fallback   bool     `yaml:"fallback" doc:"Any other rule that explains the same failure wins."`
	LastResort bool     `yaml:"last_resort" doc:"A fallback that explains a failure only if no other rule does and, unless it excuses, nothing in it points outside the code."`
	WholeJob   bool     `yaml:"whole_job" doc:"The rule explains every failure of the job, as a dead runner does."`
	Symptoms   []string `yaml:"symptoms" doc:"Ids of rules whose failures this one explains, as their root cause."`
	Observe    bool     `yaml:"observe" doc:"Count the hits and change no verdict."`
	Fixes      []Fix    `yaml:"fixed" doc:"The date or version of the fix, or with backports, a list of versions. A later hit is a possible regression and earns no retest."`
	Fixed      Fix      // the latest of Fixes

	When     When      `yaml:"when" doc:"Limits the runs to which the rule applies."`
	Match    Condition `yaml:"match,required" doc:"It says what the failure looks like, as in {contains: some text}."`
	Examples []Example `yaml:"examples" hint:"tests" doc:"Small runs that the rule must, or must not, explain."`

	Pack     string   // the built-in pack that holds the rule, if any
	Shared   bool     // it comes from a Source that is
	Position Position `yaml:",position"`
}

// A Fix says when a bug was fixed. It has a date or a version.
type Fix struct {
	Date    time.Time
	Version Version
	Patch   int // the third number of the version
}

// FixedIn reports whether a release has the fix. Each minor version has it from its own
// backport on, and those beyond the latest listed always do.
func (r *Rule) FixedIn(v Version, patch int) bool {
	has := func(f Fix) bool { return f.Version == v && patch >= f.Patch }
	return v.Compare(r.Fixed.Version) > 0 || has(r.Fixed) || slices.ContainsFunc(r.Fixes, has)
}

// When limits the runs to which a rule applies. Zero fields do not limit.
type When struct {
	Job      Pattern      `yaml:"job" doc:"A regular expression for the job's name."`
	Phases   []Phase      `yaml:"phase" doc:"The phases in which the job may have failed."`
	Versions VersionRange `yaml:"versions" doc:"A version such as 4.10, or a range such as '>=4.1 <4.5'. Either end of an upgrade will do."`
	Until    time.Time    `yaml:"until" hint:"expires,expiry" doc:"Runs that started after this day, in UTC, are out."`
}

// A Pattern is a valid Go regular expression. It is applied to one clean line.
type Pattern string

// A Condition is a node of a rule's match. Exactly one field of the first two
// groups is set. Where the file lists patterns or has followed_by, that field
// holds the one pattern that means the same; for a list under contains, Regex does.
type Condition struct {
	Regex    Pattern       `yaml:"regex,list" hint:"pattern,re,matches" doc:"A regular expression for a line of the job's logs or failed tests' output, or of files. Of a list, any will do."`
	Contains string        `yaml:"contains,list" hint:"text,literal,string" doc:"As regex, but literal text. Of a list, any will do."`
	Output   Pattern       `yaml:"output,list" doc:"A regular expression for a line of the failed test's or step's own output. Of a list, any will do."`
	Test     Pattern       `yaml:"test,list" doc:"A regular expression for the failed test's name. Of a list, any will do."`
	Step     Pattern       `yaml:"step,list" doc:"A regular expression for the failed step's name. Of a list, any will do."`
	Status   Pattern       `yaml:"status,list" doc:"A regular expression for a line of the job's status text. Of a list, any will do."`
	Script   Pattern       `yaml:"script,list" doc:"A regular expression for a line of the failed step's script, as the log echoes it. Of a list, any will do."`
	Object   []ObjectField `yaml:"object,pairs" max:"20" hint:"resource" doc:"Fields of one of the cluster's gathered objects: each one's path, and a regular expression for its value."`

	All      []Condition `yaml:"all" min:"1" hint:"and,all_of" doc:"Conditions that must all hold."`
	Any      []Condition `yaml:"any" min:"1" hint:"or,any_of" doc:"Conditions of which one must hold."`
	Sequence []Condition `yaml:"sequence" min:"2" doc:"Conditions, each regex or contains, that hold on ever later lines of one file."`
	Not      *Condition  `yaml:"not" hint:"unless,none" doc:"A condition that must not hold. It never holds over input that was cut short."`

	Files    []string `yaml:"files" min:"1" hint:"path,paths,glob" doc:"Globs of the artifacts to read. A group hands them down to the conditions in it."`
	Archive  string   `yaml:"archive" doc:"A glob of tar or zip files, inside which files is looked up."`
	MinCount int      `yaml:"min_count" min:"1" hint:"count,min" doc:"Matching lines needed in one file."` // 0 means 1
	Within   int      `yaml:"within" min:"1" doc:"For all and sequence: the most lines from the first hit to the last. For minutes, use within_time."`
	Adjacent bool     `yaml:"adjacent" doc:"With within: the hits are in a failure's output, and the step did no other work between them."`

	CauseLine bool `yaml:"cause_line" doc:"For output: only the line that is quoted as the cause, where no rule knows better, counts."`

	WithinTime time.Duration `yaml:"within_time" hint:"within_minutes" doc:"For all: the most time from the first hit to the last, in any files, as in 5m."`
	After      string        `yaml:"after" enum:"turn-around" doc:"Only hits after a rollback's turn-around count."`

	// FollowedBy is already part of the condition's pattern.
	FollowedBy Pattern `yaml:"followed_by,list" hint:"then" doc:"A regular expression that must match right where the condition's own ends. Of a list, any will do."`
	// Listed holds what the pattern was made of, each item as a condition at its
	// own position; those of followed_by come last. It is nil for a lone pattern.
	Listed []Condition

	Position Position `yaml:",position"`
}

// An ObjectField is one demand of an object condition.
type ObjectField struct {
	Path    string // as in status.conditions.Degraded.message
	Pattern Pattern
}

// An Example is a small run that a rule must, or must not, explain.
type Example struct {
	Job     string        `yaml:"job" doc:"The job's name."`
	Status  string        `yaml:"status" doc:"The job's status text."`
	Step    string        `yaml:"step" doc:"The failed step's name."`
	Started time.Time     `yaml:"started" hint:"date" doc:"When the run started."`
	Log     string        `yaml:"log" hint:"text,input" doc:"The job's log."`
	Files   []ExampleFile `yaml:"files,pairs" max:"100" doc:"Other artifacts: each one's name and text."`
	Matches bool          `yaml:"matches" default:"true" hint:"match" doc:"False for a run that the rule must not explain."`

	Position Position `yaml:",position"`
}

// An ExampleFile is an artifact of an Example.
type ExampleFile struct{ Name, Text string }

// A Position is a place in a rule file. Line and Column count from 1.
type Position struct {
	File         string
	Line, Column int
}

// String returns the position as in "rules.yaml:12:5".
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }
