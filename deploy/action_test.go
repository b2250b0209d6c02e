package deploy_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// asCommand, in the environment, names this test binary and makes it run as ci-triage.
const asCommand = "CI_TRIAGE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// writeSource writes a stand-in for the product's source, which takes minutes to
// build. The program says where it came from, and hands over to this test binary.
func writeSource(t *testing.T, dir, origin string) {
	for _, name := range strings.Fields("go.sum LICENSE README.md deploy/actions/a handlers/a internal/a plugin/a rules/packs/a.yaml") {
		write(t, filepath.Join(dir, name), "")
	}
	write(t, filepath.Join(dir, "go.mod"), "module example.test/ci-triage\n\ngo 1.24.1\n")
	write(t, filepath.Join(dir, "main.go"), fmt.Sprintf(`package main
import ("os"; "syscall")
func main() {
	println("this is the binary from the %s")
	panic(syscall.Exec(os.Getenv(%q), os.Args, os.Environ()))
}`, origin, asCommand))
	write(t, filepath.Join(dir, "internal/release/download.sh"), read(t, "../internal/release/download.sh"))
}

// Commits of the composed repository acme/ci-triage.
var released, unreleased = strings.Repeat("a", 40), strings.Repeat("b", 40)

// serveReleases starts a web host for acme/ci-triage. v1.2.3 is what the release
// command writes, v1.2.4 has an archive that is not the listed one, and v1.2.5 is a draft.
func serveReleases(t *testing.T) string {
	root, source := t.TempDir(), t.TempDir()
	repo, tool := filepath.Join(root, "acme/ci-triage"), filepath.Join(t.TempDir(), "release")
	writeSource(t, source, "release")
	good, bad := filepath.Join(repo, "releases/download/v1.2.3"), filepath.Join(repo, "releases/download/v1.2.4")
	release := exec.Command(tool, "-version", "v1.2.3", "-targets", runtime.GOOS+"/"+runtime.GOARCH, "-out", good)
	release.Dir = source
	for _, cmd := range []*exec.Cmd{exec.Command("go", "build", "-o", tool, "../internal/release"), release} {
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, output)
		}
	}
	archive := fmt.Sprintf("ci-triage_v1.2.3_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	next := strings.NewReplacer("v1.2.3", "v1.2.4").Replace
	write(t, filepath.Join(bad, "SHA256SUMS"), next(read(t, filepath.Join(good, "SHA256SUMS"))))
	write(t, filepath.Join(bad, next(archive)), read(t, filepath.Join(good, archive))+"\x00")

	write(t, filepath.Join(repo, "HEAD"), "ref: refs/heads/main\n")
	write(t, filepath.Join(repo, "info/refs"), strings.Join([]string{
		unreleased + "\trefs/heads/main", released + "\trefs/heads/release/1", released + "\trefs/tags/v1",
		strings.Repeat("c", 40) + "\trefs/tags/v1.2.3", released + "\trefs/tags/v1.2.3^{}", "",
	}, "\n"))
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	t.Cleanup(server.Close)
	return server.URL
}

func TestActionRunsAReleaseAndBuildsOnlyWhereThereIsNone(t *testing.T) {
	newRunner(t, "") // which skips where it cannot run
	host := serveReleases(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const fetched = "_actions/acme/ci-triage/"
	for _, c := range []struct{ name, path, fromSource, origin string }{
		{name: "a release", path: fetched + "v1.2.3", origin: "release"},
		{name: "its commit", path: fetched + released, origin: "release"},
		{name: "a moving tag", path: fetched + "v1", origin: "release"},
		{name: "a branch at it", path: fetched + "release/1", origin: "release"},
		{name: "a wrong checksum", path: fetched + "v1.2.4"},
		{name: "a draft", path: fetched + "v1.2.5", origin: "source"},
		{name: "a later commit", path: fetched + "main", origin: "source"},
		{name: "a repository out of reach", path: "_actions/acme/private/main", origin: "source"},
		{name: "a local action", path: "work/ci-triage", origin: "source"},
		{name: "from-source", path: fetched + "v1.2.3", fromSource: "true", origin: "source"},
	} {
		t.Run(c.name, func(t *testing.T) {
			gh := githubtest.New(t, githubtest.Options{})
			pull := gh.Repo("acme/widgets").OpenPull(githubtest.PullSpec{Number: 7})
			event := pull.Run("CI", githubtest.Failed("unit", "# example.test/store\nstore/open.go:41:9: undefined: openFile\n")).Event()
			path := filepath.Join(t.TempDir(), c.path)
			writeSource(t, path, "source")
			r := newRunner(t, path, asCommand+"="+self, "GITHUB_SERVER_URL="+host, "GITHUB_API_URL="+gh.URL, "no_proxy=127.0.0.1",
				"GITHUB_EVENT_NAME="+event.Name, "GITHUB_EVENT_PATH="+event.File(t), "GITHUB_STEP_SUMMARY=")
			r.context["github.token"] = githubtest.ActionsToken

			outputs, err := r.run(map[string]string{"from-source": c.fromSource})
			if c.origin == "" {
				if err == nil || !strings.Contains(r.log, "does not match its checksum") || len(gh.Calls()) > 0 {
					t.Errorf("got %v after %d calls:\n%s", err, len(gh.Calls()), r.log)
				}
				return
			}
			if err != nil || !strings.Contains(r.log, "the binary from the "+c.origin) || slices.Contains(r.used, "actions/setup-go") != (c.origin == "source") {
				t.Fatalf("want the binary from the %s; got %v, having used %v:\n%s", c.origin, err, r.used, r.log)
			}
			if outputs["pull"] != "7" || outputs["class"] != "code" || len(pull.Comments(githubtest.ActionsLogin)) != 1 {
				t.Errorf("outputs %v, comments %v", outputs, pull.Comments())
			}
		})
	}
}

func TestActionPassesInputsAsTheyAre(t *testing.T) {
	temp := t.TempDir()
	write(t, filepath.Join(temp, "ci-triage-bin", "ci-triage"), "#!/bin/sh\nprintf '%s|' \"$GITHUB_TOKEN\" \"$@\"\n")
	for want, inputs := range map[string]map[string]string{
		"t|action|--find=true|--branches=false|--dry-run=false|": {"token": "t", "find": "true"},
		"|action|--find=false|--branches=false|--dry-run=true|--login=bot[bot]|--pull=7|--rules=my $(rules) *.yaml|": {
			"dry-run": "true", "login": "bot[bot]", "pull": "7", "rules": "my $(rules) *.yaml",
		},
	} {
		r := newRunner(t, "", "RUNNER_TEMP="+temp)
		for name, value := range inputs {
			r.context["inputs."+name] = value
		}
		if r.only("triage"); r.log != want {
			t.Errorf("got %s, want %s", r.log, want)
		}
	}
}

func TestActionsCacheKeyFollowsTheSource(t *testing.T) {
	source := t.TempDir()
	writeSource(t, source, "source")
	r := newRunner(t, source)
	key := func() string {
		r.only("source")
		return r.context["steps.source.outputs.key"]
	}
	first := key()
	if version := r.context["steps.source.outputs.go"]; version != "1.24.1" || key() != first {
		t.Errorf("got Go %s and %q, then %q", version, first, key())
	}
	write(t, filepath.Join(source, "rules/packs/a.yaml"), "changed")
	if key() == first {
		t.Error("an edit of a built-in rule left the key as it was")
	}
}
