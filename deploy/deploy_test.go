// Package deploy_test checks that the deployment files agree with the program.
package deploy_test

import (
	"maps"
	"net/url"
	"os"
	"os/exec"
	"regexp"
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
		"kubernetes/openshift-ci/deployment.yaml": "serve",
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
	defined := read(t, "../internal/metrics/metrics.go") + read(t, "../internal/server/gauges.go")
	for _, metric := range regexp.MustCompile(`ci_triage_(\w+)`).FindAllStringSubmatch(read(t, "prometheus/alerts.yaml"), -1) {
		if !strings.Contains(defined, `"`+metric[1]+`"`) {
			t.Errorf("there is no metric %s", metric[0])
		}
	}
}

func TestScheduleIsApartFromTheWorkflowThatItCalls(t *testing.T) {
	type workflow struct {
		On   map[string]any
		Jobs map[string]struct {
			Uses        string
			Permissions map[string]string
		}
	}
	for _, dir := range []string{"actions", "../.github/workflows"} {
		called := decode[workflow](t, dir+"/ci-triage.yml")
		if _, ok := called.On["workflow_call"]; !ok || called.On["schedule"] != nil {
			t.Fatalf("%s: ci-triage.yml runs on %v", dir, called.On)
		}
		schedule := decode[workflow](t, dir+"/ci-triage-schedule.yml")
		caller := schedule.Jobs["triage"]
		if schedule.On["schedule"] == nil || caller.Uses != "./.github/workflows/ci-triage.yml" {
			t.Errorf("%s: the schedule is %+v", dir, schedule)
		}
		// GitHub refuses to start a called workflow that asks for more than its caller has.
		if want := called.Jobs["triage"].Permissions; !maps.Equal(caller.Permissions, want) {
			t.Errorf("%s: the schedule grants %v, want %v", dir, caller.Permissions, want)
		}
	}
}

func TestImageAndCacheKeyCoverEveryPackage(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}", "..")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	copied := strings.Fields(strings.ReplaceAll(read(t, "../.dockerignore"), "!", ""))
	hashed := strings.Fields(regexp.MustCompile(`find (.*) -type f`).FindStringSubmatch(read(t, "../action.yml"))[1])
	for _, pkg := range strings.Fields(string(out)) {
		_, dir, below := strings.Cut(pkg+"/", "/ci-triage/")
		holds := func(listed string) bool { return strings.HasPrefix(dir, listed+"/") }
		if !below || dir != "" && (!slices.ContainsFunc(copied, holds) || !slices.ContainsFunc(hashed, holds)) {
			t.Errorf("%s is missing from .dockerignore, or from the key of the action's cache", pkg)
		}
	}
}
