package store

import (
	"context"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/rules"
)

// RecordRetest notes that a failed run was retested on the word of some rules.
// Noting it again changes nothing.
func (s *Store) RecordRetest(ctx context.Context, repository, runID string, ruleIDs []string) error {
	return wrap("recording a retest", s.write(ctx, func(tx session) error {
		for _, rule := range ruleIDs {
			err := tx.exec(`INSERT INTO retests (run_id, rule, repo, at, outcome) VALUES ($1, $2, $3, $4, '')
				ON CONFLICT DO NOTHING`, runID, rule, strings.ToLower(repository), millis(s.now()))
			if err != nil {
				return err
			}
		}
		return nil
	}))
}

// SettleRetest notes how the retest of a failed run ended. Only the first
// outcome counts, and a run that was not retested is ignored.
func (s *Store) SettleRetest(ctx context.Context, runID string, passed bool) error {
	outcome := run.Failed
	if passed {
		outcome = run.Passed
	}
	return wrap("settling a retest", s.write(ctx, func(tx session) error {
		return tx.exec(`UPDATE retests SET outcome = $2 WHERE run_id = $1 AND outcome = ''`, runID, string(outcome))
	}))
}

// A Payoff says how a rule's latest retests ended.
type Payoff struct {
	Settled int       // at most retest.PayoffSample
	Passed  int       // of those
	Last    time.Time // of the latest retest, settled or not; zero if there was none
}

// Payoff returns the outcomes of a rule's latest retests.
func (s *Store) Payoff(ctx context.Context, scope Scope, rule string) (Payoff, error) {
	p := params{rule, retest.PayoffSample}
	retests := `FROM retests WHERE rule = $1 AND ` + scope.holds(&p, "repo")
	var payoff Payoff
	err := s.read(ctx).row(`SELECT count(*), count(*) FILTER (WHERE outcome = 'passed'), (SELECT at `+retests+` ORDER BY at DESC LIMIT 1)
		FROM (SELECT outcome `+retests+` AND outcome <> '' ORDER BY at DESC LIMIT $2) AS latest`, p...).
		Scan(&payoff.Settled, &payoff.Passed, instant{&payoff.Last})
	return payoff, wrap("reading the retests of "+rule, err)
}

// A Mark is a maintainer's correction of a run's verdict.
type Mark struct {
	RunID      string
	Repository string
	Job        string
	Rule       string      // that decided the verdict; empty if none did
	Was        rules.Class // the verdict's class
	Class      rules.Class // the maintainer's
	Issue      string
	By         string
	At         time.Time // set by the store
}

// RecordMark keeps a mark, in place of any earlier one on that run. If the run has
// been recorded, the mark is also remembered for its failures' fingerprints.
func (s *Store) RecordMark(ctx context.Context, m Mark) error {
	return wrap("recording a mark", s.write(ctx, func(tx session) error {
		if err := markFailures(tx, m, s.now()); err != nil {
			return err
		}
		return tx.exec(`INSERT INTO marks (run_id, repo, job, rule, was, class, issue, author, at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (run_id) DO UPDATE SET rule = excluded.rule,
			was = excluded.was, class = excluded.class, issue = excluded.issue, author = excluded.author, at = excluded.at`,
			m.RunID, strings.ToLower(m.Repository), m.Job, m.Rule, string(m.Was), string(m.Class),
			longText(validText(m.Issue)), m.By, millis(s.now()))
	}))
}

// Marks returns the marks made since a time, newest first.
func (s *Store) Marks(ctx context.Context, scope Scope, since time.Time) ([]Mark, error) {
	p := params{millis(since)}
	query := `SELECT run_id, repo, job, rule, was, class, issue, author, at FROM marks
		WHERE at >= $1 AND ` + scope.holds(&p, "repo") + ` ORDER BY at DESC, run_id`
	marks, err := collect(s.read(ctx), func(m *Mark) []any {
		return []any{&m.RunID, &m.Repository, &m.Job, &m.Rule, &m.Was, &m.Class, &m.Issue, &m.By, instant{&m.At}}
	}, query, p...)
	return marks, wrap("reading marks", err)
}
