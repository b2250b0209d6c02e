package conformance

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"sigs.k8s.io/prow/pkg/ghcache"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestFileIsReadThroughACacheThatHoldsA304(t *testing.T) {
	w := &world{T: t, gh: githubtest.New(t, githubtest.Options{})}
	const owners, path = "approvers: [owner]\n", "/repos/acme/shop/contents/OWNERS"
	w.gh.Repo("acme/shop").SetFile("", "OWNERS", owners)
	target, err := url.Parse(w.gh.URL)
	w.check(err)
	ghproxy := httputil.NewSingleHostReverseProxy(target)
	ghproxy.Transport = ghcache.NewMemCache(http.DefaultTransport, 1, ghcache.RequestThrottlingTimes{})
	proxy := httptest.NewServer(ghproxy)
	defer proxy.Close()

	get := func(host, validator string) (status int, etag string) {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, host+path, nil)
		w.check(err)
		req.Header.Set("Authorization", "Bearer "+githubtest.Token)
		if validator != "" {
			req.Header.Set("If-None-Match", validator)
		}
		resp, err := http.DefaultClient.Do(req)
		w.check(err)
		defer resp.Body.Close()
		_, err = io.Copy(io.Discard, resp.Body)
		w.check(err)
		return resp.StatusCode, resp.Header.Get("ETag")
	}
	_, etag := get(w.gh.URL, "")
	get(proxy.URL, etag)
	if status, _ := get(proxy.URL, ""); status != http.StatusNotModified {
		t.Fatalf("ghproxy answered %d: it no longer stores a 304", status)
	}

	client, err := github.New(github.Options{Endpoints: []string{proxy.URL}, Token: func() string { return githubtest.Token }})
	w.check(err)
	for range 3 { // with no validator, then with one that the cache has, then with one that it has dropped
		if text, err := client.Repo("acme/shop").File(t.Context(), "OWNERS", "", len(owners)); string(text) != owners {
			t.Errorf("got %q, %v", text, err)
		}
	}
	if status, _ := get(proxy.URL, ""); status != http.StatusOK {
		t.Errorf("after our conditional reads, another client got %d", status)
	}
}
