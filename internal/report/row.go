package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// The most bytes of a stranger's text in one cell.
const (
	maxName     = 150
	maxSentence = 240
)

// maxTests is how many failed tests a cell names.
const maxTests = 3

// lead returns the finding that decides the row's class, if a rule does.
func (r Row) lead() (verdict.Finding, bool) {
	if len(r.Causes()) == 0 {
		return verdict.Finding{}, false
	}
	return r.Verdict.Lead()
}

func (r Row) verdict() string {
	switch {
	case r.Standing == pull.Passed:
		return "Passed"
	case r.Standing == pull.Overridden:
		return "Overridden"
	case r.Standing == pull.Stopped:
		return "Aborted"
	case r.Verdict == nil:
		return "Running again"
	case r.Mark != nil:
		return fmt.Sprintf("%s, marked by %s", r.kind(), plain(clip.Ellipsis(r.Mark.By, maxName)))
	}
	lead, _ := r.lead()
	words := r.kind()
	if place := placeOf(r.Verdict); place != "" {
		words += ", " + place
	}
	if lead.RollbackSpecific || r.rollbackNote() != nil {
		words += " (rollback-specific)"
	}
	return words
}

// kind names the row's class as an author would.
func (r Row) kind() string {
	lead, _ := r.lead()
	issue, _, regression := r.bug()
	known := issue != ""
	_, flaky := r.provenFlake()
	switch class := r.Class(); {
	case regression:
		return "Possible regression"
	case class == rules.Code && r.brokenBase() != nil:
		return "Base branch broken"
	case flaky && (class == rules.Code || class == rules.Unknown):
		return "Flaky"
	case r.isChanges() && !known:
		return "Your change"
	case class == rules.Code && r.Mark == nil && (lead.Tagged("test") || len(r.failedTests()) > 0):
		return "Test failed"
	case class == rules.Code:
		return "Code failure"
	case class == rules.Product && known:
		return "Known issue"
	case class == rules.Product:
		return "Product failure"
	case class == rules.Flake:
		return "Known flake"
	case class == rules.Infra:
		return "Infrastructure"
	}
	return "Unknown"
}

// placeOf says where in an upgrade job a run failed, and no more than is known.
func placeOf(v *verdict.Verdict) string {
	if v.Rollback != nil {
		switch v.Rollback.Leg {
		case verdict.LegDuring:
			return "during rollback"
		case verdict.LegAfter:
			return "after rollback"
		case verdict.LegUnknown:
			return "rollback job, leg unknown"
		}
	}
	if v.Phase == rules.PhaseInstall || v.Phase == rules.PhaseUpgrade {
		return "during " + string(v.Phase)
	}
	return ""
}

func (r Row) failedTests() []verdict.Failure {
	if r.Verdict == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Verdict.Failures), func(f verdict.Failure) bool {
		return f.Consequence || f.Kind != verdict.FailedTest
	})
}

func (r Row) why(source Source) string {
	if r.Verdict == nil || r.Standing != pull.Failing && r.Standing != pull.Running {
		return r.whyEarlier()
	}
	h, lead, notes := r.History, r.historyLead(), r.historyNotes()
	parts := slices.Concat([]string{lead + r.cause(source)}, r.otherFaults(), r.rollbackNote(), clusterNote(r.Verdict.Cluster), notes)
	if _, learned := r.first(func(h verdict.History) bool { return h.Evidence != "" }); learned {
		h = History{} // it has all been said
	}
	for _, test := range h.Flaky {
		parts = append(parts, cellCode(clip.Ellipsis(test.Name, maxName))+" is flaky"+inSuite(test.TestID, cellCode)+": elsewhere it failed and then passed on one commit")
	}
	if h.OtherPulls > 0 {
		parts = append(parts, fmt.Sprintf("seen on %s this week", english.Plural(h.OtherPulls, "other pull request", "")))
	} else if h.New && h.Young {
		parts = append(parts, "new: not seen before, in a short history")
	} else if h.New {
		parts = append(parts, "new: not seen before")
	}
	if !r.Verdict.Complete {
		parts = append(parts, "not everything could be read")
	}
	return strings.Join(parts, "; ")
}

func (r Row) whyEarlier() string {
	why := "Failed earlier on this commit"
	if r.Headline != "" {
		why += ": " + cellCode(r.Headline)
	}
	for _, test := range r.History.Flaky {
		why += "; " + cellCode(clip.Ellipsis(test.Name, maxName)) + " failed and then passed" + inSuite(test.TestID, cellCode) + ", so it is flaky, perhaps through this change"
	}
	return why
}

// cause says what failed the job: for the code's own fault the line itself, else the rule's title.
func (r Row) cause(source Source) string {
	v := r.Verdict
	lead, explained := r.lead()
	var cause string
	switch {
	case explained && (showsTitle(lead) || v.Cause == nil):
		cause = prose(clip.Ellipsis(lead.Title, maxSentence))
	case !explained && v.Stopped != nil:
		cause = stoppedAt(*v.Stopped)
	case v.Cause != nil:
		cause = r.messages(source)
	case len(v.Notices) > 0:
		cause = plain(clip.Ellipsis(v.Notices[0], maxSentence))
	default:
		cause = "The log does not say"
	}
	if b := v.Rollback; lead.Tagged(verdict.TagRollback) && b != nil && b.Older != "" && b.Newer != "" && b.Older != b.Newer {
		cause = plain(b.Newer+" → "+b.Older) + ": " + cause
	}
	if issue, bug, _ := r.bug(); issue != "" {
		cause += " (" + bugLink(issue, bug) + ")"
	}
	return cause
}

// testsBelow names the failed tests of a product failure that is no known issue, whose rule's title says little.
func (r Row) testsBelow(source Source) string {
	lead, _ := r.lead()
	if issue, _, _ := r.bug(); lead.Class != rules.Product || issue != "" || r.Over() || r.Verdict.Cause == nil || r.Verdict.Blamed().Kind != verdict.FailedTest {
		return ""
	}
	return "<br>" + r.messages(source)
}

func showsTitle(lead verdict.Finding) bool { return lead.Class != rules.Code || lead.Issue != "" }

// messages quotes the cause line, and then the other failed tests of the row's class.
func (r Row) messages(source Source) string {
	blamed := r.Verdict.Blamed()
	tests := slices.DeleteFunc(r.failedTests(), func(f verdict.Failure) bool {
		return f.Class != blamed.Class || f.TestID() == blamed.TestID()
	})
	if blamed.Kind != verdict.FailedTest || !strings.Contains(r.Verdict.Cause.Text, blamed.Name) || blamed.Message == "" {
		blamed.Message = r.Verdict.Cause.Text
	}
	var lines []string
	for _, f := range slices.Concat([]verdict.Failure{blamed}, tests[:min(maxTests-1, len(tests))]) {
		line := source.message(f.Message, f.Location, cellCode)
		if f.Kind == verdict.FailedTest && !strings.Contains(f.Message, f.Name) {
			line = strings.TrimSuffix(cellCode(clip.Ellipsis(f.Name, maxName))+": "+line, ": ")
		}
		if others := len(places(f)) - 1; others > 0 && f.Kind != verdict.FailedTest {
			line += ", and errors at " + english.Plural(others, "more line", "")
		}
		lines = append(lines, line)
	}
	if left := len(tests) + 1 - len(lines); left > 0 {
		lines = append(lines, "and "+english.Plural(left, "more test", ""))
	}
	return strings.Join(lines, "<br>")
}

// otherFaults names what the lead does not cover, so that no known issue hides an unexplained failure.
func (r Row) otherFaults() []string {
	lead, explained := r.lead()
	var faults []string
	for _, f := range r.Causes() {
		if f.Rule != lead.Rule && len(faults) == 0 && f.Class != rules.Code {
			faults = append(faults, "also: "+prose(clip.Ellipsis(f.Title, maxSentence)))
		}
	}
	if unexplained := r.unexplained(); explained && len(unexplained) > 0 {
		faults = append(faults, "unexplained: "+cellCode(clip.Ellipsis(unexplained[0].Name, maxName))+andMore(len(unexplained)-1))
	}
	return faults
}

func (r Row) unexplained() []verdict.Failure {
	if r.Verdict == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Verdict.Failures), func(f verdict.Failure) bool { return f.Consequence || f.Rule != "" })
}

// inSuite returns the words that tell a test from others of its name, if any are needed.
func inSuite(test verdict.TestID, quote func(string) string) string {
	if test.Suite == "" || test.Suite == test.Name {
		return ""
	}
	return " in " + quote(clip.Ellipsis(test.Suite, maxName))
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

// stoppedAt says that a job did not end by itself, and what it was running.
func stoppedAt(s verdict.Stopped) string {
	text := "It " + s.String()
	if s.Step != "" {
		text += " in " + cellCode(clip.Ellipsis(s.Step, maxName))
	}
	if s.Running != nil {
		text += ", after " + cellCode(clip.Ellipsis(s.Running.Text, maxSentence))
	}
	return text
}
