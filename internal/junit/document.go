package junit

import (
	"fmt"
	"strings"
)

// maxDepth is how deeply elements, or JSON values, may nest.
const maxDepth = 256

var errDepth = fmt.Errorf("the report is nested more than %d deep, and the rest was skipped", maxDepth)

// A document is well-formed XML that is read from the top down. After an error
// nothing more is read, and all calls return at once.
type document struct {
	lex     *lexer
	open    []string // the names of the open elements
	scratch text
	err     error
	out     *results
}

// newDocument starts a document whose root has just been read.
func newDocument(lex *lexer, root tag, out *results) *document {
	lex.sawAttribute = nil
	d := &document{lex: lex, out: out}
	d.track(root)
	return d
}

// track keeps the list of open elements.
func (d *document) track(t tag) {
	switch last := len(d.open) - 1; {
	case isJUnitElement(t.name):
		d.err = unknownFormat("JUnit within another format")
	case t.empty:
	case !t.end && len(d.open) == maxDepth:
		d.err = errDepth
	case !t.end:
		d.open = append(d.open, t.name)
	case last < 0 || d.open[last] != t.name:
		d.err = fmt.Errorf("the XML is malformed at line %d, and the rest was skipped", t.line)
	default:
		d.open = d.open[:last]
	}
}

// children calls visit with each child of the element that has just begun.
// Whatever visit leaves unread of a child is skipped.
func (d *document) children(parent tag, visit func(tag)) {
	for depth := len(d.open); !parent.empty && d.err == nil && len(d.open) >= depth; {
		if d.err = d.out.stopped; d.err != nil {
			return
		}
		isChild := len(d.open) == depth
		t, err := d.lex.nextTag()
		if err != nil {
			d.err = endedEarly(err)
			return
		}
		if d.track(t); isChild && !t.end && d.err == nil {
			visit(t)
		}
	}
}

// text adds the content of the element that has just begun to a text.
func (d *document) text(t tag, to *text) {
	if t.empty || d.err != nil {
		return
	}
	d.scratch.reset()
	end, err := d.lex.textAndTag(&d.scratch, func(name string, end bool) bool { return end && name == t.name })
	d.scratch.appendTo(to)
	if err != nil {
		d.err = endedEarly(err)
		return
	}
	d.track(end)
}

// messageAndTrace reads the parts of a failure, under any format's names for them.
func (d *document) messageAndTrace(t tag) (message, trace *text) {
	message, trace = new(text), new(text)
	d.children(t, func(t tag) {
		switch t.name {
		case "message", "Message":
			d.text(t, message)
		case "stack-trace", "StackTrace", "full-stacktrace":
			d.text(t, trace)
		}
	})
	return message, trace
}

// failure adds a failure's element to the test that is being read.
func (d *document) failure(t tag) { d.out.addFailure(d.messageAndTrace(t)) }

// endTest ends the test that has just been read. One that is not whole may have
// lost its failure, so it never counts as a pass.
func (d *document) endTest(c *Case, o outcome) {
	if c.Cut = d.err != nil; !c.Cut || o == failed {
		d.out.endTest(c, o)
	}
}

// is reports whether an attribute has one of some values, in any case.
func (t *tag) is(name string, values ...string) bool {
	for _, value := range values {
		if strings.EqualFold(t.get(name), value) {
			return true
		}
	}
	return false
}
