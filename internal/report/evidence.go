package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// depth says how much evidence a comment has room for.
type depth int

const (
	noEvidence depth = iota
	causeOnly
	shortExcerpt
	wholeExcerpt
)

// Bounds on one job's evidence.
const (
	maxQuoted   = 400 // bytes of a line
	maxFindings = 5
	maxFailures = 8
)

// writeEvidence writes a folded section for each job of a group. Those after
// the first repeat its story, so they get only their cause.
func writeEvidence(b *strings.Builder, g group, d depth) {
	for i, row := range g.rows {
		if i > 0 {
			d = min(d, causeOnly)
		}
		if d == noEvidence {
			return
		}
		var section strings.Builder
		if row.Verdict != nil && (row.Standing == pull.Failing || row.Standing == pull.Running) {
			writeVerdict(&section, row.Verdict, d)
		}
		for _, test := range row.History.Flaky {
			if test.Rule != "" && d > causeOnly {
				fmt.Fprintf(&section, "If %s is a flake that you accept, this rule would retest any test of that name:\n\n%s\n", codeSpan(clip.Ellipsis(test.Name, maxName)), yamlBlock(test.Rule))
			}
		}
		if rule := row.History.RollbackRule; rule != "" && d > causeOnly {
			fmt.Fprintf(&section, "This rule would tag the failure as one of rollbacks:\n\n%s\n", yamlBlock(rule))
		}
		if section.Len() > 0 {
			fmt.Fprintf(b, "<details><summary>Evidence: %s</summary>\n\n%s</details>\n\n", inHTML(clip.Ellipsis(row.Name, maxName)), &section)
		}
	}
}

// quoted returns as much of an excerpt as there is room for, with the cause.
func quoted(v *verdict.Verdict, d depth) []run.Line {
	quoted := v.Excerpt
	if v.Cause != nil && d < wholeExcerpt {
		reach := 0
		if d == shortExcerpt {
			reach = 3
		}
		quoted = slices.DeleteFunc(slices.Clone(quoted), func(l run.Line) bool {
			return l.File != v.Cause.File || l.Number < v.Cause.Number-reach || l.Number > v.Cause.Number+reach
		})
	}
	if v.Cause != nil && !slices.ContainsFunc(quoted, func(l run.Line) bool { return sameLine(l, v.Cause) }) {
		quoted = append([]run.Line{*v.Cause}, quoted...)
	}
	return quoted
}

func writeVerdict(b *strings.Builder, v *verdict.Verdict, d depth) {
	if d > causeOnly {
		causes := v.Causes()
		for _, f := range causes[:min(maxFindings, len(causes))] {
			writeFinding(b, f, v.Cause)
		}
		writeFailures(b, v.Failures)
		writeTimeline(b, v.Rollback)
		writeCluster(b, v.Cluster)
	}
	writeExcerpt(b, quoted(v, d), v.Cause)
	if len(v.Notices) > 0 && d > causeOnly {
		b.WriteString("Notices:\n\n")
		writeList(b, v.Notices)
	}
}

// writeFinding names a rule and the lines that it hit, but for the cause, which is quoted below.
func writeFinding(b *strings.Builder, f verdict.Finding, cause *run.Line) {
	var facts []string
	if f.Issue != "" {
		facts = append(facts, bugLink(f.Issue, f.Bug))
	}
	for _, address := range f.SeeAlso[:min(maxFindings, len(f.SeeAlso))] {
		facts = append(facts, "see also "+issueLink(address))
	}
	if f.Owner != "" {
		facts = append(facts, "owner: "+plain(clip.Ellipsis(f.Owner, maxName)))
	}
	title := prose(clip.Ellipsis(f.Title, maxSentence))
	if len(facts) > 0 {
		title += " (" + strings.Join(facts, ", ") + ")"
	}
	fmt.Fprintf(b, "Rule %s: %s\n\n", codeSpan(clip.Ellipsis(f.Rule, maxName)), strings.TrimSpace(title+". "+prose(clip.Ellipsis(f.Advice, maxQuoted))))
	lines := slices.DeleteFunc(slices.Clone(f.Evidence), func(l run.Line) bool { return sameLine(l, cause) })
	for _, line := range lines[:min(maxFindings, len(lines))] {
		fmt.Fprintf(b, "- %s: %s\n", place(line), codeSpan(clip.Ellipsis(line.Text, maxQuoted)))
	}
	if len(lines) > 0 {
		b.WriteString("\n")
	}
}

func sameLine(l run.Line, other *run.Line) bool {
	return other != nil && l.File == other.File && l.Number == other.Number
}

// writeFailures lists the failures, unexplained ones first, where one line of a table cannot name them.
func writeFailures(b *strings.Builder, all []verdict.Failure) {
	var unexplained, explained []string
	for _, f := range all {
		name := codeSpan(clip.Ellipsis(f.Name, maxSentence)) + inSuite(f.TestID(), codeSpan)
		switch {
		case f.Consequence:
		case f.Rule == "":
			unexplained = append(unexplained, name+": unexplained")
		default:
			explained = append(explained, fmt.Sprintf("%s: %s, by %s", name, plain(string(f.Class)), codeSpan(clip.Ellipsis(f.Rule, maxName))))
		}
	}
	failures := append(unexplained, explained...)
	if len(failures) < 2 {
		return
	}
	fmt.Fprintf(b, "Failed:\n\n- %s\n", strings.Join(failures[:min(maxFailures, len(failures))], "\n- "))
	if len(failures) > maxFailures {
		fmt.Fprintf(b, "-%s\n", andMore(len(failures)-maxFailures))
	}
	b.WriteString("\n")
}

// writeExcerpt quotes lines, a code block to a file, with an arrow at the cause.
func writeExcerpt(b *strings.Builder, lines []run.Line, cause *run.Line) {
	for len(lines) > 0 {
		end := slices.IndexFunc(lines, func(l run.Line) bool { return l.File != lines[0].File })
		if end < 0 {
			end = len(lines)
		}
		heading, width := lines[0], len(fmt.Sprint(lines[end-1].Number))
		var block []string
		for i, line := range lines[:end] {
			if i > 0 && line.Number != lines[i-1].Number+1 {
				block = append(block, "  …")
			}
			arrow := " "
			if sameLine(line, cause) {
				arrow, heading = "→", *cause
			}
			text := inert(clip.Ellipsis(strings.ReplaceAll(line.Text, "\t", "    "), maxQuoted))
			block = append(block, strings.TrimRight(fmt.Sprintf("%s %*d | %s", arrow, width, line.Number, text), " "))
		}
		fmt.Fprintf(b, "From %s:\n\n%s\n", place(heading), fenced("text", block))
		lines = lines[end:]
	}
}

// place names a line, and links to it.
func place(l run.Line) string {
	name := clip.Ellipsis(l.File, maxSentence)
	if l.Number > 0 {
		name += fmt.Sprintf(":%d", l.Number)
	}
	if name == "" {
		return "the job's status"
	}
	return link(codeSpan(name), l.URL)
}

// yamlBlock quotes a drafted rule so that it can be pasted. Its at-signs stay
// whole, since patterns need them and a code block mentions nobody.
func yamlBlock(yaml string) string {
	const longest = 6000
	var lines []string
	for line := range strings.Lines(clip.Ellipsis(yaml, longest)) {
		line = htmlComment.Replace(Printable(strings.TrimSuffix(line, "\n")))
		if strings.HasPrefix(line, "/") {
			line = " " + line
		}
		lines = append(lines, line)
	}
	return fenced("yaml", lines)
}
