package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// How much a terminal shows. The JSON form has the rest.
const (
	terminalItems        = 10   // of any one list
	terminalContextBytes = 240  // of a line around the cause
	terminalQuoteBytes   = 1000 // of a line that is evidence
)

// An ink is the parameter of a terminal's escape sequence for a text style.
type ink string

const (
	inkNone   ink = ""
	inkBold   ink = "1"
	inkFaint  ink = "2"
	inkRed    ink = "1;31"
	inkGreen  ink = "1;32"
	inkYellow ink = "1;33"
	inkCyan   ink = "1;36"
)

var classInks = map[rules.Class]ink{
	rules.Code: inkRed, rules.Product: inkYellow, rules.Unknown: inkYellow,
	rules.Flake: inkCyan, rules.Infra: inkCyan, rules.None: inkGreen,
}

// Terminal returns a verdict for a person to read: what it is, why, and the evidence.
func Terminal(v *verdict.Verdict, colour bool) string {
	s := &screen{colour: colour}
	s.verdict(v)
	s.causes(v)
	s.failures(v)
	s.timeline(v.Rollback)
	s.cluster(v.Cluster)
	s.excerpt(v)
	s.seen(v)
	if len(v.Notices) > 0 {
		s.heading("Notices")
		listOnScreen(s, v.Notices, func(notice string) { s.line(inkNone, "  %s", notice) })
	}
	return s.String()
}

type screen struct {
	strings.Builder
	colour bool
}

// line is the only way onto the screen, so all that it shows is Printable.
func (s *screen) line(style ink, format string, args ...any) {
	text := strings.TrimRight(Printable(fmt.Sprintf(format, args...)), " ")
	if s.colour && style != inkNone {
		text = "\x1b[" + string(style) + "m" + text + "\x1b[0m"
	}
	s.WriteString(text + "\n")
}

func (s *screen) heading(title string) {
	s.line(inkNone, "")
	s.line(inkBold, "%s", title)
}

// field shows a labelled value, if there is one.
func (s *screen) field(indent, label, value string) {
	if value != "" {
		s.line(inkNone, "%s%-8s %s", indent, label, value)
	}
}

func listOnScreen[T any](s *screen, items []T, show func(T)) {
	for _, item := range items[:min(len(items), terminalItems)] {
		show(item)
	}
	if rest := len(items) - terminalItems; rest > 0 {
		s.line(inkFaint, "  and %d more, which --format json lists", rest)
	}
}

// VerdictName names a failed run's verdict as a comment would, in plain text.
func VerdictName(v *verdict.Verdict) string {
	return Row{Job: &pull.Job{Standing: pull.Failing, Verdict: v}}.verdict()
}

func (s *screen) verdict(v *verdict.Verdict) {
	headline := "The run did not fail"
	if v.Class != rules.None {
		headline = VerdictName(v)
	}
	s.line(classInks[v.Class], "%s", headline)
	s.field("  ", "Job", v.Job)
	s.field("  ", "Run", v.URL)
	if v.Class == rules.None {
		return
	}
	s.field("  ", "Class", string(v.Class))
	s.field("  ", "Phase", string(v.Phase))
	if r := v.Rollback; r != nil && r.Older != "" && r.Newer != "" && r.Older != r.Newer && (r.Leg == verdict.LegDuring || r.Leg == verdict.LegAfter) {
		s.field("  ", "Versions", r.Older+" → "+r.Newer+" → "+r.Older)
	}
	if v.Stopped != nil && v.Stopped.Running != nil {
		s.field("  ", "Stopped", "after: "+strings.TrimSpace(v.Stopped.Running.Text))
	}
	retest := "no"
	if v.Retest {
		retest = "yes"
	}
	s.field("  ", "Retest", strings.TrimSuffix(retest+": "+v.Reason, ": "))
	if slices.ContainsFunc(v.Failures, func(f verdict.Failure) bool { return f.History != nil }) {
		s.field("  ", "Blame", string(v.Blame))
	}
	if !v.Complete {
		s.field("  ", "Caution", "part of the run could not be read; see the notices")
	}
}

func (s *screen) causes(v *verdict.Verdict) {
	causes := v.Causes()
	if v.Class == rules.None || len(causes) == 0 && v.Cause == nil {
		return
	}
	s.heading("Why")
	if v.Cause != nil && (len(causes) == 0 || v.Class == rules.Unknown) {
		s.line(inkNone, "  No rule explains this failure. The line to read first:")
		s.evidence(*v.Cause)
	}
	listOnScreen(s, causes, func(f verdict.Finding) {
		s.line(inkBold, "  %s", f.Title)
		s.field("    ", "Rule", f.Rule+" ("+strings.Join(append([]string{string(f.Class)}, f.Tags...), ", ")+")")
		s.field("    ", "Issue", BugText(f.Issue, f.Bug))
		if f.Regression {
			s.field("    ", "Note", "possible regression: this was fixed before the run")
		}
		if f.Bug != nil && f.Bug.Lacking == verdict.CommitLacks {
			s.field("    ", "Note", "what the run tested predates the fix")
		}
		s.field("    ", "See also", strings.Join(f.SeeAlso, ", "))
		s.field("    ", "Owner", f.Owner)
		s.field("    ", "Advice", f.Advice)
		samePlace := func(a, b run.Line) bool { return a.Number > 0 && a.File == b.File && a.Number == b.Number }
		listOnScreen(s, slices.CompactFunc(slices.Clone(f.Evidence), samePlace), s.evidence)
	})
}

func (s *screen) evidence(l run.Line) {
	where := cmp.Or(l.File, "the job's status")
	if l.Number > 0 {
		where += ":" + strconv.Itoa(l.Number)
	}
	s.line(inkFaint, "    at %s", where)
	s.line(inkNone, "      | %s", clip.Ellipsis(strings.TrimSpace(l.Text), terminalQuoteBytes))
}

func (s *screen) failures(v *verdict.Verdict) {
	// That the job failed goes without saying.
	failures := slices.DeleteFunc(slices.Clone(v.Failures), func(f verdict.Failure) bool { return f.Kind == verdict.FailedJob && f.History == nil })
	if len(failures) == 0 && v.Tests.Total == 0 {
		return
	}
	s.heading("What failed")
	listOnScreen(s, failures, func(f verdict.Failure) {
		name := clip.Ellipsis(f.Name, terminalContextBytes) + inSuite(f.TestID(), Printable)
		switch {
		case f.Consequence:
			s.line(inkFaint, "  %s %s (follows from another failure)", f.Kind, name)
		case f.Rule == "":
			s.line(inkNone, "  %s %s (unexplained)", f.Kind, name)
		default:
			s.line(inkNone, "  %s %s (%s)", f.Kind, name, f.Rule)
		}
		if f.History != nil {
			s.history(*f.History)
		}
	})
	if t := v.Tests; t.Total > 0 {
		s.line(inkNone, "  tests: %d in all, %d failed, %d flaky, %d skipped", t.Total, t.Failed, t.Flaky, t.Skipped)
	}
}

var recordOf = map[verdict.Evidence]string{
	"":                  "failed this way",
	verdict.SameFailure: "failed this way",
	verdict.SameTest:    "this test failed",
	verdict.SameRule:    "this rule explained a failure",
	verdict.Machines:    "a machine failed",
	verdict.SameCommit:  "the job has passed on this commit, and failed",
	verdict.SameJob:     "the job failed",
}

// history shows what is known of a failure beyond its run.
func (s *screen) history(h verdict.History) {
	note := func(holds bool, format string, args ...any) {
		if holds {
			s.line(inkNone, "    "+format, args...)
		}
	}
	if m := h.Mark; m != nil {
		note(true, "marked %s by %s %s", m.Class, m.By, BugText(m.Issue, m.Bug))
	}
	if b := h.Base; b != nil {
		note(b.Added > 0, "%s has all but %d of these errors %s", b.Branch, b.Added, b.URL)
		note(b.Added == 0 && b.Mended, "%s had this too, and has been mended %s", b.Branch, b.URL)
		note(b.Added == 0 && !b.Mended, "%s has this too %s", b.Branch, b.URL)
	}
	note(h.Rollback != nil, "rollback-specific: %s", h.Rollback)
	note(h.New, "no other change has failed this way")
	note(h.CameBack > 0, "came back on %s of this commit", english.Plural(h.CameBack, "rerun", ""))
	r := h.Record
	note(r.Seen > 0, "%s in %s: %d passed on a rerun, %d went from a branch, %d came back",
		recordOf[h.Evidence], english.Plural(r.Seen, "other run", ""), r.Passed, r.Gone, r.CameBack)
	for _, example := range r.Examples {
		note(example.URL != "", "  %s", example.URL)
	}
}

func (s *screen) excerpt(v *verdict.Verdict) {
	if len(v.Excerpt) == 0 {
		return
	}
	s.heading("Evidence")
	width := 0
	for _, l := range v.Excerpt {
		width = max(width, len(strconv.Itoa(l.Number)))
	}
	for i, l := range v.Excerpt {
		if i == 0 || l.File != v.Excerpt[i-1].File {
			s.line(inkFaint, "  %s", cmp.Or(l.File, "the job's status"))
		} else if l.Number > v.Excerpt[i-1].Number+1 {
			s.line(inkFaint, "    %*s", width, "…")
		}
		if c := v.Cause; c != nil && c.File == l.File && c.Number == l.Number && c.Text == l.Text {
			s.line(classInks[v.Class], "  > %*d | %s", width, l.Number, clip.Ellipsis(l.Text, terminalQuoteBytes))
		} else {
			s.line(inkNone, "    %*d | %s", width, l.Number, clip.Ellipsis(l.Text, terminalContextBytes))
		}
	}
	if v.Cause != nil && v.Cause.URL != "" {
		s.line(inkFaint, "  %s", v.Cause.URL)
	}
}

func (s *screen) seen(v *verdict.Verdict) {
	// A known issue's general twin has the same title, and would only puzzle.
	causes := v.Causes()
	seen := slices.DeleteFunc(slices.Clone(v.Findings), func(f verdict.Finding) bool {
		return slices.ContainsFunc(causes, func(cause verdict.Finding) bool { return cause.Title == f.Title })
	})
	if len(seen) == 0 {
		return
	}
	s.heading("Other rules that matched")
	listOnScreen(s, seen, func(f verdict.Finding) { s.line(inkNone, "  %s (%s)", f.Title, f.Rule) })
}
