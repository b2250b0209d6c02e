package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/pull"
)

// An Offer is what a person can do about a failure that has no rule of its own.
type Offer struct {
	Draft  draft.Draft
	Report *BugReport // may be nil
	Form   string     // the address at which the report can be filed; may be empty
}

// TrialText says in a sentence how a draft fared on stored runs, or returns "" if it was not tried.
func TrialText(t *draft.Trial) string {
	switch {
	case t == nil:
		return ""
	case t.TakesOver > 0:
		return fmt.Sprintf("No rule is offered: one made from this line would take over %d of the last %s, which failed in other ways. Choose a more telling line.",
			t.TakesOver, english.Plural(t.Tried, "failed run", ""))
	case len(t.Others) > 0:
		return fmt.Sprintf("Among the stored lines of the last %s, it would also catch these.", english.Plural(t.Tried, "failed run", ""))
	}
	return fmt.Sprintf("Among the stored lines of the last %s, it catches no other failure.", english.Plural(t.Tried, "failed run", ""))
}

// Drafted answers a request for a job's rule.
func Drafted(job *pull.Job, o Offer) string {
	var b strings.Builder
	name := codeSpan(clip.Ellipsis(job.Name, maxName))
	switch d := o.Draft; {
	case d.YAML != "":
		fmt.Fprintf(&b, "A rule for %s, to add to `.github/ci-triage.yaml`. Check its title and class first.\n\n%s\n", name, yamlBlock(d.YAML))
	case d.Trial == nil:
		return "The run of " + name + " has no cause line to draft a rule from."
	default:
		b.WriteString(name + ": ")
	}
	if t := o.Draft.Trial; t != nil {
		b.WriteString(TrialText(t) + "\n\n")
		for _, other := range t.Others {
			fmt.Fprintf(&b, "- %s: %s\n", english.Plural(other.Runs, "run", ""), codeSpan(clip.Ellipsis(other.Cause, maxSentence)))
		}
	}
	if r := o.Report; r != nil {
		fmt.Fprintf(&b, "\n<details><summary>Bug report: %s</summary>\n\n%s\n</details>\n", inHTML(r.Title()), r.Body())
		if o.Form != "" { // it is longer than a stranger's address may be
			fmt.Fprintf(&b, "\n[File this report](%s). Nothing is filed until you submit it.\n", strings.NewReplacer("(", "%28", ")", "%29").Replace(o.Form))
		}
	}
	return strings.TrimSpace(b.String()) + "\n"
}
