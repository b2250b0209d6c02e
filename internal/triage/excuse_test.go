package triage_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const knownFlake = `
rules:
  - {id: slow-server, title: The mock server was slow to start, class: flake, match: {contains: server not ready after}}
`

// composedOutages each fail a step by themselves.
var composedOutages = []realCase{
	{name: "upload", command: "curl -fsS https://coverage.example.org/upload", output: "curl: (22) The requested URL returned error: 503\n"},
	{name: "pull", command: "docker pull shop/db", output: "Error response from daemon: toomanyrequests: You have reached your pull rate limit.\n"},
	{name: "API", command: "gh release view", output: "gh: Bad Gateway (HTTP 502)\n"},
	{name: "flake", command: "./smoke.sh", output: "server not ready after 5s\n"},
}

// shutdown ends a job, so nothing can come after it.
var shutdown = realCase{name: "shutdown", output: "##[error]The runner has received a shutdown signal.\n##[error]The operation was canceled.\n"}

// prefixes has a %d for the number of the stream, where a prefix names one.
var prefixes = []string{
	"", "#1%d 3.456 ", "[2026-12-01T10:00:00.123Z] ", "2026-12-01T10:00:00.123456Z 01O ", "tests-%d  | ",
	"web%d:test: ", "packages/web%d test: ", "10:41:07 ", "[tests-%d : run] ", "[10:41:07] tests-%d  | ",
}

func prefixed(prefix string, stream int, text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.ReplaceAll(prefix, "%d", strconv.Itoa(stream))+line)
	}
	return lines
}

// interleave merges some streams at random, and keeps the order within each.
func interleave(random *rand.Rand, streams [][]string) (lines []string) {
	for len(streams) > 0 {
		i := random.IntN(len(streams))
		if len(streams[i]) == 0 {
			streams = slices.Delete(streams, i, i+1)
		} else {
			lines, streams[i] = append(lines, streams[i][0]), streams[i][1:]
		}
	}
	return lines
}

// composeRun puts some outputs in one log, in any of the ways that jobs do: with or
// without a prefix and echoed commands, one after another or interleaved, and in
// one step, a step each, or a bare log.
func composeRun(random *rand.Rand, parts []realCase) string {
	prefix, echo := prefixes[random.IntN(len(prefixes))], random.IntN(2) == 0
	apart := strings.Contains(prefix, "%d") && random.IntN(2) == 0
	var streams [][]string
	for i, p := range parts {
		if echo && p.command != "" {
			p.output = "+ " + p.command + "\n" + p.output
		}
		if !apart {
			i = 0
		}
		streams = append(streams, prefixed(prefix, i+1, p.output))
	}
	if apart {
		return strings.Join(interleave(random, streams), "")
	}
	switch random.IntN(3) {
	case 0:
		return inActions("./ci.sh", strings.Join(slices.Concat(streams...), ""))
	case 1:
		var log strings.Builder
		for i, lines := range streams {
			log.WriteString(inActions("./step.sh "+strconv.Itoa(i), strings.Join(lines, "")))
		}
		return log.String()
	}
	return strings.Join(slices.Concat(streams...), "")
}

func TestNoNeighbourExcusesARealFailure(t *testing.T) {
	judge := compile(t, nil, knownFlake)
	noise := append(realCases(t, "outages/*", "flaky/*-alone"), composedOutages...)
	for i, real := range realCases(t, "broken/*", "flaky/*-beside", "retried/*-beside") {
		t.Run(real.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*seed, uint64(i)))
			some := func(n int) (parts []realCase) {
				for range n {
					from := [][]realCase{noise, composedOutages}[random.IntN(2)]
					parts = append(parts, from[random.IntN(len(from))])
				}
				return parts
			}
			for range *rounds {
				parts := slices.Concat(some(random.IntN(2)), []realCase{real}, some(random.IntN(3)))
				if random.IntN(5) == 0 {
					parts = append(parts, shutdown)
				}
				if log := composeRun(random, parts); analyze(t, judge, logOnly(log)).Retest {
					t.Fatalf("this earns a retest:\n%s", log)
				}
			}
		})
	}
}

// Runners print some lines alike, so every pair of them is tried.
func TestTwoFlakyRunsDoNotHideWhatCameBetween(t *testing.T) {
	judge := compile(t, nil, knownFlake)
	runs := realCases(t, "flaky/*-alone", "retried/*-alone")
	for _, real := range realCases(t, "broken/ruby-exception", "broken/gcc", "broken/esbuild") {
		for _, before := range runs {
			for _, after := range runs {
				if analyze(t, judge, logOnly(inActions("./ci.sh", before.output+real.output+after.output))).Retest {
					t.Errorf("%s earns a retest between %s and %s", real.name, before.name, after.name)
				}
			}
		}
	}
}

// Without the outage's line, a task runner's output is that of a command that failed and said nothing.
func TestATaskThatFailedSilentlyIsNotExcused(t *testing.T) {
	judge := compile(t, nil, knownFlake)
	for _, c := range realCases(t, "outages/task-runner-*") {
		silent := slices.DeleteFunc(slices.Collect(strings.Lines(c.output)), func(l string) bool { return strings.Contains(l, c.cause) })
		for _, outage := range composedOutages {
			if log := inActions("./ci.sh", strings.Join(silent, "")+outage.output); analyze(t, judge, logOnly(log)).Retest {
				t.Errorf("this earns a retest:\n%s", log)
			}
		}
	}
}

var (
	seed   = flag.Uint64("seed", 1, "the seed of the composed runs")
	rounds = flag.Int("rounds", 25, "how many runs to compose of each real failure")
)

func TestAnOutageAloneKeepsItsRetest(t *testing.T) {
	judge := compile(t, nil, knownFlake)
	for _, c := range slices.Concat(realCases(t, "outages/*", "flaky/*-alone"), composedOutages, []realCase{shutdown}) {
		for _, prefix := range prefixes {
			output := strings.Join(prefixed(prefix, 1, c.output), "")
			for _, log := range []string{output, inActions(c.command, output)} {
				if v := analyze(t, judge, logOnly(log)); !v.Retest {
					t.Errorf("%s after %q earns no retest: %s", c.name, prefix, v.Reason)
				}
			}
		}
	}
}
