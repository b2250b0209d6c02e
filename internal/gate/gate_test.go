package gate_test

import (
	"testing"

	"github.com/citriage/ci-triage/internal/gate"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

func TestSuspect(t *testing.T) {
	suspected := func(name, step string) bool {
		return gate.Suspect(rules.Policy{Gates: []rules.Pattern{"^bors$"}}, gate.Job{Names: []string{name}, FailedSteps: []string{step}}).Raised
	}
	for _, name := range []string{"bors", "all-green", "CI success", "ci-ok", "gate", "Required checks", "conclusion", "ci / all_tests_passed", "Test results"} {
		if !suspected(name, "Run exit 1") {
			t.Errorf("%q is not suspected", name)
		}
	}
	for _, name := range []string{"lint", "check", "all", "Quality gate", "license status", "smoke tests", "test (ok)/x", "tests (complete, 1)", "test (summary)"} {
		if suspected(name, "Run exit 1") {
			t.Errorf("%q is suspected", name)
		}
	}
	if !suspected("check", "Run re-actors/alls-green@release/v1") || suspected("scheduler", "Test all jobs") {
		t.Error("a step's name is misread")
	}
}

// The lines are composed.
func TestConfirmed(t *testing.T) {
	policy := rules.Policy{Gates: []rules.Pattern{rules.CommonGates, "^bors$"}}
	for _, c := range []struct {
		name, cause string
		class       rules.Class
		cut, want   bool
	}{
		{name: "all-green", cause: "Process completed with exit code 1.", want: true},
		{name: "all-green", cause: `"result": "failure",`, want: true},
		{name: "all-green", cause: "unit → failure [required to succeed]", want: true},
		{name: "all-green", cause: "Error: giving up, as a job went wrong", want: true},
		{name: "all-green", cause: "2 checks failed", class: rules.Code, want: true},
		{name: "all-green", cause: "Process completed with exit code 1.", cut: true},
		{name: "all-green", cause: "Error: the gizmo is out of true"},
		{name: "all-green", cause: "a.go:1:2: undefined: jobs", class: rules.Code},
		{name: "all-green", cause: "no space left on device", class: rules.Infra},
		{name: "bors", cause: "Error: the gizmo is out of true", want: true},
		{name: "bors", cause: "a.go:1:2: undefined: jobs", class: rules.Code},
		{name: "lint", cause: "Process completed with exit code 1."},
	} {
		v := &verdict.Verdict{Class: rules.Unknown, Complete: !c.cut, Cause: &run.Line{Text: c.cause}}
		if c.class != "" {
			v.Class, v.Findings = c.class, []verdict.Finding{{Role: verdict.Cause, Class: c.class}}
		}
		if got := gate.Suspect(policy, gate.Job{Names: []string{c.name}, Others: []string{"unit"}}).Confirmed(v); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
