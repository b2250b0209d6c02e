package junit

import (
	"bytes"
	"cmp"
	"strings"
)

// informingMark starts the output of a failure that openshift-tests lets pass.
const informingMark = "*** NON-BLOCKING FAILURE"

// An attempt is a test case that is being read.
type attempt struct {
	Case
	failed, retried, skipped bool
	failures                 int  // elements that tell of one
	detailed                 bool // the failure has a text, not just a message
}

func (p *parser) startCase(e *element) {
	p.release()
	p.startTest()
	p.listed.cases++
	p.test = &attempt{Case: Case{
		Suite: e.suite, Class: cleanName(e.get("classname")), Name: cleanName(e.get("name")),
		// Tests of one name in different classes or files are different tests.
		ID:         p.summary.id(e.suiteID, e.get("classname"), e.get("file"), e.get("name")),
		File:       cleanName(cmp.Or(e.get("file"), e.file)),
		SourceLine: e.number("line"),
		Informing:  e.get("lifecycle") == "informing",
		Line:       e.line,
	}}
	if e.suite == "pytest" && e.get("line") != "" {
		p.test.SourceLine++ // pytest counts from 0
	}
	if p.test.Name == "" || p.namesakesDiffer {
		p.test.ID = p.uniqueID()
	}
	for _, status := range []string{e.get("status"), e.get("result")} {
		switch strings.ToLower(status) {
		case "fail", "failed", "failure", "error", "errored", "panicked", "timedout":
			p.test.failed = true
		case "skip", "skipped", "disabled", "ignored", "notrun", "pending", "suppressed", "untested":
			p.test.skipped = true
		}
	}
}

// result reads an element that says how an attempt ended.
func (p *parser) result(t tag) error {
	if p.test == nil {
		suite := *p.open[len(p.open)-1]
		if !strings.HasPrefix(suite.name, "testsuite") || t.name != "failure" && t.name != "error" {
			return p.content(t, nil)
		}
		// The suite itself failed, as in its set-up.
		p.startCase(&suite)
		p.test.ID = p.uniqueID()
		defer p.endCase(true)
	}
	test := p.test
	switch t.name {
	case "skipped":
		test.skipped = true
		return p.content(t, nil)
	case "flakyFailure", "flakyError", "rerun":
		test.retried = true
	default:
		test.failed = true
	}
	test.failures++
	if t.name == "error" {
		p.listed.errors++
	}
	if file := t.get("file"); file != "" && test.SourceLine == 0 {
		test.File, test.SourceLine = cleanName(file), t.number("line")
	}

	var message, body text
	p.lex.message.appendTo(&message)
	// An element left open ends with its case, which must wait for this text.
	p.test = nil
	depth := len(p.open)
	err := p.content(t, &body)
	p.test = test
	if len(message.bytes)+len(body.bytes) == 0 {
		message.write([]byte(t.get("type")), t.line)
	}
	p.addFailure(&message, &body)
	test.detailed = test.detailed || len(body.bytes) > 0
	if len(p.open) < depth {
		p.endCase(true)
	}
	return err
}

// endCase counts the open case. One that is not whole may have lost its
// failure, so it never counts as a pass.
func (p *parser) endCase(whole bool) {
	t := p.test
	p.test = nil
	if t == nil {
		return
	}
	p.listed.failures += t.failures
	if t.failed && t.failures == 0 {
		p.listed.failures++
	}
	switch {
	case t.failed:
		t.Informing = t.Informing || bytes.HasPrefix(p.failure.bytes, []byte(informingMark)) ||
			bytes.HasPrefix(p.printed.bytes, []byte(informingMark))
		p.summary.record(t.ID, attempts{blocking: !t.Informing, informing: t.Informing})
		t.Cut = !whole
		p.held = &t.Case
		if t.detailed || len(p.printed.bytes) > 0 {
			p.release()
		}
	case t.skipped:
		p.summary.Total++
		p.summary.Skipped++
	case whole:
		p.summary.record(t.ID, attempts{passes: 1, blocking: t.retried})
		p.emitPass(&t.Case)
	}
}

// release visits the held failure, with the text that has been gathered for it.
func (p *parser) release() {
	c := p.held
	if c == nil {
		return
	}
	p.held = nil
	c.setOutput(&p.failure, &p.printed)
	c.Output = strings.ReplaceAll(c.Output, "#x1B[", "\x1b[") // as pytest spells ESC
	p.emit(c)
}
