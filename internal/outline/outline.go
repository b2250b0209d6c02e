// Package outline finds what failed in a log: the failed steps, and the failed
// tests in them, each with its own output. It follows the markers of a
// rules.Layout as the log streams by, and keeps a bounded amount of text.
package outline

import (
	"github.com/citriage/ci-triage/internal/scan"
)

// Limits on what is kept of one log.
const (
	maxSteps       = 8       // failed steps
	MaxTests       = 500     // failed tests
	maxStepLines   = 10_000  // the end of a failed step
	maxScriptLines = 500     // the end of its script
	maxEarlier     = 100     // crashes and failed exits before that
	maxTestLines   = 1_000   // on each side of a test's announcement
	maxStepBytes   = 2 << 20 // of one step
	maxTestBytes   = 4 << 20 // of all tests together
)

// An Outline is what failed, as one log tells it.
type Outline struct {
	// Steps holds the failed steps in order. If the log marks none, it holds
	// the stretch after the last marker, which may be the whole log.
	Steps []Step
	// Epilogue is the CI system's closing summary of the failed steps.
	Epilogue []scan.Line
	// End is the end of the log, whatever step it is in. It is set only if no
	// step is marked as failed.
	End []scan.Line
	// Overflow says that more steps or tests failed than are kept.
	Overflow bool
}

// A Step is a failed step.
type Step struct {
	Name     string // empty if the log gives none
	Marked   bool   // the log says that it failed; otherwise it merely came last
	From, To int    // the indexes of its first and last lines of output
	// Output is the end of its output, without the echoed script.
	Output []scan.Line
	// Script is the end of that script. It is empty if the output is too long to keep it too.
	Script []scan.Line
	// Earlier are the first crashes and failed exits before Output.
	Earlier []scan.Line
	Account
}

// An Account is what test runners said in one step, checked against their own totals.
type Account struct {
	Tests []Test // those that failed
	// Retried are the failed attempts at tests that then passed.
	Retried []Test
	// Suites are those that failed though none of their tests did.
	Suites []Test
	// Miscounts are the totals that count more failed tests than were found.
	Miscounts []Miscount
	// Runs are the stretches of the log in which a runner was at work.
	Runs []Span
}

// A Miscount is a runner's total that does not add up.
type Miscount struct {
	At      scan.Line
	Missing int
}

// A Span is the lines of one stream between two indexes, both included.
type Span struct {
	From, To int
	Stream   string
}

// A Test is a failed test, or a failed suite.
type Test struct {
	Suite  string // its package, class or file; may be empty
	Name   string
	Alias  string      // the runner's own words, where the suite names the test
	At     scan.Line   // the line that announces the failure
	Output []scan.Line // in order, At among them
	// Wrapper marks a test that failed only because it ran another runner.
	Wrapper bool
}

func size(lines []scan.Line) int {
	n := 0
	for _, l := range lines {
		n += lineSize(l)
	}
	return n
}

func lineSize(l scan.Line) int {
	const overhead = 64 // so that empty lines count too
	n := overhead + len(l.Text)
	for _, h := range l.Hidden {
		n += len(h)
	}
	return n
}

// lastBytes returns as many of the last lines as fit a size, and at least one.
func lastBytes(lines []scan.Line, limit int) []scan.Line {
	for i := len(lines) - 1; i >= 0; i-- {
		if limit -= lineSize(lines[i]); limit < 0 {
			return lines[min(i+1, len(lines)-1):]
		}
	}
	return lines
}
