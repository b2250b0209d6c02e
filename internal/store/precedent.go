package store

import (
	"context"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// maxOtherPulls is where Precedent stops counting pull requests.
	maxOtherPulls = 1000
	week          = 7 * Day

	// History can call a failure new once it has this many runs, and is this old.
	matureRuns = 20
	matureAge  = Day
)

// A Precedent is what history says of a failure. Failures are alike when their
// causes have one fingerprint. The pull request's own runs are no evidence.
type Precedent struct {
	OtherPulls int              // that failed alike in the last seven days
	Unseen     bool             // no other run has failed alike
	Young      bool             // history is too short for Unseen to mean that the failure is new
	FlakyTests []verdict.TestID // those of the failed tests that have failed and then passed on one commit
}

// Precedent looks up a failed run, which need not have been recorded.
func (s *Store) Precedent(ctx context.Context, scope Scope, r Run) (Precedent, error) {
	r.Repository, r.Fingerprint = strings.ToLower(r.Repository), Fingerprint(r.Verdict)
	look := lookup{db: s.read(ctx), scope: scope, run: r, now: s.now()}
	var found Precedent
	for _, step := range []func(*Precedent) error{look.elsewhere, look.age, look.flakyTests} {
		if err := step(&found); err != nil {
			return Precedent{}, wrap("looking up history", err)
		}
	}
	return found, nil
}

type lookup struct {
	db    session
	scope Scope
	run   Run
	now   time.Time
}

// others returns the condition for runs that count as evidence.
func (l lookup) others(p *params) string {
	if l.run.Pull == 0 {
		return l.scope.holds(p, "repo") + ` AND id <> ` + p.add(l.run.ID)
	}
	return l.scope.holds(p, "repo") + ` AND NOT (repo = ` + p.add(l.run.Repository) + ` AND pull = ` + p.add(l.run.Pull) + `)`
}

func (l lookup) elsewhere(found *Precedent) error {
	if l.run.Fingerprint == "" {
		return nil
	}
	var p params
	alike := `FROM runs WHERE fingerprint <> '' AND fingerprint = ` + p.add(l.run.Fingerprint) + ` AND ` + l.others(&p)
	query := `SELECT NOT EXISTS (SELECT 1 ` + alike + `), (SELECT count(*) FROM (SELECT DISTINCT repo, pull ` + alike +
		` AND pull <> 0 AND at >= ` + p.add(millis(l.now.Add(-week))) + ` LIMIT ` + p.add(maxOtherPulls) + `) AS pulls)`
	return l.db.row(query, p...).Scan(&found.Unseen, &found.OtherPulls)
}

func (l lookup) age(found *Precedent) error {
	p := params{matureRuns, millis(l.now.Add(-matureAge))}
	jobs := `FROM jobs WHERE ` + l.scope.holds(&p, "repo")
	query := `SELECT (SELECT coalesce(sum(runs), 0) FROM
			(SELECT runs FROM job_days WHERE job IN (SELECT id ` + jobs + `) AND runs > 0 LIMIT $1) AS some_days),
		EXISTS (SELECT 1 ` + jobs + ` AND (SELECT min(at) FROM runs WHERE job = jobs.id) <= $2)`
	var count int
	var old bool
	err := l.db.row(query, p...).Scan(&count, &old)
	found.Young = count < matureRuns || !old
	return err
}

func (l lookup) flakyTests(found *Precedent) error {
	tests := failedTests(l.run.Verdict)
	for _, test := range tests[:min(len(tests), insight.MaxFlakyTests)] {
		var p params
		query := `SELECT EXISTS (SELECT 1 FROM flakes CROSS JOIN runs WHERE seq = run AND test = ` + p.add(test.Name) +
			` AND suite = ` + p.add(test.Suite) + ` AND ` + l.others(&p) + `)`
		var flaky bool
		if err := l.db.row(query, p...).Scan(&flaky); err != nil {
			return err
		}
		if flaky {
			found.FlakyTests = append(found.FlakyTests, test)
		}
	}
	return nil
}

// AuthorsStruck counts the distinct authors of the pull requests on which a rule,
// or a learned cause, was a cause, in runs first recorded from since to until: by
// our clock, not the job's.
func (s *Store) AuthorsStruck(ctx context.Context, scope Scope, rule string, since, until time.Time) (int, error) {
	keys, p := []RuleKey{RuleKey(rule)}, params{millis(since), millis(until)}
	for _, repository := range scope.repositories {
		keys = append(keys, NewRuleKey(rule, repository))
	}
	query := `SELECT count(DISTINCT r.author) FROM findings f CROSS JOIN runs r
		WHERE r.seq = f.run AND f.rule IN ` + list(&p, keyTexts(keys)) + ` AND f.recorded BETWEEN $1 AND $2 AND f.cause = 1 AND r.pull <> 0 AND r.author <> ''
		AND ` + scope.holds(&p, "r.repo")
	if verdict.IsLearned(rule) {
		p = params{causeHash(rule), millis(since), millis(until), millis(since.Add(-maxClockSkew))}
		query = `SELECT count(DISTINCT r.author) FROM failures f CROSS JOIN runs r
			WHERE r.seq = f.run AND f.hash = $1 AND f.at >= $4 AND f.pull <> 0 AND r.recorded BETWEEN $2 AND $3 AND r.author <> ''
			AND ` + scope.holds(&p, "f.repo")
	}
	var authors int
	err := s.read(ctx).row(query, p...).Scan(&authors)
	return authors, wrap("counting the authors struck by "+rule, err)
}
