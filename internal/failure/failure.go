// Package failure works out what failed a run: each test and step, with the
// output that may explain it. It knows the layout, and no rules.
package failure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A Failure is a test, a step or the job. Nothing changes one once Find has returned it.
type Failure struct {
	Name    string
	Suite   string // a test's package, class or file; may be empty
	Alias   string // a test's name with its class, if a report gives one
	Stage   string // the part of the job that a step ran in, if its CI system says
	Kind    verdict.FailureKind
	At      quote.Place // where a test's failure is announced
	Outputs []*Output   // one from each file that tells of it

	Step     *Failure   // the step in which a test ran; may be nil
	Tests    []*Failure // those that failed in a step, or a test's subtests
	Events   []*Failure // of a summary test, each judged apart
	Event    bool       // it is one of those
	Reported bool       // it comes from a test report

	// Consequence says that it follows from another failure.
	Consequence bool
	// Wrapper marks a failure that has failed tests in it. It is a consequence of
	// theirs unless it has a fault of its own.
	Wrapper bool
	// Unread stands for failures that were not kept, which nothing explains.
	Unread bool

	// Source is where a report says that the test is. It may be empty.
	Source verdict.Location

	forgiven []*Failure // of a step: tests in its log that a report says passed in the end
}

// Script returns the echoed script of the step that failed, or in which a test did.
func (f *Failure) Script() (lines []quote.Place) {
	for _, o := range cmp.Or(f.Step, f).Outputs {
		for _, l := range o.step.Script {
			lines = append(lines, place(o.File, l))
		}
	}
	return lines
}

// FailedItself reports whether a wrapper's ledger has more than its failed tests.
func (f *Failure) FailedItself() bool {
	return slices.ContainsFunc(f.Outputs, func(o *Output) bool { return len(o.Ledger) > 0 })
}

// Parts returns what must each be explained for the failure to be.
func (f *Failure) Parts() []*Failure {
	if len(f.Events) > 0 {
		return f.Events
	}
	return []*Failure{f}
}

// Start returns the first line of the failure's output, if it has any.
func (f *Failure) Start() quote.Place {
	if len(f.Outputs) == 0 || len(f.Outputs[0].Lines) == 0 {
		return quote.Place{}
	}
	return f.Outputs[0].Place(0)
}

// NamedBy reports whether a line only names a test, perhaps with its result or how long it took.
func (f *Failure) NamedBy(line string) bool {
	return strings.Contains(line, f.Name) && strings.HasSuffix(afterName.ReplaceAllString(line, ""), f.Name)
}

var afterName = regexp.MustCompile(` (?:\([\d.]+m?s\)|(?:\.\.\. )?FAILED(?: +\[ *\d+%\])?) *$`)

// IsTest reports whether the failure is a test's.
func (f *Failure) IsTest() bool { return f.Kind == verdict.FailedTest }

func (f *Failure) String() string {
	if f.Kind == verdict.FailedJob {
		return "the job's failure"
	}
	return fmt.Sprintf("the failed %s %q", f.Kind, f.Name)
}
