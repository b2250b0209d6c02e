// Package postpone lets work ask, by an error, to be done again later.
package postpone

import (
	"errors"
	"fmt"
	"time"

	"github.com/citriage/ci-triage/internal/github"
)

// Until returns an error that asks for the same work again, no sooner than at.
func Until(at time.Time, reason string) error { return notBefore{at, reason} }

type notBefore struct {
	at     time.Time
	reason string
}

func (e notBefore) Error() string {
	return fmt.Sprintf("%s until %s", e.reason, e.at.UTC().Format(time.RFC3339))
}

// Time returns the time for which an error asks. One of GitHub's rate limits does too.
func Time(err error) (time.Time, bool) {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return limit.RetryAt, true
	}
	wait, ok := errors.AsType[notBefore](err)
	return wait.at, ok
}

// NextLook spaces the looks at something further apart as the wait for it goes on.
func NextLook(waited time.Duration) time.Duration { return max(time.Second, waited/2) }

// Sooner returns the earlier of two times, of which the zero one means never.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
