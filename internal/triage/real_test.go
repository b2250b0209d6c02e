package triage_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A realCase is what a real tool printed. testdata/real/README.md gives the format.
type realCase struct {
	name, command, output string
	cause, file, flaky    string
	tests                 []string
}

func realCases(t testing.TB, globs ...string) (cases []realCase) {
	t.Helper()
	for _, glob := range globs {
		paths, err := filepath.Glob("testdata/real/" + glob + ".txtar")
		if err != nil || len(paths) == 0 {
			t.Fatalf("no cases for %s: %v", glob, err)
		}
		for _, name := range paths {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			c := realCase{name: strings.TrimPrefix(filepath.ToSlash(name), "testdata/real/"), output: string(archive.Files[len(archive.Files)-1].Data)}
			for line := range strings.Lines(string(archive.Comment)) {
				switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
				case "command":
					c.command = value
				case "cause":
					c.cause = value
				case "file":
					c.file = value
				case "flaky":
					c.flaky = value
				case "tests":
					c.tests = append(c.tests, value)
				}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// inActions puts a step's output in a composed Actions log.
func inActions(command, output string) string {
	return "##[group]Run " + command + "\n" + command + "\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" +
		output + "##[error]Process completed with exit code 1.\n"
}

func failedTests(v *verdict.Verdict) (names []string) {
	for _, f := range v.Failures {
		if f.Kind == verdict.FailedTest && !f.Consequence {
			names = append(names, f.Name)
		}
	}
	return names
}

func anyContains(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

func TestATestThatPassedOnARetryIsNoFailure(t *testing.T) {
	judge := compile(t, nil)
	for _, c := range realCases(t, "retried/*-beside") {
		names := failedTests(analyze(t, judge, logOnly(c.output)))
		if anyContains(names, c.flaky) || !anyContains(names, c.tests[0]) {
			t.Errorf("%s: the failed tests are %q", c.name, names)
		}
	}
}

func TestRealFailuresAreReadRight(t *testing.T) {
	judge := compile(t, nil)
	for _, c := range realCases(t, "broken/*") {
		v := analyze(t, judge, logOnly(inActions(c.command, c.output)))
		if v.Class != rules.Code {
			t.Errorf("%s: the class is %s", c.name, v.Class)
		}
		if !strings.Contains(v.Cause.Text, c.cause) {
			t.Errorf("%s: the cause is %q, want %q", c.name, v.Cause.Text, c.cause)
		}
		for _, test := range c.tests {
			if names := failedTests(v); !anyContains(names, test) {
				t.Errorf("%s: the failed tests are %q, want %q", c.name, names, test)
			}
		}
		located := func(f verdict.Failure) bool {
			return f.Location.File != "" && strings.HasSuffix("/"+c.file, "/"+f.Location.File)
		}
		if c.file != "" && !slices.ContainsFunc(v.Failures, located) {
			t.Errorf("%s: the first location is %v, want %s", c.name, v.Failures[0].Location, c.file)
		}
	}
}
