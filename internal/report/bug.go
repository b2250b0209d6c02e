package report

import (
	"cmp"
	"net/url"
	"path"
	"regexp"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/verdict"
)

var issueID = regexp.MustCompile(`^(?:[A-Z][A-Z0-9_]*-)?\d+$`)

// IssueName names an issue by its number or key, where it has one.
func IssueName(issue string) string {
	u, err := url.Parse(issue)
	if err != nil || u.Host == "" {
		return clip.Ellipsis(issue, maxName)
	}
	if id := cmp.Or(u.Query().Get("id"), path.Base(u.Path)); issueID.MatchString(id) {
		return "bug " + clip.Ellipsis(id, maxName)
	}
	return "issue"
}

func issueLink(issue string) string { return link(plain(IssueName(issue)), issue) }

// bugLink links to an issue, and says how it stands if that is known.
func bugLink(issue string, bug *verdict.Bug) string {
	if bug == nil {
		return issueLink(issue)
	}
	return bugWords(*bug, issueLink, plain)
}

// BugText is a bug's address and state as plain text.
func BugText(issue string, bug *verdict.Bug) string {
	if bug == nil {
		return issue
	}
	return bugWords(*bug, Printable, Printable)
}

func bugWords(b verdict.Bug, name, escape func(string) string) string {
	text := name(b.URL)
	if b.Original != "" {
		text += ", a duplicate of " + name(b.Original)
	}
	if b.State != "" && (b.State != verdict.BugDuplicate || b.Original == "") {
		text += ", " + escape(b.Describe())
	}
	if b.Lacking == verdict.ReleaseLacks {
		text += ", but not in this run's older release"
	}
	return text
}

// bug returns what names the bug of a row's mark or cause, and how that stands.
func (r Row) bug() (issue string, bug *verdict.Bug, regression bool) {
	lead, _ := r.lead()
	if m := r.Mark; m != nil && m.Issue != "" && m.Issue != lead.Issue {
		return m.Issue, m.Bug, m.Regression || lead.Regression
	}
	return lead.Issue, lead.Bug, lead.Regression
}

// rebaseForFix returns the next step for a row whose bug was fixed after what it tested, or "".
func (r Row) rebaseForFix() string {
	if _, bug, _ := r.bug(); bug == nil || bug.Lacking != verdict.CommitLacks || len(r.unexplained()) > 0 && r.Mark == nil {
		return ""
	}
	return "Rebase: the tested commit predates the bug's fix"
}
