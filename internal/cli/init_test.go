package cli

import (
	"os"
	"strings"
	"testing"
)

func TestInitNamesTheWorkflowsAndOverwritesNothing(t *testing.T) {
	const dir = ".github/workflows/"
	command := applying(t, nil)
	command("init", exitBadInput, "nothing to triage")
	command("init nowhere", exitBadInput, "nowhere")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"build.yaml":             "\ufeffname: 'C++: build, \"all\"'\r\non:\r\n  pull_request:\r\n    branches: [main]\r\n",
		"unnamed.yml":            "on: [push]\n",
		"nightly.yml":            "name: 2026\non: schedule\n",
		"called.yml":             "name: Called\non:\n  workflow_call:\n",
		"broken.yml":             "name: [\n",
		"ci-triage-schedule.yml": "name: Mine\non: schedule\n",
	} {
		saveFile(t, dir+name, []byte(text))
	}
	command("init rollback", exitDone, "Wrote "+dir+"ci-triage.yml", "Kept "+dir+"ci-triage-schedule.yml", "left out "+dir+"broken.yml")
	saveFile(t, dir+"new.yml", []byte("name: New\non: push\n"))
	command("init", exitDone, "!Wrote", "New")
	for name, want := range map[string]string{
		"ci-triage.yml":          `workflows: [".github/workflows/unnamed.yml", "2026", "C\\+\\+: build, \"all\""]`,
		"ci-triage-schedule.yml": "name: Mine",
	} {
		if text, _ := os.ReadFile(dir + name); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s:\n%s", name, want, text)
		}
	}
}
