package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store"
)

// A searchResult is what search prints. Its JSON form is a public contract.
type searchResult struct {
	Schema       int         `json:"schema"`
	JobsSearched int         `json:"jobs_searched"`
	Total        impactShare `json:"total"` // over all jobs searched
	Jobs         []jobImpact `json:"jobs"`
	Notices      []string    `json:"notices"`
}

type jobImpact struct {
	Repository string `json:"repository"`
	Workflow   string `json:"workflow,omitempty"`
	Job        string `json:"job"`
	impactShare
}

type impactShare struct {
	Runs        int       `json:"runs"`
	Failed      int       `json:"failed"`
	Matches     int       `json:"matches"`
	FailedShare float64   `json:"failed_share"` // of runs
	MatchShare  float64   `json:"match_share"`  // of failures
	Impact      float64   `json:"impact"`       // matches over runs
	FirstSeen   time.Time `json:"first_seen,omitzero"`
	LastSeen    time.Time `json:"last_seen,omitzero"`
}

// newSearchResult lists the jobs with a match, or with listAll every job.
func newSearchResult(impacts []store.Impact, listAll bool) searchResult {
	result := searchResult{Schema: 1, JobsSearched: len(impacts), Jobs: []jobImpact{}, Notices: []string{}}
	var total store.Impact
	for _, i := range impacts {
		if total.Add(i); listAll || i.Matches > 0 {
			result.Jobs = append(result.Jobs, jobImpact{i.Repository, i.Workflow, i.Name, sharesOf(i)})
		}
	}
	result.Total = sharesOf(total)
	return result
}

func sharesOf(i store.Impact) impactShare {
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	return impactShare{
		Runs: i.Runs, Failed: i.Failed, Matches: i.Matches,
		FailedShare: share(i.Failed, i.Runs), MatchShare: share(i.Matches, i.Failed), Impact: share(i.Matches, i.Runs),
		FirstSeen: i.First.UTC(), LastSeen: i.Last.UTC(),
	}
}

func (r searchResult) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Matches: %d of %s, in %s of %s.\n", r.Total.Matches,
		english.Plural(r.Total.Failed, "failure", ""), english.Plural(r.Total.Runs, "run", ""), english.Plural(r.JobsSearched, "job", ""))
	if len(r.Jobs) > 0 {
		fmt.Fprintln(table, "\nRUNS\tFAILED\tMATCHES\tOF FAILURES\tIMPACT\tFIRST SEEN (UTC)\tLAST SEEN (UTC)\tJOB")
	}
	for _, j := range r.Jobs {
		fmt.Fprintf(table, "%d\t%s\t%d\t%s\t%s\t%s\t%s\t%s\n", j.Runs, report.Percent(j.Failed, j.Runs), j.Matches,
			report.Percent(j.Matches, j.Failed), report.Percent(j.Matches, j.Runs), minuteOf(j.FirstSeen), minuteOf(j.LastSeen),
			jobLabel(store.Job{Repository: j.Repository, Workflow: j.Workflow, Name: j.Job}))
	}
	for _, notice := range r.Notices {
		fmt.Fprintf(table, "\nNote: %s.\n", tableCell(notice))
	}
	return table.Flush()
}

func jobLabel(job store.Job) string {
	if job.Repository == "" {
		return tableCell(job.String())
	}
	return tableCell(job.String() + " (" + job.Repository + ")")
}

// tableCell makes a stranger's text safe as one cell of a table on a terminal.
func tableCell(text string) string { return strings.ReplaceAll(report.Printable(text), "\t", " ") }

func minuteOf(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.UTC().Format("2006-01-02 15:04")
}
