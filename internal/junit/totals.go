package junit

// A tally counts what a JUnit file lists.
type tally struct {
	cases    int
	failures int // failed attempts of any kind
	errors   int // those of them that are error elements
}

// countCaseless believes the attributes of a suite that lists no cases, so that
// failures which it only counts are not overlooked.
func (p *parser) countCaseless(suite *element) {
	if p.listed.cases > suite.listed.cases {
		return
	}
	failures, skips := suite.number("failures")+suite.number("errors"), suite.number("skipped")
	total := max(suite.number("tests"), failures+skips)
	p.listed.cases += total
	p.listed.failures += failures
	p.summary.Total += total
	p.summary.Failed += failures
	p.summary.Skipped += skips
	if failures > 0 {
		p.emit(&Case{Suite: suite.suite, Name: suite.suite, File: cleanName(suite.file), ID: p.uniqueID(), Line: suite.line})
	}
}

// checkTotals compares what a suite counts with what it lists.
func (p *parser) checkTotals(suite *element) {
	before, tests := suite.listed, suite.number("tests")
	failures, errors := suite.number("failures"), suite.number("errors")
	counted := failures + errors
	// Minitest counts each error as a failure too, and Web Test Runner each
	// failure as an error. That is believed if no case is missing.
	if tests > 0 && tests <= p.listed.cases-before.cases && (errors == failures || errors == p.listed.errors-before.errors) {
		counted = max(failures, errors)
	}
	p.checkCount(counted, p.listed.failures-before.failures, suite.unlisted)
}
