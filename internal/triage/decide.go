package triage

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/rules"
)

// A candidate is a rule that holds for a failure.
type candidate struct {
	*rule
	outcome
}

// A holding is a rule's match in the run as a whole.
type holding struct {
	outcome          // for the failure that it bears on most
	failures int     // for how many it holds
	grounded bool    // it hit some failure, the status, or a file that it names
	lost     *defeat // why it does not explain a failure that it hit
}

// A defeat records why a rule gave way.
type defeat struct {
	to  *rule
	why string
}

// decide finds the causes and the class of every failure.
func (a *analysis) decide() {
	a.holdings = map[*rule]*holding{}
	subjects := a.subjects()
	held := make(map[*failure][]candidate, len(subjects))
	for _, r := range a.applicable {
		for _, f := range subjects {
			if o := a.evaluate(r.match, f); o.truth == yes {
				a.hold(r, o, f)
				if !r.Observe && !f.unread {
					held[f] = append(held[f], candidate{r, o})
				}
			}
		}
	}
	for _, f := range a.failures {
		if f.wrapper && (f.crashed() || slices.ContainsFunc(held[f], candidate.outlivesTests)) {
			f.consequence = false
		}
		for _, part := range f.parts() {
			if !f.consequence {
				part.causes = a.choose(part, held[part])
			}
			part.class = rules.Unknown
			if len(part.causes) > 0 {
				part.class = part.causes[0].Class
			}
		}
		f.class = gravest(f.parts()).class
	}
}

func (a *analysis) hold(r *rule, o outcome, f *failure) {
	h := a.holdings[r]
	if h == nil {
		h = &holding{outcome: o}
		a.holdings[r] = h
	}
	h.failures++
	// What a step says while it tidies up after a failure shows nothing about it.
	bears := o.anchor != 0 && (!f.consequence || f.wrapper)
	if bears && !h.grounded {
		h.outcome = o
	}
	h.grounded = h.grounded || bears || slices.ContainsFunc(o.evidence, func(p place) bool { return p.leaf.source() != ownFiles })
}

// outlivesTests reports whether a hit outside of a step's failed tests is a
// failure in its own right, such as a compile error beside a flaky test.
func (c candidate) outlivesTests() bool {
	return c.anchor&(onLine|onOutput) != 0 && !c.Fallback && !c.excuses()
}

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
	return a.drop(running, func(c candidate) *defeat {
		switch {
		case c.precision() != lead.precision():
			return &defeat{lead.rule, "is more specific"}
		case c.Class != lead.Class:
			return &defeat{lead.rule, "has a more serious class"}
		}
		return nil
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

// drop removes the candidates that are defeated, and remembers why.
func (a *analysis) drop(running []candidate, defeated func(candidate) *defeat) []candidate {
	var left []candidate
	for _, c := range running {
		if d := defeated(c); d != nil {
			a.holdings[c.rule].lost = d
		} else {
			left = append(left, c)
		}
	}
	return left
}

// dropGenericExcuses keeps a test's failure with the code, although its output
// has a line that would mean trouble with the infrastructure anywhere else.
func (a *analysis) dropGenericExcuses(f *failure, running []candidate) []candidate {
	code := slices.IndexFunc(running, func(c candidate) bool { return c.Class == rules.Code })
	if f.kind != FailedTest || code < 0 {
		return running
	}
	return a.drop(running, func(c candidate) *defeat {
		if c.Class == rules.Infra && c.anchor&(onOutput|onName) == 0 {
			return &defeat{running[code].rule, "blames the code, and only a test or output condition lets an infra rule excuse a failed test"}
		}
		return nil
	})
}

// preferRootCauses puts a rule in the place of those that see its symptoms.
func (a *analysis) preferRootCauses(running, held []candidate) []candidate {
	roots := slices.DeleteFunc(slices.Clone(held), func(c candidate) bool {
		return len(c.Symptoms) == 0 || c.excuses() && !a.holdings[c.rule].grounded
	})
	rootOf := func(c candidate) int {
		return slices.IndexFunc(roots, func(root candidate) bool { return root.rule != c.rule && slices.Contains(root.Symptoms, c.ID) })
	}
	for i := 0; i < len(running); i++ { // grows, as a root may be another's symptom
		for _, root := range roots {
			if slices.Contains(root.Symptoms, running[i].ID) && !includes(running, root.rule) {
				root.cause = cmp.Or(root.cause, firstOf(root.evidence))
				running = append(running, root)
			}
		}
	}
	left := a.drop(running, func(c candidate) *defeat {
		if i := rootOf(c); i >= 0 {
			return &defeat{roots[i].rule, "is its root cause"}
		}
		return nil
	})
	if len(left) == 0 { // the rules name each other
		return running
	}
	return left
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
	running = a.drop(running, func(c candidate) *defeat {
		if includes(whole, c.rule) || !c.Fallback && !c.excuses() {
			return nil
		}
		return &defeat{whole[0].rule, "explains the whole job"}
	})
	return append(slices.DeleteFunc(running, func(c candidate) bool { return c.WholeJob }), whole...)
}

// preferOwnRules lets a user's rule overrule a built-in one on the same line:
// it was written for that very failure.
func (a *analysis) preferOwnRules(running []candidate) []candidate {
	return a.drop(running, func(c candidate) *defeat {
		for _, own := range running {
			if c.Pack != "" && own.Pack == "" && !own.Fallback && c.cause != nil && own.cause != nil &&
				c.cause.file == own.cause.file && c.cause.index == own.cause.index &&
				(c.Class != rules.Code || own.Class != rules.Infra) {
				return &defeat{own.rule, "is not built in, and hits the same line"}
			}
		}
		return nil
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
		cmp.Compare(Gravity(y.Class), Gravity(x.Class)),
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

var classesByGravity = []rules.Class{rules.Infra, rules.Flake, rules.Unknown, rules.Product, rules.Code}

// Gravity ranks a class: the more serious, the higher. None is the lowest.
func Gravity(c rules.Class) int { return slices.Index(classesByGravity, c) }

// gravest returns the first failure of the most serious class.
func gravest(failures []*failure) *failure {
	return slices.MaxFunc(failures, func(x, y *failure) int { return cmp.Compare(Gravity(x.class), Gravity(y.class)) })
}
