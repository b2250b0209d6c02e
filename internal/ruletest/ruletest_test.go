package ruletest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/citriage/ci-triage/rules"
)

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

// manyRules returns rules of which each would lose its example to the first.
func manyRules(n int) rules.Source {
	text := []byte("rules:\n- {id: first, title: T, class: code, match: {contains: is stuck}}\n")
	for i := range n {
		text = fmt.Appendf(text, "- {id: r%[1]d, title: T, class: product, match: {contains: pump %[1]d is stuck}, "+
			"examples: [{log: pump %[1]d is stuck}, {log: pump %[2]d is stuck, matches: false}]}\n", i, i+1)
	}
	return rules.Source{Name: "many.yaml", Text: text}
}

func TestEachRuleIsJudgedAlone(t *testing.T) {
	const n = batchSize + 10
	report, err := File(t.Context(), time.Time{}, manyRules(n))
	if err != nil || !report.OK() || report.Examples != 2*n || len(report.Untested) != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func BenchmarkThousandRules(b *testing.B) {
	file := manyRules(1000)
	for b.Loop() {
		if report, err := File(b.Context(), time.Time{}, file); err != nil || !report.OK() {
			b.Fatalf("got %+v, %v", report, err)
		}
	}
}
