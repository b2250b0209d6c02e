package triage_test

import (
	"testing"
	"testing/fstest"

	"github.com/citriage/ci-triage/internal/run"
)

// The logs are composed, and judged by the built-in packs.
func TestOnlyAnOutageThatEndedTheStepIsRetested(t *testing.T) {
	const (
		outage  = "curl: (22) The requested URL returned error: 502\n"
		warning = "warning: " + outage
	)
	judge := compile(t, nil)
	for log, want := range map[string]bool{
		outage: true,
		outage + "After retrying 2 times, the download failed\n":       true,
		outage + "Error, retrying\nodd\n":                              false,
		outage + "x.sh: line 9: syntax error near unexpected token\n":  false,
		outage + "KeyError: 'name'\n":                                  false,
		outage + "Falling back to the cache\nodd\n":                    false,
		outage + "+ true\nodd\n":                                       false,
		outage + "make: [Makefile:3: cache] Error 22 (ignored)\nodd\n": false,
		outage + "Download complete\nodd\n":                            false,
		warning + "odd\n":                                              false,
		warning + "error: failed to download the tools\n":              true,
		"    --- FAIL: TestClassify/VpcLimitExceeded (0.00s)\n":        false,
		"  ✓ handles InsufficientInstanceCapacity (3 ms)\n":            false,
		`+ "error": "Error: connect ETIMEDOUT 10.0.0.1:443",` + "\n":   false,
	} {
		v := analyze(t, judge, &run.Run{Logs: []run.Log{{Name: "log"}}, Files: run.FS(fstest.MapFS{"log": {Data: []byte(log)}})})
		if v.Retest != want {
			t.Errorf("retest is %v (%s) for:\n%s", v.Retest, v.Reason, log)
		}
	}
}
