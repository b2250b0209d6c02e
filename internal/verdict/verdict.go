// Package verdict is the vocabulary of a judged run, and its JSON contract.
package verdict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/rules"
)

// Schema is the version of a Verdict's JSON form.
const Schema = 1

// A Verdict is the judgement of one run. Its JSON form is a public contract and
// is what the store keeps. All of its text has had secrets masked, and is
// otherwise a stranger's.
type Verdict struct {
	Schema   int         `json:"schema"`
	Job      string      `json:"job"`
	URL      string      `json:"url,omitempty"`
	Class    rules.Class `json:"class"`
	Retest   bool        `json:"retest"`          // deserved, before budgets
	Reason   string      `json:"reason"`          // why Retest is what it is, in a clause
	Blame    Blame       `json:"blame,omitempty"` // empty if the run did not fail
	Phase    rules.Phase `json:"phase"`
	Rollback *Rollback   `json:"rollback,omitempty"` // set for a rollback run
	Stopped  *Stopped    `json:"stopped,omitempty"`  // set if a step did not end by itself
	Cluster  *Cluster    `json:"cluster,omitempty"`  // set if it stalled, and had objects in trouble
	Complete bool        `json:"complete"`
	Failures []Failure   `json:"failures"`
	Findings []Finding   `json:"findings"` // causes first, the one that decides Class leading
	Cause    *run.Line   `json:"cause"`
	Excerpt  []run.Line  `json:"excerpt"`
	Tests    Tests       `json:"tests"`
	Notices  []string    `json:"notices"`
	// Fingerprint is equal for runs that are one incident. It is empty if there is nothing to go by.
	Fingerprint string `json:"fingerprint"`
	// Passing is the address or the log's name of the passing run that it was compared with, if any.
	Passing string `json:"passing,omitempty"`

	// FromStored says that the run was judged again from the lines of its earlier verdict, without its artifacts.
	FromStored bool `json:"from_stored,omitempty"`

	// Unavailable is the first read error that wraps run.ErrUnavailable. If it
	// is set, a later attempt may reach a fuller verdict.
	Unavailable error `json:"-"`
	// Results lists the tests of the run's reports, for history to record.
	Results []TestResult `json:"-"`
}

// Stopped describes a step that hit its time limit, or was cancelled.
type Stopped struct {
	TimeLimit bool      `json:"time_limit"` // false if nothing says why it was stopped
	Step      string    `json:"step,omitempty"`
	Running   *run.Line `json:"running,omitempty"` // the last that it printed before
}

func (s Stopped) String() string {
	if s.TimeLimit {
		return "hit its time limit"
	}
	return "was cancelled, or hit its time limit"
}

// A Failure is something that failed the job.
type Failure struct {
	Name  string      `json:"name"`
	Kind  FailureKind `json:"kind"`
	Class rules.Class `json:"class"`
	Rule  string      `json:"rule"` // empty if nothing explains it
	// Consequence marks a failure that follows from another and needs no
	// explaining. It does not count towards the job's class.
	Consequence bool `json:"consequence,omitempty"`

	Suite       string   `json:"suite,omitempty"`   // a test's package, class or file
	Message     string   `json:"message,omitempty"` // the one line that says what went wrong
	Location    Location `json:"location,omitzero"`
	Fingerprint string   `json:"fingerprint,omitempty"` // equal for failures that are one incident

	// Log is where Message was read.
	Log LogPlace `json:"log,omitzero"`
	// Errors lists the diagnostics of a step or a suite, such as each of a compiler's.
	Errors []Diagnostic `json:"errors,omitempty"`
	// Retest is what the rules say. It is empty in the verdicts of earlier releases.
	Retest Permission `json:"retest,omitempty"`
	// History is set by weighing, if earlier runs or a maintainer say anything.
	History *History `json:"history,omitempty"`
}

// A LogPlace is a line of an artifact.
type LogPlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
	URL  string `json:"url,omitempty"`
}

// Quote returns the line, given its text.
func (p LogPlace) Quote(text string) run.Line {
	return run.Line{File: p.File, Number: p.Line, Text: text, URL: p.URL}
}

// A Diagnostic is one of the errors that a tool reported.
type Diagnostic struct {
	Message     string   `json:"message"`
	Location    Location `json:"location,omitzero"`
	Fingerprint string   `json:"fingerprint"`
	Log         LogPlace `json:"log,omitzero"`
}

// Permission is what the rules say about retesting one failure.
type Permission string

// The permissions.
const (
	RetestAsked     Permission = "asked"
	RetestOpen      Permission = "open"      // no rule, or only a general one, so history may decide
	RetestForbidden Permission = "forbidden" // by the project's own rule, or as a possible regression
)

// A TestID identifies a test. A name alone does not: two packages may each have a TestOpen.
type TestID struct{ Suite, Name string }

// TestID returns the identity of a failed test.
func (f Failure) TestID() TestID { return TestID{f.Suite, f.Name} }

// A TestResult says how a test that was not skipped ended. A run may list a test
// several times, and then the greatest status stands.
type TestResult struct {
	TestID
	Status TestStatus
}

// TestStatus is how a test ended.
type TestStatus int

// The statuses.
const (
	TestPassed TestStatus = iota
	TestFlaked            // failed, and then passed in the same run
	TestFailed
)

// A Location is a place in the project's source.
type Location struct {
	File string `json:"file"` // relative to the repository, with slashes
	Line int    `json:"line"` // 0 if only the file is known
}

func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// FailureKind says how precisely a failure was placed.
type FailureKind string

// The kinds of failure, from the most precise.
const (
	FailedTest  FailureKind = "test"
	FailedSuite FailureKind = "suite" // a package or a report, beyond the tests that it names
	FailedStep  FailureKind = "step"
	FailedJob   FailureKind = "job"
)

// A Finding is a rule that matched.
type Finding struct {
	Rule  string `json:"rule"`
	Title string `json:"title"` // with captures filled in
	// Generic is the title with … for each capture, if it has any.
	Generic  string      `json:"generic_title,omitempty"`
	Class    rules.Class `json:"class"`
	Role     Role        `json:"role"`
	Issue    string      `json:"issue"`
	SeeAlso  []string    `json:"see_also,omitempty"`
	Owner    string      `json:"owner,omitempty"`
	Advice   string      `json:"advice,omitempty"`
	Tags     []string    `json:"tags"`
	Count    int         `json:"count"`
	Evidence []run.Line  `json:"evidence"`
	// Origin is BuiltIn, Operator, or the name of the file that has the rule. It is empty in the verdicts of earlier releases.
	Origin string `json:"origin,omitempty"`
	// Regression marks a hit after the rule's bug was fixed.
	Regression bool `json:"regression,omitempty"`
	// Fixed says that the rule itself gives the fix's date or version, which outweighs its tracker.
	Fixed bool `json:"fixed,omitempty"`
	// Bug is set once a tracker has been asked about Issue.
	Bug *Bug `json:"bug,omitempty"`
	// RollbackSpecific marks a rule that requires the rollback phase.
	RollbackSpecific bool `json:"rollback_specific,omitempty"`
}

// The origins of rules that mean the same in every repository.
const (
	BuiltIn  = "built-in"
	Operator = "operator"
)

// Narrowing returns a finding with what a wider rule, whose place it takes, knew of the same
// failure: that it is of a rollback, its kind, its bug and its evidence.
func (f Finding) Narrowing(wider Finding) Finding {
	f.Tags, f.Evidence, f.SeeAlso = slices.Clone(f.Tags), slices.Clone(f.Evidence), slices.Clone(f.SeeAlso)
	for _, tag := range wider.Tags {
		if !f.Tagged(tag) && (tag == TagRollback || f.Class == wider.Class) {
			f.Tags = append(f.Tags, tag)
		}
	}
	for _, line := range wider.Evidence {
		if !slices.Contains(f.Evidence, line) {
			f.Evidence = append(f.Evidence, line)
		}
	}
	if wider.Issue != "" && wider.Issue != f.Issue && !slices.Contains(f.SeeAlso, wider.Issue) {
		f.SeeAlso = append(f.SeeAlso, wider.Issue)
	}
	f.RollbackSpecific = f.RollbackSpecific || wider.RollbackSpecific
	return f
}

// Role says whether a finding explains a failure.
type Role string

// The roles.
const (
	Cause Role = "cause"
	Seen  Role = "seen"
)

// Rollback describes a run that turned back, or was meant to.
type Rollback struct {
	Leg   Leg    `json:"leg"`
	Older string `json:"older,omitempty"` // major.minor that the run started from and returns to
	Newer string `json:"newer,omitempty"` // major.minor that it upgraded towards

	Timeline []Moment `json:"timeline,omitempty"`
}

// Versions returns the way up and back, as in "4.2 → 4.3 → 4.2", as far as it is known. r may be nil.
func (r *Rollback) Versions() string {
	switch {
	case r == nil || r.Older+r.Newer == "":
		return ""
	case r.Older == r.Newer:
		return "within " + r.Older
	case r.Older == "":
		return "up to " + r.Newer + ", from an unknown version"
	case r.Newer == "":
		return "back to " + r.Older + ", from an unknown version"
	}
	return r.Older + " → " + r.Newer + " → " + r.Older
}

// Leg places a failure relative to the turn-around.
type Leg string

// The legs.
const (
	LegBefore  Leg = "before"
	LegDuring  Leg = "during"
	LegAfter   Leg = "after"
	LegUnknown Leg = "unknown"
)

// Tests counts a run's test cases.
type Tests struct {
	Total   int `json:"total"`
	Failed  int `json:"failed"`
	Flaky   int `json:"flaky"`
	Skipped int `json:"skipped"`
}

// Plus adds two counts.
func (t Tests) Plus(u Tests) Tests {
	return Tests{t.Total + u.Total, t.Failed + u.Failed, t.Flaky + u.Flaky, t.Skipped + u.Skipped}
}

// Tags that mean something to the bot.
const (
	TagRollback = "rollback"
	TagCompile  = "compile"
	TagLint     = "lint"
	TagConflict = "conflict"
	TagMachine  = "machine"
)

// Causes returns the findings that explain a failure.
func (v *Verdict) Causes() []Finding {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f Finding) bool { return f.Role != Cause })
}

// Lead returns the cause that decides the class, if there is one.
func (v *Verdict) Lead() (Finding, bool) {
	for _, f := range v.Findings {
		if f.Role == Cause && f.Class == v.Class {
			return f, true
		}
	}
	return Finding{}, false
}

// Finding returns that of a rule.
func (v *Verdict) Finding(rule string) (Finding, bool) {
	if i := slices.IndexFunc(v.Findings, func(f Finding) bool { return f.Rule == rule }); i >= 0 {
		return v.Findings[i], true
	}
	return Finding{}, false
}

// Blamed returns the failure of which the cause line tells, or else the first of the run's class. It may be empty.
func (v *Verdict) Blamed() Failure {
	for _, is := range []func(Failure) bool{
		func(f Failure) bool {
			return v.Cause != nil && f.Log.File == v.Cause.File && f.Log.Line == v.Cause.Number && f.Message != ""
		},
		func(f Failure) bool { return f.Class == v.Class },
	} {
		if i := slices.IndexFunc(v.Failures, func(f Failure) bool { return !f.Consequence && is(f) }); i >= 0 {
			return v.Failures[i]
		}
	}
	return Failure{}
}

// Quoted returns every line that the verdict keeps, each once, by file and in order.
func (v *Verdict) Quoted() []run.Line {
	lines := slices.Clone(v.Excerpt)
	if v.Cause != nil {
		lines = append(lines, *v.Cause)
	}
	for _, f := range v.Findings {
		lines = append(lines, f.Evidence...)
	}
	for _, f := range v.Failures {
		if f.Message != "" {
			lines = append(lines, f.Log.Quote(f.Message))
		}
	}
	order := func(a, b run.Line) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Number-b.Number, cmp.Compare(strings.TrimSpace(a.Text), strings.TrimSpace(b.Text)))
	}
	slices.SortStableFunc(lines, order)
	return slices.CompactFunc(lines, func(a, b run.Line) bool { return order(a, b) == 0 })
}

// BlamesChange reports whether the job failed in a way that only a new push can
// mend: a compile, lint or conflict error. A failed assertion does not count,
// since it may be a flake that nobody has listed yet. Nor does an error that
// weighing has found elsewhere.
func (v *Verdict) BlamesChange() bool {
	return (v.Blame == "" || v.Blame == BlameChange) && slices.ContainsFunc(v.Causes(), Finding.IsStatic)
}

// IsStatic reports whether the finding is a compile, lint or conflict error.
func (f Finding) IsStatic() bool {
	return f.Class == rules.Code && (f.Tagged(TagCompile) || f.Tagged(TagLint) || f.Tagged(TagConflict))
}

// Tagged reports whether the finding carries a tag.
func (f Finding) Tagged(tag string) bool { return slices.Contains(f.Tags, tag) }

var classesByGravity = []rules.Class{rules.Infra, rules.Flake, rules.Unknown, rules.Product, rules.Code}

// Gravity ranks a class: the more serious, the higher. None is the lowest.
func Gravity(c rules.Class) int { return slices.Index(classesByGravity, c) }
