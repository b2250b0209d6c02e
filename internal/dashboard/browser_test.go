package dashboard_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/store/storetest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

var screenshots = flag.String("screenshots", "", "a `directory` in which TestInChromium saves a picture of each page")

const (
	markup = `"'></title></pre></svg><script>window.ran=1</script><img class="planted" src=x onerror="window.ran=1"><b class="planted">{{.}}&amp;`
	script = `javascript:window.ran=1`
)

// hostileRuns has markup in every field that a stranger could write.
func hostileRuns() []store.Run {
	line := run.Line{File: markup, Number: 3, Text: "error: " + markup + strings.Repeat("x", 400), URL: script}
	explained := verdict.Verdict{
		Class: rules.Flake, Phase: markup, Reason: markup, Cause: &line, Excerpt: []run.Line{line}, Notices: []string{markup},
		Rollback: &verdict.Rollback{Leg: verdict.LegDuring, Older: markup, Newer: markup, Timeline: []verdict.Moment{{Event: verdict.FirstTrouble, Line: &line}}},
		Cluster:  &verdict.Cluster{Objects: []verdict.ObjectState{{Kind: "Pod", Namespace: markup, Name: markup, States: []string{markup}, Message: markup}}},
		Failures: []verdict.Failure{{Kind: verdict.FailedTest, Suite: markup, Name: markup, Message: markup, Class: rules.Flake, Rule: markup}},
		Findings: []verdict.Finding{{Rule: markup, Title: markup, Class: rules.Flake, Role: verdict.Cause, Issue: script,
			SeeAlso: []string{" " + script, "data:text/html,x"}, Owner: markup, Advice: markup, Tags: []string{markup}, Evidence: []run.Line{line}}},
	}
	unexplained := verdict.Verdict{Class: rules.Unknown, Cause: &line}
	first := store.Run{ID: markup, Repository: markup, Job: markup, Workflow: markup, Author: markup, Branch: markup, Commit: markup,
		Pull: 1, URL: script, Finished: now, Verdict: &explained}
	second, third := first, store.Run{ID: "never judged"}
	second.ID, second.Verdict = "second", &unexplained
	return []store.Run{first, second, third}
}

type browser struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) browser {
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" {
		storetest.Missing(t, "Chromium on the PATH")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("hide-scrollbars", true), chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	check(t, chromedp.Do(ctx))
	return browser{t, ctx}
}

// follow takes steps that lead to another page, and waits for it.
func (b browser) follow(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	check(b.t, err)
	if response.Status != http.StatusOK {
		b.t.Fatalf("%s: status %d", response.URL, response.Status)
	}
}

func evaluate[T any](b browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	check(b.t, err)
	return value
}

func (b browser) look(width int64, scheme string) {
	check(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800)))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	check(b.t, err)
}

// faults lists what is wrong with the page in the browser.
const faults = `Object.entries({
	"a script ran": window.ran,
	"text became markup": document.querySelector("body script, .planted, [onerror]"),
	"a link is not to a web page": [...document.links].some(a => !/^https?:$/.test(a.protocol)),
	"something came from elsewhere": performance.getEntriesByType("resource").some(r => !r.name.startsWith(location.origin)),
	"it has no style": getComputedStyle(document.body).margin !== "0px",
	"it is wider than the window": document.documentElement.scrollWidth > innerWidth,
	"a cell is off screen": [...document.querySelectorAll("td")].some(c => c.checkVisibility() && c.getBoundingClientRect().right > innerWidth),
	"a cell spills over": [...document.querySelectorAll("tbody :is(td, th)")].some(c => c.scrollWidth > c.clientWidth + 1),
	"it has not one heading": document.querySelectorAll("h1").length !== 1,
	"a link has no name": [...document.links].some(a => !a.textContent.trim()),
	"a picture has no name": document.querySelector("svg:not([aria-label], [aria-hidden]), img:not([alt])"),
}).filter(([, found]) => found).map(([fault]) => fault)`

func (b browser) inspect(name string) {
	b.t.Helper()
	for _, fault := range evaluate[[]string](b, faults) {
		b.t.Errorf("%s: %s", name, fault)
	}
	if *screenshots != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		check(b.t, err)
		check(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
	}
}

// inspectBothWays inspects a page on a phone in the dark scheme, and on a desktop in the light one.
func (b browser) inspectBothWays(name string) {
	b.t.Helper()
	b.look(390, "dark")
	b.inspect(name + "-phone")
	b.look(1240, "light")
	b.inspect(name)
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

// site serves runs below a path, as a proxy might.
func site(t *testing.T, runs []store.Run) string {
	history, pages := open(t, storetest.SQLite(t), runs...)
	mux, lens := http.NewServeMux(), dashboard.Lens(history, history.Run, dashboard.Options{})
	mux.Handle("/triage/", http.StripPrefix("/triage", pages))
	mux.HandleFunc("/triage/lens", func(w http.ResponseWriter, r *http.Request) { // as Deck asks on a browser's behalf
		asked, _ := json.Marshal(struct{ Action, ArtifactSource string }{"initial", r.FormValue("id")})
		lens.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", bytes.NewReader(asked)))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/triage/"
}

func TestInChromium(t *testing.T) {
	b := startBrowser(t)
	load := storetest.Load{Runs: 400, Jobs: 16, Rules: 8, End: now, Period: 30*store.Day - time.Hour}
	if *screenshots != "" {
		load.Runs = 5000
	}
	b.look(1240, "light")
	b.follow(chromedp.Navigate(site(t, slices.Collect(load.Generate()))))
	b.inspectBothWays("overview")
	light := evaluate[string](b, `getComputedStyle(document.body).backgroundColor`)
	if b.look(1240, "dark"); evaluate[string](b, `getComputedStyle(document.body).backgroundColor`) == light {
		t.Error("the dark scheme is light")
	}
	b.look(1240, "light")

	b.follow(click(`.period a[href$="days=30"]`))
	for _, step := range []struct{ name, link string }{
		{"rules", `nav a[href^="./rules"]`}, {"rule", `main a[href^="./rule?"]`},
		{"jobs", `nav a[href^="./jobs"]`}, {"job", `main a[href^="./job?"]`},
		{"rollbacks", `nav a[href^="./rollbacks"]`}, {"runs", `.cell a`}, {"run", `main a[href^="./run?"]`},
		{"unexplained", `nav a[href^="./unexplained"]`}, {"cause", `main a[href^="./cause?"]`},
		{"tests", `nav a[href^="./tests"]`}, {"test", `main a[href^="./test?"]`}, {"learned", `nav a[href^="./learned"]`},
	} {
		b.follow(click(step.link))
		if at := evaluate[string](b, `location.pathname + location.search`); !strings.HasPrefix(at, "/triage/"+step.name+"?") || !strings.Contains(at, "days=30") {
			t.Fatalf("the link to %s, in the same period, led to %s", step.name, at)
		}
		b.inspectBothWays(step.name)
	}
	b.follow(chromedp.SendKeys(chromedp.CSS("header input[type=search]"), "error\r"))
	b.inspectBothWays("search")
	b.follow(click(`nav a[href^="./jobs"]`))
	b.follow(chromedp.SendKeys(chromedp.CSS("#q"), "pull-platform-unit\r"))
	if rows := evaluate[int](b, `document.querySelectorAll("tbody tr").length`); rows != 1 {
		t.Errorf("the filter left %d jobs, want 1", rows)
	}

	// Text must stay text even without the policy's help, and fit on a phone.
	_, err := chromedp.Call(b.ctx, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: true})
	check(t, err)
	b.look(390, "dark")
	root, odd := site(t, hostileRuns()), url.QueryEscape(markup)
	for _, address := range []string{
		"", "rules", "rule?id=" + odd, "jobs?q=" + odd, "job?job=" + odd + "&workflow=" + odd + "&repo=" + strings.ToLower(odd),
		"runs?rule=" + odd, "run?id=" + odd, "rollbacks", "unexplained", "cause?fingerprint=" + store.Fingerprint(hostileRuns()[0].Verdict),
		"search?q=" + odd, "tests", "test?name=" + odd + "&suite=" + odd + "&repo=" + strings.ToLower(odd), "lens?id=" + odd,
	} {
		name, _, _ := strings.Cut("hostile-"+address, "?")
		b.follow(chromedp.Navigate(root + address))
		b.inspect(name)
		if text := evaluate[string](b, `document.querySelector("main").textContent`); !strings.Contains(text, markup) {
			t.Errorf("%s does not show the markup as text:\n%s", name, text)
		}
	}
}
