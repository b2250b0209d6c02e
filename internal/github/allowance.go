package github

import (
	"context"
	"errors"
	"sync/atomic"
)

// ErrAllowanceSpent is the error of a call beyond an [Allowance].
var ErrAllowanceSpent = errors.New("the calls allowed for this have been made")

// An Allowance bounds the calls of work that is worth only so many, however they are made.
type Allowance struct{ left atomic.Int64 }

type allowanceKey struct{}

// NewAllowance returns an allowance of n calls.
func NewAllowance(n int) *Allowance {
	a := &Allowance{}
	a.left.Store(int64(n))
	return a
}

// Bound returns a context under which each call spends from the allowance.
func (a *Allowance) Bound(ctx context.Context) context.Context {
	return context.WithValue(ctx, allowanceKey{}, a)
}

// Exceeded reports whether a call has been refused.
func (a *Allowance) Exceeded() bool { return a.left.Load() < 0 }

func spendAllowance(ctx context.Context) error {
	if a, bounded := ctx.Value(allowanceKey{}).(*Allowance); bounded && a.left.Add(-1) < 0 {
		return ErrAllowanceSpent
	}
	return nil
}
