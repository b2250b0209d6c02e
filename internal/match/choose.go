package match

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A chooser settles which rules explain each failure.
type chooser struct {
	holding []*rule // those of held, in layer order
	held    map[*rule]*runMatch
	lost    map[*rule]string // why a rule does not explain a failure that it hit
}

// choose returns the rules that explain a failure, of those that hold for it.
// The last resorts only say what an excuse must account for.
func (c chooser) choose(f *failure.Failure, held, lastResorts []Match) []Match {
	x := newExcuses(f, held, lastResorts)
	held = c.drop(held, func(m Match) string {
		if f.IsTest() || !m.Excuses() || !m.hits(f) {
			return ""
		}
		return x.whyNot(m)
	})
	running := slices.DeleteFunc(slices.Clone(held), func(m Match) bool { return !m.hits(f) })
	running = c.dropGenericExcuses(f, running)
	running = c.preferRootCauses(running, held)
	running = c.addWholeJob(f, running, x)
	running = c.preferOwnRules(running)
	running = c.preferSystemTests(running)
	if len(running) == 0 {
		return nil
	}
	slices.SortStableFunc(running, compareMatches)
	lead := running[0]
	return c.drop(running, func(m Match) string {
		switch {
		case m.precision() != lead.precision():
			return "rule " + lead.ID + " is more specific"
		case m.Class != lead.Class:
			return "rule " + lead.ID + " has a more serious class"
		}
		return ""
	})
}

// hits reports whether a rule that holds bears on this very failure.
func (m Match) hits(f *failure.Failure) bool {
	if f.Event && m.target&(onLine|onOutput) == 0 {
		// All events share the test's name, so a line elsewhere is another event's.
		return m.target != 0 && !slices.ContainsFunc(m.evidence, func(p hit) bool { return p.leaf.op == opLine && p.leaf.source() == OwnFiles })
	}
	return m.target != 0
}

// drop removes the matches against which there is a reason, and remembers it.
func (c chooser) drop(running []Match, defeated func(Match) string) []Match {
	left := make([]Match, 0, len(running))
	for _, m := range running {
		if why := defeated(m); why != "" {
			c.lost[m.rule] = why
		} else {
			left = append(left, m)
		}
	}
	return left
}

// dropGenericExcuses keeps a test's or a suite's failure from being put down to a line that
// would mean trouble with the infrastructure anywhere else: tests provoke such
// errors. A project's own rule may do so where no rule blames the code.
func (c chooser) dropGenericExcuses(f *failure.Failure, running []Match) []Match {
	blamed := slices.ContainsFunc(running, func(m Match) bool { return m.Class == rules.Code })
	return c.drop(running, func(m Match) string {
		if (f.IsTest() || f.Kind == verdict.FailedSuite) && m.Class == rules.Infra && m.target&(onOutput|onName) == 0 && (blamed || m.General) {
			return "only a test or output condition lets an infra rule excuse a failed test"
		}
		return ""
	})
}

// preferRootCauses puts a rule in the place of those that see its symptoms.
func (c chooser) preferRootCauses(running, held []Match) []Match {
	roots := slices.DeleteFunc(slices.Clone(held), func(m Match) bool {
		return len(m.Symptoms) == 0 || m.Excuses() && !c.held[m.rule].grounded
	})
	rootOf := func(m Match) int {
		return slices.IndexFunc(roots, func(root Match) bool { return root.isRootOf(m.rule) })
	}
	for i := 0; i < len(running); i++ { // grows, as a root may be another's symptom
		for _, root := range roots {
			if root.isRootOf(running[i].rule) && !includes(running, root.rule) {
				root.cause = cmp.Or(root.cause, firstOf(root.evidence))
				running = append(running, root)
			}
		}
	}
	left := c.drop(running, func(m Match) string {
		if i := rootOf(m); i >= 0 {
			return "rule " + roots[i].ID + " is its root cause"
		}
		return ""
	})
	if len(left) == 0 { // the rules name each other
		return running
	}
	return left
}

// isRootOf reports whether other sees r's symptoms. A general rule does not
// speak of a project's own rule that has taken the id it lists.
func (r *rule) isRootOf(other *rule) bool {
	return r != other && slices.Contains(r.Symptoms, other.ID) && (!r.General || other.General)
}

// preferOwnRules lets a project's own rule overrule a general one on the same line:
// it was written for that very failure.
func (c chooser) preferOwnRules(running []Match) []Match {
	return c.drop(running, func(m Match) string {
		for _, own := range running {
			if m.General && !own.General && !own.Fallback && m.cause != nil && own.cause != nil &&
				m.cause.File == own.cause.File && m.cause.Index == own.cause.Index &&
				(m.Class != rules.Code || own.Class != rules.Infra) {
				return "rule " + own.ID + " is not a general one, and hits the same line"
			}
		}
		return ""
	})
}

// preferSystemTests lets a product rule that knows a test or a step by name overrule
// the fallbacks that blame the code: a test of a whole system fails assertions too.
func (c chooser) preferSystemTests(running []Match) []Match {
	i := slices.IndexFunc(running, func(m Match) bool { return m.Class == rules.Product && m.target&(onName|onStep) != 0 })
	return c.drop(running, func(m Match) string {
		if i >= 0 && m.General && m.Fallback && m.Class == rules.Code {
			return "rule " + running[i].ID + " knows it for a test of the product"
		}
		return ""
	})
}

func includes(matches []Match, r *rule) bool {
	return slices.ContainsFunc(matches, func(m Match) bool { return m.rule == r })
}

func firstOf(hits []hit) *hit {
	if len(hits) == 0 {
		return nil
	}
	return &hits[0]
}

// precision is higher the more a rule was written for the failure at hand.
func (m Match) precision() int {
	switch {
	case m.Fallback:
		return 0
	case m.target&onName != 0:
		return 2
	}
	return 1
}

// knowsLine reports whether a rule goes by what a failure printed, whatever it is called.
func (m Match) knowsLine() bool { return m.cause != nil && m.target&onStep == 0 }

// compareMatches puts the rule that says most about a failure first.
func compareMatches(x, y Match) int {
	return cmp.Or(
		cmp.Compare(y.precision(), x.precision()),
		cmp.Compare(verdict.Gravity(y.Class), verdict.Gravity(x.Class)),
		before(x.Issue != "", y.Issue != ""),
		before(!x.General, !y.General),
		before(!x.Retest, !y.Retest),
		before(x.Fallback && x.knowsLine(), y.Fallback && y.knowsLine()),
		cmp.Compare(len(y.evidence), len(x.evidence)),
		cmp.Compare(x.index, y.index),
	)
}

// before orders true before false.
func before(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}
