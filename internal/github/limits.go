package github

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// How long a rate limit holds.
const (
	minLimitWait   = time.Second // however the clocks differ
	firstLimitWait = time.Minute // when GitHub names no time; doubled for each further refusal
	maxLimitWait   = time.Hour   // the length of GitHub's window
)

// briefLimit is the longest that a call waits for a rate limit to end.
const briefLimit = 2 * time.Second

// A Budget is the state of an hourly rate limit. Limit is zero if none is
// known: before the first call, after Reset, or on a server that sets none.
type Budget struct {
	Limit, Remaining int
	Reset            time.Time
}

// limits remembers what GitHub has said of one account's rate limits.
type limits struct {
	now func() time.Time

	mu      sync.Mutex
	last    Budget
	retryAt time.Time
	backoff time.Duration
}

func (l *limits) budget() Budget {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.now().Before(l.last.Reset) {
		return Budget{}
	}
	return l.last
}

// check fails while a limit holds, but waits out one that is about to end.
// Otherwise each short limit would undo all the work that is half done, and
// with enough of it at once, none would ever finish.
func (l *limits) check(ctx context.Context) error {
	if wait := l.holdsUntil().Sub(l.now()); wait > 0 && wait <= briefLimit {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	if until := l.holdsUntil(); l.now().Before(until) {
		return &RateLimitError{until}
	}
	return nil
}

func (l *limits) holdsUntil() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.retryAt
}

// observe learns from a reply, and fails if the reply is a rate limit.
func (l *limits) observe(resp *http.Response, message string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	limit, _ := headerNumber(resp, "X-RateLimit-Limit")
	remaining, counted := headerNumber(resp, "X-RateLimit-Remaining")
	reset, resets := headerNumber(resp, "X-RateLimit-Reset")
	if counted && resets {
		l.last = Budget{int(limit), int(remaining), time.Unix(reset, 0)}
	}
	spent := counted && remaining == 0
	seconds, told := headerNumber(resp, "Retry-After")
	limited := resp.StatusCode == http.StatusTooManyRequests ||
		resp.StatusCode == http.StatusForbidden && (spent || told || speaksOfLimit(message))

	var wait time.Duration
	switch {
	case limited && told:
		wait = time.Duration(min(seconds, int64(maxLimitWait.Seconds()))) * time.Second
	case spent && resets:
		wait = l.last.Reset.Sub(now)
	case limited && now.Before(l.retryAt):
		// This request was already on its way when the limit struck.
	case limited:
		l.backoff = min(max(2*l.backoff, firstLimitWait), maxLimitWait)
		wait = l.backoff
	case !now.Before(l.retryAt):
		l.backoff = 0
	}
	if limited {
		wait = max(wait, minLimitWait)
	}
	if until := now.Add(min(wait, maxLimitWait)); wait > 0 && until.After(l.retryAt) {
		l.retryAt = until
	}
	if limited {
		return &RateLimitError{l.retryAt}
	}
	return nil
}

func headerNumber(resp *http.Response, name string) (int64, bool) {
	n, err := strconv.ParseInt(resp.Header.Get(name), 10, 64)
	return n, err == nil && n >= 0
}

func speaksOfLimit(message string) bool {
	message = strings.ToLower(message)
	return strings.Contains(message, "rate limit") || strings.Contains(message, "abuse detection")
}
