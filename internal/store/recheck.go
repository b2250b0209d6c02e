package store

import (
	"context"
	"strings"
	"time"
)

// FailuresBeside returns the latest failed run of each job on the pull requests
// whose verdicts a run on their base branch may change, at most limit. There are
// none unless that job has failed on the branch since a time.
func (s *Store) FailuresBeside(ctx context.Context, base Run, since time.Time, limit int) ([]Run, error) {
	db := s.read(ctx)
	base.Repository = strings.ToLower(base.Repository)
	jobs, err := findTwins(db, base)
	if err == nil && base.Job == "" { // it stands for each job of its workflow
		jobs.ids, err = collect(db, column[int64], `SELECT id FROM jobs WHERE repo = $1 AND workflow = $2`, base.Repository, base.Workflow)
	}
	if err != nil {
		return nil, wrap("finding a branch's jobs", err)
	}
	failed := `FROM runs WHERE job IN ` + numbers(jobs.ids) + ` AND class <> 'none' AND branch = $1 AND at >= $2`
	var red bool
	if err := db.row(`SELECT EXISTS (SELECT 1 `+failed+` AND pull = 0)`, base.Branch, millis(since)).Scan(&red); err != nil || !red {
		return nil, wrap("finding a branch's failures", err)
	}
	stored, err := loadRuns(db, `SELECT max(seq) `+failed+` AND pull <> 0 GROUP BY pull, job ORDER BY 1 DESC LIMIT $3`, base.Branch, millis(since), limit)
	runs := make([]Run, len(stored))
	for i, r := range stored {
		runs[i] = r.Run
	}
	return runs, wrap("finding failures beside a branch's", err)
}
