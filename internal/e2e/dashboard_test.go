package e2e

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

var (
	pageLink = regexp.MustCompile(`(?:href|action)="(\.[^"]*)"`)
	pageTag  = regexp.MustCompile(`(\s|<[^>]*>)+`)
)

// crawl returns the text of every page that links lead to from a first one, by address.
func crawl(t *testing.T, first string) map[string]string {
	pages := map[string]string{first: ""}
	for queue := []string{first}; len(queue) > 0; queue = queue[1:] {
		response, err := http.Get(queue[0])
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Errorf("%s: status %d", queue[0], response.StatusCode)
		}
		pages[queue[0]] = html.UnescapeString(pageTag.ReplaceAllString(string(body), " "))
		for _, m := range pageLink.FindAllStringSubmatch(string(body), -1) {
			to, _ := response.Request.URL.Parse(html.UnescapeString(m[1]))
			if _, seen := pages[to.String()]; !seen && !to.Query().Has("days") {
				pages[to.String()], queue = "", append(queue, to.String())
			}
		}
	}
	return pages
}

func TestDashboardOfAServerBehindAPrefix(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, dsn string) {
		w := newWorld(t, githubtest.Options{})
		s := w.serve("--database", dsn, "--dashboard-addr=127.0.0.1:0")
		b := bot{w, s.send, s.after}
		bug := s.repo.OpenIssue()
		s.repo.SetFile("", rulesPath, bugRule(bug, ""))
		b.mendedOn(githubtest.PullSpec{}, gizmoLog)
		b.mendedOn(githubtest.PullSpec{}, flakeLog)
		b.mendedOn(githubtest.PullSpec{}, flakeLog)
		p, _ := b.failsOn(githubtest.PullSpec{}, oddLog)
		s.send(p.Say(maintainer, "/triage mark unit infra"))
		b.onMain(githubtest.Failed("build", compileLog))

		target, _ := url.Parse(s.url("--dashboard-addr"))
		proxy := httptest.NewServer(http.StripPrefix("/ci/triage", httputil.NewSingleHostReverseProxy(target)))
		defer proxy.Close()
		root := proxy.URL + "/ci/triage/"
		pages := crawl(t, root)
		contains(t, pages[root+"learned"], "TestWatch", "its history 1 1 of 1 ended", "The gizmo slipped acme/widgets rule gizmo 1 1 of 1 ended", "CI / build", "bug 1 , open")
		contains(t, pages[root+"rule?from=acme%2Fwidgets&id=gizmo"], "1 of the last 1 passed", bug+" , open")
		contains(t, fmt.Sprint(pages), "Unexplained Infrastructure "+maintainer)
		contains(t, crawl(t, root+"search?q=gizmo+slip")[root+"search?q=gizmo+slip"], "Error: the gizmo slipped", " 1 run ")
	})
}

func TestLens(t *testing.T) {
	s := start(t, "--lens-addr=127.0.0.1:0")
	const markup = `<img src=x onerror="alert(1)">`
	ask := func(action, source string) string {
		_, body := s.do(s.request(http.MethodGet, "--lens-addr", "/", fmt.Sprintf(`{"action": %q, "ArtifactSource": %q}`, action, source)))
		return body
	}
	rollback, passed := s.periodicRun(1, ""), s.periodicRun(3, "ok\n")
	rollback.Files, passed.Passed = rollbackRunFiles(t), true
	s.gcs.Upload(rollback)
	s.gcs.Upload(s.periodicRun(2, "error: "+markup+"</style></script>\n"))
	s.gcs.Upload(passed)
	job := bucket + "/logs/" + periodic
	for _, source := range []string{"gs/" + job + "/1", "gcs/" + job + "/1/", "prowjob/" + periodic + "/1"} {
		contains(t, ask("initial", source), "spyglass_lens_bundle.min.js", "Known issue, during rollback", "node control-plane-2", "turned back")
	}
	contains(t, ask("rerender", "gs/"+job+"/2"), "Unknown", html.EscapeString(markup), "!"+markup, "!</script>", "!<html")
	contains(t, ask("initial", "gs/"+job+"/3"), "did not fail")
	contains(t, ask("initial", "gs/"+job+"/4"), "has no artifacts", "spyglass_lens_bundle.min.js")
	contains(t, ask("callback", "gs/"+job+"/1"), "only the actions")

	s.gcs.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		t.Errorf("%s was fetched", r.URL)
		return false
	})
	for _, source := range []string{"gs/other-bucket/logs/job/1", "s3/" + job + "/1", "gs/" + bucket + "/../other/logs/job/1", "prowjob/../../x/logs/job/1", "gs/" + job, markup, ""} {
		contains(t, ask("initial", source), "none of the buckets", "!"+markup)
	}
	if strings.Contains(s.command("search", "."), periodic) {
		t.Error("the lens recorded a run")
	}
}
