package triage_test

import (
	"testing"
	"testing/fstest"

	"github.com/citriage/ci-triage/rules"
)

// TestFailedTestsOfAClusterAreNotExcused uses the built-in packs on composed logs.
func TestFailedTestsOfAClusterAreNotExcused(t *testing.T) {
	const (
		assertion = "--- FAIL: TestTotal (0.03s)\n    total_test.go:19: got 3, want 4\nFAIL\n"
		outage    = "curl: (22) The requested URL returned error: 503\n"
		noAccount = `pods "web" is forbidden: error looking up service account shop/default: serviceaccount "default" not found`
	)
	cases := []struct {
		name, job, log string
		want           rules.Class
	}{
		{"assertion", "pull-shop-e2e", assertion, rules.Product},
		{"assertion of a unit test", "pull-shop-unit", assertion, rules.Code},
		{"panic", "pull-shop-e2e", "--- FAIL: TestTotal (0.01s)\npanic: runtime error: index out of range [1] with length 1\n", rules.Code},
		{"compile error", "pull-shop-e2e", "e2e/total_test.go:9:2: undefined: cart\nFAIL\tshop/e2e [build failed]\n", rules.Code},
		{"Kubernetes' framework after an outage", "pull-shop-e2e", outage + "Mar  7 09:33:02.116: FAIL: the shop has no address\n", rules.Product},
		{"race that the test outlived", "pull-shop-e2e", "--- FAIL: TestTotal (0.03s)\n    total_test.go:12: " + noAccount + "\n    total_test.go:19: got 3, want 4\n", rules.Product},
	}
	judge := compile(t, nil)
	for _, c := range cases {
		r := newRun(fstest.MapFS{"build-log.txt": {Data: []byte(c.log)}})
		r.Job = c.job
		if v := analyze(t, judge, r); v.Class != c.want || v.Retest {
			t.Errorf("%s: %s, retest %t; want %s and none", c.name, v.Class, v.Retest, c.want)
		}
	}
}
