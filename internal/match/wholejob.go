package match

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// addWholeJob lets a rule for the whole job explain a failure, unless that would
// excuse a fault of the code, or something that had already failed.
func (c chooser) addWholeJob(f *failure.Failure, running []Match, x *excuses) []Match {
	if f.Unread || slices.ContainsFunc(running, func(m Match) bool { return m.Class == rules.Code }) {
		return running
	}
	var whole []Match
	for _, r := range c.holding {
		if h := c.held[r]; r.WholeJob && !r.Observe && h.grounded {
			o := h.outcome
			o.cause = cmp.Or(o.cause, firstOf(o.evidence))
			whole = append(whole, Match{r, o})
		}
	}
	whole = c.drop(whole, func(m Match) string {
		if i := slices.IndexFunc(whole, func(root Match) bool { return root.isRootOf(m.rule) && !m.isRootOf(root.rule) }); i >= 0 {
			return "rule " + whole[i].ID + " is its root cause"
		}
		if !m.Excuses() || includes(running, m.rule) {
			return ""
		}
		return whyNotBroken(f, m, x)
	})
	if len(whole) == 0 {
		return running
	}
	// A known fault of the product would be there on the next run too.
	running = c.drop(running, func(m Match) string {
		if includes(whole, m.rule) || !m.Fallback && !m.Excuses() {
			return ""
		}
		return "rule " + whole[0].ID + " explains the whole job"
	})
	return append(slices.DeleteFunc(running, func(m Match) bool { return m.WholeJob }), whole...)
}

// whyNotBroken says why a failure is not one that some trouble with the whole
// job brought about, or returns "".
func whyNotBroken(f *failure.Failure, m Match, x *excuses) string {
	start := f.Start()
	switch sameFile := m.cause != nil && start.File != "" && m.cause.File == start.File; {
	case !m.General && (sameFile && m.cause.Index <= start.Index || !sameFile && !m.ByStatus()):
		return "" // the rule was written for this project's jobs, and nothing shows that the failure came first
	case f.IsTest(), f.Kind == verdict.FailedSuite:
		return "it does not explain " + f.String() + ", which had already failed"
	}
	return x.whyNot(m)
}
