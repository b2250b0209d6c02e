package junit

import "cmp"

// readFailsafeSummary reads Maven's failsafe-summary.xml. Its counts are those of
// the JUnit files beside it, so it is a report only if it tells of what they
// cannot: that a forked JVM died or ran out of time.
func readFailsafeSummary(d *document, root tag) error {
	d.out.startTest()
	d.children(root, func(t tag) {
		if t.name == "failureMessage" {
			d.text(t, &d.out.failure)
		}
	})
	if len(d.out.failure.bytes) == 0 && !root.is("timeout", "true") {
		return cmp.Or(d.err, errNoReport)
	}
	d.endTest(&Case{Name: wholeRun, Line: root.line}, failed)
	return d.err
}
