package githubtest

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
)

// StaleProxy starts a proxy in front of the server, and returns its URL. It acts
// like a ghproxy that has stored somebody's 304 for every address: that is its
// answer to each GET, with or without a validator, until one has told it to ask afresh.
func (s *Server) StaleProxy() string {
	target, err := url.Parse(s.URL)
	if err != nil {
		s.t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	var refreshed sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Cache-Control") == "no-cache" {
			refreshed.Store(req.URL.String(), true)
		}
		if _, ok := refreshed.Load(req.URL.String()); ok || req.Method != http.MethodGet {
			forward.ServeHTTP(w, req)
			return
		}
		w.Header().Set("ETag", `"of-another-client"`)
		w.WriteHeader(http.StatusNotModified)
	}))
	s.t.Cleanup(proxy.Close)
	return proxy.URL
}
