package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
)

// CompareRollbacks sets some failures of a job beside the upgrade jobs of its release,
// as history stood before a time or, with the zero time, stands now. It returns nothing unless
// the job is a rollback job.
func (s *Store) CompareRollbacks(ctx context.Context, scope Scope, r Run, failures []verdict.Failure, before time.Time) (verdict.RollbackFacts, error) {
	own := insight.NewTestJob("", r.Job, r.Verdict != nil && r.Verdict.Rollback != nil)
	if !own.IsRollback() {
		return verdict.RollbackFacts{}, nil
	}
	c := testCounter{db: s.read(ctx), scope: scope, before: cmp.Or(millis(before), math.MaxInt64), book: insight.NewTestBook()}
	var err error
	if c.schema, err = s.schemaVersion(c.db); err != nil || c.schema < schemaWithTests {
		return verdict.RollbackFacts{}, err
	}
	facts, err := c.compare(own, failures)
	return facts, wrap("comparing rollback and upgrade jobs", err)
}

func (c *testCounter) compare(own insight.TestJob, failures []verdict.Failure) (verdict.RollbackFacts, error) {
	facts := verdict.RollbackFacts{ByTest: map[verdict.TestID]verdict.RollbackComparison{}, ByFingerprint: map[string]verdict.RollbackComparison{}}
	runs, err := c.readRelease(own)
	if err != nil {
		return facts, err
	}
	c.only = map[verdict.TestID]bool{}
	for _, f := range failures {
		if f.Kind == verdict.FailedTest && !f.Consequence {
			c.only[f.TestID()] = true
		}
		if _, done := facts.ByFingerprint[f.Fingerprint]; !done && f.Fingerprint != "" && !f.Consequence && len(facts.ByFingerprint) < verdict.MaxWeighed {
			if facts.ByFingerprint[f.Fingerprint], err = c.compareFingerprint(f.Fingerprint, runs); err != nil {
				return facts, err
			}
		}
	}
	if len(c.only) > 0 {
		err = c.countListed()
	}
	for _, record := range c.book.Records() {
		for _, comparison := range record.Rollbacks {
			facts.ByTest[verdict.TestID{Suite: record.Suite, Name: record.Name}] = comparison
		}
	}
	return facts, err
}

// readRelease narrows the counter to the rollback and upgrade jobs of a job's release, and
// counts the runs of each. Those include the passes of its whole workflow.
func (c *testCounter) readRelease(own insight.TestJob) (runs map[int64]int, _ error) {
	c.jobs, runs = map[int64]insight.TestJob{}, map[int64]int{}
	var p params
	query := `SELECT id, name, EXISTS (SELECT 1 FROM runs WHERE job = jobs.id AND class <> 'none' AND leg <> '' AND lower(jobs.name) NOT LIKE '%grade%') FROM jobs
		WHERE (lower(name) LIKE '%grade%' OR lower(name) LIKE '%rollback%') AND ` + c.scope.holds(&p, "repo")
	err := c.db.each(query, p, func(rows *sql.Rows) error {
		var id int64
		var name string
		var turnsBack bool
		err := rows.Scan(&id, &name, &turnsBack)
		if job := insight.NewTestJob("", name, turnsBack); job.IsComparedWith(own) {
			c.jobs[id] = job
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.jobIDs = numbers(slices.Sorted(maps.Keys(c.jobs)))
	return runs, c.countByJob(runs, `SELECT j.id, (SELECT count(*) FROM runs WHERE job = j.id AND at < $1) + (SELECT count(*) FROM runs WHERE job = w.id AND at < $1)
		FROM jobs j LEFT JOIN jobs w ON w.repo = j.repo AND w.workflow = j.workflow AND w.name = '' WHERE j.id IN `+c.jobIDs, c.before)
}

func (c *testCounter) countByJob(into map[int64]int, query string, args ...any) error {
	return c.db.each(query, args, func(rows *sql.Rows) error {
		var job int64
		var n int
		err := rows.Scan(&job, &n)
		into[job] = n
		return err
	})
}

func (c *testCounter) compareFingerprint(fingerprint string, runs map[int64]int) (verdict.RollbackComparison, error) {
	failed, p := map[int64]int{}, params{fingerprintHash(fingerprint), c.before}
	query := `SELECT r.job, count(*) FROM failures f CROSS JOIN runs r WHERE r.seq = f.run AND f.hash = $1 AND f.at < $2 AND ` + c.scope.holds(&p, "f.repo") + ` GROUP BY r.job`
	err := c.countByJob(failed, query, p...)
	var shares []insight.JobShare
	for id, job := range c.jobs {
		shares = append(shares, insight.JobShare{Job: job, Share: verdict.Share{Failed: failed[id], Runs: runs[id]}})
	}
	for _, comparison := range insight.CompareRollbacks(shares) {
		return comparison, err
	}
	return verdict.RollbackComparison{}, err
}
