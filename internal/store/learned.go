package store

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A RetestTotal counts the retests that one rule or learned cause earned in a repository.
type RetestTotal struct {
	Cause, Repository     string
	Made, Settled, Passed int
	RunID                 string // of one of them
}

// RetestTotals returns the causes that earned retests, those that paid most first.
func (s *Store) RetestTotals(ctx context.Context, since time.Time) ([]RetestTotal, error) {
	totals, err := collect(s.read(ctx), func(t *RetestTotal) []any {
		return []any{&t.Cause, &t.Repository, &t.Made, &t.Settled, &t.Passed, &t.RunID}
	},
		`SELECT rule, repo, count(*), count(*) FILTER (WHERE outcome <> ''), count(*) FILTER (WHERE outcome = 'passed'), max(run_id)
		FROM retests WHERE at >= $1 GROUP BY rule, repo ORDER BY 5 DESC, 3 DESC, 1, 2`, startOfDay(since))
	return totals, wrap("counting retests", err)
}

// A KnownBug is the state of a bug, as it was last read.
type KnownBug struct {
	verdict.Bug
	Issue string
	Read  time.Time
}

// KnownBugs returns the bugs that a tracker has been asked about, the latest first.
func (s *Store) KnownBugs(ctx context.Context) (bugs []KnownBug, _ error) {
	type document struct {
		KnownBug
		body []byte
	}
	saved, err := collect(s.read(ctx), func(d *document) []any { return []any{&d.Issue, instant{&d.Read}, &d.body} },
		`SELECT name, saved, body FROM documents WHERE name LIKE $1 ORDER BY saved DESC, name`, bugKey("%"))
	for _, d := range saved {
		if d.Issue = strings.TrimPrefix(d.Issue, bugKey("")); err == nil {
			err = json.Unmarshal(d.body, &d.Bug)
		}
		bugs = append(bugs, d.KnownBug)
	}
	return bugs, wrap("listing bugs", err)
}

// A TestInJob is a test's record in one job.
type TestInJob struct {
	Job
	insight.TestCount
}

// TestRecord returns one test's record in a repository, in all and by job. It fails with ErrNotFound if it has none.
func (s *Store) TestRecord(ctx context.Context, repository string, test verdict.TestID, since time.Time) (insight.TestRecord, []TestInJob, error) {
	c := testCounter{db: s.read(ctx), scope: In(repository), since: startOfDay(since), book: insight.NewTestBook()}
	c.only, c.byJob = map[verdict.TestID]bool{test: true}, map[int64]insight.TestCount{}
	if err := c.count(s); err != nil {
		return insight.TestRecord{}, nil, wrap("reading a test's record", err)
	}
	records := c.book.Records()
	if len(records) == 0 {
		return insight.TestRecord{}, nil, ErrNotFound
	}
	totals, err := s.JobTotals(ctx, since)
	var jobs []TestInJob
	for _, job := range totals {
		if count := c.byJob[job.id]; count.Runs > 0 {
			jobs = append(jobs, TestInJob{job.Job, count})
		}
	}
	return records[0], jobs, err
}
