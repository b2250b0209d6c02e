package store

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// withWorkflow joins a repository's jobs j to their failed runs r, and to the job w
// that stands for the whole workflow.
const withWorkflow = `FROM jobs j JOIN runs r ON r.job = j.id AND r.class <> 'none'
	LEFT JOIN jobs w ON w.repo = j.repo AND w.workflow = j.workflow AND w.name = '' WHERE j.repo = $1`

// A RedJob is a job that has failed on a branch, and has not passed there since.
type RedJob struct {
	Latest                Run
	Failures              int // in a row
	FirstCommit, FirstURL string
}

// RedJobs returns a repository's red jobs that have run since a time, by branch and name.
func (s *Store) RedJobs(ctx context.Context, repository string, since time.Time) ([]RedJob, error) {
	type streak struct {
		RedJob
		job, seq int64
		branch   string
		at       time.Time
	}
	var streaks []streak
	// Given NOT EXISTS, PostgreSQL would set each failure against every pass of its branch.
	noLaterPass := func(job string) string {
		return ` AND (SELECT 1 FROM runs n WHERE n.pull = 0 AND n.job = ` + job + ` AND n.branch = r.branch AND n.class = 'none'
			AND n.at >= r.at AND (n.at > r.at OR n.seq > r.seq) ORDER BY n.at LIMIT 1) IS NULL`
	}
	err := s.read(ctx).each(`SELECT r.job, r.seq, r.branch, r.at, r.sha, r.url `+withWorkflow+` AND r.pull = 0 AND r.branch <> ''`+noLaterPass("r.job")+noLaterPass("w.id")+`
		ORDER BY r.branch, j.workflow, j.name, r.at, r.seq`, []any{strings.ToLower(repository)}, func(rows *sql.Rows) error {
		var r streak
		err := rows.Scan(&r.job, &r.seq, &r.branch, instant{&r.at}, &r.FirstCommit, &r.FirstURL)
		if n := len(streaks) - 1; n >= 0 && streaks[n].job == r.job && streaks[n].branch == r.branch {
			r.RedJob, streaks = streaks[n].RedJob, streaks[:n]
		}
		r.Failures++
		streaks = append(streaks, r)
		return err
	})
	if err != nil {
		return nil, wrap("finding red jobs", err)
	}
	var red []RedJob
	for _, r := range streaks {
		if r.at.Before(since) {
			continue
		}
		latest, err := s.runs(ctx, `SELECT seq FROM runs WHERE seq = $1`, r.seq)
		if err != nil {
			return nil, err
		}
		if len(latest) > 0 { // else it was pruned just now
			r.Latest = latest[0]
			red = append(red, r.RedJob)
		}
	}
	return red, nil
}

// A Repeat is a failed run, and the next run of its job on the same commit.
type Repeat struct {
	ID, NextID        string
	Started, Finished time.Time // of the failed run; zero if unknown
	Passed            bool      // the next one did
	Automatic         bool      // we asked for it
}

// Repeats returns a repository's failed runs since a time that were followed by another.
func (s *Store) Repeats(ctx context.Context, repository string, since time.Time) ([]Repeat, error) {
	repeats, err := collect(s.read(ctx), func(r *Repeat) []any {
		return []any{&r.ID, &r.NextID, instant{&r.Started}, instant{&r.Finished}, &r.Passed, &r.Automatic}
	}, `SELECT f.id, x.id, f.started, f.finished, x.class = 'none', EXISTS (SELECT 1 FROM retests WHERE run_id = f.id)
		FROM (SELECT r.id, r.started, r.finished, (SELECT n.seq FROM runs n
			WHERE n.sha = r.sha AND n.repo = r.repo AND n.job + 0 IN (r.job, w.id) AND (n.at + 0, n.seq) > (r.at, r.seq)
			ORDER BY n.at + 0, n.seq LIMIT 1) AS following `+withWorkflow+` AND r.at >= $2 AND r.sha <> '') AS f
		JOIN runs x ON x.seq = f.following`, strings.ToLower(repository), millis(since))
	return repeats, wrap("finding repeated runs", err)
}
