package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	defaultStall = 30 * time.Second // ghproxy gives up on GitHub after as long
	dialTimeout  = 5 * time.Second
	maxIdleConns = 64 // to one host; GitHub allows 100 requests at once
)

// errStalled says that a server went silent.
var errStalled = errors.New("the server stopped answering")

// endpoints is the lowest transport. It takes only the path and query of a
// request, so credentials go to the configured addresses and nowhere else.
type endpoints struct {
	bases     []*url.URL
	network   watchdog
	afterCall func(Call)
}

func newEndpoints(opts Options) (*endpoints, error) {
	e := &endpoints{afterCall: opts.AfterCall, network: watchdog{opts.Stall, &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: defaultStall},
		MaxIdleConnsPerHost: maxIdleConns,
		IdleConnTimeout:     defaultStall,
	}}}
	addresses := opts.Endpoints
	if len(addresses) == 0 {
		addresses = []string{defaultEndpoint}
	}
	for _, address := range addresses {
		base, err := url.Parse(strings.TrimRight(address, "/"))
		if err == nil && base.User != nil {
			return nil, fmt.Errorf("GitHub endpoint %s must not hold credentials", base.Host)
		}
		if err != nil || !isWeb(base) || base.RawQuery != "" {
			return nil, fmt.Errorf("GitHub endpoint %q is not a URL such as %s or https://HOST/api/v3", address, defaultEndpoint)
		}
		e.bases = append(e.bases, base)
	}
	return e, nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// isWrite reports whether sending req twice could do harm.
func isWrite(req *http.Request) bool { return req.Method != http.MethodGet && !isTokenExchange(req) }

func isTokenExchange(req *http.Request) bool {
	return strings.HasPrefix(req.URL.Path, "/app/installations/")
}

func (e *endpoints) RoundTrip(req *http.Request) (*http.Response, error) {
	var last error
	for _, base := range e.bases {
		var connected atomic.Bool
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
		resp, err := e.send(req.Clone(httptrace.WithClientTrace(req.Context(), trace)), base)
		if err == nil {
			return resp, nil
		}
		if isWrite(req) && connected.Load() {
			return nil, fmt.Errorf("%w: %w", ErrDoubtful, err)
		}
		last = err
		if req.Context().Err() != nil {
			break
		}
	}
	return nil, fmt.Errorf("%w: %w", run.ErrUnavailable, last)
}

// send points req, which it may change, at base.
func (e *endpoints) send(req *http.Request, base *url.URL) (resp *http.Response, err error) {
	call := Call{Method: req.Method, Route: routeOf(req)}
	root := base.String()
	if host, enterprise := strings.CutSuffix(root, "/api/v3"); enterprise && req.URL.Path == graphQLPath {
		root = host + "/api"
	}
	if req.URL, err = url.Parse(root + req.URL.RequestURI()); err != nil {
		return nil, err
	}
	req.Host = ""
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	if resp, err = e.network.RoundTrip(req); err == nil {
		call.Status = resp.StatusCode
	}
	if e.afterCall != nil {
		e.afterCall(call)
	}
	return resp, err
}

// A watchdog ends a request when its server is silent for too long, before the
// reply or in the middle of it. Time that the reader takes does not count.
type watchdog struct {
	stall time.Duration
	next  http.RoundTripper
}

func (w watchdog) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	timer := time.AfterFunc(w.stall, func() { cancel(errStalled) })
	resp, err := w.next.RoundTrip(req.WithContext(ctx))
	timer.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, causeOf(ctx, err)
	}
	resp.Body = &watchedBody{resp.Body, ctx, cancel, timer, w.stall}
	return resp, nil
}

// causeOf prefers the reason why ctx ended to the error which that led to.
func causeOf(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

type watchedBody struct {
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	stall  time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.stall)
	n, err := b.body.Read(p)
	b.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		// The cause is flattened: readers take io.ErrUnexpectedEOF for a file
		// that was stored cut short, and this one was not.
		cause := causeOf(b.ctx, errors.New(err.Error()))
		err = fmt.Errorf("%w: %w", run.ErrUnavailable, cause)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}
