package junit

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// isCTRF reports whether JSON is in the Common Test Report Format. Its early
// reporters do not name it.
func isCTRF(j *jsonReader) (is bool) {
	found := func(sign bool) {
		if sign {
			is, j.err = true, io.EOF
		}
	}
	j.members(j.next(), func(key string, value json.Token) {
		found(key == "reportFormat" && value == "CTRF")
		if key == "results" {
			j.members(value, func(key string, value json.Token) {
				found(key == "tool" && value == json.Delim('{') || key == "tests" && value == json.Delim('['))
			})
		}
	})
	return is
}

// readCTRF reads the value of "results", and reports whether it lists tests.
func readCTRF(j *jsonReader, start json.Token, out *results) (known bool) {
	before := *out.summary
	var tests, failures int
	j.members(start, func(key string, value json.Token) {
		switch {
		case key == "summary":
			j.members(value, func(key string, value json.Token) {
				switch key {
				case "tests":
					tests = jsonNumber(value)
				case "failed":
					failures = jsonNumber(value)
				}
			})
		case key == "tests" && value == json.Delim('['):
			known = true
			j.members(value, func(_ string, test json.Token) {
				readCTRFTest(j, test, out)
				j.err = cmp.Or(j.err, out.stopped)
			})
		}
	})
	if known && j.err == nil {
		listed := out.summary.Failed - before.Failed
		// Playwright's reporter counts a flaky test as failed. That is believed if no test is missing.
		if tests <= out.summary.Total-before.Total {
			listed += out.summary.Flaky - before.Flaky
		}
		out.checkCount(failures, listed, before.Unlisted)
	}
	return known
}

func readCTRFTest(j *jsonReader, start json.Token, out *results) {
	c := &Case{Line: j.line}
	var status, rawStatus string
	var retried bool
	var message, trace, earlier text
	out.startTest()
	j.members(start, func(key string, value json.Token) {
		switch key {
		case "name":
			c.Name = jsonName(value)
		case "suite":
			c.Suite = readCTRFSuite(j, value)
		case "filePath":
			c.File = jsonName(value)
		case "line":
			c.SourceLine = jsonNumber(value)
		case "status":
			status = strings.ToLower(jsonName(value))
		case "rawStatus":
			rawStatus = strings.ToLower(jsonName(value))
		case "flaky":
			retried = retried || value == true
		case "message":
			j.text(value, &message)
		case "trace":
			j.text(value, &trace)
		case "stdout", "stderr":
			j.text(value, &out.printed)
		case "retryAttempts":
			j.members(value, func(_ string, attempt json.Token) {
				j.members(attempt, func(key string, value json.Token) {
					retried = retried || key == "status" && value == "failed"
					if key == "message" {
						j.text(value, &earlier)
					}
				})
			})
		}
	})
	c.Class, c.Cut = cmp.Or(c.Suite, c.File), j.err != nil
	o := ctrfOutcome(status, rawStatus)
	if o == passed && retried {
		o, message, trace = flaky, earlier, text{}
	}
	if out.addFailure(&message, &trace); !c.Cut || o == failed {
		out.endTest(c, o)
	}
}

// readCTRFSuite reads a list of names, which earlier reporters join themselves.
func readCTRFSuite(j *jsonReader, value json.Token) string {
	suite := jsonName(value)
	j.members(value, func(_ string, part json.Token) {
		if name := jsonName(part); name != "" && len(suite) < maxNameBytes {
			suite = strings.TrimPrefix(suite+" > "+name, " > ")
		}
	})
	return suite
}

func ctrfOutcome(status, rawStatus string) outcome {
	switch status {
	case "passed":
		return passed
	case "failed":
		return failed
	case "skipped", "pending":
		return skipped
	case "other": // whatever a reporter has no word for
		if slices.ContainsFunc([]string{"fail", "error", "broken", "time", "crash"}, func(s string) bool { return strings.Contains(rawStatus, s) }) {
			return failed
		}
		return skipped
	}
	return unknown
}
