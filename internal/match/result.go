package match

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Match is a rule that holds, with the lines that show it.
type Match struct {
	*rule
	outcome
}

// Evidence returns a line for each condition that held.
func (m Match) Evidence() (lines []quote.Place) {
	for _, h := range m.evidence {
		lines = append(lines, h.Place)
	}
	return lines
}

// Cause returns the line by which the rule explains its failure, if there is one.
func (m Match) Cause() (quote.Place, bool) {
	if m.cause == nil {
		return quote.Place{}, false
	}
	return m.cause.Place, true
}

// ByStatus reports whether the rule hit the job's status text.
func (m Match) ByStatus() bool { return m.target&onStatus != 0 }

// A Result says which rules hold in a run, and which explain each failure.
type Result struct {
	*evaluation
	chooser
	causes, wider map[*failure.Failure][]Match
	consequences  map[*failure.Failure]bool
}

// IsConsequence reports whether a failure only follows from another. A wrapper
// does not if it has a fault of its own.
func (r *Result) IsConsequence(f *failure.Failure) bool { return r.consequences[f] }

// Causes returns the rules that explain one of a failure's parts, the leading one first.
func (r *Result) Causes(part *failure.Failure) []Match { return r.causes[part] }

// Wider returns the rules that would explain a part, but for those that were written for it.
func (r *Result) Wider(part *failure.Failure) []Match { return r.wider[part] }

// Class returns the class of one of a failure's parts.
func (r *Result) Class(part *failure.Failure) rules.Class {
	if causes := r.causes[part]; len(causes) > 0 {
		return causes[0].Class
	}
	return rules.Unknown
}

// Gravest returns a part of the most serious class: the first that is a known
// issue, else the first that a rule knows well, else the first that is not the parent of failed tests.
func (r *Result) Gravest(parts []*failure.Failure) *failure.Failure {
	known := func(f *failure.Failure) bool { return len(r.causes[f]) > 0 && !r.causes[f][0].Fallback }
	parent := func(f *failure.Failure) bool { return f.IsTest() && f.Wrapper }
	listed := func(f *failure.Failure) bool { return known(f) && r.causes[f][0].Issue != "" }
	return slices.MinFunc(parts, func(x, y *failure.Failure) int {
		return cmp.Or(cmp.Compare(verdict.Gravity(r.Class(y)), verdict.Gravity(r.Class(x))), before(listed(x), listed(y)), before(known(x), known(y)), before(!parent(x), !parent(y)))
	})
}

// Held returns every rule that holds, in layer order.
func (r *Result) Held() (matches []Match) {
	for _, rule := range r.holding {
		matches = append(matches, Match{rule, r.held[rule].outcome})
	}
	return matches
}

// Regressed reports whether a rule's bug should be gone from this run.
func (r *Result) Regressed(m Match) bool { return r.regressed(m.rule) }

// Count returns a rule's matching lines. A rule on names alone counts failures.
func (r *Result) Count(m Match) int {
	count := r.Totals.lines[m.index].shown()
	for _, leaf := range m.leaves {
		switch {
		case leaf.negated:
		case leaf.op == opStatus:
			count += len(r.statusHits(leaf))
		case leaf.Output != "":
			for _, f := range r.Failures {
				if !r.consequences[f] && len(f.Outputs) > 0 {
					count += leaf.hitsIn(f.Outputs[0]).Count
				}
			}
		}
	}
	return cmp.Or(count, r.held[m.rule].failures)
}
