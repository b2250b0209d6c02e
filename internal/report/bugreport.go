package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A BugReport describes a group of failures, for a person to file.
type BugReport struct {
	Summary     string // the cause line without its variable parts
	Verdict     *verdict.Verdict
	URL         string // of that verdict's run
	Runs        int
	First, Last time.Time
	Jobs        []StruckJob
	Rollback    *verdict.RollbackComparison // if it shows that the failure belongs to rollbacks
	Owners      []owner.Suggestion
}

// A StruckJob says in how many of a job's runs a failure came.
type StruckJob struct {
	Name string
	verdict.Share
}

// Title returns the report's title, as plain text.
func (r BugReport) Title() string {
	const longest = 200
	title := strings.TrimPrefix(r.Summary, "##[error]")
	if f := r.Verdict.Blamed(); f.Kind == verdict.FailedTest && !strings.Contains(title, f.Name) {
		title = clip.Ellipsis(f.Name, longest/2) + ": " + title
	}
	if r.Rollback != nil {
		title = "Rollback: " + title
	}
	return inert(clip.Ellipsis(title, longest))
}

// Body returns the report as Markdown, with what a cut could best spare at its end.
func (r BugReport) Body() string {
	var b strings.Builder
	v := r.Verdict
	fact := func(name, text string) {
		if text != "" {
			fmt.Fprintf(&b, "- %s: %s\n", name, text)
		}
	}
	if r.Runs > 0 {
		fmt.Fprintf(&b, "This failure struck %s of %s.\n\n", english.Plural(r.Runs, "run", ""), english.Plural(len(r.Jobs), "job", ""))
		fact("First seen", r.First.UTC().Format("2006-01-02 15:04 UTC"))
		fact("Last seen", r.Last.UTC().Format("2006-01-02 15:04 UTC"))
	}
	fact("Example", link(plain(clip.Ellipsis(v.Job, maxName)), r.URL))
	if f := v.Blamed(); f.Kind == verdict.FailedTest {
		fact("Test", codeSpan(clip.Ellipsis(f.Name, maxSentence))+inSuite(f.TestID(), codeSpan))
	}
	if at := v.Blamed().Location; at.File != "" {
		fact("Source", codeSpan(clip.Ellipsis(at.String(), maxSentence)))
	}
	fact("Versions", plain(v.Rollback.Versions()))
	fact("When", cmp.Or(placeOf(v), plain(string(v.Phase))))
	if r.Rollback != nil {
		fact("Rollback-specific", r.Rollback.String())
	}
	for _, o := range r.Owners {
		fact("Possible owner", plain(clip.Ellipsis(o.String(), maxSentence)))
	}
	if len(r.Jobs) > 0 {
		b.WriteString("\nImpact by job:\n\n")
	}
	for _, job := range r.Jobs[:min(len(r.Jobs), maxFailures)] {
		fmt.Fprintf(&b, "- %s: %d of %s (%s)\n", codeSpan(clip.Ellipsis(job.Name, maxName)), job.Failed, english.Plural(job.Runs, "run", ""), Percent(job.Failed, job.Runs))
	}
	if len(r.Jobs) > maxFailures {
		fmt.Fprintf(&b, "-%s\n", andMore(len(r.Jobs)-maxFailures))
	}
	b.WriteString("\n")
	writeExcerpt(&b, quoted(v, shortExcerpt), v.Cause)
	writeTimeline(&b, v.Rollback)
	writeCluster(&b, v.Cluster)
	return strings.TrimSpace(b.String()) + "\n"
}
