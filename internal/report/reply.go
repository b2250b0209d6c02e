package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Answers that never vary.
const (
	Closed   = "This pull request is closed, so there is nothing to triage. Reopen it first."
	MoreJobs = "More jobs failed: name one to hear about it."
)

// Reply joins the answers to one comment's commands, as many as fit.
func Reply(comment int64, answers []string) string {
	const leftOut = "\nThe rest does not fit in a comment: ask about one job at a time.\n"
	body := ReplyMarker(comment) + "\n"
	for _, answer := range answers {
		if len(body)+len(answer)+len(leftOut) >= MaxComment {
			return body + leftOut
		}
		body += strings.TrimRight(answer, "\n") + "\n\n"
	}
	return body
}

// Help lists the commands.
func Help(prefix string) string {
	var b strings.Builder
	b.WriteString(HelpMarker + "\n| Command | Does | Who |\n|---|---|---|\n")
	for _, e := range command.Catalog {
		fmt.Fprintf(&b, "| %s | %s | %s |\n", codeSpan(prefix+" "+e.Usage), e.Does, e.Who)
	}
	return b.String()
}

// Refusal tells a commenter who could give the command.
// unchecked says that GitHub would not tell its writer's permission.
func Refusal(c command.Command, unchecked bool) string {
	if c.Mistake != "" {
		return RefusalMarker + "\n" + c.Mistake
	}
	if unchecked {
		return fmt.Sprintf("%s\nCould not check whether you may use %s: GitHub shows permissions only to an account that can push, and this bot's cannot. "+
			"Until it can, only those in the root OWNERS file count as maintainers.", RefusalMarker, codeSpan(c.Prefix+" "+string(c.Verb)))
	}
	return fmt.Sprintf("%s\nOnly %s can use %s. A maintainer has write or triage permission, or is in the root OWNERS file.",
		RefusalMarker, c.Entry().Who, codeSpan(c.Prefix+" "+string(c.Verb)))
}

// NoSuchJob lists the jobs that a command could name.
func NoSuchJob(failed []*pull.Job) string {
	const most = 20
	if len(failed) == 0 {
		return "No job is failing on this commit."
	}
	var names []string
	for _, job := range failed[:min(most, len(failed))] {
		names = append(names, codeSpan(clip.Ellipsis(job.Name, maxName)))
	}
	return "No failed job has that name. These would work: " + strings.Join(names, ", ") + andMore(len(failed)-len(names)) + "."
}

// NotRetested says why a request to retest was not carried out.
func (c Comment) NotRetested(job *pull.Job, d retest.Decision) string {
	answer := fmt.Sprintf("Did not retest %s: %s.", codeSpan(clip.Ellipsis(job.Name, maxName)), c.because(d))
	switch d.Reason {
	case retest.Done, retest.TakesTurn:
		return answer + " Wait for the result."
	case retest.NoMeans, retest.Refused:
		return answer + " Rerun it from its page, or push."
	}
	return answer + " A maintainer can, with " + codeSpan(c.Prefix+" retest "+clip.Ellipsis(job.Name, maxName)) + "."
}

// Explained shows how a job's verdict and retest were decided.
func (c Comment) Explained(row Row, e *verdict.Explanation) string {
	const mostRules = 8
	var b strings.Builder
	fmt.Fprintf(&b, "Job %s: %s. %s\n\n", codeSpan(clip.Ellipsis(row.Name, maxName)), row.verdict(), row.why(c.Source))
	because := c.because(row.Decision)
	if row.Decision.Reason == retest.NoCause && row.Mark == nil {
		because = plain(clip.Ellipsis(row.Verdict.Reason, maxQuoted))
	}
	if row.Decision.Reason == retest.Done {
		fmt.Fprintf(&b, "Retested: %s.\n\n", plain(clip.Ellipsis(row.Verdict.Reason, maxQuoted)))
	} else {
		fmt.Fprintf(&b, "Not retested: %s.\n\n", because)
	}
	if len(e.Files) > 0 {
		b.WriteString("Files read:\n\n")
		writeList(&b, e.Files)
	}
	if len(e.Verdict.Notices) > 0 {
		b.WriteString("Notices:\n\n")
		writeList(&b, e.Verdict.Notices)
	}
	if len(e.Rules) == 0 {
		b.WriteString("No rule held or came near.\n")
	}
	for _, rule := range e.Rules[:min(mostRules, len(e.Rules))] {
		fmt.Fprintf(&b, "Rule %s: %s\n\n%s\n", codeSpan(clip.Ellipsis(rule.Rule, maxName)), plain(clip.Ellipsis(rule.Why, maxQuoted)), fenced("text", traceLines(rule.Match)))
	}
	if len(e.Rules) > mostRules {
		fmt.Fprintf(&b, "`ci-triage rules explain` shows %s.\n", english.Plural(len(e.Rules)-mostRules, "more rule", ""))
	}
	return b.String()
}

func traceLines(root verdict.Trace) []string {
	const most = 14
	var lines []string
	var walk func(t verdict.Trace, indent string)
	walk = func(t verdict.Trace, indent string) {
		add := func(text string) { lines = append(lines, indent+inert(clip.Ellipsis(text, maxSentence))) }
		sign := "✗ "
		if t.Held {
			sign = "✓ "
		}
		add(sign + t.Condition)
		if t.Note != "" {
			add("  note: " + t.Note)
		}
		if t.At != nil {
			add(fmt.Sprintf("  at %s:%d: %s", t.At.File, t.At.Number, t.At.Text))
		}
		if t.Nearest != nil {
			add(fmt.Sprintf("  nearest %s:%d: %s", t.Nearest.File, t.Nearest.Number, t.Nearest.Text))
		}
		for _, child := range t.Children {
			walk(child, indent+"  ")
		}
	}
	walk(root, "")
	if len(lines) > most {
		return append(lines[:most], "…")
	}
	return lines
}
