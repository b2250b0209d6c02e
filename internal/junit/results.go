package junit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/scan"
)

// results takes what the reader of a format finds, and passes it to Read's caller.
type results struct {
	summary *Summary
	visit   func(*Case) error
	pass    func(*Case) // may be nil
	stopped error       // from visit
	doubt   error       // something that was not understood, though reading went on
	unique  ID          // how many unique IDs were given out

	failure, printed text // of the test that is being read
}

// An outcome is how a test ended, in formats that list each test once.
type outcome int

const (
	unknown outcome = iota
	passed
	skipped
	failed
	flaky // passed on a retry
)

// startTest forgets the text of the test before.
func (r *results) startTest() {
	r.failure.reset()
	r.printed.reset()
}

// addFailure adds to the test's failure. A trace often repeats the message.
func (r *results) addFailure(message, trace *text) {
	if !bytes.Contains(trace.bytes, bytes.TrimSpace(message.bytes)) {
		message.appendTo(&r.failure)
	}
	trace.appendTo(&r.failure)
}

// endTest counts a test, and visits it with its text if it failed. Tests of one
// name are never taken for retries: the rows of a data-driven test may share it.
func (r *results) endTest(c *Case, o outcome) {
	switch o {
	case unknown:
		r.doubt = cmp.Or(r.doubt, fmt.Errorf("the test at line %d has no outcome that is known", c.Line))
	case passed:
		r.summary.Total++
		r.emitPass(c)
	case skipped:
		r.summary.Total++
		r.summary.Skipped++
	case failed:
		c.setOutput(&r.failure, &r.printed)
		r.fail(c)
	case flaky:
		c.setOutput(&r.failure, &r.printed)
		c.ID = r.uniqueID()
		r.summary.record(c.ID, attempts{passes: 1, blocking: true})
		if r.summary.Flaked(c.ID) { // past maxTests, a visit would make it a failure
			r.emit(c)
		}
	}
}

// checkCount compares a total of failures with those listed for it. before is
// Summary.Unlisted from when their list began, so that a failure which several
// levels count is one failure.
func (r *results) checkCount(counted, listed, before int) {
	r.summary.Unlisted = max(r.summary.Unlisted, before+counted-listed)
}

// uniqueID serves a test whose other attempts cannot be found by its name.
func (r *results) uniqueID() ID {
	r.unique++
	return r.summary.id(r.unique, "")
}

// fail counts and visits a test that has failed for good.
func (r *results) fail(c *Case) {
	c.ID = r.uniqueID()
	r.summary.Total++
	r.summary.Failed++
	r.emit(c)
}

func (r *results) emit(c *Case) {
	if r.stopped == nil {
		r.stopped = r.visit(c)
	}
}

func (r *results) emitPass(c *Case) {
	if r.pass != nil {
		r.pass(c)
	}
}

// setOutput gives a case its failure's text and what it printed.
func (c *Case) setOutput(failure, printed *text) {
	c.Output = string(failure.bytes) + string(printed.bytes)
	c.FailureLines = len(failure.lines)
	c.lines = slices.Concat(failure.lines, printed.lines)
	c.Line = c.FileLine(1)
	c.Cut = c.Cut || failure.cut || printed.cut
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

// cleanName makes one clean line of a name.
func cleanName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		name = scan.Clean(oneLine.Replace(name))
	}
	return strings.TrimSpace(name)
}

// splitName parts a .NET test's name from its class. If class is empty, it is
// taken to end at the last dot before the test's arguments.
func splitName(class, name string) (string, string) {
	class, name = cleanName(class), cleanName(name)
	if class != "" {
		return class, strings.TrimPrefix(name, class+".")
	}
	dot, depth := -1, 0
	for i, c := range name {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '.' && depth == 0 && i+1 < len(name):
			dot = i
		}
	}
	return name[:max(dot, 0)], name[dot+1:]
}

// wholeRun is the name of a failure that belongs to no test or suite.
const wholeRun = "test run"
