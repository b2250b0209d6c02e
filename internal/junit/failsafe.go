package junit

// readFailsafeSummary reads Maven's failsafe-summary.xml. Its counts are those of
// the JUnit files beside it, so it is a report only if it tells of what they
// cannot: that a forked JVM died or ran out of time.
func readFailsafeSummary(d *document, root tag, out *results) error {
	var message text
	d.children(root, func(t tag) {
		if t.name == "failureMessage" {
			d.text(t, &message)
		}
	})
	if len(message.bytes) == 0 && !root.is("timeout", "true") {
		if d.err == nil {
			return errNoReport
		}
		return d.err
	}
	c := &Case{Name: "integration test run", Line: root.line}
	c.setOutput(&message, &text{})
	out.fail(c)
	return d.err
}
