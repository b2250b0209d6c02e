package ruletest

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/rules"
)

// maxPackPattern is the longest pattern that a reviewer is asked to read.
const maxPackPattern = 200

func builtIn(t *testing.T) *rules.Set {
	t.Helper()
	set, err := rules.Load()
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestBuiltInExamples(t *testing.T) {
	set := builtIn(t)
	report, err := runExamples(t.Context(), set, set.Rules)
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

func TestEveryBuiltInPatternHasAnExample(t *testing.T) {
	set := builtIn(t)
	problems, err := unexercised(t.Context(), set, set.Rules)
	if err != nil || len(problems) > 0 {
		t.Errorf("%v\n%v", err, problems)
	}
}

func TestBuiltInPatternsAreShortAndOneALine(t *testing.T) {
	for _, rule := range builtIn(t).Rules {
		first := map[rules.Position]string{}
		for _, u := range usesIn(rule.Match) {
			if n := utf8.RuneCountInString(u.text); n > maxPackPattern {
				t.Errorf("rules/%v: the pattern has %d characters; split it into a list, or use followed_by", u.position, n)
			}
			if text, shared := first[u.position]; shared && text != u.text {
				t.Errorf("rules/%v: give %q a line of its own", u.position, u.text)
			} else {
				first[u.position] = u.text
			}
		}
	}
}

// A counter-example says nothing of a "not" if the rule would miss it anyway.
func TestBuiltInLookAlikesNeedTheirNot(t *testing.T) {
	set := builtIn(t)
	var guarded, unguarded []*rules.Rule
	for _, rule := range set.Rules {
		if slices.ContainsFunc(usesIn(rule.Match), func(u use) bool { return u.negated }) {
			guarded = append(guarded, new(*rule))
			unguarded = append(unguarded, &rules.Rule{ID: rule.ID, Class: rule.Class, Observe: true, Match: withoutNots(rule.Match)})
		}
	}
	judge, err := triage.Compile(&rules.Set{Rules: unguarded, Layout: set.Layout}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range guarded {
		rule.Examples = slices.DeleteFunc(slices.Clone(rule.Examples), func(e rules.Example) bool {
			hit, err := rulesHit(t.Context(), judge, e)
			if err != nil {
				t.Fatal(err)
			}
			return !hit[rule.ID]
		})
	}
	problems, err := unexercised(t.Context(), set, guarded)
	if err != nil || len(problems) > 0 || len(guarded) == 0 {
		t.Errorf("counting only the examples that %d rules match without their nots: %v\n%v", len(guarded), err, problems)
	}
}

func withoutNots(c rules.Condition) rules.Condition {
	for _, group := range []*[]rules.Condition{&c.All, &c.Any} {
		var kept []rules.Condition
		for _, child := range *group {
			if child.Not == nil {
				kept = append(kept, withoutNots(child))
			}
		}
		*group = kept
	}
	return c
}
