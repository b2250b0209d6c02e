package junit

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
)

// A parser walks the suites of a JUnit file. They may lie at any depth, so it
// also walks any XML that is in no other format.
type parser struct {
	*results
	lex   *lexer
	other *survey // what else the file may be; nil once a suite or case was seen
	// namesakesDiffer says that cases of one name are different tests, not retries.
	namesakesDiffer bool

	open   []*element // outermost first
	listed tally      // so far
	test   *attempt   // the open test case, if any
	// held is the last failure, kept back because it has no text of its own.
	// Bazel and others give that afterwards, as the suite's output.
	held *Case

	scratch text
}

// An element is an open one, with what it inherits from the suites around it.
type element struct {
	tag
	suite   string
	suiteID ID
	file    string
	// These are the counts when it began.
	listed   tally
	unlisted int
}

func (p *parser) parse(root tag) error {
	p.open = []*element{{}}
	err := p.start(root)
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
	case p.other != nil:
		return p.other.conclude(describeXML(root), len(p.open) == 1)
	case slices.ContainsFunc(p.open, func(e *element) bool { return strings.HasPrefix(e.name, "test") }):
		return errTruncated
	}
	return nil
}

func isJUnitElement(name string) bool {
	return name == "testsuites" || name == "testsuite" || name == "testcase"
}

func (p *parser) start(t tag) error {
	e := *p.open[len(p.open)-1]
	e.tag, e.listed, e.unlisted = t, p.listed, p.summary.Unlisted
	if isJUnitElement(t.name) {
		p.other, p.lex.sawAttribute = nil, nil
	} else if p.other != nil && p.other.noteElement(p.open[1:], t.name) {
		return errNoReport
	}
	if len(p.open) == 1 && p.other == nil && xmlFormat(t) != nil {
		p.doubt = unknownFormat("JUnit followed by <" + t.name + ">")
	}
	switch t.name {
	case "testsuite":
		p.release()
		e.file = cmp.Or(t.get("file"), t.get("filepath"), e.file)
		// Playwright runs a suite once for each browser, which it gives as the host.
		e.suite, e.suiteID = cleanName(t.get("name")), p.summary.id(e.suiteID, t.get("name"), t.get("hostname"))
	case "testcase":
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
				p.countCaseless(e)
				p.checkTotals(e)
				p.release()
			case "testsuites":
				p.endCase(false)
				p.checkTotals(e)
			}
			return
		}
	}
}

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
