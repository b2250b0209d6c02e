package store

import (
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
)

// noteFlakes notes the tests of each run on a commit whose job has passed since.
func noteFlakes(tx session, repository, commit string) error {
	if commit == "" {
		return nil
	}
	seqs, err := collect(tx, column[int64], `SELECT f.seq FROM runs f JOIN jobs fj ON fj.id = f.job
		WHERE f.sha = $1 AND f.repo = $2 AND f.class <> 'none'
		AND NOT EXISTS (SELECT 1 FROM flakes WHERE run = f.seq)
		AND EXISTS (SELECT 1 FROM runs p JOIN jobs pj ON pj.id = p.job
			WHERE p.sha = f.sha AND p.repo = f.repo AND p.class = 'none' AND p.branch IN (f.branch, '')
			AND (p.at, p.seq) > (f.at, f.seq)
			AND (pj.id = fj.id OR pj.name = '' AND pj.workflow = fj.workflow))`, commit, repository)
	if err != nil || len(seqs) == 0 {
		return err
	}
	var p params
	failed, err := loadRuns(tx, `SELECT seq FROM runs WHERE seq IN `+list(&p, seqs), p...)
	if err != nil {
		return err
	}
	for _, r := range failed {
		tests := failedTests(r.Verdict)
		if len(tests) > insight.MaxFlakyTests {
			continue
		}
		for _, test := range tests {
			err := tx.exec(`INSERT INTO flakes (run, suite, test) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, r.seq, test.Suite, test.Name)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// failedTests returns the identities that history compares. A test whose suite
// is unknown equals only another such: it could be that of any suite.
func failedTests(v *verdict.Verdict) []verdict.TestID {
	if v == nil {
		return nil
	}
	var tests []verdict.TestID
	for _, f := range v.Failures {
		if f.Kind == verdict.FailedTest && !f.Consequence {
			tests = append(tests, f.TestID())
		}
	}
	return tests
}
