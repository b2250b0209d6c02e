package cli

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

// printedBy returns the output of a command that needs no input and must succeed.
func printedBy(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	p := Process{Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }, Now: time.Now}
	if status := p.Run(t.Context(), args); status != exitDone {
		t.Fatalf("%q: exit status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func TestVersion(t *testing.T) {
	got := printedBy(t, "version")
	if !regexp.MustCompile(`^ci-triage \S+ \(go.+, \w+/\w+\)\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
	if flag := printedBy(t, "--version"); flag != got {
		t.Errorf("--version gives %q, want %q", flag, got)
	}
}

func TestShellCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if !strings.Contains(printedBy(t, "completion", shell), "__complete") {
			t.Errorf("the script for %s does not ask the program for candidates", shell)
		}
	}
	for typed, want := range map[string]string{"ana": "analyze", "rules ch": "check", "analyze --fo": "--format", "analyze --format ": "markdown"} {
		if got := printedBy(t, strings.Split("__complete "+typed, " ")...); !strings.Contains(got, want) {
			t.Errorf("after %q got %q, want %q", typed, got, want)
		}
	}
}
