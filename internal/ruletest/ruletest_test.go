package ruletest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/citriage/ci-triage/rules"
)

func TestBuiltInExamples(t *testing.T) {
	set, err := rules.Load()
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), set, set.Rules)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Failures {
		t.Errorf("rules/%v", f.Problem)
	}
	if report.Examples < 2*len(set.Rules) {
		t.Errorf("ran %d examples for %d rules", report.Examples, len(set.Rules))
	}
}

var (
	base     = rules.Source{Name: "operator.yaml", Text: []byte("rules: {id: theirs, title: T, class: code, match: {contains: disk is full}, examples: {log: other}}")}
	proposed = rules.Source{Name: "proposed.yaml", Text: []byte("rules: {id: ours, title: T, class: code, match: {contains: out of inodes}, examples: {log: out of inodes}}")}
)

func TestOnlyTheFilesOwnRulesAreRun(t *testing.T) {
	report, err := File(t.Context(), time.Time{}, proposed, base)
	if err != nil || !report.OK() || report.Rules != 1 || report.Examples != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := File(ctx, time.Time{}, proposed); !errors.Is(err, context.Canceled) || report.Examples != 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}
