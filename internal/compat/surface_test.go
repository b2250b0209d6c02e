package compat

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestSurface(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) { surface(t, r).include(t, r, "surface.txt") })
}

// surface finds out what the product offers to scripts, by using it.
func surface(t *testing.T, r release) facts {
	f := facts{}
	f.addCommand(newWorld(t))
	f.addExitStatuses(newWorld(t), r)
	f.addJSONOutputs(newWorld(t), r)
	f.addRoutes(newWorld(t), r)
	f.addAction(newWorld(t), r)
	f.addSlashCommands()
	return f
}

var (
	subcommandHelp = regexp.MustCompile(`(?s)\nAvailable Commands:\n(.*?\n)\n`)
	flagHelp       = regexp.MustCompile(`(?m)^ +(-\w, )?(--[\w-]+)( \S+)?  .*?(?:\(default ("[^"]*"|\d\S*|true)\))?$`)
)

// addCommand states a command and its flags, and those below it, from their help.
func (f facts) addCommand(w *world, words ...string) {
	name, help := strings.Join(append([]string{"ci-triage"}, words...), " "), w.mustRun(append(words, "--help")...)
	f.add("command %s", name)
	for _, flag := range flagHelp.FindAllStringSubmatch(help, -1) {
		short, long, value, standard := strings.TrimSuffix(flag[1], ", "), flag[2], "", flag[4]
		if flag[3] != "" {
			value = " VALUE"
		}
		if short != "" {
			f.add("flag %s %s is %s", name, short, long)
		}
		f.add("flag %s %s%s, by default %s", name, long, value, cmp.Or(standard, "unset"))
	}
	if list := subcommandHelp.FindStringSubmatch(help); list != nil {
		for line := range strings.Lines(list[1]) {
			f.addCommand(w, append(words[:len(words):len(words)], strings.Fields(line)[0])...)
		}
	}
}

func (f facts) addExitStatuses(w *world, r release) {
	w.github.SetFault(func(githubtest.Call) githubtest.Fault { return githubtest.RateLimit })
	files := map[string]string{
		"FAILED-RUN": w.file(testLog), "PASSED-RUN": "../../examples/passed", "MISSING": "missing",
		"UNREACHABLE-RUN": w.repo.Run("push", "CI", githubtest.Failed("unit", testLog)).URL,
		"RULES":           r.path("rules.yaml"), "BROKEN-RULES": w.file("rules: [{id: half}]"),
		"DOUBTFUL-RULES": w.file("disable: [no-such-rule]"), "DATABASE": r.sqlite(w.t), "NO-DATABASE": w.file(testLog),
		"FAILING-RULES": w.file("rules: [{id: a, title: A, class: code, match: {contains: one thing}, examples: [{log: another}]}]"),
	}
	for _, line := range []string{
		"version", "no-such-command", "analyze --no-such-flag", "serve", "action",
		"analyze FAILED-RUN", "analyze PASSED-RUN", "analyze MISSING", "analyze UNREACHABLE-RUN", "analyze FAILED-RUN --rules BROKEN-RULES",
		"analyze FAILED-RUN --format text", "analyze FAILED-RUN --format markdown", "analyze FAILED-RUN --database DATABASE",
		"rules check RULES", "rules check BROKEN-RULES", "rules check DOUBTFUL-RULES", "rules check --strict DOUBTFUL-RULES", "rules check MISSING",
		"rules test RULES", "rules test FAILING-RULES", "rules draft FAILED-RUN", "rules explain FAILED-RUN", "rules backtest FAILED-RUN --rules RULES",
		"rules report RULES --database DATABASE", "rules list", "rules schema",
		"search nothing-has-this --database DATABASE", "search gizmo --database MISSING", "dashboard --database NO-DATABASE",
	} {
		args := strings.Fields(line)
		for i, word := range args {
			args[i] = cmp.Or(files[word], word)
		}
		f.add("exit %s: %d", line, w.runTo(w.t.Context(), io.Discard, io.Discard, args...))
	}
}

// addJSONOutputs runs each command that prints JSON on inputs that, between
// them, bring out every optional field.
func (f facts) addJSONOutputs(w *world, r release) {
	t, ruleFile, database, rollback := w.t, r.path("rules.yaml"), r.sqlite(w.t), w.rollback().Address()
	fields := func(name string, args ...string) {
		t.Helper()
		f.addFields(t, name, w.mustRun(append(append(strings.Fields(name), args...), "--format=json")...))
	}
	wrapped := t.TempDir()
	check(t, os.CopyFS(wrapped, os.DirFS("../../examples/failed-test")))
	check(t, os.WriteFile(wrapped+"/artifacts/junit_wrapper.xml",
		[]byte(`<testsuite><testcase name="smoke wrapper"><failure>exit status 1</failure></testcase></testsuite>`), 0o600))
	aborted := t.TempDir()
	check(t, os.WriteFile(aborted+"/finished.json", []byte(`{"result": "ABORTED"}`), 0o600))
	twoJobs := w.repo.Run("push", "CI", githubtest.Failed("unit", testLog), githubtest.Failed("e2e", leaseLog)).URL

	for _, target := range []string{rollback, wrapped, w.file(leaseLog)} {
		fields("analyze", target, "--rules", ruleFile)
		fields("rules backtest", target, aborted, "--rules", ruleFile)
	}
	fields("analyze", w.file(testLog), "--passing", w.file("ok\n"))
	fields("analyze", twoJobs, "--rules", ruleFile)
	fields("rules explain", rollback, "--rules", ruleFile, "--rule=stuck-going-back")
	fields("rules explain", w.file("error: no lease from anywhere\n"), "--rules", ruleFile, "--rule=no-lease")
	fields("rules explain", w.file("disk is slow\n"), "--rules", ruleFile, "--rule=slow-disk")
	fields("rules list", "--rules", ruleFile)
	fields("rules report", "--rules", ruleFile, "--database", database)
	fields("search", "gizmo", "--database", database)
	fields("search", "nothing-has-this", "--database", database)
}

var dashboardPages = []string{
	"/", "/?days=7", "/rules", "/rule?id=no-lease", "/jobs", "/job?job=build&repo=acme/widgets&workflow=CI", "/runs",
	"/run?id=" + url.QueryEscape("actions/acme/widgets/1028/build/1772442166"),
	"/rollbacks", "/unexplained", "/cause?fingerprint=" + oddFingerprint, "/runs?fingerprint=" + oddFingerprint,
}

var listening = regexp.MustCompile(`"address":"([^"]+)".*"flag":"([^"]+)"`)

func (f facts) addRoutes(w *world, r release) {
	t, database := w.t, r.sqlite(w.t)
	log := must(os.Create(w.file("")))(t)
	defer func() { check(t, log.Close()) }()
	w.clock.Advance(-time.Hour) // so that no queued task is due
	args := []string{
		"serve", "--host=127.0.0.1", "--port=0", "--health-port=0", "--metrics-port=0", "--dashboard-addr=127.0.0.1:0", "--database", database,
		"--hmac-secret-file", w.file("secret"), "--github-token-path", w.file(githubtest.Token), "--github-endpoint", w.github.URL,
		"--pubsub-audience=bot", "--pubsub-service-account=push@example.test", "--pubsub-keys-url", w.gcs.URL,
	}
	defer inBackground(t, func(ctx context.Context) { w.runTo(ctx, log, log, args...) })()
	sites := map[string]string{}
	eventually(t, "the server listens", func() bool {
		text := string(must(os.ReadFile(log.Name()))(t))
		if strings.Contains(text, "ci-triage: ") {
			t.Fatal(text)
		}
		for _, site := range listening.FindAllStringSubmatch(text, -1) {
			sites[site[2]] = "http://" + site[1]
		}
		return sites["--dashboard-addr"] != ""
	})

	ask := func(name string, request *http.Request) string {
		reply := must(http.DefaultClient.Do(request))(t) //nolint:bodyclose // it is, below
		defer reply.Body.Close()
		f.add("route %s: %d", name, reply.StatusCode)
		return string(must(io.ReadAll(reply.Body))(t))
	}
	plain := func(site, method, path string) string {
		return ask(site+" "+method+" "+path, must(http.NewRequest(method, sites[site]+path, nil))(t))
	}
	ping := githubtest.Event{Name: "ping", Delivery: "1", Body: []byte("{}")}
	for _, path := range []string{"/", "/hook"} {
		ask("--port POST "+path+", signed", ping.Request(sites["--port"]+path, "secret"))
		ask("--port POST "+path+", signed wrongly", ping.Request(sites["--port"]+path, "another"))
	}
	f.addFields(t, "/help", plain("--port", "GET", "/help"))
	plain("--port", "POST", "/hook/help")
	plain("--port", "POST", "/pubsub")
	plain("--health-port", "GET", "/healthz")
	plain("--health-port", "GET", "/healthz/ready")
	plain("--metrics-port", "GET", "/metrics")
	plain("--dashboard-addr", "GET", "/no-such-page")
	for _, path := range dashboardPages {
		plain("--dashboard-addr", "GET", path)
	}
}

func (f facts) addAction(w *world, r release) {
	var action struct {
		Inputs map[string]struct {
			Default  string
			Required bool
		}
		Outputs map[string]struct{ Value string }
	}
	check(w.t, yaml.Unmarshal(must(os.ReadFile("../../action.yml"))(w.t), &action))
	var required int
	for name, input := range action.Inputs {
		f.add("action input %s, by default %q", name, input.Default)
		if input.Required {
			required++
		}
	}
	f.add("action requires %d inputs", required)
	_, failed := failingPull(w)
	written := w.act(r, failed)
	for name, output := range action.Outputs {
		_, source, _ := strings.Cut(strings.Trim(output.Value, "${} "), ".outputs.")
		for line := range strings.Lines(written) {
			if value, ok := strings.CutPrefix(strings.TrimSpace(line), source+"="); ok {
				value, _, _ = strings.Cut(value, "://") // of an address, only the scheme
				f.add("action output %s, such as %s", name, value)
			}
		}
	}
}

func (f facts) addSlashCommands() {
	lines := []string{"mark e2e code", "mark e2e product", "mark e2e infra", "mark e2e unknown", "mark e2e flake https://tracker.example/1", "explain", "draft", "retest"}
	for _, entry := range command.Catalog {
		lines = append(lines, entry.Example)
	}
	for _, prefix := range []string{command.Short, command.Long} {
		for _, line := range lines {
			line = strings.TrimSpace(prefix + " " + line)
			for _, c := range command.Parse(line) {
				f.add("slash %s: verb %q, job %q, class %q, issue %q, accepted %t", line, c.Verb, c.Job, c.Class, c.Issue, c.Mistake == "")
			}
		}
	}
}
