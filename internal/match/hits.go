package match

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/rules"
)

const (
	// productReach is how many lines from the end of a step a hit can still blame the product.
	productReach = 500
	// sequelGap is how soon an error must follow a warning to be passing it on.
	sequelGap = 3
	// minWork is how many lines show a program at work. One may be its closing word.
	minWork = 2
)

// whyNotCause says why a leaf's hit at a position in a failure's output cannot
// explain that failure, or returns "". It goes by the hit's own surroundings;
// whether an excuse covers the whole failure is for the ledger to say.
func (e *evaluation) whyNotCause(leaf *node, f *failure.Failure, out *failure.Output, at int) string {
	r, kinds := leaf.rule, out.Kinds[at]
	switch owner := out.Owner(at); {
	case owner == failure.OfTest, f.Wrapper && kinds.Has(cause.Assertion) && (owner == failure.OfRunner || !r.blamesCode()):
		return "belongs to a failed test, not to its step"
	case owner == failure.OfRunner && f.Wrapper && (r.Fallback || r.Excuses()):
		return "was printed while the tests ran, and not by one that failed"
	case kinds.Has(cause.Command) && !kinds.Has(cause.Assertion):
		return "is an echoed command, not output"
	case kinds.Has(cause.Passing) && (!f.IsTest() || !leaf.regexp.Match(f.Name)):
		return "was printed by a passing run too"
	case r.RollbackSpecific() && out.InLog() && e.Situation.BeforeTurn(out.Place(at)):
		return "comes before the turn-around"
	case leaf.After != "" && !e.isAfterTurn(leaf, out.Place(at)):
		return "is not known to come after the turn-around"
	case r.LastResort && kinds.Has(cause.Harmless):
		return "is a warning or a report of progress"
	case r.blamesCode() && !r.LastResort:
		return ""
	case onlyAsserted(leaf, kinds):
		return "is part of a failed assertion"
	case r.Class == rules.Infra && leaf.target() == onLine && failedAssertionBefore(out, at):
		return "was only printed by a test that failed an assertion"
	case r.Excuses() && r.General && kinds.Has(cause.Harmless) && !hasSequel(out.Kinds, at):
		return "is a warning or a report of progress"
	case r.Excuses() && kinds.Has(cause.Retried):
		return "was retried"
	case f.IsTest() && r.Excuses() && len(out.Lines[at].Hidden) > 0 && out.Lines[at].Index == f.At.Index:
		return "is in a line of many pieces, which may be several tests' output"
	case f.IsTest():
		return ""
	}
	return e.whyOutlived(r, out, at)
}

// onlyAsserted reports whether a leaf's hit on a line of some kinds is a test
// speaking of an outage, rather than one taking place.
func onlyAsserted(leaf *node, kinds cause.Kinds) bool {
	return leaf.rule.Class == rules.Infra && leaf.target() == onLine && kinds.Has(cause.Assertion)
}

// whyOutlived says how a step shows that the trouble at a position did not end it.
func (e *evaluation) whyOutlived(r *rule, out *failure.Output, at int) string {
	end := e.endOf(out)
	recovered := max(end.recovered[""], end.recovered[out.Streams[at]])
	switch {
	case at >= end.cleanup:
		return "is in the clean-up after the failure"
	case recovered > at && (!r.LastResort || !out.Kinds[at].Has(cause.Local)): // tests may pass and their coverage fail
		return fmt.Sprintf("is followed by a success, at line %d", out.Lines[recovered].Number)
	case r.Excuses() && r.General && !r.WholeJob && out.Kinds[at].Has(cause.Minor) && carriedOn(out, at, end.cleanup):
		return "was logged as less than an error, and the step carried on"
	case r.LastResort && at < end.lastResortReach:
		return "is long before the end of a step that went on"
	case at < end.productReach && !r.Excuses() && (r.General || end.lastError > at) && at != out.CauseLine():
		return "is long before the end of a step that went on"
	}
	return ""
}

// hasSequel reports whether an error soon after a position passes its trouble on.
func hasSequel(kinds []cause.Kinds, at int) bool {
	return slices.ContainsFunc(kinds[at+1:min(len(kinds), at+1+sequelGap)], passesOn)
}

func passesOn(k cause.Kinds) bool { return k.IsError() && k.Has(cause.Sequel|cause.Transfer) }

// carriedOn reports whether the program that printed a line worked on before the
// clean-up, with no error that passes that line's trouble on.
func carriedOn(out *failure.Output, at, cleanup int) bool {
	work := 0
	for i := at + 1; i < cleanup; i++ {
		switch k := out.Kinds[i]; {
		case passesOn(k):
			return false
		case k.Has(cause.Minor | cause.External | cause.Cleanup): // it may be more of the same
		case failure.IsWork(k) && cause.OneProgram(out.Streams[at], out.Streams[i]):
			work++
		}
	}
	return work >= minWork
}

// failedAssertionBefore reports whether a position is in what a reported test
// printed, while the report gives an assertion as its failure.
func failedAssertionBefore(out *failure.Output, at int) bool {
	return out.Message > 0 && at > out.Message &&
		slices.ContainsFunc(out.Kinds[1:min(len(out.Kinds), out.Message+1)], func(k cause.Kinds) bool { return k.Has(cause.Assertion) })
}

// countsEarly reports whether a rule's hit before the lines that were kept can
// explain the failure.
func (e *evaluation) countsEarly(r *rule, f *failure.Failure, out *failure.Output) bool {
	if r.blamesCode() && !r.LastResort {
		return !f.Wrapper || !r.Fallback
	}
	end := e.endOf(out)
	return !f.Wrapper && !r.General && !r.Excuses() && !r.RollbackSpecific() && end.lastError == 0 && len(end.recovered) == 0
}

// An ending says how a step's output ends. Each field is a position in its lines.
type ending struct {
	cleanup         int            // where the tidying up after the failure begins
	recovered       map[string]int // by stream, the last sign that the work was going well
	lastError       int
	productReach    int
	lastResortReach int
}

func (e *evaluation) endOf(out *failure.Output) ending {
	if end, ok := e.endings[out]; ok {
		return end
	}
	end := ending{cleanup: cause.CleanupStart(out.Kinds), recovered: map[string]int{}}
	said, work := 0, 0
	for i, k := range slices.Backward(out.Kinds[:end.cleanup]) {
		if k.Has(cause.Recovery) {
			end.recovered[out.Streams[i]] = max(end.recovered[out.Streams[i]], i)
		}
		if k.IsError() {
			end.lastError = max(end.lastError, i)
		}
		if failure.IsWork(k) {
			if work++; work == failure.Outlived {
				end.lastResortReach = i
			}
		}
		if !k.Has(cause.Blank | cause.Trace) {
			if said++; said == productReach {
				end.productReach = i
			}
		}
	}
	e.endings[out] = end
	return end
}
