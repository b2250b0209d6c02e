package triage

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// choose returns the rules that explain a failure, of those that hold for it.
func (a *analysis) choose(f *failure, held []candidate) []candidate {
	running := slices.DeleteFunc(slices.Clone(held), func(c candidate) bool { return !c.hits(f) })
	running = a.dropGenericExcuses(f, running)
	running = a.preferRootCauses(running, held)
	running = a.addWholeJob(f, running)
	running = a.preferOwnRules(running)
	if len(running) == 0 {
		return nil
	}
	slices.SortStableFunc(running, compareCandidates)
	lead := running[0]
	return a.drop(running, func(c candidate) string {
		switch {
		case c.precision() != lead.precision():
			return "rule " + lead.ID + " is more specific"
		case c.Class != lead.Class:
			return "rule " + lead.ID + " has a more serious class"
		}
		return ""
	})
}

// hits reports whether a rule that holds bears on this very failure.
func (c candidate) hits(f *failure) bool {
	if f.event && c.anchor&(onLine|onOutput) == 0 {
		// All events share the test's name, so a line elsewhere is another event's.
		return c.anchor != 0 && !slices.ContainsFunc(c.evidence, func(p place) bool { return p.leaf.op == opLine && p.leaf.source() == ownFiles })
	}
	return c.anchor != 0
}

// drop removes the candidates against which there is a reason, and remembers it.
func (a *analysis) drop(running []candidate, defeated func(candidate) string) []candidate {
	var left []candidate
	for _, c := range running {
		if why := defeated(c); why != "" {
			a.holdings[c.rule].lost = why
		} else {
			left = append(left, c)
		}
	}
	return left
}

// dropGenericExcuses keeps a test's failure from being put down to a line that
// would mean trouble with the infrastructure anywhere else: tests provoke such
// errors. A user's rule may do so where no rule blames the code.
func (a *analysis) dropGenericExcuses(f *failure, running []candidate) []candidate {
	blamed := slices.ContainsFunc(running, func(c candidate) bool { return c.Class == rules.Code })
	return a.drop(running, func(c candidate) string {
		if f.kind == verdict.FailedTest && c.Class == rules.Infra && c.anchor&(onOutput|onName) == 0 && (blamed || c.Pack != "") {
			return "only a test or output condition lets an infra rule excuse a failed test"
		}
		return ""
	})
}

// preferRootCauses puts a rule in the place of those that see its symptoms.
func (a *analysis) preferRootCauses(running, held []candidate) []candidate {
	roots := slices.DeleteFunc(slices.Clone(held), func(c candidate) bool {
		return len(c.Symptoms) == 0 || c.excuses() && !a.holdings[c.rule].grounded
	})
	rootOf := func(c candidate) int {
		return slices.IndexFunc(roots, func(root candidate) bool { return root.isRootOf(c.rule) })
	}
	for i := 0; i < len(running); i++ { // grows, as a root may be another's symptom
		for _, root := range roots {
			if root.isRootOf(running[i].rule) && !includes(running, root.rule) {
				root.cause = cmp.Or(root.cause, firstOf(root.evidence))
				running = append(running, root)
			}
		}
	}
	left := a.drop(running, func(c candidate) string {
		if i := rootOf(c); i >= 0 {
			return "rule " + roots[i].ID + " is its root cause"
		}
		return ""
	})
	if len(left) == 0 { // the rules name each other
		return running
	}
	return left
}

// isRootOf reports whether other sees r's symptoms. A built-in rule does not
// speak of a user's rule that has taken the id it lists.
func (r *rule) isRootOf(other *rule) bool {
	return r != other && slices.Contains(r.Symptoms, other.ID) && (r.Pack == "" || other.Pack != "")
}

// addWholeJob lets a rule for the whole job explain a failure, unless that
// would excuse a fault of the code.
func (a *analysis) addWholeJob(f *failure, running []candidate) []candidate {
	if f.unread || slices.ContainsFunc(running, func(c candidate) bool { return c.Class == rules.Code }) {
		return running
	}
	var whole []candidate
	for _, r := range a.applicable {
		if h := a.holdings[r]; r.WholeJob && !r.Observe && h != nil && h.grounded {
			o := h.outcome
			o.cause = cmp.Or(o.cause, firstOf(o.evidence))
			whole = append(whole, candidate{r, o})
		}
	}
	if len(whole) == 0 {
		return running
	}
	// A known fault of the product would be there on the next run too.
	running = a.drop(running, func(c candidate) string {
		if includes(whole, c.rule) || !c.Fallback && !c.excuses() {
			return ""
		}
		return "rule " + whole[0].ID + " explains the whole job"
	})
	return append(slices.DeleteFunc(running, func(c candidate) bool { return c.WholeJob }), whole...)
}

// preferOwnRules lets a user's rule overrule a built-in one on the same line:
// it was written for that very failure.
func (a *analysis) preferOwnRules(running []candidate) []candidate {
	return a.drop(running, func(c candidate) string {
		for _, own := range running {
			if c.Pack != "" && own.Pack == "" && !own.Fallback && c.cause != nil && own.cause != nil &&
				c.cause.file == own.cause.file && c.cause.index == own.cause.index &&
				(c.Class != rules.Code || own.Class != rules.Infra) {
				return "rule " + own.ID + " is not built in, and hits the same line"
			}
		}
		return ""
	})
}

func includes(candidates []candidate, r *rule) bool {
	return slices.ContainsFunc(candidates, func(c candidate) bool { return c.rule == r })
}

func firstOf(places []place) *place {
	if len(places) == 0 {
		return nil
	}
	return &places[0]
}

// precision is higher the more a rule was written for the failure at hand.
func (c candidate) precision() int {
	switch {
	case c.Fallback:
		return 0
	case c.anchor&onName != 0:
		return 2
	}
	return 1
}

// compareCandidates puts the rule that says most about a failure first.
func compareCandidates(x, y candidate) int {
	return cmp.Or(
		cmp.Compare(y.precision(), x.precision()),
		cmp.Compare(verdict.Gravity(y.Class), verdict.Gravity(x.Class)),
		before(x.Issue != "", y.Issue != ""),
		before(x.Pack == "", y.Pack == ""),
		before(!x.Retest, !y.Retest),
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
