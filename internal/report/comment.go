// Package report turns verdicts into what people and programs read: the pull
// request's comment, replies, tracking issues, the terminal and JSON.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// MaxComment is the most bytes that a comment may have. GitHub refuses 65,536.
const MaxComment = 65_000

// A Comment is all that the pull request's one comment says.
type Comment struct {
	Head     string
	Source   Source
	Rows     []Row
	Prefix   string // the spelling of the slash command to advertise
	Policy   rules.RetestPolicy
	PausedBy string
	// Problems say why a rule file in force cannot be read.
	Problems []string
	Proposal *pull.Proposal
	Packed   string // the bot's state, where no database keeps it
}

// A Row is one job of a Comment.
type Row struct {
	*pull.Job
	Decision retest.Decision
	History  History
}

// History is what a database says of a failure, beyond what weighing has put in its verdict.
type History struct {
	OtherPulls int // that failed alike this week
	New        bool
	Young      bool // history is too short for New to mean much
	Flaky      []FlakyTest
	// RollbackRule is a drafted rule, as YAML, for a failure that history shows to belong to rollbacks.
	RollbackRule string
}

// A FlakyTest has failed and then passed on one commit.
type FlakyTest struct {
	verdict.TestID
	Rule string // a drafted rule, as YAML, which goes by the name alone
}

// Render returns the comment's body. To fit, it cuts evidence before verdicts.
func (c Comment) Render() string {
	groups := c.groups()
	for _, depth := range []depth{wholeExcerpt, shortExcerpt, causeOnly} {
		if body := c.render(groups, len(groups), depth); len(body) <= MaxComment {
			return body
		}
	}
	for shown := len(groups); ; shown = shown * 9 / 10 {
		if body := c.render(groups, shown, noEvidence); len(body) <= MaxComment || shown == 0 {
			return body
		}
	}
}

func (c Comment) render(groups []group, shown int, depth depth) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n**CI triage for %s: %s**\n\n", SummaryMarker, codeSpan(c.Head[:min(7, len(c.Head))]), c.headline())
	if len(groups) > 0 {
		b.WriteString("| Job | Verdict | Why | Next |\n|---|---|---|---|\n")
		for _, g := range groups[:shown] {
			fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", g.names(), g.verdict, g.why, c.next(g.rows[0], g.commandName()))
		}
		b.WriteString("\n")
	}
	if depth == noEvidence {
		b.WriteString("The evidence does not fit in a comment; each job's name links to its log.")
		if left := len(groups) - shown; left > 0 {
			fmt.Fprintf(&b, " Nor do %s.", english.Plural(left, "more row", ""))
		}
		b.WriteString("\n\n")
	}
	c.writeNotes(&b)
	for _, g := range groups[:shown] {
		writeEvidence(&b, g, c.Source, depth)
	}
	fmt.Fprintf(&b, "<sub>Comment `%s explain` to see how this was decided, or `%s help` for all commands.</sub>\n", c.Prefix, c.Prefix)
	if c.Packed != "" {
		b.WriteString("\n" + stateMarker(c.Packed) + "\n")
	}
	return b.String()
}

func (c Comment) headline() string {
	var needed, unsure, others, passed int
	for _, row := range c.Rows {
		switch {
		case row.Standing == pull.Passed:
			passed++
		case row.needsAuthor():
			needed++
		case row.isExperiment() && !row.Over() && !row.Optional:
			unsure++
		default:
			others++
		}
	}
	switch {
	case unsure > 0 && needed > 0:
		return fmt.Sprintf("%s %s you, and %d more may", english.Plural(needed, "job", ""), english.PluralWord(needed, "needs", "need"), unsure)
	case unsure > 0:
		return english.Plural(unsure, "job", "") + " may need you"
	case needed > 0 && others > 0:
		return fmt.Sprintf("%s %s you, %d %s not", english.Plural(needed, "job", ""), english.PluralWord(needed, "needs", "need"), others, english.PluralWord(others, "does", "do"))
	case needed > 0:
		return fmt.Sprintf("%s %s you", english.Plural(needed, "job", ""), english.PluralWord(needed, "needs", "need"))
	case others > 0:
		return fmt.Sprintf("%s failed, and nothing needs you now", english.Plural(others, "job", ""))
	case passed > 0:
		return fmt.Sprintf("%s that failed %s since passed", english.Plural(passed, "job", ""), english.PluralWord(passed, "has", "have"))
	}
	return "no failures so far"
}

func (c Comment) writeNotes(b *strings.Builder) {
	if c.PausedBy != "" {
		fmt.Fprintf(b, "Automatic retests are paused here by %s. A maintainer can comment `%s resume`.\n\n", plain(clip.Ellipsis(c.PausedBy, maxName)), c.Prefix)
	}
	if len(c.Problems) > 0 {
		b.WriteString("**A rule file cannot be read.** These verdicts come from the last good rules, and nothing is retested automatically until it is mended.\n\n")
		writeList(b, c.Problems)
	}
	p := c.Proposal
	if p == nil || p.File == "" {
		return
	}
	if len(p.Errors) > 0 {
		fmt.Fprintf(b, "**The proposed %s has %s.**", codeSpan(p.File), english.Plural(len(p.Errors), "problem", ""))
	} else {
		fmt.Fprintf(b, "**The proposed %s is valid**: %s, %s passed.", codeSpan(p.File), english.Plural(p.Rules, "rule", ""), english.Plural(p.Examples, "example", ""))
	}
	b.WriteString(" It decides nothing until it is merged.\n\n")
	writeList(b, slices.Concat(p.Errors, p.Warnings))
}

// writeList writes the first few of a list of messages.
func writeList(b *strings.Builder, messages []string) {
	const most, longest = 10, 400
	for _, message := range messages[:min(most, len(messages))] {
		fmt.Fprintf(b, "- %s\n", codeSpan(clip.Ellipsis(message, longest)))
	}
	if len(messages) > most {
		fmt.Fprintf(b, "- and %d more\n", len(messages)-most)
	}
	if len(messages) > 0 {
		b.WriteString("\n")
	}
}

// Markdown returns one verdict as the comment would show it, with no pull
// request around it.
func Markdown(v *verdict.Verdict) string {
	job := &pull.Job{Name: v.Job, URL: v.URL, Standing: pull.Failing, Verdict: v}
	if job.Name == "" {
		job.Name = "this run"
	}
	if v.Class == rules.None {
		return fmt.Sprintf("**CI triage: %s did not fail**\n", plain(clip.Ellipsis(job.Name, maxName)))
	}
	row := Row{Job: job}
	g := group{rows: []Row{row}, verdict: row.verdict(), why: row.why(Source{}) + row.testsBelow(Source{})}
	next := row.remedy("retest it")
	if v.Retest {
		next = "Retest it"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "**CI triage**\n\n| Job | Verdict | Why | Next |\n|---|---|---|---|\n| %s | %s | %s | %s |\n\n", g.names(), g.verdict, g.why, next)
	writeEvidence(&b, g, Source{}, wholeExcerpt)
	return b.String()
}
