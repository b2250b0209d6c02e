package junit

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/scan"
)

// maxDepth is how deeply elements may nest.
const maxDepth = 256

var (
	errDepth     = fmt.Errorf("the XML is nested more than %d deep, and the rest was skipped", maxDepth)
	errTruncated = errors.New("the XML ends early, so some results may be missing")
	errNoSuites  = errors.New("the file holds no JUnit test suite")
)

// A parser walks the suites of one file.
type parser struct {
	lex     *lexer
	summary *Summary
	visit   func(*Case) error
	stopped error // from visit

	open  []*element // outermost first
	junit bool       // some suite or case was seen
	cases int
	test  *attempt // the open test case, if any
	// held is the last failure, kept back because it has no text of its own.
	// Bazel and others give that afterwards, as the suite's output.
	held *Case

	failure, printed, scratch text
}

// An element is an open one, with what it inherits from the suites around it.
type element struct {
	tag
	suite   string
	suiteID ID
	cases   int // how many came before it
}

func (p *parser) parse() error {
	p.open = []*element{{}}
	var err error
	for err == nil && p.stopped == nil {
		var t tag
		switch t, err = p.lex.nextTag(); {
		case err != nil:
			if t.name != "" && errors.Is(err, io.EOF) {
				err = errTruncated
			}
			if !t.end && (t.name == "failure" || t.name == "error") {
				_ = p.result(t) // the input has ended, but what there is of the message counts
			}
		case t.end:
			p.end(t.name)
		default:
			err = p.start(t)
		}
	}
	p.endCase(false)
	p.release()
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case !p.junit:
		return errNoSuites
	case slices.ContainsFunc(p.open, func(e *element) bool { return strings.HasPrefix(e.name, "test") }):
		return errTruncated
	}
	return nil
}

func (p *parser) start(t tag) error {
	e := *p.open[len(p.open)-1]
	e.tag, e.cases = t, p.cases
	switch t.name {
	case "testsuites":
		p.junit = true
	case "testsuite":
		p.junit = true
		p.release()
		// Playwright runs a suite once for each browser, which it gives as the host.
		e.suite, e.suiteID = cleanName(t.get("name")), p.summary.id(e.suiteID, t.get("name"), t.get("hostname"))
	case "testcase":
		p.junit = true
		p.endCase(false)
		p.startCase(&e)
	case "property":
		if p.test != nil && t.get("name") == "lifecycle" && t.get("value") == "informing" {
			p.test.Informing = true
		}
	case "system-out", "system-err":
		return p.output(t)
	case "failure", "error", "skipped", "flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun":
		return p.result(t)
	}
	if len(p.open) > maxDepth {
		return errDepth
	}
	p.open = append(p.open, &e)
	if t.empty {
		p.end(t.name)
	}
	return nil
}

// end closes the innermost element of a name, and any left open inside it.
func (p *parser) end(name string) {
	for i := len(p.open) - 1; i > 0; i-- {
		if e := p.open[i]; e.name == name {
			p.open = p.open[:i]
			switch name {
			case "testcase":
				p.endCase(true)
			case "testsuite":
				p.endCase(false)
				p.countUnlisted(e)
				p.release()
			}
			return
		}
	}
}

// countUnlisted believes the attributes of a suite that lists no cases, so that
// failures which it only counts are not overlooked.
func (p *parser) countUnlisted(suite *element) {
	if p.cases > suite.cases {
		return
	}
	number := func(attribute string) int {
		n, _ := strconv.ParseUint(suite.get(attribute), 10, 24)
		return int(n)
	}
	failed, skipped := number("failures")+number("errors"), number("skipped")
	total := max(number("tests"), failed+skipped)
	if total > 0 {
		p.cases++
	}
	p.summary.Total += total
	p.summary.Failed += failed
	p.summary.Skipped += skipped
	if failed > 0 {
		p.emit(&Case{Suite: suite.suite, Name: suite.suite, ID: p.uniqueID(), Line: suite.line})
	}
}

// uniqueID serves a test that has no name by which to find its other attempts.
func (p *parser) uniqueID() ID { return p.summary.id(ID(p.cases), "") }

// output reads system-out or system-err.
func (p *parser) output(t tag) error {
	if p.test != nil || p.held != nil {
		return p.content(t, &p.printed)
	}
	return p.content(t, nil)
}

// content adds the text of the element that t starts to another, which may be nil.
func (p *parser) content(t tag, to *text) error {
	if t.empty {
		return nil
	}
	// Runners that fail to escape their output make tags of "<nil>" and the like.
	isTag := func(name string, end bool) bool {
		return end && (name == t.name || name == "testcase") || name == "stackTrace" || name == "system-out" || name == "system-err"
	}
	for into := to; ; {
		p.scratch.reset()
		inner, err := p.lex.textAndTag(&p.scratch, isTag)
		if to != nil {
			p.scratch.appendTo(into)
		}
		switch into = to; {
		case err != nil:
			return err
		case inner.name == "testcase":
			p.end(inner.name)
			return nil
		case inner.end && inner.name == t.name:
			return nil
		case !inner.end && !inner.empty && inner.name != "stackTrace":
			into = &p.printed
		}
	}
}

func (p *parser) emit(c *Case) {
	if p.stopped == nil {
		p.stopped = p.visit(c)
	}
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

// cleanName makes one clean line of an attribute.
func cleanName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		name = scan.Clean(oneLine.Replace(name))
	}
	return strings.TrimSpace(name)
}
