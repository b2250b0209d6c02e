package junit

import (
	"bytes"
	"cmp"
	"strconv"
)

// An xunitReader reads xUnit.net's own XML: format v2, and v1 with it.
type xunitReader struct {
	*document
	known bool
}

func readXUnit(d *document, root tag) (known bool) {
	r := &xunitReader{document: d, known: root.empty}
	r.group(root)
	return r.known
}

// group reads an element that holds tests, or errors that belong to no test.
func (r *xunitReader) group(t tag) {
	r.known = r.known || t.get("total") != ""
	sum := r.out.summary
	failures, unlisted := sum.Failed, sum.Unlisted
	r.children(t, func(child tag) {
		switch child.name {
		case "assembly", "collection", "class", "errors":
			r.group(child)
		case "test":
			r.known = true
			r.test(child)
		case "error": // in cleaning up after a class, say, or a fatal one
			r.known = true
			c := &Case{Class: cleanName(child.get("name")), Name: cmp.Or(cleanName(child.get("type")), wholeRun), Line: child.line}
			r.content(child)
			r.endTest(c, failed)
		case "failure": // of a class, in v1
			r.out.startTest()
			r.xunitFailure(child)
			r.endTest(&Case{Name: cleanName(t.get("name")), Line: child.line}, failed)
		}
	})
	if r.err == nil {
		r.out.checkCount(t.number("failed")+t.number("errors"), sum.Failed-failures, unlisted)
	}
}

func (r *xunitReader) test(t tag) {
	c := &Case{File: cleanName(t.get("source-file")), SourceLine: t.number("source-line"), Line: t.line}
	c.Class, c.Name = splitName(t.get("type"), unescape(t.get("name")))
	r.content(t)
	switch {
	case t.is("result", "Fail"):
		r.endTest(c, failed)
	case t.is("result", "Pass"):
		r.endTest(c, passed)
	case t.is("result", "Skip", "NotRun"):
		r.endTest(c, skipped)
	default:
		r.endTest(c, unknown)
	}
}

func (r *xunitReader) content(t tag) {
	r.out.startTest()
	r.children(t, func(t tag) {
		switch t.name {
		case "failure":
			r.xunitFailure(t)
		case "output":
			r.text(t, &r.out.printed)
		}
	})
}

func (r *xunitReader) xunitFailure(t tag) {
	message, trace := r.messageAndTrace(t)
	if len(message.lines) == 1 {
		line, plain := message.lines[0], unescape(string(bytes.TrimSpace(message.bytes)))
		message.bytes, message.lines = nil, nil
		message.writeString(plain, line)
	}
	r.out.addFailure(message, trace)
}

// unescape undoes the backslashes by which xUnit.net's own runners put a name or
// a message on one line. Other writers of the format leave text as it is.
func unescape(s string) string {
	if plain, err := strconv.Unquote(`"` + s + `"`); err == nil {
		return plain
	}
	return s
}
