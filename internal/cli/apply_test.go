package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/store"
)

// applying sets up a directory with composed logs, each recorded in ci-triage.db, and returns a way to run commands there.
func applying(t *testing.T, files map[string]string) func(line string, status int, texts ...string) {
	example, _ := filepath.Abs("../../examples/rollback-run")
	t.Chdir(t.TempDir())
	if err := os.CopyFS("rollback", os.DirFS(example)); err != nil {
		t.Fatal(err)
	}
	command := func(line string, status int, texts ...string) {
		t.Helper()
		got, exit := runRules(t, "ci-triage "+line, nil)
		for _, text := range append(texts, "") {
			if absent, not := strings.CutPrefix(text, "!"); exit != status || strings.Contains(got, absent) == not {
				t.Fatalf("%s exits with %d, and should have %q in:\n%s", line, exit, text, got)
			}
		}
	}
	for name, text := range files {
		if saveFile(t, name, []byte(text)); filepath.Ext(name) == ".log" {
			command("analyze --database ci-triage.db "+name, exitDone)
		}
	}
	return command
}

func TestApplyFromArtifactsAndFromWhatIsStored(t *testing.T) {
	const lease = "starting\nerror: fixture lease 7f3a was not granted\n"
	command := applying(t, map[string]string{
		"kept.log": lease, "gone.log": lease,
		"test.log":    "--- FAIL: TestWatch (5.01s)\n    watch_test.go:31: server not ready after 5s\nFAIL\n",
		"compile.log": "error: fixture lease 7f3a was not granted\nstore/open.go:41:9: undefined: openFile\n",
		"rules.yaml": `rules:
  - {id: lease, title: No lease, class: infra, match: {regex: 'fixture lease \w+ was not granted'}}
  - {id: watch, title: Slow start, class: flake, match: {all: [{test: ^TestWatch$}, {output: not ready}]}}`,
		"other.yaml": "rules: []",
	})
	for _, name := range []string{"gone.log", "test.log", "compile.log"} {
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	command("rules apply rules.yaml --dry-run", exitDone, "3 would change")
	command("search --rule lease", exitDone, "Matches: 0")
	command("rules apply rules.yaml", exitDone, "kept.log: unknown → infra (lease), from its artifacts", "gone.log: unknown → infra (lease), from what is stored",
		"test.log: code (go-test-failed) → flake (watch), from what is stored", "!compile.log", "1 from artifacts and 3 from what is stored: 3 changed")
	command("search --rule lease", exitDone, "Matches: 2")
	command("rules apply rules.yaml --format json", exitDone, `"changed": []`)
	command("rules apply other.yaml", exitDone, "0 changed", "Left 3 runs alone")
	command("rules apply rules.yaml --database mistyped.db", exitBadInput, "does not exist")
}

func TestNarrowerRuleKeepsTheRollbackTagAndTheEvidence(t *testing.T) {
	for _, flag := range []string{"", " --stored"} {
		t.Run(flag, func(t *testing.T) {
			command := applying(t, map[string]string{
				"rules.yaml": "rules: [{id: ingress, title: Ingress is stuck, class: product, match: {regex: 'aborted upgrade: .*ingress-operator'}}]",
				"none.yaml":  "rules: []",
			})
			command("analyze rollback --database ci-triage.db", exitDone)
			command("rules apply rules.yaml"+flag, exitDone, "→ product (ingress)")
			command("analyze rollback --rules rules.yaml", exitDone, "ingress (product, rollback)", "rollback-specific", "Kubelet stopped posting", "1800319")

			history, err := (Process{}).openStore(t.Context(), "ci-triage.db", store.Options{ReadOnly: true})
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = history.Close() }()
			runs, _ := history.Runs(t.Context(), store.Filter{}, 0, 1)
			if lead, _ := runs[0].Verdict.Lead(); lead.Rule != "ingress" || !lead.Tagged("rollback") || len(lead.Evidence) != 2 || runs[0].Verdict.Cluster == nil {
				t.Errorf("stored %+v", lead)
			}
			command("rules apply none.yaml --repo example/platform", exitDone, "→ product (rollback-node-lost-bz1800319)")
		})
	}
}

func TestDraftFromAChosenLineOrTest(t *testing.T) {
	const footer = "error: ask the help desk about job 7\n"
	command := applying(t, map[string]string{
		"tests.log":  "--- FAIL: TestOpen (0.1s)\n    open_test.go:3: shard 2 has no leader\n--- FAIL: TestOpenTwice (0.1s)\n    open_test.go:9: the lock is held\nFAIL\n",
		"odd.log":    "the gizmo 12 went quiet\n\n" + footer,
		"build.log":  "store/open.go:41:9: undefined: openFile\n" + footer,
		"CODEOWNERS": "*_test.go @acme/testers\n",
	})
	command("rules draft tests.log", exitDone, "test: '^TestOpen$'", "has no leader", "owner: 'acme/testers'")
	command("rules draft tests.log --test Twice", exitDone, "test: '^TestOpenTwice$'", "the lock is held")
	command("rules draft tests.log --test Test", exitBadInput, `names 2 of the failed tests; give one, such as "TestOpen"`)
	command("rules draft odd.log --test Open", exitBadInput, "no test failed")
	command("rules draft odd.log --line 1 --database ci-triage.db", exitDone, `gizmo \d+ went quiet`, "catches no other failure")
	command("rules draft odd.log --line 2", exitBadInput, "line 2 is empty, or past the end")
	command("rules draft odd.log --line two", exitBadInput, "a line's number")
	command("rules draft rollback --line artifacts/e2e-aws-upgrade-rollback/gather-extra/artifacts/nodes.json:31", exitDone, "NodeStatusUnknown", "files: 'artifacts/")

	command("rules draft odd.log --database ci-triage.db", exitBadInput, "would take over 1 of the last 3 failed runs", "!rules:")
	command("rules report", exitDone, "No rule is offered", "!drafted rule", "bug report:")
}
