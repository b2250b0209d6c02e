package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/prow/pkg/github"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

const (
	prowLogin = "prow-robot"
	prowToken = "token-of-prow"
	baseSHA   = "b45eb45eb45eb45eb45eb45eb45eb45eb45eb45e"
)

// prowsGitHub is the transport of Prow's GitHub client. It records each call,
// passes on those that the fake GitHub knows, and answers the few others that
// Prow needs. Everyone is a member of the organisation, so that a command which
// escaped from our comment would be obeyed.
type prowsGitHub struct {
	mux *http.ServeMux

	mu       sync.Mutex
	calls    []string
	statuses []githubtest.Event // not yet delivered
}

func newProwsGitHub(w *world) *prowsGitHub {
	api := &prowsGitHub{mux: http.NewServeMux()}
	w.gh.SetToken(prowToken, prowLogin)
	answer := func(route, body string) {
		api.mux.HandleFunc(route, func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, body) })
	}
	answer("GET /repos/{org}/{repo}/git/refs/heads/main", `{"object": {"sha": "`+baseSHA+`"}}`)
	answer("GET /repos/{org}/{repo}/issues/{number}/labels", `[]`)
	answer("GET /repos/{org}/{repo}/labels", `[]`)
	api.mux.HandleFunc("GET /orgs/{org}/members/{user}", func(rw http.ResponseWriter, _ *http.Request) {
		rw.WriteHeader(http.StatusNoContent)
	})
	api.mux.HandleFunc("POST /repos/{org}/{repo}/statuses/{sha}", func(rw http.ResponseWriter, r *http.Request) {
		var s github.Status
		if err := json.NewDecoder(r.Body).Decode(&s); err != nil {
			w.Errorf("Prow's status: %v", err)
		}
		event := w.repo.SetStatus(r.PathValue("sha"), githubtest.Status{Context: s.Context, State: s.State, Description: s.Description, URL: s.TargetURL})
		api.mu.Lock()
		defer api.mu.Unlock()
		api.statuses = append(api.statuses, event)
		rw.WriteHeader(http.StatusCreated)
	})
	return api
}

// passedOn are the routes that Prow shares with us.
var passedOn = func() *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range []string{"/user", "/repos/{org}/{repo}/pulls/{number}", "/repos/{org}/{repo}/commits/{sha}/status"} {
		mux.Handle("GET "+route, http.NotFoundHandler())
	}
	return mux
}()

func (api *prowsGitHub) RoundTrip(r *http.Request) (*http.Response, error) {
	// The client asks who it is only once, whichever plugin comes first.
	if r.URL.Path != "/user" {
		caller, _, _ := strings.Cut(r.UserAgent(), "/")
		api.mu.Lock()
		api.calls = append(api.calls, fmt.Sprintf("%s: %s %s", caller[strings.LastIndex(caller, ".")+1:], r.Method, r.URL.Path))
		api.mu.Unlock()
	}
	if _, route := passedOn.Handler(r); route != "" {
		return http.DefaultTransport.RoundTrip(r)
	}
	reply := httptest.NewRecorder()
	api.mux.ServeHTTP(reply, r)
	return reply.Result(), nil
}

// takeCalls returns the calls since it was last called, sorted, as "PLUGIN: METHOD PATH".
func (api *prowsGitHub) takeCalls() []string {
	api.mu.Lock()
	defer api.mu.Unlock()
	calls := api.calls
	api.calls = nil
	slices.Sort(calls)
	return calls
}

// takeStatuses returns the events for the statuses written since it was last called.
func (api *prowsGitHub) takeStatuses() []githubtest.Event {
	api.mu.Lock()
	defer api.mu.Unlock()
	events := api.statuses
	api.statuses = nil
	return events
}
