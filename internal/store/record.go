package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxClockSkew is how far ahead of ours a run's clock may be. A job writes its
// own times, and one from the future would stay the latest run for ever.
const maxClockSkew = 24 * time.Hour

// Record adds a run to history. A run with the same ID is counted once: what
// the new record says replaces what the old one said, and what it leaves out is
// kept. Aborted and pending runs say nothing about a job, and are not recorded.
func (s *Store) Record(ctx context.Context, r Run) error {
	return wrap("recording run "+r.ID, s.RecordAll(ctx, []Run{r}))
}

// RecordAll is Record for several runs, in one transaction.
func (s *Store) RecordAll(ctx context.Context, runs []Run) error {
	now := s.now()
	runs = slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return r.Result == run.Aborted || r.Result == run.Pending })
	tests := make([]packedTests, len(runs))
	for i := range runs {
		r := &runs[i]
		if r.ID == "" {
			return errors.New("a run has no ID")
		}
		for _, t := range []*time.Time{&r.Started, &r.Finished} {
			if t.Unix() <= 0 || t.After(now.Add(maxClockSkew)) {
				*t = time.Time{}
			}
		}
		if r.Tests == nil && r.Verdict != nil {
			r.Tests = r.Verdict.Results
		}
		tests[i] = packTests(r.Tests) // before the transaction, for which all other writes wait
	}
	if len(runs) == 0 {
		return nil
	}
	return s.write(ctx, func(tx session) error {
		change := newTotals()
		for i, r := range runs {
			if err := s.record(tx, r, tests[i], now, change); err != nil {
				return err
			}
		}
		return change.apply(tx)
	})
}

func (s *Store) record(tx session, news Run, tests packedTests, now time.Time, change totals) error {
	if err := s.lock(tx, "run/"+news.ID); err != nil {
		return err
	}
	if news.Commit != "" { // so that a failure and a pass that arrive together see each other
		if err := s.lock(tx, "commit/"+news.Commit); err != nil {
			return err
		}
	}
	before, err := loadRuns(tx, `SELECT seq FROM runs WHERE id = $1`, news.ID)
	if err != nil {
		return err
	}
	r := storedRun{recorded: now}
	if news.CaughtUp && !news.Finished.IsZero() && news.Finished.Before(now) {
		r.recorded = news.Finished
	}
	if len(before) > 0 {
		r = before[0]
		// loadRuns leaves this out, as it must run on earlier schemas too.
		if err := tx.row(`SELECT trusted <> 0 FROM runs WHERE seq = $1`, r.seq).Scan(&r.Trusted); err != nil {
			return err
		}
		change.add(r, -1)
		if err := s.deleteRuns(tx, []int64{r.seq}); err != nil {
			return err
		}
	}
	r.merge(news)
	if r.job, err = jobID(tx, r.Run); err != nil {
		return err
	}
	if err := s.insertRun(tx, &r); err != nil {
		return err
	}
	if err := insertTests(tx, r, tests, now); err != nil {
		return err
	}
	if err := noteFlakes(tx, r.Repository, r.Commit); err != nil {
		return err
	}
	if news.Repository != "" {
		err := tx.exec(`INSERT INTO repositories (repo, spelling, seen) VALUES ($1, $2, $3)
			ON CONFLICT (repo) DO UPDATE SET spelling = excluded.spelling, seen = excluded.seen
			WHERE repositories.seen < excluded.seen`, r.Repository, news.Repository, millis(now.Truncate(time.Hour)))
		if err != nil {
			return err
		}
	}
	change.add(r, 1)
	return nil
}

// merge lays news over what is known of the run, and derives the rest.
func (r *storedRun) merge(news Run) {
	r.ID = news.ID
	r.Repository = cmp.Or(strings.ToLower(news.Repository), r.Repository)
	r.Job = cmp.Or(news.Job, r.Job)
	r.Workflow = cmp.Or(news.Workflow, r.Workflow)
	r.Pull = cmp.Or(news.Pull, r.Pull)
	r.Author = cmp.Or(news.Author, r.Author)
	r.Trusted = news.Trusted || r.Trusted
	r.Branch = cmp.Or(news.Branch, r.Branch)
	r.Commit = cmp.Or(news.Commit, r.Commit)
	r.URL = cmp.Or(news.URL, r.URL)
	r.Started = cmp.Or(news.Started, r.Started)
	r.Finished = cmp.Or(news.Finished, r.Finished)
	r.Result = cmp.Or(news.Result, r.Result, run.Failed)
	// A verdict reached while the artifacts were out of reach is no better than the last.
	if news.Verdict != nil && (r.Verdict == nil || news.Verdict.Unavailable == nil) {
		r.Verdict = news.Verdict
	}
	if r.Result == run.Passed {
		r.Verdict = nil
	}
	r.At = cmp.Or(r.Finished, r.Started, r.recorded)
	r.Fingerprint = Fingerprint(r.Verdict)
}

// Fingerprint returns what history groups a verdict by: its cause, with the
// variable parts masked. It is empty if there is no cause. Stored runs and
// users' links hold these values, so they must not change.
func Fingerprint(v *verdict.Verdict) string {
	if v == nil || v.Cause == nil || strings.TrimSpace(v.Cause.Text) == "" {
		return ""
	}
	return signature.Fingerprint(v.Cause.Text)
}

func jobID(tx session, r Run) (id int64, err error) {
	const find = `SELECT id FROM jobs WHERE repo = $1 AND workflow = $2 AND name = $3`
	if err := tx.row(find, r.Repository, r.Workflow, r.Job).Scan(&id); !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	err = tx.row(`INSERT INTO jobs (repo, workflow, name) VALUES ($1, $2, $3)
		ON CONFLICT (repo, workflow, name) DO UPDATE SET name = excluded.name RETURNING id`, r.Repository, r.Workflow, r.Job).Scan(&id)
	return id, err
}

// insertRun writes a run with its verdict and findings. A run that has a seq keeps it.
func (s *Store) insertRun(tx session, r *storedRun) error {
	v := cmp.Or(r.Verdict, &verdict.Verdict{})
	lead, _ := v.Lead()
	var rollback verdict.Rollback
	if v.Rollback != nil {
		rollback = *v.Rollback
		rollback.Leg = cmp.Or(rollback.Leg, verdict.LegUnknown)
	}
	columns := `id, job, repo, pull, author, branch, sha, url, started, finished, recorded, at,
		class, phase, rule, fingerprint, verdict_fingerprint, leg, older, newer, trusted`
	values := []any{
		r.ID, r.job, r.Repository, r.Pull, r.Author, r.Branch, r.Commit, longText(validText(r.URL)),
		millis(r.Started), millis(r.Finished), millis(r.recorded), millis(r.At), string(r.Class()), string(v.Phase),
		string(KeyOf(lead, r.Repository)), r.Fingerprint, v.Fingerprint, string(rollback.Leg), rollback.Older, rollback.Newer, bit(r.Trusted),
	}
	if r.seq != 0 {
		columns, values = columns+", seq", append(values, r.seq)
	}
	var p params
	insert := `INSERT INTO runs (` + columns + `) VALUES ` + list(&p, values) + ` RETURNING seq`
	if err := tx.row(insert, p...).Scan(&r.seq); err != nil || r.Verdict == nil {
		return err
	}

	body, err := json.Marshal(r.Verdict)
	if err != nil {
		return err
	}
	if err := tx.exec(`INSERT INTO verdicts (run, body) VALUES ($1, $2)`, r.seq, longText(body)); err != nil {
		return err
	}
	for rule, cause := range matchedRules(r.Run) {
		err := tx.exec(`INSERT INTO findings (run, rule, cause, job, at, recorded) VALUES ($1, $2, $3, $4, $5, $6)`,
			r.seq, rule, cause, r.job, millis(r.At), millis(r.recorded))
		if err != nil {
			return err
		}
	}
	if err := s.indexWords(tx, r.seq, r.Verdict); err != nil {
		return err
	}
	return indexFailures(tx, r)
}

// matchedRules maps the key of each rule that matched to 1 if it is a cause, else to 0.
func matchedRules(r Run) map[string]int {
	matched := map[string]int{}
	for _, f := range cmp.Or(r.Verdict, new(verdict.Verdict)).Findings {
		key := string(KeyOf(f, r.Repository))
		matched[key] = max(matched[key], bit(f.Role == verdict.Cause))
	}
	return matched
}

// deleteRuns removes runs and what hangs on them, but leaves the totals alone, and
// what their reports listed.
func (s *Store) deleteRuns(tx session, seqs []int64) error {
	var p params
	these := list(&p, seqs)
	for _, from := range []string{
		"flakes WHERE run", "findings WHERE run", "failures WHERE run", "run_tests WHERE reported = 0 AND run", "verdicts WHERE run", "runs WHERE seq",
		"words WHERE " + s.words.key,
	} {
		if err := tx.exec(`DELETE FROM `+from+` IN `+these, p...); err != nil {
			return err
		}
	}
	return nil
}
