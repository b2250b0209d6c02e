package github_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/run"
)

var targets = map[string]string{
	"https://github.com/o/r/actions/runs/12":                     "{https://github.com o/r 12 0 0}",
	" http://WWW.GitHub.com/o/r.js/actions/runs/12/ ":            "{https://github.com o/r.js 12 0 0}",
	"https://github.com/o/.github/actions/runs/12/attempts/2":    "{https://github.com o/.github 12 2 0}",
	"https://github.com/o/r/actions/runs/12/job/34?pr=5#step:6:": "{https://github.com o/r 12 0 34}",
	"https://ghe.example:8443/o/r/actions/runs/12/workflow":      "{https://ghe.example:8443 o/r 12 0 0}",
	// In this older form the last number is not the job's id.
	"https://github.com/o/r/actions/runs/12/jobs/34": "{https://github.com o/r 12 0 0}",

	"https://github.com/o/r/pull/12":                           "",
	"https://github.com/o/r/actions/runs/0":                    "",
	"https://github.com/o/r/actions/runs/99999999999999999999": "",
	"https://github.com/o/../actions/runs/12":                  "",
	"https://github.com@ghe.example/o/r/actions/runs/12":       "",
	"gs://bucket/o/r/actions/runs/12":                          "",
	"/o/r/actions/runs/12":                                     "",
}

func TestParseTarget(t *testing.T) {
	for address, want := range targets {
		got := ""
		if target, ok := github.ParseTarget(address); ok {
			got = fmt.Sprintf("{%s %s %d %d %d}", target.Server, target.Repo, target.RunID, target.Attempt, target.JobID)
		}
		equal(t, address, got, want)
	}
}

func TestParsePullAndRepository(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/o/r/pull/12": "https://github.com o/r 12", "https://ghe.example/o/r/pull/12/files/ab..cd?w=1#diff": "https://ghe.example o/r 12",
		" o/r.js/ ": "https://github.com o/r.js 0", "github.com/o/r": "https://github.com o/r 0", "https://www.github.com/o/r.git": "https://github.com o/r 0",
		"https://github.com/o/r/pull/0": "  0", "https://github.com/o/r/issues/12": "  0", "r": "  0", "o/..": "  0",
	} {
		target, isPull := github.ParsePull(address)
		if !isPull {
			target, _ = github.ParseRepository(address, func(string) string { return "" })
		}
		equal(t, address, fmt.Sprint(target.Server, " ", target.Repo, " ", target.Pull), want)
	}
}

func FuzzParseTarget(f *testing.F) {
	for address := range targets {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		target, ok := github.ParseTarget(address)
		if !ok {
			return
		}
		again, ok := github.ParseTarget(fmt.Sprint(target.Server, "/", target.Repo, "/actions/runs/", target.RunID))
		if !ok || again.Server != target.Server || again.Repo != target.Repo || again.RunID != target.RunID {
			t.Errorf("%q gave %+v, which gave %+v", address, target, again)
		}
	})
}

func TestTokenGoesOnlyWhereItIsMeantTo(t *testing.T) {
	for _, c := range []struct{ server, env, endpoint, token string }{
		{"https://github.com", "GH_TOKEN=t", "https://api.github.com", "t"},
		{"https://github.com", "GITHUB_TOKEN=t GH_TOKEN=u", "https://api.github.com", "t"},
		{"https://github.com", "GH_TOKEN=t GITHUB_API_URL=http://ghproxy", "http://ghproxy", "t"},
		{"https://ghe.example", "GH_TOKEN=t", "https://ghe.example/api/v3", ""},
		{"https://ghe.example", "GH_TOKEN=t GITHUB_API_URL=https://api.github.com", "https://ghe.example/api/v3", ""},
		{"https://ghe.example", "GH_TOKEN=t GITHUB_API_URL=https://ours.example/api/v3", "https://ours.example/api/v3", "t"},
		{"https://ghe.example", "GH_TOKEN=t GH_HOST=ghe.example GH_ENTERPRISE_TOKEN=e", "https://ghe.example/api/v3", "e"},
		{"http://ghe.example", "GH_TOKEN=t GH_HOST=ghe.example", "http://ghe.example/api/v3", ""},
		{"https://acme.ghe.com", "GH_TOKEN=t GH_HOST=acme.ghe.com", "https://api.acme.ghe.com", "t"},
	} {
		env := map[string]string{}
		for pair := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(pair, "=")
			env[name] = value
		}
		opts := github.Target{Server: c.server}.Options(func(name string) string { return env[name] })
		equal(t, c.server+" with "+c.env, []string{opts.Endpoints[0], opts.Token()}, []string{c.endpoint, c.token})
	}
}

func TestOpenTarget(t *testing.T) {
	w := simpleWorld(t)
	open := func(address, name string) (*github.JobRun, error) {
		target, _ := github.ParseTarget(address)
		return w.client.OpenTarget(t.Context(), target, name)
	}
	ci := w.pull.Run("CI", githubtest.Failed("unit", ""), githubtest.TimedOut("e2e", ""), githubtest.Gate("all-green", "unit", "e2e"))
	equal(t, "a job's page", must(open(ci.JobURL("e2e"), "")).Result, run.Failed)
	equal(t, "by name", must(open(ci.URL, "E2E")).Job, "e2e")
	is(t, errorOf(open(ci.URL, "typo")), github.ErrWhichJob)
	_, err := open(ci.URL, "")
	if is(t, err, github.ErrWhichJob); !strings.Contains(fmt.Sprint(err), `"unit", "e2e", "all-green":`) {
		t.Errorf("the jobs are not listed: %v", err)
	}

	ci.RerunFailed()
	ci.Finish(githubtest.Failed("unit", ""))
	ci.RerunFailed()
	ci.Finish()
	equal(t, "the one that failed", must(open(ci.URL+"/attempts/2", "")).Job, "unit")
	equal(t, "the latest attempt", must(open(ci.URL, "")).Result, run.Passed)

	w = simpleWorld(t, func(o *github.Options) { o.Token = nil })
	if _, err := open(ci.URL, ""); !strings.Contains(fmt.Sprint(err), "GH_TOKEN") {
		t.Errorf("no advice without a token: %v", err)
	}
}
