package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// Tracking is the issue that follows one watched job.
type Tracking struct {
	Job, URL string
	Runs     []TrackedRun // the newest first
}

// A TrackedRun is one run of a watched job.
type TrackedRun struct {
	Build, URL  string
	At          time.Time
	Verdict     *verdict.Verdict // nil for a pass
	Fingerprint string
}

// Title returns the issue's title.
func (t Tracking) Title() string { return "CI triage: " + inert(clip.Ellipsis(t.Job, maxSentence)) }

// Render returns the issue's body, with as many of the latest runs as fit.
func (t Tracking) Render() string {
	for ; ; t.Runs = t.Runs[:len(t.Runs)-1] {
		if body := t.render(); len(body) <= MaxComment {
			return body
		}
	}
}

func (t Tracking) render() string {
	var table strings.Builder
	var explained, unexplained tallies
	failed := 0
	for _, r := range t.Runs {
		when := r.At.UTC().Format("2006-01-02 15:04")
		if r.Verdict == nil {
			fmt.Fprintf(&table, "| %s | %s | Passed | | | |\n", r.link(), when)
			continue
		}
		failed++
		row := Row{Job: &pull.Job{Standing: pull.Failing, Verdict: r.Verdict}}
		var tags []string
		for _, f := range row.Causes() {
			tags = append(tags, f.Tags...)
			label := prose(clip.Ellipsis(f.Title, maxSentence))
			if f.Issue != "" {
				label += " (" + bugLink(f.Issue, f.Bug) + ")"
			}
			explained.add(f.Rule, label, r)
		}
		if r.Verdict.Class == rules.Unknown {
			unexplained.add(r.Fingerprint, row.cause(Source{}), r)
		}
		slices.Sort(tags)
		fmt.Fprintf(&table, "| %s | %s | %s | %s | %s | %s |\n", r.link(), when, row.verdict(), plain(string(r.Verdict.Phase)), row.why(Source{}),
			plain(clip.Ellipsis(strings.Join(slices.Compact(tags), ", "), maxName)))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s failed in **%d of its last %s**.\n\n", TrackingMarker(t.Job), link(codeSpan(clip.Ellipsis(t.Job, maxSentence)), t.URL), failed, english.Plural(len(t.Runs), "run", ""))
	explained.write(&b, "Known issues and causes")
	unexplained.write(&b, "Unexplained failures")
	fmt.Fprintf(&b, "### Recent runs\n\n| Run | Ended (UTC) | Verdict | Phase | Why | Tags |\n|---|---|---|---|---|---|\n%s\n", &table)
	b.WriteString("<sub>ci-triage rewrites this description after each run. Comments are left alone.</sub>\n")
	return b.String()
}

func (r TrackedRun) link() string { return link(plain(clip.Ellipsis(r.Build, maxName)), r.URL) }

// A tally counts the runs that have one cause.
type tally struct {
	key, label string
	runs       int
	latest     TrackedRun
}

type tallies []*tally

func (ts *tallies) add(key, label string, r TrackedRun) {
	if i := slices.IndexFunc(*ts, func(t *tally) bool { return t.key == key }); i >= 0 {
		(*ts)[i].runs++
		return
	}
	*ts = append(*ts, &tally{key, label, 1, r})
}

func (ts tallies) write(b *strings.Builder, heading string) {
	if len(ts) == 0 {
		return
	}
	slices.SortStableFunc(ts, func(a, b *tally) int { return cmp.Compare(b.runs, a.runs) })
	fmt.Fprintf(b, "### %s\n\n| Cause | Runs | Latest |\n|---|---|---|\n", heading)
	for _, t := range ts {
		fmt.Fprintf(b, "| %s | %d | %s |\n", t.label, t.runs, t.latest.link())
	}
	b.WriteString("\n")
}
