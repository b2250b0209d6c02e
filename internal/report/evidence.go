package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/signature"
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
	maxQuoted      = 400 // bytes of a line
	maxFindings    = 5
	maxFailures    = 8
	maxOtherCauses = 3
)

// largeGroup is the number of jobs from which a row quotes less, since their state takes room in the comment too.
const largeGroup = 10

// writeEvidence writes a group's one folded section, from its first job.
func writeEvidence(b *strings.Builder, g group, source Source, d depth) {
	if d == noEvidence {
		return
	}
	if len(g.rows) >= largeGroup {
		d = min(d, shortExcerpt)
	}
	var section strings.Builder
	row := g.rows[0]
	if row.Verdict != nil && !row.Over() {
		writeVerdict(&section, row.Verdict, source, d)
	}
	if d > causeOnly {
		writeOtherCauses(&section, g)
		writeOffers(&section, row.History)
	}
	if section.Len() > 0 {
		fmt.Fprintf(b, "<details><summary>Evidence: %s</summary>\n\n%s</details>\n\n", inHTML(clip.Ellipsis(row.Name, maxName)), &section)
	}
}

// writeOtherCauses quotes the group's other jobs, where their cause lines differ from those before.
func writeOtherCauses(b *strings.Builder, g group) {
	var seen, lines []string
	for i, row := range g.rows {
		if row.Verdict == nil || row.Verdict.Cause == nil || row.Over() || len(lines) == maxOtherCauses {
			continue
		}
		cause := *row.Verdict.Cause
		fingerprint := signature.Fingerprint(cause.Text)
		if i > 0 && !slices.Contains(seen, fingerprint) {
			name := link(plain(clip.Ellipsis(row.Name, maxName)), cmp.Or(cause.URL, row.URL))
			lines = append(lines, fmt.Sprintf("- %s: %s\n", name, codeSpan(clip.Ellipsis(cause.Text, maxSentence))))
		}
		seen = append(seen, fingerprint)
	}
	if len(lines) > 0 {
		fmt.Fprintf(b, "Other jobs of this row say:\n\n%s\n", strings.Join(lines, ""))
	}
}

func writeOffers(b *strings.Builder, h History) {
	for _, test := range h.Flaky {
		if test.Rule != "" {
			fmt.Fprintf(b, "If %s is a flake that you accept, this rule would retest any test of that name:\n\n%s\n", codeSpan(clip.Ellipsis(test.Name, maxName)), yamlBlock(test.Rule))
		}
	}
	if h.RollbackRule != "" {
		fmt.Fprintf(b, "This rule would tag the failure as one of rollbacks:\n\n%s\n", yamlBlock(h.RollbackRule))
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

func writeVerdict(b *strings.Builder, v *verdict.Verdict, source Source, d depth) {
	if d > causeOnly {
		causes := v.Causes()
		for _, f := range causes[:min(maxFindings, len(causes))] {
			writeFinding(b, f, v.Cause)
		}
		writeFailures(b, v, source)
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

// writeFailures lists the failures with their messages, unexplained ones first, if the table may not have named them all.
func writeFailures(b *strings.Builder, v *verdict.Verdict, source Source) {
	var unexplained, explained []string
	for _, f := range v.Failures {
		name := codeSpan(clip.Ellipsis(f.Name, maxSentence)) + inSuite(f.TestID(), codeSpan)
		said := strings.TrimSuffix(": "+source.message(f.Message, f.Location, codeSpan), ": ")
		switch {
		case f.Consequence:
		case f.Rule == "":
			unexplained = append(unexplained, name+" (unexplained)"+said)
		default:
			explained = append(explained, fmt.Sprintf("%s (%s, by %s)%s", name, plain(string(f.Class)), codeSpan(clip.Ellipsis(f.Rule, maxName)), said))
		}
	}
	failures := append(unexplained, explained...)
	// Where a rule's title is in the table, not even a lone test is.
	lead, byRule := v.Lead()
	if titled := byRule && showsTitle(lead) && v.Blamed().Kind == verdict.FailedTest; len(failures) < 2 && !titled {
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

// yamlBlock quotes a drafted rule so that it can be pasted. Its at-signs stay whole, since
// patterns need them, a code block mentions nobody, and a draft escapes those of teams.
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
