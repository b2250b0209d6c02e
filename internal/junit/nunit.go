package junit

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
)

// childrenFailed is all that a suite says when only tests within it failed.
var childrenFailed = regexp.MustCompile(`^(?:One or more child tests had errors|Child test failed)\.?$`)

// A nunitReader reads the results of NUnit 2, and of NUnit 3 and later.
type nunitReader struct {
	*document
	known  bool
	listed int // failed test cases
}

func readNUnit(d *document, root tag) (known bool) {
	r := &nunitReader{document: d, known: root.get("total") == "0"}
	r.suite(root)
	return r.known
}

func nunitOutcome(t tag) outcome {
	switch {
	case t.is("result", "Failed", "Failure", "Error", "NotRunnable", "Cancelled"), t.is("label", "Invalid"):
		return failed
	case t.is("result", "Passed", "Success", "Warning"):
		return passed
	case t.is("result", "Skipped", "Ignored", "Inconclusive"), t.is("executed", "False"):
		return skipped
	case t.is("success", "True"): // before 2.5 there was no result
		return passed
	case t.is("success", "False"):
		return failed
	case strings.HasPrefix(t.get("result"), "Failed"): // Unity writes Failed(Child)
		return failed
	}
	return unknown
}

// suite reads the root or a suite. That is a failure itself if it has a message
// of its own, as from its set-up, or if it failed though nothing within it did.
func (r *nunitReader) suite(t tag) {
	sum := r.out.summary
	listed, unlisted, failures := r.listed, sum.Unlisted, sum.Failed
	itself := func() *Case {
		name := cmp.Or(cleanName(t.get("name")), wholeRun)
		return &Case{Class: cleanName(cmp.Or(t.get("fullname"), t.get("name"))), Name: name, Line: t.line}
	}
	var read func(tag)
	read = func(child tag) {
		switch child.name {
		case "results":
			r.children(child, read)
		case "test-suite":
			r.known = true
			r.suite(child)
		case "test-case":
			r.known = true
			r.testCase(child)
		case "failure", "reason":
			r.out.startTest()
			r.failure(child)
			message := bytes.TrimSpace(r.out.failure.bytes)
			if nunitOutcome(t) == failed && !t.is("site", "Parent") && len(message) > 0 && !childrenFailed.Match(message) {
				r.endTest(itself(), failed)
			}
		}
	}
	if r.children(t, read); r.err != nil {
		return
	}
	counted := t.number("failed") + t.number("failures") + t.number("errors") + t.number("invalid")
	r.out.checkCount(counted, r.listed-listed, unlisted)
	if nunitOutcome(t) == failed && !t.is("site", "Parent") && sum.Failed == failures && sum.Unlisted == unlisted {
		r.out.fail(itself())
	}
}

func (r *nunitReader) testCase(t tag) {
	// The full name has a fixture's arguments, and the heir of an inherited test.
	class, ok := strings.CutSuffix(t.get("fullname"), "."+t.get("name"))
	if !ok {
		class = t.get("classname")
	}
	c, o := &Case{Line: t.line}, nunitOutcome(t)
	c.Class, c.Name = splitName(class, t.get("name"))
	r.out.startTest()
	r.children(t, func(t tag) {
		switch t.name {
		case "failure", "reason":
			r.failure(t)
		case "output":
			r.text(t, &r.out.printed)
		}
	})
	if len(r.out.failure.bytes) == 0 && t.get("label") != "" { // of a time-out, it may be the only word
		r.out.failure.write([]byte(cleanName(t.get("label"))+"\n"), t.line)
	}
	if o == failed {
		r.listed++
	}
	r.endTest(c, o)
}
