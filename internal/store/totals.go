package store

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/citriage/ci-triage/rules"
)

// Day is the grain of history's totals. Days begin at midnight UTC.
const Day = 24 * time.Hour

func dayOf(t time.Time) int64 { return millis(t) / Day.Milliseconds() }

// totals is a change to the daily totals.
type totals struct {
	jobs    daily[int64]  // runs, and those that failed
	classes daily[string] // runs
	rules   daily[string] // runs that matched, and those that the rule explains
}

type daily[K cmp.Ordered] map[dailyKey[K]][2]int

type dailyKey[K cmp.Ordered] struct {
	of  K
	day int64
}

func newTotals() totals { return totals{daily[int64]{}, daily[string]{}, daily[string]{}} }

// add counts a run in, with a sign of 1, or out, with -1.
func (t totals) add(r storedRun, sign int) {
	day, failed := dayOf(r.At), sign
	if r.Class() == rules.None {
		failed = 0
	}
	t.jobs.add(r.job, day, sign, failed)
	t.classes.add(string(r.Class()), day, sign, 0)
	for rule, cause := range matchedRules(r.Run) {
		t.rules.add(rule, day, sign, sign*cause)
	}
}

func (d daily[K]) add(of K, day int64, all, some int) {
	key := dailyKey[K]{of, day}
	d[key] = [2]int{d[key][0] + all, d[key][1] + some}
}

func (t totals) apply(tx session) error {
	err := t.jobs.each(func(job, day int64, runs, failed int) error {
		return tx.exec(`INSERT INTO job_days AS t (job, day, runs, failed) VALUES ($1, $2, $3, $4) ON CONFLICT (job, day)
			DO UPDATE SET runs = t.runs + excluded.runs, failed = t.failed + excluded.failed`, job, day, runs, failed)
	})
	if err != nil {
		return err
	}
	err = t.rules.each(func(rule string, day int64, runs, causes int) error {
		return tx.exec(`INSERT INTO rule_days AS t (rule, day, runs, causes) VALUES ($1, $2, $3, $4) ON CONFLICT (rule, day)
			DO UPDATE SET runs = t.runs + excluded.runs, causes = t.causes + excluded.causes`, rule, day, runs, causes)
	})
	if err != nil {
		return err
	}
	return t.classes.each(func(class string, day int64, runs, _ int) error {
		return tx.exec(`INSERT INTO class_days AS t (class, day, runs) VALUES ($1, $2, $3) ON CONFLICT (class, day)
			DO UPDATE SET runs = t.runs + excluded.runs`, class, day, runs)
	})
}

// each visits the totals that change, always in the same order, so that two
// transactions never wait for each other's rows.
func (d daily[K]) each(visit func(of K, day int64, all, some int) error) error {
	for _, key := range slices.SortedFunc(maps.Keys(d), func(a, b dailyKey[K]) int {
		return cmp.Or(cmp.Compare(a.of, b.of), cmp.Compare(a.day, b.day))
	}) {
		if n := d[key]; n != [2]int{} {
			if err := visit(key.of, key.day, n[0], n[1]); err != nil {
				return err
			}
		}
	}
	return nil
}
