package triage

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// names tells what a test or step is by its name.
type names struct {
	tidySteps, restatingTests expressions
	summaries                 []summary
}

type summary struct{ test, event expression }

func compileNames(layout *rules.Layout) names {
	var n names
	for _, c := range layout.Consequences {
		n.tidySteps = append(n.tidySteps, newExpressions(c.Steps...)...)
		n.restatingTests = append(n.restatingTests, newExpressions(c.Tests...)...)
	}
	for _, s := range layout.Summaries {
		n.summaries = append(n.summaries, summary{newExpression(s.Test), newExpression(s.Event)})
	}
	return n
}

// markConsequences finds the failures that need no explaining. It leaves at
// least one that does: the first step, or else a test in it.
func (a *analysis) markConsequences(steps []*failure) {
	for i, step := range steps {
		if i > 0 && a.names.tidySteps.match(step.name) {
			step.consequence = true
			for _, t := range step.tests {
				t.consequence = true
			}
			continue
		}
		for _, t := range step.tests {
			a.markRestated(t)
		}
		if slices.ContainsFunc(step.tests, func(t *failure) bool { return !t.consequence }) {
			step.consequence, step.wrapper = true, true
		}
	}
}

// markRestated finds whether a test only repeats the failure of its step, or
// of its subtests.
func (a *analysis) markRestated(t *failure) {
	step := t.step
	if a.names.restatingTests.match(t.name) {
		t.consequence = true
		if len(step.passages) == 0 && !a.names.tidySteps.match(t.name) { // no log tells it better
			last := t.passages[len(t.passages)-1]
			step.passages = []*passage{{file: last.file, lines: last.lines, cut: last.cut}}
		}
		return
	}
	for _, sub := range step.tests {
		if isSubtest(sub.name, t.name) {
			t.tests = append(t.tests, sub)
			t.consequence, t.wrapper = true, true
		}
	}
}

func isSubtest(name, parent string) bool {
	return len(name) > len(parent) && name[len(parent)] == '/' && strings.HasPrefix(name, parent)
}

// markTestLines notes which lines of a wrapper belong to the tests in it. They
// are told by their text, as a test's output may come from another file.
func (f *failure) markTestLines() {
	theirs := map[string]bool{}
	for _, t := range f.tests {
		if t.consequence && !t.wrapper {
			continue
		}
		for _, p := range t.passages {
			for _, l := range p.lines {
				theirs[strings.TrimSpace(l.Text)] = true
			}
		}
	}
	for _, p := range f.passages {
		p.elsewhere = make([]bool, len(p.lines))
		for i, l := range p.lines {
			p.elsewhere[i] = theirs[strings.TrimSpace(l.Text)]
		}
	}
}

// failedItself reports whether a wrapper shows a fault outside of its failed
// tests. A step's output also has their summaries, and what passing tests
// printed, so there it takes a crash.
func (f *failure) failedItself() bool {
	signs := cause.Crash
	if f.kind == verdict.FailedTest {
		signs |= cause.Diagnosis | cause.Assertion
	}
	for _, p := range f.passages {
		for i, k := range p.kinds {
			if k.Has(signs) && !k.Has(cause.Harmless|cause.Command) && !p.elsewhere[i] {
				return true
			}
		}
	}
	return false
}
