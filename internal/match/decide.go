package match

import (
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/baseline"
	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Input is what rules are evaluated on.
type Input struct {
	Job, Status string    // as in run.Run
	Started     time.Time // zero if unknown
	Failures    []*failure.Failure
	Situation   phase.Situation
	Totals      *Totals
	Baseline    *baseline.Baseline // nil without a passing run
}

// An evaluation asks conditions of one run's failures.
type evaluation struct {
	Input
	set       *Set
	endings   map[*failure.Output]ending // measured when first needed
	afterTurn map[*node]slotTotal        // likewise
}

func (s *Set) newEvaluation(in Input) *evaluation {
	return &evaluation{Input: in, set: s, endings: map[*failure.Output]ending{}, afterTurn: map[*node]slotTotal{}}
}

// subjects returns the failures of which rules are asked, one at a time. A run
// with none has a blank one, since a rule may still be seen.
func (e *evaluation) subjects() []*failure.Failure {
	if len(e.Failures) == 0 {
		return []*failure.Failure{{Kind: verdict.FailedJob}}
	}
	var all []*failure.Failure
	for _, f := range e.Failures {
		all = append(all, f.Parts()...)
	}
	return all
}

// A runMatch is how a rule holds in the run as a whole.
type runMatch struct {
	outcome       // for the failure that it bears on most
	failures int  // for how many it holds
	grounded bool // it hit some failure, the status, or a file that it names
}

// add notes that the rule holds for one more failure.
func (m *runMatch) add(o outcome, f *failure.Failure) {
	// What a step says while it tidies up after a failure shows nothing about it.
	bears := o.target != 0 && (!f.Consequence || f.Wrapper)
	if m.failures == 0 || bears && !m.grounded {
		m.outcome = o
	}
	m.failures++
	m.grounded = m.grounded || bears || slices.ContainsFunc(o.evidence, func(h hit) bool { return h.leaf.source() != OwnFiles })
}

// Decide finds the rules that explain each failure.
func (s *Set) Decide(in Input) *Result {
	e := s.newEvaluation(in)
	c := chooser{held: map[*rule]*runMatch{}, lost: map[*rule]string{}}
	matches, subjects := map[*failure.Failure][]Match{}, e.subjects()
	for _, r := range s.rules {
		if e.whyNotApplicable(r) != "" || e.lacksHits(r.match) {
			continue
		}
		for _, f := range subjects {
			o := e.evaluate(r.match, f)
			if o.truth != yes {
				continue
			}
			if c.held[r] == nil {
				c.holding, c.held[r] = append(c.holding, r), new(runMatch)
			}
			c.held[r].add(o, f)
			if !r.Observe && !f.Unread {
				matches[f] = append(matches[f], Match{r, o})
			}
		}
	}

	result := &Result{evaluation: e, chooser: c, causes: map[*failure.Failure][]Match{}, wider: map[*failure.Failure][]Match{}, consequences: map[*failure.Failure]bool{}}
	for _, f := range in.Failures {
		ownFault := f.Wrapper && (f.FailedItself() || slices.ContainsFunc(matches[f], func(m Match) bool { return m.outlivesTests(f) }))
		if f.Consequence && !ownFault {
			result.consequences[f] = true
			continue
		}
		for _, part := range f.Parts() {
			causes := c.causesOf(part, matches[part], matches[f.Step])
			if len(causes) > 0 && !causes[0].General {
				others := slices.DeleteFunc(slices.Clone(matches[part]), func(m Match) bool { return !m.General && includes(causes, m.rule) })
				result.wider[part] = chooser{c.holding, c.held, map[*rule]string{}}.causesOf(part, others, matches[f.Step])
			}
			result.causes[part] = causes
		}
	}
	return result
}

// causesOf returns the rules that explain one of a failure's parts, of those that hold for it and for its step.
func (c chooser) causesOf(part *failure.Failure, held, inStep []Match) []Match {
	usual, lastResorts := splitLastResorts(held)
	causes := c.choose(part, usual, lastResorts)
	if len(causes) == 0 && part.IsTest() && !part.Event {
		causes = stepFallback(part.Step, inStep)
	}
	if len(causes) == 0 {
		return c.chooseLastResort(part, lastResorts, usual)
	}
	c.dropLastResorts(part, lastResorts, causes[0])
	return causes
}

// stepFallback returns a fallback that blames the code for a step, as one on a
// runner's count of failures does. It speaks for the tests that no rule knows.
func stepFallback(step *failure.Failure, matches []Match) []Match {
	for _, m := range matches {
		for _, h := range m.evidence {
			for _, out := range step.Outputs {
				i := slices.IndexFunc(h.leaf.hitsIn(out).Kept, func(h failure.Hit) bool {
					return out.Owner(h.At) != failure.OfTest && !out.Kinds[h.At].Has(cause.Assertion|cause.Command|cause.Passing)
				})
				if i >= 0 && m.Fallback && !m.LastResort && m.blamesCode() {
					m.outcome = hitting(onLine, h.leaf.hitAt(out, h.leaf.hitsIn(out).Kept[i]))
					return []Match{m}
				}
			}
		}
	}
	return nil
}

// outlivesTests reports whether a hit outside of a step's failed tests is a
// failure in its own right, such as a compile error beside a flaky test.
func (m Match) outlivesTests(step *failure.Failure) bool {
	if m.ByStatus() && !m.Retest && !m.Fallback {
		return true // as when the job ran out of memory
	}
	// A fallback knows only that something failed, which the tests did.
	return m.target&(onLine|onOutput) != 0 && !m.Excuses() && !m.LastResort && (!m.Fallback || m.blamesCode() && step.OutsideTests(m.cause.Place))
}
