package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// pruneBatch keeps each transaction short, so that webhooks are not held up.
	pruneBatch = 100
	// minDocumentLife protects retest budgets, which live in documents, from a
	// short retention.
	minDocumentLife = 30 * Day
)

// Prune deletes what was recorded longer ago than retention, and returns the
// number of runs among it. Documents go once they have not been saved for that
// long, but last at least 30 days. If another replica is pruning, it does nothing.
func (s *Store) Prune(ctx context.Context, retention time.Duration) (runs int, err error) {
	if retention <= 0 {
		return 0, fmt.Errorf("pruning: the retention is %v, and must be positive", retention)
	}
	now := s.now()
	err = s.WithLease(ctx, "store/prune", func(ctx context.Context, _ *Lease) error {
		for {
			n, err := s.pruneRuns(ctx, now.Add(-retention))
			if err != nil {
				return err
			}
			if runs += n; n < pruneBatch {
				return s.pruneRest(ctx, now, retention)
			}
		}
	})
	if errors.Is(err, ErrBusy) {
		return 0, nil
	}
	return runs, wrap("pruning", err)
}

// pruneRuns deletes one batch. Runs are numbered as they are recorded, so the
// oldest come first.
func (s *Store) pruneRuns(ctx context.Context, before time.Time) (int, error) {
	var seqs []int64
	err := s.write(ctx, func(tx session) error {
		// The update locks the rows against a Record that would replace them.
		locked, err := collect(tx, column[int64], `UPDATE runs SET recorded = recorded
			WHERE seq IN (SELECT seq FROM runs ORDER BY seq LIMIT $1) AND recorded < $2 RETURNING seq`, pruneBatch, millis(before))
		if err != nil || len(locked) == 0 {
			return err
		}
		var p params
		these := list(&p, locked)
		old, err := loadRuns(tx, `SELECT seq FROM runs WHERE seq IN `+these, p...)
		if err != nil {
			return err
		}
		change := newTotals()
		for _, r := range old {
			change.add(r, -1)
		}
		seqs = locked
		if err := s.deleteRuns(tx, seqs); err != nil {
			return err
		}
		if err := tx.exec(`DELETE FROM run_tests WHERE run IN `+these, p...); err != nil {
			return err
		}
		return change.apply(tx)
	})
	return len(seqs), err
}

func (s *Store) pruneRest(ctx context.Context, now time.Time, retention time.Duration) error {
	cutoff := millis(now.Add(-retention))
	for _, old := range []struct {
		table, key, where string
		below             int64
	}{
		{"documents", "name", "saved < $1", millis(now.Add(-max(retention, minDocumentLife)))},
		{"spends", "budget, expires", "expires < $1", millis(now)},
		{"leases", "name", "expires + $1 < " + s.clock, Day.Milliseconds()},
		{"retests", "run_id, rule", "at < $1", cutoff},
		{"marks", "run_id", "at < $1", cutoff},
		{"marked_failures", "repo, fingerprint", "at < $1 AND NOT EXISTS (SELECT 1 FROM failures f WHERE f.hash = marked_failures.hash)", cutoff},
		{"test_lists", "id", "used < $1", cutoff - Day.Milliseconds()},
		{"repositories", "repo", "seen < $1", cutoff},
		{"job_days", "job, day", "runs < $1", 1},
		{"rule_days", "rule, day", "runs < $1", 1},
		{"class_days", "class, day", "runs < $1", 1},
	} {
		batch := `SELECT ` + old.key + ` FROM ` + old.table + ` WHERE ` + old.where + ` LIMIT $2`
		for n := int64(pruneBatch); n >= pruneBatch; {
			err := s.write(ctx, func(tx session) (err error) {
				n, err = tx.changed(`DELETE FROM `+old.table+` WHERE (`+old.key+`) IN (`+batch+`) AND `+old.where, old.below, pruneBatch)
				return err
			})
			if err != nil {
				return fmt.Errorf("deleting from %s: %w", old.table, err)
			}
		}
	}
	return nil
}
