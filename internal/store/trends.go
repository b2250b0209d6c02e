package store

// The queries of this file and of search.go serve the operator, and see all
// repositories. They count whole days, from the one that holds since. Writing
// "at + 0" keeps a planner from choosing an index by time over a narrower one.

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// startOfDay returns the Unix milliseconds at which the day of t began.
func startOfDay(t time.Time) int64 { return dayOf(t) * Day.Milliseconds() }

// A ClassDay counts one day's runs of a class. Passes have the class rules.None.
type ClassDay struct {
	Class rules.Class
	Day   time.Time
	Runs  int
}

func classDayFields(d *ClassDay) []any { return []any{&d.Class, instant{&d.Day}, &d.Runs} }

// ClassDays counts all runs by day and class.
func (s *Store) ClassDays(ctx context.Context, since time.Time) ([]ClassDay, error) {
	days, err := collect(s.read(ctx), classDayFields, `SELECT class, day * CAST($2 AS BIGINT), runs FROM class_days
		WHERE day >= $1 AND runs > 0 ORDER BY day, class`, dayOf(since), Day.Milliseconds())
	return days, wrap("counting runs by class", err)
}

// A RuleTrend says how often a rule matched.
type RuleTrend struct {
	Rule   RuleKey
	Runs   int // that it matched
	Causes int // those in which it explained a failure
	Days   []RuleDay
}

// A RuleDay is one day of a RuleTrend.
type RuleDay struct {
	Day          time.Time
	Runs, Causes int
}

// RuleTrends returns the rules that have matched, the commonest cause first.
func (s *Store) RuleTrends(ctx context.Context, since time.Time) ([]RuleTrend, error) {
	var trends []RuleTrend
	err := s.read(ctx).each(`SELECT rule, day * CAST($2 AS BIGINT), runs, causes FROM rule_days WHERE day >= $1 AND runs > 0 ORDER BY rule, day`,
		[]any{dayOf(since), Day.Milliseconds()}, func(rows *sql.Rows) error {
			var rule RuleKey
			var day RuleDay
			err := rows.Scan(&rule, instant{&day.Day}, &day.Runs, &day.Causes)
			if len(trends) == 0 || trends[len(trends)-1].Rule != rule {
				trends = append(trends, RuleTrend{Rule: rule})
			}
			t := &trends[len(trends)-1]
			t.Runs, t.Causes, t.Days = t.Runs+day.Runs, t.Causes+day.Causes, append(t.Days, day)
			return err
		})
	slices.SortStableFunc(trends, func(a, b RuleTrend) int { return cmp.Or(b.Causes-a.Causes, b.Runs-a.Runs) })
	return trends, wrap("counting runs by rule", err)
}

// FindingOf returns what a rule said of a run, if it matched.
func (r Run) FindingOf(rule RuleKey) (verdict.Finding, bool) {
	for _, f := range cmp.Or(r.Verdict, &verdict.Verdict{}).Findings {
		if storableName(string(KeyOf(f, r.Repository))) == storableName(string(rule)) {
			return f, true
		}
	}
	return verdict.Finding{}, false
}

// A Job is what runs are counted by.
type Job struct{ Repository, Workflow, Name string }

// String names the job within its repository, as GitHub does.
func (j Job) String() string {
	if j.Workflow != "" && j.Name != "" {
		return j.Workflow + " / " + j.Name
	}
	return cmp.Or(j.Name, j.Workflow, "(no name)")
}

// A JobTotal counts a job's runs. They include the passes of its whole workflow.
type JobTotal struct {
	Job
	Runs, Failed int

	id int64
}

// JobTotals returns the jobs that have run, those with most failures first.
func (s *Store) JobTotals(ctx context.Context, since time.Time) ([]JobTotal, error) {
	totals, err := collect(s.read(ctx), func(t *JobTotal) []any {
		return []any{&t.id, &t.Repository, &t.Workflow, &t.Name, &t.Runs, &t.Failed}
	}, `SELECT id, repo, workflow, name, runs, failed FROM jobs
		JOIN (SELECT job, sum(runs) AS runs, sum(failed) AS failed FROM job_days WHERE day >= $1 GROUP BY job) AS t ON t.job = id
		WHERE runs > 0 ORDER BY failed DESC, repo, workflow, name`, dayOf(since))
	passes, listed := map[Job]int{}, map[Job]bool{}
	for _, t := range totals {
		if t.Name == "" && t.Workflow != "" {
			passes[t.Job] = t.Runs - t.Failed
		}
	}
	for i, t := range totals {
		if whole := (Job{Repository: t.Repository, Workflow: t.Workflow}); t.Name != "" && t.Workflow != "" {
			totals[i].Runs += passes[whole]
			listed[whole] = true
		}
	}
	totals = slices.DeleteFunc(totals, func(t JobTotal) bool { return listed[t.Job] && t.Failed == 0 })
	return totals, wrap("counting runs by job", err)
}

// ids returns subqueries for the job's id, and for the id under which passes of
// its whole workflow are recorded, if that is another.
func (j Job) ids(p *params) (own, workflow string) {
	from, name := `(SELECT id FROM jobs WHERE repo = `+p.add(j.Repository)+` AND workflow = `+p.add(j.Workflow), p.add(j.Name)
	return from + ` AND name = ` + name + `)`, from + ` AND name = '' AND workflow <> '' AND name <> ` + name + `)`
}

// JobDays counts a job's runs by day and class.
func (s *Store) JobDays(ctx context.Context, job Job, since time.Time) ([]ClassDay, error) {
	p := params{startOfDay(since), dayOf(since), Day.Milliseconds()}
	own, workflow := job.ids(&p)
	days, err := collect(s.read(ctx), classDayFields, `
		SELECT class, at - at % $3, count(*) FROM runs WHERE job = `+own+` AND at + 0 >= $1 AND class <> 'none' GROUP BY 1, 2
		UNION ALL SELECT 'none', day * $3, runs - failed FROM job_days WHERE job IN (`+own+`, `+workflow+`) AND day >= $2 AND runs > failed
		ORDER BY 2, 1`, p...)
	return days, wrap("counting a job's runs", err)
}

// An Outcome counts failed runs that have the same class and deciding rule.
type Outcome struct {
	Class rules.Class
	Rule  RuleKey // empty if the runs are unexplained
	Runs  int
	Last  time.Time
}

// JobOutcomes says how a job has failed, the commonest way first.
func (s *Store) JobOutcomes(ctx context.Context, job Job, since time.Time) ([]Outcome, error) {
	p := params{startOfDay(since)}
	own, _ := job.ids(&p)
	query := `SELECT class, rule, count(*), max(at) FROM runs WHERE job = ` + own + ` AND at + 0 >= $1 AND class <> 'none'
		GROUP BY class, rule ORDER BY 3 DESC, rule`
	outcomes, err := collect(s.read(ctx), func(o *Outcome) []any { return []any{&o.Class, &o.Rule, &o.Runs, instant{&o.Last}} }, query, p...)
	return outcomes, wrap("counting a job's failures", err)
}

// A RollbackOutcome is an Outcome of rollback runs between two versions, in one phase.
type RollbackOutcome struct {
	verdict.Rollback
	Phase rules.Phase
	Outcome
}

// Rollbacks says how rollback runs have failed.
func (s *Store) Rollbacks(ctx context.Context, since time.Time) ([]RollbackOutcome, error) {
	outcomes, err := collect(s.read(ctx), func(o *RollbackOutcome) []any {
		return []any{&o.Older, &o.Newer, &o.Phase, &o.Leg, &o.Class, &o.Rule, &o.Runs, instant{&o.Last}}
	}, `SELECT older, newer, phase, leg, class, rule, count(*), max(at) FROM runs WHERE leg <> '' AND at + 0 >= $1
		GROUP BY older, newer, phase, leg, class, rule ORDER BY 7 DESC, rule`, startOfDay(since))
	return outcomes, wrap("counting rollback runs", err)
}

// RollbackCauses is Rollbacks by each rule that explains some failure, so that a run with several
// counts for each. The classes are left out.
func (s *Store) RollbackCauses(ctx context.Context, since time.Time) ([]RollbackOutcome, error) {
	outcomes, err := collect(s.read(ctx), func(o *RollbackOutcome) []any { return []any{&o.Older, &o.Newer, &o.Phase, &o.Leg, &o.Rule, &o.Runs} },
		`SELECT r.older, r.newer, r.phase, r.leg, f.rule, count(*) FROM runs r CROSS JOIN findings f
		WHERE f.run = r.seq AND f.cause + 0 = 1 AND r.leg <> '' AND r.at + 0 >= $1 GROUP BY 1, 2, 3, 4, 5 ORDER BY 6 DESC, 5`, startOfDay(since))
	return outcomes, wrap("counting the causes of rollback runs", err)
}

// A Group is the unexplained failures that have one fingerprint, which is empty
// for those that have no cause line.
type Group struct {
	Fingerprint string
	Runs, Jobs  int
	First, Last time.Time
	Latest      Run
}

const unexplained = `FROM runs WHERE class = 'unknown' AND at + 0 >= $1`

// UnexplainedGroups counts the groups of unexplained failures.
func (s *Store) UnexplainedGroups(ctx context.Context, since time.Time) (n int, _ error) {
	err := s.read(ctx).row(`SELECT count(*) FROM (SELECT DISTINCT fingerprint `+unexplained+`) AS kinds`, startOfDay(since)).Scan(&n)
	return n, wrap("counting groups of unexplained failures", err)
}

// Unexplained returns a page of the groups of unexplained failures, the largest first.
func (s *Store) Unexplained(ctx context.Context, since time.Time, offset, limit int) ([]Group, error) {
	db := s.read(ctx)
	groups, err := collect(db, func(g *Group) []any { return []any{&g.Fingerprint, &g.Runs, instant{&g.First}, instant{&g.Last}} },
		`SELECT fingerprint, count(*), min(at), max(at) `+unexplained+` GROUP BY fingerprint ORDER BY 2 DESC, 4 DESC, 1 LIMIT $2 OFFSET $3`,
		startOfDay(since), limit, offset)
	if err != nil {
		return nil, wrap("grouping unexplained failures", err)
	}
	for i := range groups {
		g := &groups[i]
		err := db.row(`SELECT count(DISTINCT job) `+unexplained+` AND fingerprint = $2`, startOfDay(since), g.Fingerprint).Scan(&g.Jobs)
		if err != nil {
			return nil, wrap("grouping unexplained failures", err)
		}
		latest, err := s.runs(ctx, `SELECT seq FROM runs WHERE class = 'unknown' AND fingerprint = $1 AND at = $2 LIMIT 1`, g.Fingerprint, millis(g.Last))
		if err != nil {
			return nil, err
		}
		if len(latest) > 0 { // else it was pruned just now
			g.Latest = latest[0]
		}
	}
	return groups, nil
}
