package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Filter picks runs. Zero fields do not limit.
type Filter struct {
	Since time.Time
	Scope *Scope
	Job   *Job

	Class  rules.Class
	Failed bool
	Rule   RuleKey      // it matched
	Role   verdict.Role // and had this role
	Lead   *RuleKey     // it decides the class; empty if none does

	Fingerprint string // of the cause line, or the verdict's own
	NoCause     bool   // it has no cause line
	Test        *verdict.TestID
	// Text finds the latest [MaxFound] runs that have these words in a row, of which the last may be unfinished.
	Text string

	Versions *[2]string // of a rollback run: the older and the newer
	Phase    *rules.Phase
	Leg      verdict.Leg
}

// selections returns queries for the seq and the time of the runs that pass a filter. No
// run is in two of them, and each has an index, which one with an OR would lack.
func (s *Store) selections(ctx context.Context, f Filter, p *params) ([]string, error) {
	since := p.add(startOfDay(f.Since))
	var found string
	if f.Rule != "" {
		found = `FROM findings WHERE at >= ` + since + ` AND rule = ` + p.add(string(f.Rule))
		if f.Role != "" {
			found += ` AND cause = ` + p.add(bit(f.Role == verdict.Cause))
		}
		if f == (Filter{Since: f.Since, Rule: f.Rule, Role: f.Role}) {
			return []string{`SELECT run AS seq, at ` + found}, nil
		}
	}
	where := `at >= ` + since
	if f.Versions != nil || f.Text != "" || f.Test != nil || f.NoCause {
		where = `at + 0 >= ` + since // these have a narrower index
	}
	and := func(holds bool, condition func() string) {
		if holds {
			where += ` AND ` + condition()
		}
	}
	and(f.Scope != nil, func() string { return f.Scope.holds(p, "repo") })
	and(f.Class != "", func() string { return `class = ` + quoted(f.Class) })
	and(f.Failed || f.Lead != nil, func() string { return `class <> 'none'` })
	byFinding := f.Rule != "" && f.Job == nil && f.Fingerprint == "" && f.Text == "" && f.Test == nil // which come in order of time
	and(f.Rule != "" && !byFinding, func() string { return `EXISTS (SELECT 1 ` + found + ` AND run = runs.seq)` })
	and(f.Lead != nil, func() string { return `rule = ` + p.add(string(*f.Lead)) })
	and(f.NoCause, func() string { return `fingerprint = ''` })
	and(f.Versions != nil, func() string { return `leg <> '' AND (older, newer) = ` + list(p, f.Versions[:]) })
	and(f.Phase != nil, func() string { return `phase = ` + p.add(string(*f.Phase)) })
	and(f.Leg != "", func() string { return `leg = ` + p.add(string(f.Leg)) })
	and(f.Test != nil, func() string {
		return `seq IN (SELECT run FROM failures WHERE hash = ` + p.add(causeHash(verdict.Sighting{ID: *f.Test}.Cause(verdict.SameTest, ""))) + `)`
	})
	words := Words(f.Text)
	and(f.Text != "", func() string {
		return `seq IN (` + fmt.Sprintf(s.words.find, p.add(longText(s.words.phrase(words[:min(len(words), maxQueryWords)]))), MaxFound) + `)`
	})

	version, err := s.schemaVersion(s.read(ctx))
	switch {
	case err != nil:
		return nil, err
	case f.Text != "" && version < schemaWithWords:
		return nil, ErrNoIndex
	case f.Text != "" && len(words) == 0, f.Test != nil && version < schemaWithTests:
		return nil, nil
	}
	if byFinding { // written so that PostgreSQL can only look each run up by its key
		return []string{`SELECT run AS seq, at ` + found + ` AND (SELECT ` + where + ` FROM runs WHERE seq = findings.run)`}, nil
	}
	parts := []string{where}
	if f.Job != nil {
		own, workflow := f.Job.ids(p)
		parts = []string{`job = ` + own + ` AND ` + where, `job = ` + workflow + ` AND ` + where}
	}
	if f.Fingerprint != "" {
		var narrowed []string
		for _, kind := range fingerprintConditions(version, p.add(f.Fingerprint)) {
			for _, part := range parts {
				narrowed = append(narrowed, part+` AND `+kind)
			}
		}
		parts = narrowed
	}
	for i, part := range parts {
		parts[i] = `SELECT seq, at FROM runs WHERE ` + part
	}
	return parts, nil
}

// quoted writes a class into a query, where a partial index can see it. Any other word matches no run.
func quoted(c rules.Class) string {
	if verdict.Gravity(c) < 0 && c != rules.None {
		return `''`
	}
	return `'` + string(c) + `'`
}

// Runs returns a page of the runs that pass a filter, newest first.
func (s *Store) Runs(ctx context.Context, f Filter, offset, limit int) ([]Run, error) {
	var p params
	parts, err := s.selections(ctx, f, &p)
	if err != nil || len(parts) == 0 {
		return nil, wrap("reading runs", err)
	}
	const newest = ` ORDER BY at DESC, seq DESC LIMIT `
	merged := parts[0]
	if len(parts) > 1 { // asked for together, all of their runs would be sorted
		most := p.add(offset + limit)
		merged = unionAll(parts, func(part string) string { return `SELECT * FROM (` + part + newest + most + `) AS latest` })
	}
	return s.runs(ctx, `SELECT seq FROM (`+merged+`) AS merged`+newest+p.add(limit)+` OFFSET `+p.add(offset), p...)
}

// Count returns how many runs pass a filter.
func (s *Store) Count(ctx context.Context, f Filter) (n int, err error) {
	if f == (Filter{Since: f.Since, Class: f.Class, Failed: f.Failed}) { // the daily totals have these
		days, err := s.ClassDays(ctx, f.Since)
		for _, d := range slices.DeleteFunc(days, func(d ClassDay) bool { return f.Class != "" && d.Class != f.Class || f.Failed && d.Class == rules.None }) {
			n += d.Runs
		}
		return n, err
	}
	var p params
	parts, err := s.selections(ctx, f, &p)
	if err == nil && len(parts) > 0 {
		err = s.read(ctx).row(`SELECT count(*) FROM (`+unionAll(parts, func(part string) string { return part })+`) AS counted`, p...).Scan(&n)
	}
	return n, wrap("counting runs", err)
}

// EachRun visits the runs that pass a filter, newest first. visit may record them again.
func (s *Store) EachRun(ctx context.Context, f Filter, visit func(Run) error) error {
	const batch = 200
	for offset := 0; ; offset += batch {
		runs, err := s.Runs(ctx, f, offset, batch)
		for _, r := range runs {
			if err == nil {
				err = visit(r)
			}
		}
		if err != nil || len(runs) < batch {
			return err
		}
	}
}
