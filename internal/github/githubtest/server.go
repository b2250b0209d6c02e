// Package githubtest is a strict, stateful fake of GitHub on loopback.
//
//	gh := githubtest.New(t, githubtest.Options{})
//	pull := gh.Repo("acme/widgets").OpenPull(githubtest.PullSpec{Fork: true})
//	ci := pull.Run("CI", githubtest.Failed("unit", "boom\n"), githubtest.Passed("lint"))
//	ci.Event().Request(hookURL, secret) // deliver it; then look at pull.Comments(), ci.Reruns()
//
// A request for a route that it does not know, or one that brings credentials
// to its storage, fails the test. Everything is safe for concurrent use.
package githubtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// The hosts in replies. They do not resolve, as GitHub's do not behind a proxy.
const (
	webHost = "https://github.invalid"
	apiHost = "https://api.github.invalid"
)

// Options vary the fake. The zero value will do.
type Options struct {
	Now         func() time.Time // App tokens go by the real clock all the same
	PageSize    int              // if set, no page is longer
	Prefix      string           // of every path, such as Enterprise Server's /api/v3
	HourlyLimit int              // calls for each token; 0 means no limit
	LandAfter   time.Duration    // how long a LateWrite takes; 0 means 8 seconds
	LimitWait   time.Duration    // how long a rate limit from a Fault lasts; 0 means a second
}

// A Server is one GitHub host.
type Server struct {
	URL string // of the API

	t       testing.TB
	opts    Options
	storage *httptest.Server
	closing chan struct{}

	mu        sync.Mutex // guards all state, that of repositories too
	lastID    int64
	repos     map[string]*Repo // by name in lower case
	reposByID map[int64]*Repo
	owners    []string // an App installation's id is its owner's index, plus 1
	tokens    map[string]*identity
	denied    map[string]bool
	downloads map[string]download
	fault     func(Call) Fault
	calls     []Call

	landing sync.Mutex // guards late, and is taken before mu
	late    []lateWrite
}

// New starts a server that lasts as long as the test.
func New(t testing.TB, opts Options) *Server {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	opts.LimitWait = cmp.Or(opts.LimitWait, time.Second)
	opts.LandAfter = cmp.Or(opts.LandAfter, 8*time.Second)
	s := &Server{
		t: t, opts: opts, closing: make(chan struct{}), lastID: 1000,
		repos: map[string]*Repo{}, reposByID: map[int64]*Repo{}, denied: map[string]bool{}, downloads: map[string]download{},
		tokens: map[string]*identity{Token: {login: Login, user: true}, ActionsToken: {login: ActionsLogin}},
	}
	mux := http.NewServeMux()
	for _, route := range append(slices.Clip(routes), graphQL) {
		pattern := route.method + " " + strings.Replace(route.path, "{path}", "{path...}", 1)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) { s.serve(w, req, route) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		t.Errorf("fake GitHub: no such route: %s %s", req.Method, req.URL)
		notFound.write(w)
	})
	api := httptest.NewServer(http.StripPrefix(opts.Prefix, s.byName(mux)))
	s.storage = httptest.NewServer(http.HandlerFunc(s.serveDownload))
	s.URL = api.URL + opts.Prefix
	t.Cleanup(func() {
		close(s.closing)
		api.Close()
		s.storage.Close()
	})
	return s
}

var byID = regexp.MustCompile(`^/repositories/(\d+)`)

// byName rewrites the form of path that GitHub uses in links.
func (s *Server) byName(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if match := byID.FindStringSubmatch(req.URL.Path); match != nil {
			id, _ := strconv.ParseInt(match[1], 10, 64)
			s.mu.Lock()
			if repo := s.reposByID[id]; repo != nil {
				req.URL.Path = "/repos/" + repo.Name + req.URL.Path[len(match[0]):]
			}
			s.mu.Unlock()
		}
		next.ServeHTTP(w, req)
	})
}

// A Call is a request that the fake received.
type Call struct {
	Method string
	Route  string // as in GitHub's OpenAPI description, or "storage" for a signed address
	Path   string // with the query
	Body   string
}

// Writes reports whether the call asks for a change, other than a new token.
func (c Call) Writes() bool {
	return c.Method != http.MethodGet && !strings.HasPrefix(c.Route, "/app/")
}

func (c Call) String() string { return c.Method + " " + c.Path }

// Calls returns the calls to the API so far, in order, whether or not they succeeded.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// TakeCalls is Calls, and starts the record afresh.
func (s *Server) TakeCalls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = nil
	return calls
}

func (s *Server) newID() int64 {
	s.lastID++
	return s.lastID
}

// now is the time as GitHub tells it, in whole seconds.
func (s *Server) now() time.Time { return s.opts.Now().UTC().Truncate(time.Second) }

// An exchange is a request that has been let in. Handlers run under the lock.
type exchange struct {
	*Server
	req    *http.Request
	body   []byte
	header http.Header // of the reply
	caller *identity
	repo   *Repo
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request, route route) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return // the client has gone
	}
	s.misbehave(w, req, Call{req.Method, route.path, req.URL.RequestURI(), string(body)}, func(w http.ResponseWriter) {
		s.answer(&exchange{Server: s, req: req, body: body, header: w.Header()}, route).write(w)
	})
}

func (s *Server) answer(x *exchange, route route) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if refusal, ok := x.admit(route); !ok {
		return refusal
	}
	answer := route.handle(x)
	if answer.status != http.StatusNotModified && x.caller != nil {
		x.caller.used++
	}
	x.tellBudget()
	return answer
}

// decode reads the request's body, refusing keys that out lacks.
func (x *exchange) decode(out any) bool {
	decoder := json.NewDecoder(bytes.NewReader(x.body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(out) == nil
}

// number returns a part of the path as a number, or 0.
func (x *exchange) number(name string) int64 {
	n, _ := strconv.ParseInt(x.req.PathValue(name), 10, 64)
	return n
}

func (x *exchange) query(name string) string { return x.req.URL.Query().Get(name) }

// page renders the page of items that was asked for, and links to the next.
func page[Item any](x *exchange, items []Item, render func(Item) object) []object {
	size, _ := strconv.Atoi(x.query("per_page"))
	size = min(cmp.Or(max(size, 0), 30), 100, cmp.Or(x.opts.PageSize, 100))
	number, _ := strconv.Atoi(x.query("page"))
	start := min(max(number-1, 0)*size, len(items))
	end := min(start+size, len(items))
	if end < len(items) {
		path, query := x.req.URL.Path, x.req.URL.Query()
		if x.repo != nil {
			path = fmt.Sprint("/repositories/", x.repo.id, path[len("/repos/"+x.repo.Name):])
		}
		link := func(number int, rel string) string {
			query.Set("page", strconv.Itoa(number))
			return fmt.Sprintf("<%s%s%s?%s>; rel=%q", apiHost, x.opts.Prefix, path, query.Encode(), rel)
		}
		x.header.Set("Link", link(max(number, 1)+1, "next")+", "+link((len(items)+size-1)/size, "last"))
	}
	return renderAll(items[start:end], render)
}

func renderAll[Item any](items []Item, render func(Item) object) []object {
	rendered := make([]object, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}

func filter[Item any](items []Item, keep func(Item) bool) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !keep(item) })
}

func reversed[Item any](items []Item) []Item {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// A reply has a body that is nil, a string to send as it is, or a value for JSON.
type reply struct {
	status int
	body   any
}

var (
	notFound = refuse(http.StatusNotFound, "Not Found")
	invalid  = refuse(http.StatusUnprocessableEntity, "Invalid request.")
)

func ok(body any) reply      { return reply{http.StatusOK, body} }
func created(body any) reply { return reply{http.StatusCreated, body} }

func refuse(status int, message string) reply {
	return reply{status, object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)}}
}

func (r reply) write(w http.ResponseWriter) {
	// An error in writing means that the client has gone.
	switch body := r.body.(type) {
	case nil:
		w.WriteHeader(r.status)
	case string:
		w.WriteHeader(r.status)
		_, _ = io.WriteString(w, body)
	default:
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(r.status)
		_ = json.NewEncoder(w).Encode(body)
	}
}
