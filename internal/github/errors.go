package github

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

// Errors that trying again will not mend. Test for them with [errors.Is].
var (
	// ErrNotFound is for what does not exist, has expired, or is hidden from us.
	ErrNotFound = errors.New("not found")
	// ErrRefused is for any other 4xx reply that is not a rate limit.
	ErrRefused = errors.New("refused")
	// ErrTooLarge is for a file over the caller's limit.
	ErrTooLarge = errors.New("too large")
	// ErrAlreadyRunning is the refusal to rerun a workflow that has not completed.
	ErrAlreadyRunning = errors.New("the workflow is already running")
	// ErrCannotRerun is the refusal to rerun a workflow ever, as when it is too old.
	ErrCannotRerun = errors.New("the workflow run cannot be retried")
)

// ErrDoubtful marks a write that GitHub may or may not have carried out: look
// before sending it again. It wraps [run.ErrUnavailable]. A write that fails
// with any other error was not carried out.
var ErrDoubtful = fmt.Errorf("the write may have been carried out; %w", run.ErrUnavailable)

// A RateLimitError says when to come back. Until then, calls with the same
// credentials fail without a request. It wraps [run.ErrUnavailable].
type RateLimitError struct {
	RetryAt time.Time
}

func (e *RateLimitError) Error() string {
	return "GitHub's rate limit holds until " + e.RetryAt.UTC().Format(time.RFC3339)
}

func (e *RateLimitError) Unwrap() error { return run.ErrUnavailable }

// A replyError is a reply with a status of 400 or more.
type replyError struct {
	status  int
	message string
	kind    error
}

func (e *replyError) Error() string {
	text := fmt.Sprintf("GitHub answered %d %s", e.status, http.StatusText(e.status))
	if e.message != "" && e.message != http.StatusText(e.status) {
		text += fmt.Sprintf(": %.300q", e.message)
	}
	return text
}

func (e *replyError) Unwrap() error { return e.kind }

// newReplyError sorts a reply that is not a rate limit.
func newReplyError(status int, message string, write bool) *replyError {
	kind := ErrRefused
	switch {
	case status == http.StatusNotFound, status == http.StatusGone:
		kind = ErrNotFound
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		kind = unavailable(write)
	}
	return &replyError{status, message, kind}
}

// unavailable returns the mark for a request that was sent and got no proper answer.
func unavailable(write bool) error {
	if write {
		return ErrDoubtful
	}
	return run.ErrUnavailable
}

// Denied reports whether GitHub will go on answering so, however often it is asked.
func Denied(err error) bool {
	return errors.Is(err, ErrNotFound) || errors.Is(err, ErrRefused)
}

// rerunError tells apart the refusals of a rerun, which all come as 403.
func rerunError(err error) error {
	reply, ok := errors.AsType[*replyError](err)
	if !ok || !errors.Is(err, ErrRefused) {
		return err
	}
	switch message := strings.ToLower(reply.message); {
	case strings.Contains(message, "already running"):
		return fmt.Errorf("%w: %w", ErrAlreadyRunning, err)
	case strings.Contains(message, "cannot be retried"), strings.Contains(message, "unable to retry"):
		return fmt.Errorf("%w: %w", ErrCannotRerun, err)
	}
	return err
}
