package github_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/run"
)

// A world is a fake GitHub with one pull request, and a client on the same clock.
type world struct {
	gh      *githubtest.Server
	fake    *githubtest.Repo
	pull    *githubtest.Pull
	client  *github.Client
	repo    *github.Repo
	log     strings.Builder
	elapsed atomic.Int64
}

func newWorld(t *testing.T, server githubtest.Options, configure ...func(*github.Options)) *world {
	t.Helper()
	w := &world{}
	server.Now = w.now
	w.gh = githubtest.New(t, server)
	w.fake = w.gh.Repo("acme/widgets")
	w.pull = w.fake.OpenPull(githubtest.PullSpec{})
	log := logrus.New()
	log.SetOutput(&w.log)
	opts := github.Options{Endpoints: []string{w.gh.URL}, Token: func() string { return githubtest.Token }, Log: log, Now: w.now}
	for _, change := range configure {
		change(&opts)
	}
	w.client = must(github.New(opts))
	w.repo = w.client.Repo(w.fake.Name)
	return w
}

func simpleWorld(t *testing.T, configure ...func(*github.Options)) *world {
	t.Helper()
	return newWorld(t, githubtest.Options{}, configure...)
}

func (w *world) now() time.Time {
	return time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(w.elapsed.Load()))
}
func (w *world) wait(d time.Duration) { w.elapsed.Add(int64(d)) }

func asApp(o *github.Options) { o.Token, o.AppID, o.AppKey = nil, githubtest.AppID, githubtest.AppKey }

func impatient(o *github.Options) { o.Stall = 500 * time.Millisecond }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

// serve starts a server for replies that the fake never gives.
func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// deadEndpoint returns the address of a server that has gone.
func deadEndpoint() string {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	return server.URL
}

func TestNewRefusesBadOptions(t *testing.T) {
	token := func() string { return "t" }
	for want, opts := range map[string]github.Options{
		"is not a URL":              {Endpoints: []string{"ghproxy"}},
		"must not hold credentials": {Endpoints: []string{"https://me:hunter2@ghe.example"}},
		"not both":                  {Token: token, AppID: 1, AppKey: githubtest.AppKey},
		"needs both":                {AppID: 1},
		"private key":               {AppID: 1, AppKey: func() []byte { return []byte("hunter2") }},
	} {
		if _, err := github.New(opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestLoginFollowsTheToken(t *testing.T) {
	token := githubtest.Token + "\n"
	w := simpleWorld(t, func(o *github.Options) {
		o.Token, o.FallbackLogin = func() string { return token }, github.ActionsLogin
	})
	equal(t, "login", must(w.repo.Login(t.Context())), githubtest.Login)
	must(w.repo.Login(t.Context()))
	equal(t, "calls", len(w.gh.TakeCalls()), 1)

	token = githubtest.ActionsToken
	w.gh.Fail(2, githubtest.ServerError)
	is(t, errorOf(w.repo.Login(t.Context())), run.ErrUnavailable) // a fault is no reason to guess
	equal(t, "login of a workflow", must(w.repo.Login(t.Context())), githubtest.ActionsLogin)

	w = simpleWorld(t, func(o *github.Options) { o.Login = "given[bot]" })
	equal(t, "given login", must(w.repo.Login(t.Context())), "given[bot]")
	equal(t, "calls", len(w.gh.Calls()), 0)
}

func TestAppServesManyInstallations(t *testing.T) {
	w := newWorld(t, githubtest.Options{Prefix: "/api/v3", PageSize: 1}, asApp)
	ctx := t.Context()
	equal(t, "login", must(w.client.Login(ctx)), githubtest.AppLogin)
	names := []string{"acme/gadgets", "acme/widgets", "other/tools"}
	var all sync.WaitGroup
	for _, name := range names {
		pull := w.gh.Repo(name).OpenPull(githubtest.PullSpec{})
		all.Go(func() {
			must(w.client.Repo(name).CreateComment(ctx, pull.Number, "hello"))
			equal(t, "comments in "+name, len(pull.Comments(githubtest.AppLogin)), 1)
		})
	}
	all.Wait()
	equal(t, "repositories", must(w.client.InstalledRepos(ctx)), names)
	w.gh.TakeCalls()
	must(w.repo.Pull(ctx, 1))
	equal(t, "calls once signed in", len(w.gh.TakeCalls()), 1)
	is(t, errorOf(w.client.Repo("stranger/repo").Pull(ctx, 1)), github.ErrNotFound)
}

func TestAppSignsInAgainWithTheKeyOfTheMoment(t *testing.T) {
	key := githubtest.AppKey()
	w := simpleWorld(t, asApp, func(o *github.Options) { o.AppKey = func() []byte { return key } })
	must(w.repo.Pull(t.Context(), 1))
	w.gh.RevokeInstallationTokens()
	must(w.repo.Pull(t.Context(), 1))

	w.gh.RevokeInstallationTokens()
	key = []byte("half written")
	is(t, errorOf(w.repo.Pull(t.Context(), 1)), run.ErrUnavailable)
	key = githubtest.AppKey()
	must(w.repo.Pull(t.Context(), 1))
}

func TestFailedSignInIsNoDoubtfulWrite(t *testing.T) {
	for _, fault := range []githubtest.Fault{githubtest.ServerError, githubtest.LostReply, githubtest.CutReply, githubtest.SecondaryLimit} {
		w := simpleWorld(t, asApp)
		w.gh.Fail(1, fault, "access_tokens")
		_, err := w.repo.CreateComment(t.Context(), 1, "hello")
		if !errors.Is(err, run.ErrUnavailable) || errors.Is(err, github.ErrDoubtful) {
			t.Errorf("fault %d: %v", fault, err)
		}
	}
}

func TestDryRunLogsInsteadOfWriting(t *testing.T) {
	w := simpleWorld(t, func(o *github.Options) { o.DryRun = true })
	for _, err := range everyWrite(t.Context(), w.repo) {
		is(t, err, nil)
	}
	equal(t, "calls", len(w.gh.Calls()), 0)
	for _, want := range []string{"<b>new comment", "edited comment", "some/label", "rerun-failed-jobs", "issue body"} {
		if !strings.Contains(w.log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &w.log)
		}
	}
}

func TestHookCanRefuseEveryWrite(t *testing.T) {
	capped := errors.New("capped")
	w := simpleWorld(t, func(o *github.Options) {
		o.BeforeWrite = func(_ context.Context, repo string) error { return fmt.Errorf("%s: %w", repo, capped) }
	})
	for _, err := range everyWrite(t.Context(), w.repo) {
		is(t, err, capped)
	}
	equal(t, "calls", len(w.gh.Calls()), 0)
}

func everyWrite(ctx context.Context, r *github.Repo) []error {
	return []error{
		errorOf(r.CreateComment(ctx, 1, "<b>new comment")),
		errorOf(r.EditComment(ctx, 1, "edited comment")),
		r.ThumbsUp(ctx, 1),
		r.AddLabels(ctx, 1, "some/label"),
		r.RemoveLabel(ctx, 1, "some/label"),
		r.RerunFailedJobs(ctx, 1),
		r.RerunJob(ctx, 1),
		errorOf(r.CreateIssue(ctx, "title", "issue body")),
		r.EditIssue(ctx, 1, "title", "issue body"),
	}
}

func TestCallsAreReportedByRoute(t *testing.T) {
	var routes []string
	w := simpleWorld(t, asApp, func(o *github.Options) {
		o.AfterCall = func(c github.Call) { routes = append(routes, fmt.Sprint(c.Method, " ", c.Route, " ", c.Status)) }
	})
	is(t, errorOf(w.repo.File(t.Context(), "a/b", "main", 10)), github.ErrNotFound)
	equal(t, "routes", routes, []string{
		"GET /repos/{repo}/installation 200",
		"POST /app/installations/{id}/access_tokens 201",
		"GET /repos/{repo}/contents/{path} 404",
	})
}

func TestNamesCannotReachOtherRoutes(t *testing.T) {
	w := simpleWorld(t)
	for _, name := range []string{"", "acme", "acme/..", "../user", "acme/widgets/pulls", "acme/widgets?x="} {
		is(t, errorOf(w.client.Repo(name).Pull(t.Context(), 1)), github.ErrNotFound)
	}
	equal(t, "calls", len(w.gh.Calls()), 0)
	equal(t, "statuses", len(must(w.repo.Statuses(t.Context(), "../../pulls/1?x=#"))), 0)
	equal(t, "route", w.gh.Calls()[0].Route, "/repos/{owner}/{repo}/commits/{ref}/status")
}

func TestLinksAndRedirectsStayOnTheEndpoint(t *testing.T) {
	elsewhere := serve(t, func(_ http.ResponseWriter, req *http.Request) { t.Errorf("followed to %s", req.URL) })
	endpoint := serve(t, func(w http.ResponseWriter, req *http.Request) {
		switch {
		case strings.HasPrefix(req.URL.Path, "/proxy/repos/"):
			http.Redirect(w, req, elsewhere+"/api/v3/repositories/7/pulls/1/files", http.StatusMovedPermanently)
		case req.URL.Path != "/proxy/repositories/7/pulls/1/files":
			http.NotFound(w, req)
		case req.URL.Query().Has("after"):
			fmt.Fprint(w, `[{"filename": "b"}]`)
		default:
			w.Header().Set("Link", "<"+elsewhere+`/api/v3/repositories/7/pulls/1/files?after=x>; rel="next"`)
			fmt.Fprint(w, `[{"filename": "a"}, null]`)
		}
	})
	repo := must(github.New(github.Options{Endpoints: []string{endpoint + "/proxy/"}})).Repo("acme/old-name")
	equal(t, "files", must(repo.ChangedFiles(t.Context(), 1)), []string{"a", "b"})
}

func readAll(r io.ReadCloser, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	return string(data), err
}
