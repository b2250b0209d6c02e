package triage_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkHostileLedger judges logs that are composed to make the ledger slow.
// Each comes in two sizes, and ten times the size should take ten times as long.
func BenchmarkHostileLedger(b *testing.B) {
	const outage = "curl: (22) The requested URL returned error: 503\n"
	numbered := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	for _, n := range []int{990, 9900} {
		streams := func(text string) string { return strings.Repeat(numbered(n/50, "web-%d  | "+text), 50) }
		for _, c := range []struct{ name, rules, log string }{
			{"errors before", "", numbered(n, "error: no part %d\n") + outage},
			{"errors after", "", outage + numbered(n, "error: no part %d\n")},
			{"exits", "", outage + numbered(n, "make: *** [part%d] Error 1\n")},
			{"streams", "", streams("error: no part\n") + outage},
			{"a stream for each line", "", numbered(n, "web-%d  | error: no part\n") + outage},
			{"tests", "", numbered(n/20, "--- FAIL: TestPart%d (0.01s)\n"+strings.Repeat("    server not ready after 5s\n", 9)+"FAIL\tshop/part\t1.0s\n"+strings.Repeat("1 test failed\n", 9))},
			{"tests in streams", "", streams("--- FAIL: TestPart (0.01s)\n")},
			{
				"rules", numbered(n/50, "  - {id: r%d, title: R, class: infra, match: {contains: 'returned error'}}\n"),
				numbered(n, "error: no part %d\n") + outage,
			},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				judge := compile(b, nil, knownFlake+c.rules)
				for b.Loop() {
					analyze(b, judge, logOnly(c.log))
				}
			})
		}
	}
}
