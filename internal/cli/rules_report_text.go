package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
)

// String returns the report as a person reads it.
func (r rulesReport) String() string {
	if r.Runs == 0 {
		return "History has no runs in this period, so it says nothing of the rules.\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "From %s, of which %d failed.\n", counted(r.Runs, "run"), r.Failed)
	section := func(heading string, lines []string) {
		fmt.Fprintf(&text, "\n%s\n", heading)
		if len(lines) == 0 {
			lines = []string{"none"}
		}
		for _, line := range lines {
			fmt.Fprintln(&text, strings.TrimRight("  "+report.Printable(line), " "))
		}
	}

	var idle, unpaid, corrected, groups []string
	for _, rule := range r.NeverFired {
		if !rule.BuiltIn {
			idle = append(idle, rule.Rule)
		}
	}
	if builtIn := len(r.NeverFired) - len(idle); builtIn > 0 {
		idle = append(idle, counted(builtIn, "built-in rule")+", which --format json names")
	}
	for _, rule := range r.NotPaying {
		unpaid = append(unpaid, fmt.Sprintf("%s: %d of the last %d passed", rule.Rule, rule.Passed, rule.Retests))
	}
	for _, c := range r.Corrected {
		corrected = append(corrected, fmt.Sprintf("%s: %s to %s, %s, last by %s on %s",
			cmp.Or(c.Rule, "(no rule)"), c.From, c.To, counted(c.Marks, "time"), c.LastBy, c.LastRun))
	}
	for _, g := range r.Unexplained {
		groups = append(append(groups, ""), g.lines()...)
	}
	section("Rules that never fired", idle)
	section(fmt.Sprintf("Rules whose retests pass less than %d%% of the time", retest.PayoffPercent), unpaid)
	section("Verdicts that maintainers corrected", corrected)
	section("Largest groups of unexplained failures", groups)
	return text.String()
}

func (g unexplainedGroup) lines() []string {
	lines := []string{fmt.Sprintf("%s in %s, from %s to %s UTC",
		counted(g.Runs, "run"), counted(g.Jobs, "job"), minuteOf(g.FirstSeen), minuteOf(g.LastSeen))}
	if g.Fingerprint == "" {
		lines = append(lines, "  cause:        no line to group by")
	} else {
		lines = append(lines, "  cause:        "+strings.TrimSpace(g.Cause), "  fingerprint:  "+g.Fingerprint)
	}
	lines = append(lines, "  latest:       "+cmp.Or(g.URL, g.Job))
	if g.Draft != "" {
		lines = append(lines, "  drafted rule:")
	}
	for line := range strings.Lines(g.Draft) {
		lines = append(lines, "    "+strings.TrimSuffix(line, "\n"))
	}
	return lines
}
