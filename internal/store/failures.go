package store

import (
	"database/sql"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// causeHash is what the failures table has for a learned cause.
func causeHash(cause string) int64 { return hashKey([]byte(cause)) }

func fingerprintHash(fingerprint string) int64 {
	return causeHash(verdict.Sighting{Fingerprint: fingerprint}.Cause(verdict.SameFailure, ""))
}

// failureHashes returns the learned causes that a run's failures could have.
func failureHashes(r Run) []int64 {
	var hashes []int64
	sightings := r.Verdict.Sightings()
	for _, s := range sightings[:min(len(sightings), verdict.MaxWeighed)] {
		addIf := func(possible bool, kind verdict.Evidence) {
			if possible {
				hashes = append(hashes, causeHash(s.Cause(kind, r.Job)))
			}
		}
		addIf(s.Fingerprint != "", verdict.SameFailure)
		addIf(s.Kind == verdict.FailedTest, verdict.SameTest)
		addIf(s.Kind != verdict.FailedTest && s.Class == rules.Infra, verdict.SameRule)
		addIf(s.Machine, verdict.Machines)
		addIf(s.IsVague() && len(sightings) == 1, verdict.SameJob)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func indexFailures(tx session, r *storedRun) error {
	for _, hash := range failureHashes(r.Run) {
		err := tx.exec(`INSERT INTO failures (run, hash, repo, at, pull) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			r.seq, hash, r.Repository, millis(r.At), r.Pull)
		if err != nil {
			return err
		}
	}
	return nil
}

// markFailures remembers a mark for the failures of its run. To excuse a run is to
// excuse them all. To blame it does not say which of several is at fault, so that
// only corrects the marks that they have.
func markFailures(tx session, m Mark, now time.Time) error {
	marked, err := loadRuns(tx, `SELECT seq FROM runs WHERE id = $1`, m.RunID)
	if err != nil || len(marked) == 0 {
		return err
	}
	r, sightings := marked[0], marked[0].Verdict.Sightings()
	for _, fingerprint := range fingerprints(sightings) {
		args := []any{r.Repository, fingerprint, fingerprintHash(fingerprint), string(m.Class), longText(validText(m.Issue)), m.By, millis(now)}
		statement := `INSERT INTO marked_failures (repo, fingerprint, hash, class, issue, author, at) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (repo, fingerprint) DO UPDATE SET class = excluded.class, issue = excluded.issue, author = excluded.author, at = excluded.at`
		if len(sightings) > 1 && !(verdict.Mark{Class: m.Class}).Excuses() {
			statement = `UPDATE marked_failures SET hash = $3, class = $4, issue = $5, author = $6, at = $7 WHERE repo = $1 AND fingerprint = $2`
		}
		if err := tx.exec(statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// fingerprints returns those that marks go by, sorted so that two transactions
// never wait for each other's rows.
func fingerprints(sightings []verdict.Sighting) (all []string) {
	for _, s := range sightings[:min(len(sightings), verdict.MaxWeighed)] {
		all = append(all, s.Fingerprints()...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// readMarks returns the marks of a run's failures. Only its own repository's maintainers have a say.
func readMarks(db session, r Run, before int64) (map[string]verdict.Mark, error) {
	marks := map[string]verdict.Mark{}
	p := params{r.Repository, before}
	query := `SELECT fingerprint, class, issue, author, at FROM marked_failures WHERE repo = $1 AND at < $2 AND fingerprint IN ` +
		list(&p, fingerprints(r.Verdict.Sightings()))
	err := db.each(query, p, func(rows *sql.Rows) error {
		var fingerprint string
		var m verdict.Mark
		err := rows.Scan(&fingerprint, &m.Class, &m.Issue, &m.By, instant{&m.At})
		marks[fingerprint] = m
		return err
	})
	return marks, err
}
