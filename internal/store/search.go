package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A Query says which failed runs match. Exactly one field is set.
type Query struct {
	Rule        string  // matched, as a cause or not, from wherever it comes
	Key         RuleKey // likewise, but just that rule
	Fingerprint string  // of the cause line, or the verdict's own
	// Pattern is tried on what a verdict keeps: its cause, excerpt and evidence,
	// and the names, suites and messages of its failures.
	Pattern *regexp.Regexp
}

// Matches reports whether the query holds for a failed run's verdict.
func (q Query) Matches(v *verdict.Verdict) bool {
	switch {
	case q.Rule != "":
		return slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return f.Rule == q.Rule })
	case q.Fingerprint != "":
		return Fingerprint(v) == q.Fingerprint || v.Fingerprint == q.Fingerprint
	}
	line := func(l run.Line) bool { return q.Pattern.MatchString(l.Text) }
	return v.Cause != nil && line(*v.Cause) || slices.ContainsFunc(v.Excerpt, line) ||
		slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return slices.ContainsFunc(f.Evidence, line) }) ||
		slices.ContainsFunc(v.Failures, func(f verdict.Failure) bool {
			return slices.ContainsFunc([]string{f.Name, f.Suite, f.Message}, q.Pattern.MatchString)
		})
}

// An Impact says how many of a job's runs match a query.
type Impact struct {
	JobTotal
	Matches     int
	First, Last time.Time // of the matching runs; zero if there are none
}

// Match counts n more matching runs, of which one has the time at.
func (m *Impact) Match(n int, at time.Time) {
	m.Matches += n
	if !at.IsZero() && (m.First.IsZero() || at.Before(m.First)) {
		m.First = at
	}
	if at.After(m.Last) {
		m.Last = at
	}
}

// Add counts another job's runs in.
func (m *Impact) Add(other Impact) {
	m.Runs += other.Runs
	m.Failed += other.Failed
	m.Match(other.Matches, other.First)
	m.Match(0, other.Last)
}

// Search returns the impact of a query on every job, those with most matches first.
func (s *Store) Search(ctx context.Context, q Query, since time.Time) ([]Impact, error) {
	totals, err := s.JobTotals(ctx, since)
	if err != nil {
		return nil, err
	}
	impacts, byJob := make([]Impact, len(totals)), map[int64]*Impact{}
	for i, total := range totals {
		impacts[i].JobTotal, byJob[total.id] = total, &impacts[i]
	}
	err = s.eachMatch(ctx, q, startOfDay(since), func(job int64, at time.Time) {
		if impact := byJob[job]; impact != nil { // else its first run came just now
			impact.Match(1, at)
		}
	})
	slices.SortStableFunc(impacts, func(a, b Impact) int { return cmp.Or(b.Matches-a.Matches, a.Runs-b.Runs) })
	return impacts, wrap("searching history", err)
}

func (s *Store) eachMatch(ctx context.Context, q Query, since int64, visit func(job int64, at time.Time)) error {
	query, args := `SELECT job, at, body FROM verdicts CROSS JOIN runs WHERE seq = run AND at >= $1`, []any{since}
	switch {
	case q.Key != "":
		query, args = `SELECT job, at, NULL FROM findings WHERE at >= $1 AND rule = $2`, append(args, string(q.Key))
	case q.Rule != "":
		keys, err := s.RuleKeys(ctx, q.Rule)
		if err != nil {
			return err
		}
		p := params{since}
		query = `SELECT job, at, NULL FROM findings WHERE at >= $1 AND rule IN ` + list(&p, keyTexts(keys))
		args = p
	case q.Fingerprint != "":
		version, err := s.schemaVersion(s.read(ctx))
		if err != nil {
			return err
		}
		query, args = unionAll(fingerprintConditions(version, "$2"), func(kind string) string {
			return `SELECT job, at, NULL FROM runs WHERE at >= $1 AND ` + kind
		}), append(args, q.Fingerprint)
	}
	return s.read(ctx).each(query, args, func(rows *sql.Rows) error {
		var job int64
		var at time.Time
		var body []byte
		if err := rows.Scan(&job, instant{&at}, &body); err != nil {
			return err
		}
		if body != nil {
			var verdict verdict.Verdict
			if err := json.Unmarshal(body, &verdict); err != nil || !q.Matches(&verdict) {
				return err
			}
		}
		visit(job, at)
		return nil
	})
}

// fingerprintConditions returns a condition for each kind of fingerprint that
// a parameter may be. No run meets two of them, and each has an index.
func fingerprintConditions(version int, param string) []string {
	kinds := []string{`fingerprint <> '' AND fingerprint = ` + param}
	if version >= schemaWithVerdictFingerprints {
		kinds = append(kinds, `verdict_fingerprint <> '' AND verdict_fingerprint = `+param+` AND fingerprint <> `+param)
	}
	return kinds
}

// unionAll joins the queries for some conditions.
func unionAll(conditions []string, query func(condition string) string) string {
	queries := make([]string, len(conditions))
	for i, condition := range conditions {
		queries[i] = query(condition)
	}
	return strings.Join(queries, " UNION ALL ")
}
