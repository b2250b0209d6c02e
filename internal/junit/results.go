package junit

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/scan"
)

// results takes what the reader of a format finds, and passes it to Read's caller.
type results struct {
	summary *Summary
	visit   func(*Case) error
	stopped error // from visit
	unique  ID    // how many unique IDs were given out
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
