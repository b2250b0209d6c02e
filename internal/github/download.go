package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	downloadTimeout = 30 * time.Minute // the largest log, at 2 MB a second
	maxRedirects    = 5
)

// download streams what GitHub serves by a redirect to a signed address. That
// address gets no credentials, and appears in no error.
func (r *Repo) download(ctx context.Context, q request) (io.ReadCloser, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	body, err := r.downloadOnce(ctx, q.in(r.name))
	if worthRepeating(ctx, err) {
		body, err = r.downloadOnce(ctx, q.in(r.name))
	}
	if err != nil {
		cancel()
		return nil, err
	}
	return timedBody{body, cancel}, nil
}

func (r *Repo) downloadOnce(ctx context.Context, q request) (io.ReadCloser, error) {
	account, err := r.account(ctx)
	if err != nil {
		return nil, err
	}
	resp, err := account.open(ctx, q)
	if moved, ok := errors.AsType[*redirect](err); ok && moved.renamed {
		resp, err = account.open(ctx, q.at(moved.to))
	}
	if moved, ok := errors.AsType[*redirect](err); ok {
		body, err := r.client.fetchSigned(ctx, moved.to)
		if err != nil {
			return nil, q.wrap(err)
		}
		return body, nil
	}
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// fetchSigned follows redirects itself, as net/http would quote the address in
// its errors and pass it on as the referrer.
func (c *Client) fetchSigned(ctx context.Context, address *url.URL) (io.ReadCloser, error) {
	for range maxRedirects {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil || !isWeb(address) {
			return nil, fmt.Errorf("the download's address is not a web address: %w", ErrRefused)
		}
		resp, err := c.endpoints.network.RoundTrip(req)
		if err != nil {
			return nil, fmt.Errorf("%w: downloading: %w", run.ErrUnavailable, err)
		}
		if resp.StatusCode == http.StatusOK {
			return resp.Body, nil
		}
		resp.Body.Close()
		if address, err = resp.Location(); err == nil {
			continue
		}
		// Whatever else went wrong, such as an expired signature, a new address may mend.
		kind := run.ErrUnavailable
		if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
			kind = ErrNotFound
		}
		return nil, fmt.Errorf("%w: GitHub's storage answered %d", kind, resp.StatusCode)
	}
	return nil, fmt.Errorf("more than %d redirects: %w", maxRedirects, ErrRefused)
}

type timedBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b timedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
