package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
)

// schemaWithTests is the first with run_tests.
const schemaWithTests = 3

// TestRecords returns each test's record since the start of a day, those that
// failed most first. It also runs on the schemas of earlier releases.
func (s *Store) TestRecords(ctx context.Context, scope Scope, since time.Time) ([]insight.TestRecord, error) {
	c := testCounter{db: s.read(ctx), scope: scope, since: startOfDay(since), book: insight.NewTestBook()}
	if err := c.count(s); err != nil {
		return nil, wrap("reading the tests' records", err)
	}
	return c.book.Records(), nil
}

func (c *testCounter) count(s *Store) (err error) {
	if c.schema, err = s.schemaVersion(c.db); err == nil {
		c.jobs, err = c.readJobs()
	}
	for _, count := range []func() error{c.countListed, c.countUnlisted, c.countReruns} {
		if err == nil {
			err = count()
		}
	}
	return err
}

func (c *testCounter) add(job int64, test verdict.TestID, n insight.TestCount) {
	if c.only != nil && !c.only[test] {
		return
	}
	if c.book.Add(c.jobs[job], test, n); c.byJob != nil {
		c.byJob[job] = c.byJob[job].Plus(n)
	}
}

type testCounter struct {
	db     session
	scope  Scope
	since  int64
	schema int
	jobs   map[int64]insight.TestJob
	book   *insight.TestBook

	// These may be left out.
	byJob  map[int64]insight.TestCount // filled in beside the book
	jobIDs string                      // as from numbers; with before, it narrows countListed
	before int64
	only   map[verdict.TestID]bool
}

// within returns the condition for the runs r that count.
func (c *testCounter) within(p *params) string {
	return `r.at + 0 >= ` + p.add(c.since) + ` AND ` + c.scope.holds(p, "r.repo")
}

func (c *testCounter) readJobs() (map[int64]insight.TestJob, error) {
	jobs := map[int64]insight.TestJob{}
	err := c.db.each(`SELECT id, repo, name, id IN (SELECT job FROM runs WHERE leg <> '') FROM jobs`, nil, func(rows *sql.Rows) error {
		var id int64
		var repository, name string
		var turnsBack bool
		err := rows.Scan(&id, &repository, &name, &turnsBack)
		jobs[id] = insight.NewTestJob(repository, name, turnsBack)
		return err
	})
	return jobs, err
}

// countListed counts by list, and only then reads each list, once.
func (c *testCounter) countListed() error {
	if c.schema < schemaWithTests {
		return nil
	}
	counts := map[int64]map[int64]insight.TestCount{} // by list and job
	var p params
	query := `SELECT r.job, t.ran, t.failed, t.flaked FROM run_tests t CROSS JOIN runs r WHERE length(t.ran) > 0 AND r.seq = t.run AND ` + c.within(&p)
	if c.jobIDs != "" {
		p = params{c.before}
		query = `SELECT r.job, t.ran, t.failed, t.flaked FROM runs r CROSS JOIN run_tests t WHERE r.seq = t.run AND r.at < $1 AND r.job IN ` + c.jobIDs
	}
	err := c.db.each(query, p, func(rows *sql.Rows) error {
		var job int64
		var ran, failed, flaked []byte
		err := rows.Scan(&job, &ran, &failed, &flaked)
		add := func(lists []byte, one insight.TestCount) {
			for _, list := range listIDs(lists) {
				if counts[list] == nil {
					counts[list] = map[int64]insight.TestCount{}
				}
				counts[list][job] = counts[list][job].Plus(one)
			}
		}
		add(ran, insight.TestCount{Runs: 1})
		add(failed, insight.TestCount{Failed: 1})
		add(flaked, insight.TestCount{Flaked: 1})
		return err
	})
	if err != nil {
		return err
	}
	for list, byJob := range counts {
		tests, err := readList(c.db, list)
		if err != nil {
			return err
		}
		if c.only != nil {
			tests = slices.DeleteFunc(tests, func(test verdict.TestID) bool { return !c.only[test] })
		}
		for job, count := range byJob {
			for _, test := range tests {
				c.add(job, test, count)
			}
		}
	}
	return nil
}

// countUnlisted counts the failed tests in the database of an earlier release, which has no lists until it is upgraded.
func (c *testCounter) countUnlisted() error {
	if c.schema >= schemaWithTests {
		return nil
	}
	var p params
	query := `SELECT r.job, (SELECT body FROM verdicts WHERE run = r.seq) FROM runs r WHERE r.class <> 'none' AND ` + c.within(&p)
	return c.db.each(query, p, func(rows *sql.Rows) error {
		var job int64
		var body []byte
		if err := rows.Scan(&job, &body); err != nil || body == nil {
			return err
		}
		var v verdict.Verdict
		if err := json.Unmarshal(body, &v); err != nil {
			return fmt.Errorf("reading a verdict: %w", err)
		}
		counted := map[verdict.TestID]bool{}
		for _, test := range failedTests(&v) {
			if !counted[test] {
				counted[test] = true
				c.add(job, test, insight.TestCount{Runs: 1, Failed: 1})
			}
		}
		return nil
	})
}

func (c *testCounter) countReruns() error {
	suite := "f.suite"
	if c.schema < schemaWithVerdictFingerprints {
		suite = "''"
	}
	var p params
	query := `SELECT r.job, ` + suite + `, f.test FROM flakes f CROSS JOIN runs r WHERE r.seq = f.run AND ` + c.within(&p)
	return c.db.each(query, p, func(rows *sql.Rows) error {
		var job int64
		var test verdict.TestID
		err := rows.Scan(&job, &test.Suite, &test.Name)
		c.add(job, test, insight.TestCount{PassedOnRerun: 1})
		return err
	})
}
