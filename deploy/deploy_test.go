// Package deploy_test checks that the deployment files agree with the program.
package deploy_test

import (
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decode[T any](t *testing.T, path string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, path)), &value); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return value
}

func TestPermissionsAreThoseOfTheRoutesInUse(t *testing.T) {
	want := githubtest.Permissions()
	manifest := decode[struct {
		Permissions map[string]string `yaml:"default_permissions"`
		Events      []string          `yaml:"default_events"`
	}](t, "github-app/manifest.json")
	if !maps.Equal(manifest.Permissions, want) {
		t.Errorf("the manifest asks for %v, want %v", manifest.Permissions, want)
	}

	link, err := url.ParseQuery(regexp.MustCompile(`apps/new\?([^)]*)`).FindStringSubmatch(read(t, "README.md"))[1])
	if err != nil || !slices.Equal(link["events[]"], manifest.Events) {
		t.Errorf("the README's link has the events %v, want %v (%v)", link["events[]"], manifest.Events, err)
	}
	workflow := decode[struct {
		Jobs map[string]struct{ Permissions map[string]string }
	}](t, "actions/ci-triage.yml").Jobs["triage"].Permissions
	workflow["metadata"] = "read" // a workflow always has it
	for name, level := range want {
		if link.Get(name) != level || workflow[strings.ReplaceAll(name, "_", "-")] != level {
			t.Errorf("the README's link or the workflow lacks %s: %s", name, level)
		}
	}
}

func TestFlagsExist(t *testing.T) {
	for file, command := range map[string]string{
		"kubernetes/base/deployment.yaml": "serve", "kubernetes/github-app/deployment.yaml": "serve", "../action.yml": "action",
	} {
		var help strings.Builder
		cli.Process{Stdout: &help, Stderr: &help, Getenv: os.Getenv}.Run(t.Context(), []string{command, "--help"})
		for _, flag := range regexp.MustCompile(`(--[a-z-]+)=`).FindAllStringSubmatch(read(t, file), -1) {
			if !strings.Contains(help.String(), " "+flag[1]+" ") {
				t.Errorf("%s: %s has no flag %s", file, command, flag[1])
			}
		}
	}
}

func TestAlertsUseMetricsThatExist(t *testing.T) {
	defined := read(t, "../plugin/metrics.go")
	for _, metric := range regexp.MustCompile(`ci_triage_(\w+)`).FindAllStringSubmatch(read(t, "prometheus/alerts.yaml"), -1) {
		if !strings.Contains(defined, `"`+metric[1]+`"`) {
			t.Errorf("there is no metric %s", metric[0])
		}
	}
}

type action struct {
	Runs struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

// runStep runs a script of action.yml as the runner would, and returns its output.
func runStep(t *testing.T, id string, inputs map[string]string, env ...string) string {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("this needs a Unix with bash")
	}
	for _, step := range decode[action](t, "../action.yml").Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is spliced into a script:\n%s", step.Run)
		}
		if step.ID != id {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		cmd.Env = append(os.Environ(), env...)
		for name, expression := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+inputs[strings.TrimPrefix(strings.Trim(expression, "${} "), "inputs.")])
		}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("step %s: %v\n%s", id, err, output)
		}
		return string(output)
	}
	t.Fatalf("action.yml has no step %s", id)
	return ""
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestActionPassesInputsAsTheyAre(t *testing.T) {
	temp := t.TempDir()
	write(t, filepath.Join(temp, "ci-triage-bin", "ci-triage"), "#!/bin/sh\nprintf '%s|' \"$GITHUB_TOKEN\" \"$@\"\n")
	for want, inputs := range map[string]map[string]string{
		"t|action|--find=true|--dry-run=false|": {"token": "t", "find": "true"},
		"|action|--find=false|--dry-run=true|--login=bot[bot]|--pull=7|--rules=my $(rules) *.yaml|": {
			"dry-run": "true", "login": "bot[bot]", "pull": "7", "rules": "my $(rules) *.yaml",
		},
	} {
		if got := runStep(t, "triage", inputs, "RUNNER_TEMP="+temp); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestActionsCacheKeyFollowsTheSource(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this needs git")
	}
	source := t.TempDir()
	for _, name := range strings.Fields("go.mod go.sum main.go handlers/a.go internal/a.go plugin/a.go rules/packs/a.yaml") {
		write(t, filepath.Join(source, name), "go 1.26.8\n")
	}
	outputs := func() string {
		file := filepath.Join(t.TempDir(), "outputs")
		runStep(t, "source", nil, "GITHUB_ACTION_PATH="+source, "GITHUB_OUTPUT="+file)
		return read(t, file)
	}
	first := outputs()
	if !strings.HasSuffix(first, "\ngo=1.26.8\n") || outputs() != first {
		t.Errorf("got %q, then %q", first, outputs())
	}
	write(t, filepath.Join(source, "rules/packs/a.yaml"), "changed")
	if outputs() == first {
		t.Error("an edit of a built-in rule left the key as it was")
	}
}
