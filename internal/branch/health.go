package branch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
)

const healthDays = 14

// HealthSince returns the start of the period that the health issue covers. It moves once a day.
func HealthSince(now time.Time) time.Time {
	return now.Truncate(store.Day).Add(-healthDays * store.Day)
}

// HealthIssue composes a repository's health issue from history, which may be partial.
func HealthIssue(ctx context.Context, db *store.Store, repo string, now time.Time, partial bool) (publish.Issue, error) {
	since := HealthSince(now)
	red, err := db.RedJobs(ctx, repo, since)
	if err != nil {
		return publish.Issue{}, err
	}
	tests, err := db.TestRecords(ctx, store.In(repo), since)
	if err != nil {
		return publish.Issue{}, err
	}
	repeats, err := db.Repeats(ctx, repo, since)
	if err != nil {
		return publish.Issue{}, err
	}
	health := report.Health{Days: healthDays, Red: redRows(red), Flaky: flakiest(tests), Retests: retestTotals(repeats), Partial: partial}
	return publish.Issue{Marker: report.HealthMarker, Title: report.HealthTitle, Body: health.Render()}, nil
}

// redRows puts first what has failed most often, which a branch that was pushed once and left has not.
func redRows(red []store.RedJob) (rows []report.RedJob) {
	for _, r := range red {
		rows = append(rows, report.RedJob{
			Branch: r.Latest.Branch, Job: store.Job{Workflow: r.Latest.Workflow, Name: r.Latest.Job}.String(), URL: r.Latest.URL,
			Verdict: r.Latest.Verdict, Failures: r.Failures, FirstCommit: r.FirstCommit, FirstURL: r.FirstURL,
		})
	}
	slices.SortStableFunc(rows, func(a, b report.RedJob) int { return b.Failures - a.Failures })
	return rows
}

func flakiest(tests []insight.TestRecord) (flaky []report.FlakeCount) {
	for _, t := range tests {
		if count := (report.FlakeCount{Times: t.Flaked + t.PassedOnRerun}); count.Times > 0 {
			count.Suite, count.Name = t.Suite, t.Name
			flaky = append(flaky, count)
		}
	}
	slices.SortFunc(flaky, func(a, b report.FlakeCount) int {
		return cmp.Or(b.Times-a.Times, cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name))
	})
	return flaky
}

func retestTotals(repeats []store.Repeat) (t report.RetestTotals) {
	for _, r := range repeats {
		if !source.IsRerun(r.ID, r.NextID) {
			continue
		}
		var took time.Duration
		if !r.Started.IsZero() && r.Finished.After(r.Started) {
			took = r.Finished.Sub(r.Started)
		}
		t.Made, t.Took = t.Made+1, t.Took+took
		if r.Passed {
			t.Passed++
		} else {
			t.InVain += took
		}
		if r.Automatic {
			t.Automatic++
		}
	}
	return t
}
