package junit

import (
	"bytes"
	"strings"
)

// maxHeldBytes bounds the failures that wait for their classes, and likewise
// the classes that wait for their tests.
const maxHeldBytes = 16 << 20

// A trxReader reads the TRX of dotnet test and Visual Studio. Its sections come
// in any order, and a test's class is given apart from its result.
type trxReader struct {
	*document
	classes               map[string]string // by test id
	held                  []heldTest
	heldBytes, classBytes int
	sawResults            bool

	ending          tag // the ResultSummary
	counted, listed int // failed results; the parent of failed rows is one too
	runErrors       int
}

type heldTest struct {
	*Case
	id string
}

func readTRX(d *document, root tag) (known bool) {
	r := &trxReader{document: d, classes: map[string]string{}}
	d.children(root, func(t tag) {
		switch t.name {
		case "Results":
			r.sawResults = true
			d.children(t, r.result)
		case "TestDefinitions":
			d.children(t, r.definition)
		case "ResultSummary":
			r.ending = t
			d.children(t, r.summary)
		}
	})
	r.release()
	if d.err != nil {
		return true
	}
	d.out.checkCount(r.counted, r.listed, d.out.summary.Unlisted)
	testsTellWhy := r.ending.is("outcome", "Failed") && r.listed+r.counted > 0
	if r.runFailed() && r.runErrors == 0 && !testsTellWhy {
		d.out.fail(&Case{Name: wholeRun, Line: r.ending.line})
	}
	return r.sawResults || r.ending.name != ""
}

func trxOutcome(t tag) outcome {
	switch {
	case t.is("outcome", "Failed", "Error", "Timeout", "Aborted", "NotRunnable", "Disconnected", ""): // the default is Error
		return failed
	case t.is("outcome", "Passed", "PassedButRunAborted", "Completed", "Warning"):
		return passed
	case t.is("outcome", "NotExecuted", "Inconclusive", "Pending"):
		return skipped
	}
	return unknown
}

func (r *trxReader) runFailed() bool {
	return r.ending.get("outcome") != "" && trxOutcome(r.ending) == failed
}

// result reads a test of any type. If it has rows of data, they are the tests.
func (r *trxReader) result(t tag) {
	c, o := &Case{Name: t.get("testName"), Line: t.line}, trxOutcome(t)
	before, hasRows := r.listed, false
	r.out.startTest()
	r.children(t, func(child tag) {
		switch child.name {
		case "Output":
			r.children(child, r.output)
		case "InnerResults":
			hasRows = !child.empty
			r.children(child, r.result)
			r.out.startTest()
		}
	})
	rowFailed := r.listed > before
	switch {
	case o == failed && !rowFailed:
		c.Cut = r.err != nil
		c.setOutput(&r.out.failure, &r.out.printed)
		r.hold(c, t.get("testId"))
		r.listed++
	case o == failed:
		r.listed++
	case !hasRows:
		r.endTest(c, o)
	}
}

func (r *trxReader) output(t tag) {
	switch t.name {
	case "ErrorInfo":
		r.failure(t)
	case "StdOut", "StdErr", "DebugTrace":
		r.text(t, &r.out.printed)
	}
}

// hold keeps a failure back until the classes have been read.
func (r *trxReader) hold(c *Case, id string) {
	if _, ok := r.classes[id]; !ok {
		r.classes[id] = ""
	}
	r.held = append(r.held, heldTest{c, id})
	const overhead = 256
	if r.heldBytes += overhead + len(id) + len(c.Name) + len(c.Output) + 8*len(c.lines); r.heldBytes > maxHeldBytes {
		r.release()
	}
}

func (r *trxReader) release() {
	for _, t := range r.held {
		t.Class, t.Name = splitName(r.classes[t.id], t.Name)
		r.out.fail(t.Case)
		if r.classes[t.id] == "" {
			delete(r.classes, t.id)
		}
	}
	r.held, r.heldBytes = nil, 0
}

func (r *trxReader) definition(t tag) {
	id := t.get("id")
	if _, wanted := r.classes[id]; id == "" || r.sawResults && !wanted {
		return
	}
	r.children(t, func(t tag) {
		if t.name == "TestMethod" && r.classBytes < maxHeldBytes {
			class, _, _ := strings.Cut(t.get("className"), ", ") // MSTest.exe adds the assembly
			r.classes[id] = class
			r.classBytes += len(id) + len(t.get("className")) + 64
		}
	})
}

func (r *trxReader) summary(t tag) {
	switch t.name {
	case "Counters":
		r.counted = t.number("failed") + t.number("error") + t.number("timeout") + t.number("aborted")
	case "RunInfos":
		r.children(t, r.runInfo)
	}
}

// runInfo reads a message of the run, such as that the test host crashed.
func (r *trxReader) runInfo(t tag) {
	if !r.runFailed() || trxOutcome(t) != failed {
		return
	}
	r.out.startTest()
	r.children(t, func(t tag) { r.text(t, &r.out.failure) })
	// xUnit.net announces each failed test here too.
	if message := &r.out.failure; len(message.lines) == 1 && bytes.HasSuffix(message.bytes, []byte(" [FAIL]\n")) {
		return
	}
	c := &Case{Name: wholeRun, Line: t.line, Cut: r.err != nil}
	c.setOutput(&r.out.failure, &r.out.printed)
	r.hold(c, "")
	r.runErrors++
}
