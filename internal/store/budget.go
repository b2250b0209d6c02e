package store

import (
	"context"
	"time"
)

// Spend takes one unit of a budget that all replicas share: at most limit units
// under key in any period as long as window. If none is left, it takes nothing
// and says when the next one comes free.
func (s *Store) Spend(ctx context.Context, key string, limit int, window time.Duration) (ok bool, retryAt time.Time, err error) {
	now := s.now()
	if limit <= 0 {
		return false, now.Add(window), nil
	}
	err = s.write(ctx, func(tx session) error {
		if err := s.lock(tx, "budget/"+key); err != nil {
			return err
		}
		err := tx.row(`SELECT (SELECT expires FROM spends WHERE budget = $1 AND expires > $2
			ORDER BY expires DESC LIMIT 1 OFFSET $3)`, key, millis(now), limit-1).Scan(instant{&retryAt})
		if err != nil || !retryAt.IsZero() {
			return err
		}
		return tx.exec(`INSERT INTO spends (budget, expires) VALUES ($1, $2)`, key, millis(now.Add(window)))
	})
	return err == nil && retryAt.IsZero(), retryAt, wrap("spending from the budget "+key, err)
}
