package triage_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestFingerprintsGroupByCause(t *testing.T) {
	judge := compile(t, nil, knownFlake)
	pending := func(test string) string {
		return fmt.Sprintf(`INFO[2030-01-01T00:10:00Z] Step %[1]s-run failed after 1h0m0s.
ERRO[2030-01-01T00:11:00Z] Some steps failed:
  * could not run steps: step %[1]s failed: "%[1]s" test steps failed: "%[1]s" pod "%[1]s-run" failed: pod pending for more than 1h0m0s
`, test)
	}
	failing := func(message string, tests ...string) string {
		var log strings.Builder
		for _, name := range tests {
			fmt.Fprintf(&log, "started: 0/1/9 %[1]q\nfail [cli.go:4]: %[2]s\nfailed: (2s) 2030-01-01T00:00:02 %[1]q\n", name, message)
		}
		return log.String()
	}
	const stopped = "Process did not finish before 2h0m0s timeout\n"
	for _, c := range []struct {
		name, a, b string
		same       bool
	}{
		{"one fault in two jobs", pending("aws"), pending("azure-serial"), true},
		{"many tests with one message", failing("no route", "pods", "jobs", "builds"), failing("no route", "users", "nodes", "images"), true},
		{"the same tests in another order", failing("no route", "pods", "jobs"), failing("no route", "jobs", "pods"), true},
		{"two lone tests with one message", failing("no route", "pods"), failing("no route", "jobs"), false},
		{"two time limits", stopped, stopped, false},
	} {
		a, b := analyze(t, judge, logOnly(c.a)).Fingerprint, analyze(t, judge, logOnly(c.b)).Fingerprint
		if same := a != "" && a == b; same != c.same {
			t.Errorf("%s: the fingerprints are %q and %q", c.name, a, b)
		}
	}
}
