package githubtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/citriage/ci-triage/internal/github"
)

// TestAgainstOpenAPI has the client use every route, through a proxy that
// checks each request and reply against GitHub's description of its API.
func TestAgainstOpenAPI(t *testing.T) {
	file := os.Getenv("GITHUB_OPENAPI")
	if file == "" {
		t.Skip("set GITHUB_OPENAPI to generated/api.github.com.json of the npm package @octokit/openapi")
	}
	gh := New(t, Options{})
	check := &checker{t: t, gh: gh, spec: loadDescription(t, file), used: map[string]bool{}}
	target, _ := url.Parse(gh.URL)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = check.exchange
	front := httptest.NewServer(proxy)
	defer front.Close()

	useEveryRoute(t, gh, front.URL)

	for _, route := range routes {
		if !check.used[route.method+route.path] {
			t.Errorf("%s %s never succeeded", route.method, route.path)
		}
	}
}

func useEveryRoute(t *testing.T, gh *Server, endpoint string) {
	fake := gh.Repo("acme/widgets")
	fake.SetFile("", "OWNERS", "approvers: [lead]\n")
	pull := fake.OpenPull(PullSpec{Files: []string{"a.go"}})
	pull.AddLabels("size/S")
	pull.Say("visitor", "hello")
	pull.SetStatus("unit", "failure", "Job failed.", "https://prow.example/view/1")
	pull.SetStatus("lint", "pending", "", "")
	fake.OpenPull(PullSpec{Fork: true, Author: AppLogin})
	ci := pull.Run("CI", Failed("unit", "").With(Zip("junit", "a.xml", "<testsuite/>")), Cancelled("e2e"))
	pull.RunInQueue("CI", Passed("unit"))

	ctx := t.Context()
	user := must(github.New(github.Options{Endpoints: []string{endpoint}, Token: func() string { return Token }}))
	must(user.Login(ctx))
	must(user.OrgRepos(ctx, "acme"))
	app := must(github.New(github.Options{Endpoints: []string{endpoint}, AppID: AppID, AppKey: AppKey}))
	repo := app.Repo(fake.Name)
	must(repo.Pull(ctx, pull.Number))
	must(app.Login(ctx))
	must(app.InstalledRepos(ctx))
	for line := 1; line <= 2; line++ {
		check := must(repo.Check(ctx, pull.Head()))
		check.Title, check.Summary, check.Annotations = "title", "summary", []github.Annotation{{Path: "a.go", Line: line, Level: "failure", Message: "broken"}}
		must(0, repo.WriteCheck(ctx, pull.Head(), check))
	}
	must(repo.RecentPulls(ctx, time.Time{}, 10))
	must(repo.PullsOfCommit(ctx, pull.Head()))
	must(repo.PullsOfRun(ctx, github.WorkflowRun{Event: "pull_request", HeadRepo: "someone/widgets", HeadBranch: "fix"}))
	must(repo.ChangedFiles(ctx, pull.Number))
	must(repo.Statuses(ctx, pull.Head()))
	must(repo.StatusHistory(ctx, pull.Head()))
	must(repo.IsMaintainer(ctx, "lead", DefaultBranch))
	must(repo.File(ctx, "OWNERS", DefaultBranch, 100))
	comment := must(repo.CreateComment(ctx, pull.Number, "one"))
	must(repo.EditComment(ctx, comment.ID, "two"))
	must(0, repo.ThumbsUp(ctx, comment.ID))
	must(repo.Comments(ctx, pull.Number))
	must(repo.RecentComments(ctx, 10))
	must(0, repo.DeleteComment(ctx, comment.ID))
	fake.Require(Required{Ruleset: []string{"unit"}, Classic: []string{"e2e"}})
	must(repo.Required(ctx, DefaultBranch))
	must(0, repo.AddLabels(ctx, pull.Number, "ci-triage/rollback"))
	must(0, repo.RemoveLabel(ctx, pull.Number, "ci-triage/rollback"))
	must(0, repo.EditIssue(ctx, must(repo.CreateIssue(ctx, "title", "body")).Number, "title", "more"))
	must(repo.IssueState(ctx, must(repo.IssuesBy(ctx, AppLogin))[0].Number))
	must(repo.IsPrivate(ctx))
	must(repo.BranchedOff(ctx, DefaultBranch, pull.Head()))
	must(repo.QueueRuns(ctx, time.Unix(0, 0)))
	must(repo.PassedRuns(ctx, must(repo.WorkflowRun(ctx, fake.Run("push", "CI", Passed("unit")).ID, 0)).WorkflowID, DefaultBranch, 2))
	must(repo.WorkflowRun(ctx, ci.ID, 0))
	must(repo.WorkflowRun(ctx, ci.ID, 1))

	target, _ := github.ParseTarget(ci.JobURL("unit"))
	job := must(app.OpenTarget(ctx, target, ""))
	must(job.Files.Glob(ctx, "**/*.xml"))
	must(0, job.Close())
	must(0, repo.RerunJob(ctx, target.JobID))
	must(repo.Jobs(ctx, must(repo.WorkflowRuns(ctx, pull.Head()))[0]))
	ci.Finish()
	must(0, repo.RerunFailedJobs(ctx, ci.ID))

	if repo.RerunJob(ctx, target.JobID) == nil {
		t.Error("a running workflow was rerun")
	}
	if _, err := repo.CreateComment(ctx, pull.Number, strings.Repeat("x", maxBody+1)); err == nil {
		t.Error("an oversized comment was accepted")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var reference = regexp.MustCompile(`"\$ref":\s*"#/components/(\w+)/([^"]+)"`)

// loadDescription loads the part of the description that the routes reach; the
// whole would take many times as long.
func loadDescription(t *testing.T, file string) *openapi3.T {
	type section = map[string]json.RawMessage
	var whole struct {
		Paths      section
		Components map[string]section
	}
	if err := json.Unmarshal(must(os.ReadFile(file)), &whole); err != nil {
		t.Fatal(err)
	}
	paths, components := section{}, map[string]section{}
	var include func(json.RawMessage)
	include = func(part json.RawMessage) {
		for _, match := range reference.FindAllStringSubmatch(string(part), -1) {
			kind, name := match[1], match[2]
			if components[kind] == nil {
				components[kind] = section{}
			}
			if components[kind][name] == nil {
				components[kind][name] = whole.Components[kind][name]
				include(components[kind][name])
			}
		}
	}
	for _, route := range routes {
		if paths[route.path] = whole.Paths[route.path]; paths[route.path] == nil {
			t.Fatalf("GitHub has no path %s", route.path)
		}
		include(paths[route.path])
	}
	return must(openapi3.NewLoader().LoadFromData(must(json.Marshal(object{"openapi": "3.0.3", "paths": paths, "components": components}))))
}

// A checker is given one exchange at a time.
type checker struct {
	t    *testing.T
	gh   *Server
	spec *openapi3.T
	used map[string]bool
}

func (c *checker) exchange(resp *http.Response) error {
	call := c.gh.TakeCalls()[0]
	item := c.spec.Paths.Value(call.Route)
	route := &routers.Route{Spec: c.spec, Path: call.Route, PathItem: item, Method: call.Method, Operation: item.GetOperation(call.Method)}
	if route.Operation == nil {
		c.t.Errorf("GitHub has no operation %s %s", call.Method, call.Route)
		return nil
	}
	req := resp.Request.Clone(c.t.Context())
	req.Body = io.NopCloser(strings.NewReader(call.Body))
	input := &openapi3filter.RequestValidationInput{Request: req, Route: route, PathParams: map[string]string{}, Options: &openapi3filter.Options{
		MultiError: true, IncludeResponseStatus: true, SkipSettingDefaults: true,
		// GitHub's "created" filter takes a range, though it is described as a time.
		ExcludeRequestQueryParams: req.URL.Query().Has("created"),
		// ghinstallation asks for a token with this body, which GitHub takes for none.
		ExcludeRequestBody: call.Body == "null\n",
	}}
	input.Options.WithCustomSchemaErrorFunc(func(err *openapi3.SchemaError) string {
		return strings.Join(err.JSONPointer(), ".") + ": " + err.Reason
	})
	values := strings.Split(req.URL.EscapedPath(), "/")
	for i, part := range strings.Split(call.Route, "/") {
		input.PathParams[strings.Trim(part, "{}")] = values[i]
	}
	for name := range req.URL.Query() {
		if route.Operation.Parameters.GetByInAndName("query", name) == nil {
			c.t.Errorf("%s: GitHub has no parameter %s", call, name)
		}
	}
	if err := openapi3filter.ValidateRequest(req.Context(), input); err != nil {
		c.t.Errorf("%s: %v", call, err)
	}
	body, err := io.ReadAll(resp.Body)
	resp.Body = io.NopCloser(bytes.NewReader(body))
	output := &openapi3filter.ResponseValidationInput{RequestValidationInput: input, Status: resp.StatusCode, Header: resp.Header, Options: input.Options}
	if err := openapi3filter.ValidateResponse(req.Context(), output.SetBodyBytes(body)); err != nil {
		c.t.Errorf("%s: reply %d: %v", call, resp.StatusCode, err)
	}
	if resp.StatusCode < http.StatusBadRequest {
		c.used[call.Method+call.Route] = true
	}
	return err
}
