package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v50/github"

	"github.com/citriage/ci-triage/internal/run"
)

const maxErrorBytes = 64 << 10 // of a reply that is read for its message

// A notModified is a 304, with the validator that it is about.
type notModified struct{ etag string }

func (*notModified) Error() string { return "not modified" }

// confirms reports whether the reply is about etag. GitHub gives a validator
// as weak or strong, depending on whether it compresses the reply.
func (n *notModified) confirms(etag string) bool {
	return etag != "" && (n.etag == "" || strings.TrimPrefix(n.etag, "W/") == strings.TrimPrefix(etag, "W/"))
}

// A redirect is a reply that points elsewhere. The address may be signed, so
// it is kept out of the text.
type redirect struct {
	to      *url.URL
	renamed bool // it points to the same API, under the repository's id
}

func (*redirect) Error() string { return "GitHub answered with a redirect" }
func (*redirect) Unwrap() error { return ErrRefused }

// An account is one identity with its own rate limits: a token, an App, or one
// installation of it. As a transport it turns every reply but a 2xx into one of
// our errors, so that neither net/http nor go-github acts on such a reply.
type account struct {
	api    *gogithub.Client
	signed http.RoundTripper
	limits limits
	// revoked, which only an installation has, is called when its token or the
	// installation itself is no longer known to GitHub.
	revoked func()
}

func newAccount(signed http.RoundTripper, now func() time.Time) *account {
	a := &account{signed: signed, limits: limits{now: now}}
	a.api = gogithub.NewClient(&http.Client{Transport: a})
	a.api.UserAgent = "ci-triage"
	return a
}

func (a *account) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := a.limits.check(req.Context()); err != nil {
		return nil, err
	}
	resp, err := a.signed.RoundTrip(req.Clone(req.Context()))
	if exchange, ok := errors.AsType[*ghinstallation.HTTPError](err); ok && exchange.Response != nil {
		err := a.failure(exchange.Response, false)
		return nil, fmt.Errorf("getting an installation token: %w", a.checkRevoked(err, http.StatusNotFound))
	}
	if err != nil {
		if !errors.Is(err, run.ErrUnavailable) {
			err = fmt.Errorf("%w: %w", run.ErrUnavailable, err)
		}
		return nil, err
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		return nil, a.checkRevoked(a.failure(resp, isWrite(req)), http.StatusUnauthorized)
	}
	_ = a.limits.observe(resp, "") // a 2xx is no rate limit
	// Otherwise go-github would keep a second account of the limit, by the wall clock.
	resp.Header.Del("X-RateLimit-Reset")
	return resp, nil
}

// checkRevoked starts an installation afresh if err has the given status,
// which makes the call worth another try.
func (a *account) checkRevoked(err error, status int) error {
	if reply, ok := errors.AsType[*replyError](err); ok && reply.status == status && a.revoked != nil {
		a.revoked()
		reply.kind = run.ErrUnavailable
	}
	return err
}

// failure reads and closes a reply that is not a 2xx.
func (a *account) failure(resp *http.Response, write bool) error {
	defer resp.Body.Close()
	var reply gogithub.ErrorResponse
	// A proxy's error page is not JSON, and then the status has to do.
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxErrorBytes)).Decode(&reply)
	for _, detail := range reply.Errors {
		if detail.Message != "" {
			reply.Message += "; " + detail.Message
		}
	}
	if err := a.limits.observe(resp, reply.Message); err != nil {
		return err
	}
	if resp.StatusCode == http.StatusNotModified {
		return &notModified{resp.Header.Get("ETag")}
	}
	if to, err := resp.Location(); err == nil && resp.StatusCode < http.StatusBadRequest {
		return &redirect{to, resp.StatusCode == http.StatusMovedPermanently}
	}
	return newReplyError(resp.StatusCode, reply.Message, write)
}
