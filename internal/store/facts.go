package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
)

// factRuns is how many runs are read of each failure, test, job and branch. Weighing
// gives an outcome that far back less than a thousandth of the weight of the latest.
const factRuns = 30

// Facts returns what history knew of a failed run before a time, or with the zero
// time, all that it knows. The run need not have been recorded. The base branch and
// the marks are of its own repository; all else is within scope.
func (s *Store) Facts(ctx context.Context, scope Scope, r Run, before time.Time) (verdict.Facts, error) {
	r.Repository = strings.ToLower(r.Repository)
	facts, err := factQuery{s.read(ctx), scope, r, cmp.Or(millis(before), math.MaxInt64)}.facts()
	if err == nil {
		facts.Rollbacks, err = s.CompareRollbacks(ctx, scope, r, r.Verdict.Failures, before)
	}
	return facts, wrap("looking up history", err)
}

type factQuery struct {
	db     session
	scope  Scope
	run    Run
	before int64
}

func (q factQuery) facts() (verdict.Facts, error) {
	r := q.run
	facts := verdict.Facts{Run: verdict.Subject{Repository: r.Repository, Job: r.Job, Pull: r.Pull, Branch: r.Branch, Commit: r.Commit, Started: r.Started}}
	jobs, err := findTwins(q.db, r)
	if err != nil {
		return verdict.Facts{}, err
	}
	seqs, err := q.related(jobs)
	if err != nil {
		return verdict.Facts{}, err
	}
	if facts.Earlier, err = q.pastRuns(seqs, jobs); err != nil {
		return verdict.Facts{}, err
	}
	if facts.Base, err = q.baseRuns(jobs); err != nil {
		return verdict.Facts{}, err
	}
	if facts.Marks, err = readMarks(q.db, r, q.before); err != nil {
		return verdict.Facts{}, err
	}
	facts.Searched = true
	return facts, nil
}

// related finds the failed runs that bear on this one. The pull request's own are
// left out of each list, which they could fill, and those on this commit are added.
func (q factQuery) related(jobs twins) ([]int64, error) {
	var seqs []int64
	add := func(query string, args ...any) error {
		found, err := collect(q.db, column[int64], query, args...)
		seqs = append(seqs, found...)
		return err
	}
	ownPull := cmp.Or(q.run.Pull, -1)
	latest := func(p *params) string {
		return q.scope.holds(p, "repo") + ` AND at < ` + p.add(q.before) + ` AND NOT (pull = ` + p.add(ownPull) +
			` AND repo = ` + p.add(q.run.Repository) + `) ORDER BY at DESC LIMIT ` + fmt.Sprint(factRuns)
	}
	for _, hash := range failureHashes(q.run) {
		p := params{hash}
		query := `SELECT run FROM failures WHERE hash = $1 AND ` + latest(&p)
		if err := add(query, p...); err != nil {
			return nil, err
		}
	}
	// The first release's runs are known only by their cause line.
	p := params{Fingerprint(q.run.Verdict)}
	query := `SELECT seq FROM runs WHERE verdict_fingerprint = '' AND seq IN (SELECT seq FROM runs WHERE fingerprint <> '' AND fingerprint = $1 AND ` + latest(&p) + `)`
	if err := add(query, p...); err != nil {
		return nil, err
	}
	for _, job := range jobs.ids {
		err := add(`SELECT seq FROM runs WHERE job = $1 AND class <> 'none' AND at < $2 AND pull <> $3 ORDER BY at DESC LIMIT `+fmt.Sprint(factRuns), job, q.before, ownPull)
		if err != nil {
			return nil, err
		}
	}
	if q.run.Commit != "" {
		p := params{q.run.Commit, q.run.Repository, q.before}
		query := `SELECT seq FROM runs WHERE sha = $1 AND repo = $2 AND at + 0 < $3 AND class <> 'none' AND job + 0 IN ` + list(&p, jobs.ids) +
			` ORDER BY at + 0 DESC LIMIT ` + fmt.Sprint(factRuns)
		if err := add(query, p...); err != nil {
			return nil, err
		}
	}
	slices.Sort(seqs)
	return slices.Compact(seqs), nil
}

// pastRunsQuery reads failed runs, each with the later runs of its job on its commit
// and the next on its branch. w is the job that stands for the whole workflow.
// Adding 0 to a column keeps the planner to the index of commits.
const pastRunsQuery = `SELECT r.job, j.workflow || ' / ' || j.name, r.url, r.at, r.repo, r.pull, r.branch, r.sha, r.author, r.trusted <> 0, r.fingerprint, v.body,
	(SELECT max(CASE n.class WHEN 'none' THEN 1 ELSE 0 END) FROM runs n
		WHERE r.sha <> '' AND n.sha = r.sha AND n.repo = r.repo AND n.job + 0 IN (r.job, w.id) AND n.branch IN (r.branch, '')
		AND (n.at + 0, n.seq) > (r.at, r.seq) AND n.at + 0 < $1),
	CASE WHEN r.pull = 0 AND r.branch <> '' THEN (SELECT 2 * n.at + CASE n.class WHEN 'none' THEN 1 ELSE 0 END FROM runs n
		WHERE n.pull = 0 AND n.job = r.job AND n.branch = r.branch AND n.at >= r.at AND (n.at > r.at OR n.seq > r.seq) AND n.at < $1
		ORDER BY n.at LIMIT 1) END,
	CASE WHEN r.pull = 0 AND r.branch <> '' THEN (SELECT 2 * n.at + 1 FROM runs n
		WHERE n.pull = 0 AND n.job = w.id AND n.branch = r.branch AND n.at > r.at AND n.at < $1 ORDER BY n.at LIMIT 1) END
	FROM runs r JOIN jobs j ON j.id = r.job LEFT JOIN jobs w ON w.repo = j.repo AND w.workflow = j.workflow AND w.name = ''
	LEFT JOIN verdicts v ON v.run = r.seq
	WHERE r.id <> $2 AND r.seq IN %s ORDER BY r.at DESC, r.seq DESC`

func (q factQuery) pastRuns(seqs []int64, jobs twins) ([]verdict.PastRun, error) {
	var all []verdict.PastRun
	p := params{q.before, q.run.ID}
	err := q.db.each(fmt.Sprintf(pastRunsQuery, numbers(seqs)), p, func(rows *sql.Rows) error {
		var r verdict.PastRun
		var job int64
		var causeLine string
		var body []byte
		var rerun, next, nextWorkflow sql.NullInt64 // each is odd for a pass, and the last two sort by time
		err := rows.Scan(&job, &r.Job, &r.URL, instant{&r.At}, &r.Repository, &r.Pull, &r.Branch, &r.Commit, &r.Author, &r.Trusted, &causeLine, &body,
			&rerun, &next, &nextWorkflow)
		if err != nil {
			return err
		}
		if nextWorkflow.Valid && (!next.Valid || nextWorkflow.Int64 < next.Int64) {
			next = nextWorkflow
		}
		r.Rerun, r.Next = outcome(rerun), outcome(next)
		sameJob := slices.Contains(jobs.ids, job)
		if sameJob {
			r.Job = q.run.Job
		}
		r.Failures, err = q.sightings(body, causeLine, sameJob)
		all = append(all, r)
		return err
	})
	return all, err
}

// numbers is list for integers, which are safe to write out. SQLite binds a
// long list of parameters in quadratic time.
func numbers(values []int64) string {
	if len(values) == 0 {
		return "(NULL)"
	}
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ") + ")"
}

func outcome(n sql.NullInt64) verdict.Outcome {
	switch {
	case !n.Valid:
		return ""
	case n.Int64%2 == 1:
		return verdict.Passed
	}
	return verdict.Failed
}

// baseRuns returns the job's runs on the branch, back to the last pass before this run began.
func (q factQuery) baseRuns(jobs twins) ([]verdict.BaseRun, error) {
	if q.run.Branch == "" {
		return nil, nil
	}
	type stored struct {
		verdict.BaseRun
		seq       int64
		causeLine string
	}
	var latest []stored
	for _, job := range append(slices.Clip(jobs.ids), jobs.workflow) {
		found, err := collect(q.db, func(r *stored) []any {
			return []any{&r.seq, &r.URL, instant{&r.At}, &r.Commit, &r.Passed, &r.causeLine}
		},
			`SELECT seq, url, at, sha, class = 'none', fingerprint FROM runs
			WHERE pull = 0 AND job = $1 AND branch = $2 AND at < $3 AND id <> $4 ORDER BY at DESC LIMIT `+fmt.Sprint(factRuns),
			job, q.run.Branch, q.before, q.run.ID)
		if err != nil {
			return nil, err
		}
		latest = append(latest, found...)
	}
	slices.SortFunc(latest, func(a, b stored) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(b.seq, a.seq)) })

	var base []verdict.BaseRun
	for _, r := range latest[:min(len(latest), factRuns)] {
		if !r.Passed {
			var body []byte
			err := q.db.row(`SELECT (SELECT body FROM verdicts WHERE run = $1)`, r.seq).Scan(&body)
			if err == nil {
				r.Failures, err = q.sightings(body, r.causeLine, true)
			}
			if err != nil {
				return nil, err
			}
		}
		if base = append(base, r.BaseRun); r.Passed && (q.run.Started.IsZero() || !r.At.After(q.run.Started)) {
			break
		}
	}
	return base, nil
}

// sightings reads the failures of a stored verdict, which may be missing.
//
// Those of the first release have no fingerprint and no suite. One counts as this
// run's failure only where that is sound: each run failed in one way, with the
// same cause line, and in a test of the same name and job if in any.
func (q factQuery) sightings(body []byte, causeLine string, sameJob bool) ([]verdict.Sighting, error) {
	if body == nil {
		return nil, nil
	}
	var stored struct {
		Failures    []verdict.Failure `json:"failures"`
		Findings    []verdict.Finding `json:"findings"`
		Fingerprint *string           `json:"fingerprint"`
	}
	if err := json.Unmarshal(body, &stored); err != nil {
		return nil, fmt.Errorf("reading a verdict: %w", err)
	}
	theirs := (&verdict.Verdict{Failures: stored.Failures, Findings: stored.Findings}).Sightings()
	if stored.Fingerprint != nil || len(theirs) != 1 || causeLine == "" || causeLine != Fingerprint(q.run.Verdict) {
		return theirs, nil
	}
	ours := q.run.Verdict.Sightings()
	if len(ours) != 1 || len(ours[0].Errors) > 1 {
		return theirs, nil
	}
	if was, is := theirs[0], ours[0]; was.Kind != verdict.FailedTest && is.Kind != verdict.FailedTest || sameJob && was.ID.Name == is.ID.Name {
		return ours, nil
	}
	return theirs, nil
}
