package triage

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A candidate is a rule that holds for a failure.
type candidate struct {
	*rule
	outcome
}

// A holding is a rule's match in the run as a whole.
type holding struct {
	outcome         // for the failure that it bears on most
	failures int    // for how many it holds
	grounded bool   // it hit some failure, the status, or a file that it names
	lost     string // why it does not explain a failure that it hit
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
		if f.wrapper && (f.failedItself() || slices.ContainsFunc(held[f], candidate.outlivesTests)) {
			f.consequence = false
		}
		for _, part := range f.parts() {
			if !f.consequence {
				part.causes = a.choose(part, held[part])
			}
			if !f.consequence && len(part.causes) == 0 && part.kind == verdict.FailedTest && !part.event {
				part.causes = stepFallback(held[f.step])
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

// stepFallback returns a fallback that blames the code for a step, as one on a
// runner's count of failures does. It speaks for the tests that no rule knows.
func stepFallback(held []candidate) []candidate {
	for _, c := range held {
		if c.Fallback && c.blamesCode() && c.anchor&(onLine|onOutput) != 0 {
			return []candidate{c}
		}
	}
	return nil
}

// outlivesTests reports whether a hit outside of a step's failed tests is a
// failure in its own right, such as a compile error beside a flaky test.
func (c candidate) outlivesTests() bool {
	return c.anchor&(onLine|onOutput) != 0 && !c.Fallback && !c.excuses()
}

// gravest returns a failure of the most serious class: the first that is a
// known issue, else the first that a rule knows well, else the first.
func gravest(failures []*failure) *failure {
	known := func(f *failure) bool { return len(f.causes) > 0 && !f.causes[0].Fallback }
	listed := func(f *failure) bool { return known(f) && f.causes[0].Issue != "" }
	return slices.MinFunc(failures, func(x, y *failure) int {
		return cmp.Or(cmp.Compare(verdict.Gravity(y.class), verdict.Gravity(x.class)), before(listed(x), listed(y)), before(known(x), known(y)))
	})
}
