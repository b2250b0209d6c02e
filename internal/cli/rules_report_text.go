package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
)

// listWidth is where a list of ids is wrapped.
const listWidth = 96

// page returns the report as a person reads it, with the longest and least
// urgent list first, where it scrolls out of sight.
func (r rulesReport) page() *page {
	out := new(page)
	if r.Runs == 0 {
		out.line("History has no runs in this period, so it says nothing of the rules.")
		return out
	}
	out.line("From %s, of which %d failed.", english.Plural(r.Runs, "run", ""), r.Failed)
	section := func(heading string, lines []string) {
		out.line("")
		out.line("%s", heading)
		if len(lines) == 0 {
			lines = []string{"none"}
		}
		for _, line := range lines {
			out.line("%s", strings.TrimRight("  "+line, " "))
		}
	}

	var builtIn, own, unpaid, corrected, closed, groups []string
	for _, rule := range r.NeverFired {
		switch last := len(builtIn) - 1; {
		case !rule.BuiltIn:
			own = append(own, rule.Rule)
		case last >= 0 && len(builtIn[last])+len(rule.Rule) < listWidth:
			builtIn[last] += " " + rule.Rule
		default:
			builtIn = append(builtIn, rule.Rule)
		}
	}
	for _, rule := range r.NotPaying {
		unpaid = append(unpaid, fmt.Sprintf("%s: %d of the last %d passed", rule.Rule, rule.Passed, rule.Retests))
	}
	for _, c := range r.Corrected {
		corrected = append(corrected, fmt.Sprintf("%s: %s to %s, %s, last by %s on %s",
			cmp.Or(c.Rule, "(no rule)"), c.From, c.To, english.Plural(c.Marks, "time", ""), c.LastBy, c.LastRun))
	}
	for _, c := range r.ClosedBugs {
		closed = append(closed, c.Rule+": "+report.BugText(c.Bug.URL, &c.Bug))
	}
	for _, g := range r.Unexplained {
		groups = append(append(groups, ""), g.lines()...)
	}
	section("Built-in rules that never fired", builtIn)
	section("Your rules that never fired", own)
	section(fmt.Sprintf("Rules whose retests pass less than %d%% of the time", retest.PayoffPercent), unpaid)
	section("Verdicts that maintainers corrected", corrected)
	section("Your rules whose bugs are closed", closed)
	section("Largest groups of unexplained failures", groups)
	return out
}

func (g unexplainedGroup) lines() []string {
	first, last := minuteOf(g.FirstSeen), minuteOf(g.LastSeen)
	period := "from " + first + " to " + last
	if first == last {
		period = "at " + last
	}
	lines := []string{fmt.Sprintf("%s in %s, %s UTC", english.Plural(g.Runs, "run", ""), english.Plural(g.Jobs, "job", ""), period)}
	if g.Fingerprint == "" {
		lines = append(lines, "  cause:        no line to group by")
	} else {
		lines = append(lines, "  cause:        "+strings.TrimSpace(g.Cause), "  fingerprint:  "+g.Fingerprint)
	}
	lines = append(lines, "  latest:       "+cmp.Or(g.URL, g.Job))
	if g.Rollback != nil {
		lines = append(lines, "  rollbacks:    "+g.Rollback.String())
	}
	for _, o := range g.Owners {
		lines = append(lines, "  owner:        "+o.String())
	}
	block := func(heading, text string) {
		if text != "" {
			lines = append(lines, "  "+heading+":")
		}
		for line := range strings.Lines(text) {
			lines = append(lines, "    "+strings.TrimSuffix(line, "\n"))
		}
	}
	block("drafted rule", g.Draft)
	block("trial", trialLines(g.Trial))
	if r := g.BugReport; r != nil {
		block("bug report", r.Title+"\n\n"+r.Body)
		block("file it at", r.Form)
	}
	return lines
}

// trialLines says how a draft fared on stored runs, and what else it caught.
func trialLines(t *draft.Trial) string {
	if t == nil {
		return ""
	}
	text := report.TrialText(t) + "\n"
	for _, other := range t.Others {
		text += fmt.Sprintf("  %s: %s\n", english.Plural(other.Runs, "run", ""), report.Printable(clip.Ellipsis(strings.TrimSpace(other.Cause), listWidth)))
	}
	return text
}
