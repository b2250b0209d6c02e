package junit

// A testngReader reads testng-results.xml.
type testngReader struct {
	*document
	known   bool
	listed  int    // failed tests, without configuration methods
	retried string // the class and method of the attempt before, if that was tried again
}

func readTestNG(d *document, root tag) (known bool) {
	r := &testngReader{document: d, known: root.get("total") == "0"}
	if r.group(root); d.err == nil {
		d.out.checkCount(root.number("failed"), r.listed, d.out.summary.Unlisted)
	}
	return r.known
}

func (r *testngReader) group(t tag) {
	r.children(t, func(child tag) {
		switch child.name {
		case "suite", "test", "class":
			r.known = true
			r.group(child)
		case "test-method":
			r.method(child, cleanName(t.get("name")))
		}
	})
}

func (r *testngReader) method(t tag, class string) {
	c := &Case{Class: class, Name: cleanName(t.get("name")), Line: t.line}
	r.out.startTest()
	r.children(t, func(t tag) {
		switch t.name {
		case "exception":
			r.failure(t)
		case "reporter-output":
			r.children(t, func(line tag) { r.text(line, &r.out.printed) })
		}
	})
	switch name, isConfig := c.Class+"."+c.Name, t.is("is-config", "true"); {
	case t.is("retried", "true"):
		r.retried = name
	case t.is("status", "FAIL"):
		if !isConfig {
			r.listed, r.retried = r.listed+1, ""
		}
		r.endTest(c, failed)
	case isConfig:
	case t.is("status", "PASS") && r.retried == name:
		r.retried = ""
		r.endTest(c, flaky)
	case t.is("status", "PASS", "SUCCESS_PERCENTAGE_FAILURE"):
		r.endTest(c, passed)
	case t.is("status", "SKIP"):
		r.endTest(c, skipped)
	default:
		r.endTest(c, unknown)
	}
}
