package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	callTimeout   = 2 * time.Minute // for a server that keeps talking but never ends
	maxReplyBytes = 64 << 20        // a page of 100 comments of the largest size fits
	pageSize      = 100             // GitHub's largest
	maxPages      = run.MaxEntries / pageSize
)

// A request is one call to the API.
type request struct {
	method string
	route  string // the path's template
	path   string // with the query
	body   any    // sent as JSON
	etag   string
	raw    bool // ask for a file's bytes, not for JSON
	fresh  bool // have a proxy ask GitHub, whatever it has stored
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// newRequest fills the placeholders of route, which may end in a query, with args.
func newRequest(method, route string, args ...any) request {
	path := placeholder.ReplaceAllStringFunc(route, func(name string) string {
		// This escaping is right in both a path and a query.
		value := strings.ReplaceAll(url.QueryEscape(fmt.Sprint(args[0])), "+", "%20")
		args = args[1:]
		if name == "{path}" {
			return strings.ReplaceAll(value, "%2F", "/")
		}
		return value
	})
	route, _, _ = strings.Cut(route, "?")
	return request{method: method, route: route, path: path}
}

func get(route string, args ...any) request    { return newRequest(http.MethodGet, route, args...) }
func post(route string, args ...any) request   { return newRequest(http.MethodPost, route, args...) }
func patch(route string, args ...any) request  { return newRequest(http.MethodPatch, route, args...) }
func remove(route string, args ...any) request { return newRequest(http.MethodDelete, route, args...) }

// in moves the request below a repository.
func (q request) in(repo string) request {
	q.route, q.path = "/repos/{repo}"+q.route, "/repos/"+repo+q.path
	return q
}

// at points the request at the path and query of a URL from GitHub, whose host
// may not be the one that we use. The API's root is /api/v3 on Enterprise
// Server, and may be anywhere behind a proxy.
func (q request) at(u *url.URL) request {
	q.path = u.RequestURI()
	if start := apiRoot.FindStringIndex(q.path); start != nil {
		q.path = q.path[start[0]:]
	}
	return q
}

var apiRoot = regexp.MustCompile(`/(repos|repositories|orgs|organizations|users?|app|installation)/`)

type routeKey struct{}

func routeOf(req *http.Request) string {
	if isTokenExchange(req) {
		return "/app/installations/{id}/access_tokens"
	}
	route, _ := req.Context().Value(routeKey{}).(string)
	return route
}

// open sends a request. The caller closes the reply. It fails with a
// [notModified] only if q.etag is still current.
//
// ghproxy stores a 304 like any reply, and shares one among concurrent readers.
// So a 304 can answer somebody else's validator, and go on doing so until the
// proxy is told to ask afresh.
func (a *account) open(ctx context.Context, q request) (*http.Response, error) {
	resp, err := a.send(ctx, q)
	if reply, ok := errors.AsType[*notModified](err); !ok || reply.confirms(q.etag) {
		return resp, err
	}
	if q.fresh || q.method != http.MethodGet {
		return nil, q.wrap(fmt.Errorf("%w: a proxy answered 304 Not Modified to a request with no validator", unavailable(q.method != http.MethodGet)))
	}
	q.etag, q.fresh = "", true
	return a.open(ctx, q)
}

func (a *account) send(ctx context.Context, q request) (*http.Response, error) {
	if err := spendAllowance(ctx); err != nil {
		return nil, q.wrap(err)
	}
	req, err := a.api.NewRequest(q.method, strings.TrimLeft(q.path, "/"), q.body)
	if err != nil {
		return nil, q.wrap(err)
	}
	if q.etag != "" {
		req.Header.Set("If-None-Match", q.etag)
		req.Header.Set("Cache-Control", "no-store") // the 304 is of no use to a proxy's other clients
	}
	if q.fresh {
		req.Header.Set("Cache-Control", "no-cache")
	}
	if q.raw {
		req.Header.Set("Accept", "application/vnd.github.raw+json")
	}
	resp, err := a.api.BareDo(context.WithValue(ctx, routeKey{}, q.route), req)
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	} else if err != nil { // go-github reports an ended context bare
		err = fmt.Errorf("%w: %w", unavailable(isWrite(req)), err)
	}
	if err != nil {
		return nil, q.wrap(err)
	}
	return resp.Response, nil
}

func (q request) wrap(err error) error {
	path, _, _ := strings.Cut(q.path, "?")
	return fmt.Errorf("%s %s: %w", q.method, path, err)
}

// do makes a call and reads the reply into out: nil, a *[]byte, or a value for
// JSON. A read is made a second time if the first was cut off or got a 5xx, or
// if the repository has been renamed.
func (a *account) do(ctx context.Context, q request, out any) (http.Header, error) {
	header, err := a.doOnce(ctx, q, out)
	if q.method != http.MethodGet {
		return header, err
	}
	if moved, ok := errors.AsType[*redirect](err); ok {
		return a.doOnce(ctx, q.at(moved.to), out)
	}
	if worthRepeating(ctx, err) {
		return a.doOnce(ctx, q, out)
	}
	return header, err
}

func worthRepeating(ctx context.Context, err error) bool {
	_, limited := errors.AsType[*RateLimitError](err)
	return errors.Is(err, run.ErrUnavailable) && !limited && ctx.Err() == nil &&
		!errors.Is(err, errStalled) && !errors.Is(err, context.DeadlineExceeded)
}

func (a *account) doOnce(ctx context.Context, q request, out any) (http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	resp, err := a.open(ctx, q)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	switch out := out.(type) {
	case nil:
		return resp.Header, nil // the status has said all
	case *[]byte:
		*out = data
	default:
		if err == nil {
			err = json.Unmarshal(data, out)
		}
	}
	if err != nil {
		return nil, q.wrap(fmt.Errorf("%w: reading the reply: %w", unavailable(q.method != http.MethodGet), err))
	}
	return resp.Header, nil
}

var nextLink = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="next"`)

// eachPage passes the pages of a listing to visit, until that returns false.
func eachPage[Page any](ctx context.Context, a *account, q request, visit func(Page) bool) error {
	separator := "?"
	if strings.Contains(q.path, "?") {
		separator = "&"
	}
	q.path += fmt.Sprintf("%sper_page=%d", separator, pageSize)
	for range maxPages {
		var page Page
		header, err := a.do(ctx, q, &page)
		if err != nil {
			return err
		}
		link := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
		if !visit(page) || link == nil {
			return nil
		}
		next, err := url.Parse(link[1])
		if err != nil {
			return q.wrap(fmt.Errorf("reading the link to the next page: %w", err))
		}
		q = q.at(next)
	}
	return q.wrap(fmt.Errorf("%w: more than %d pages", ErrTooLarge, maxPages))
}

// list is eachPage below the repository.
func list[Page any](ctx context.Context, r *Repo, q request, visit func(Page) bool) error {
	account, err := r.account(ctx)
	if err != nil {
		return err
	}
	return eachPage(ctx, account, q.in(r.name), visit)
}

// listAll returns the whole of a listing that is a plain array, converted.
func listAll[Item, Ours any](ctx context.Context, r *Repo, q request, convert func(*Item) Ours) ([]Ours, error) {
	var all []Ours
	err := list(ctx, r, q, func(page []*Item) bool {
		all = appendConverted(all, page, convert)
		return true
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func appendConverted[Item, Ours any](all []Ours, page []*Item, convert func(*Item) Ours) []Ours {
	for _, item := range page {
		if item != nil {
			all = append(all, convert(item))
		}
	}
	return all
}

// do makes a call below the repository.
func (r *Repo) do(ctx context.Context, q request, out any) (http.Header, error) {
	account, err := r.account(ctx)
	if err != nil {
		return nil, err
	}
	return account.do(ctx, q.in(r.name), out)
}

// ErrReadOnly is the error of a write under a [ReadOnly] context.
var ErrReadOnly = errors.New("no write may be made")

type readOnlyKey struct{}

// ReadOnly returns a context under which every write fails, unsent, with [ErrReadOnly].
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, true)
}

// write is the one way by which anything is changed on GitHub.
func (r *Repo) write(ctx context.Context, q request, body, out any) error {
	if ctx.Value(readOnlyKey{}) != nil {
		return q.in(r.name).wrap(ErrReadOnly)
	}
	opts := &r.client.opts
	if opts.DryRun {
		fields := logrus.Fields{"method": q.method, "path": q.in(r.name).path}
		if body != nil {
			var content strings.Builder
			encoder := json.NewEncoder(&content)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(body); err != nil {
				return q.wrap(err)
			}
			fields["content"] = strings.TrimSpace(content.String())
		}
		opts.Log.WithFields(fields).Info("Dry run: this write was not sent")
		if text, ok := body.(interface{ GetBody() string }); ok && opts.ShowText != nil {
			opts.ShowText(q.in(r.name).path, text.GetBody())
		}
		return nil
	}
	if opts.BeforeWrite != nil {
		if err := opts.BeforeWrite(ctx, r.name); err != nil {
			return q.in(r.name).wrap(err)
		}
	}
	q.body = body
	_, err := r.do(ctx, q, out)
	return err
}
