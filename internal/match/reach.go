package match

import (
	"fmt"
	"slices"
	"sync"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/rules"
)

// How far from the end of a failed step a hit can still be its cause, in lines
// that say something. A step that went on for longer outlived the error.
const (
	excuseReach  = 50  // for a rule that excuses the failure
	productReach = 500 // for one that blames the product; code has no bound
)

const (
	// freshErrorGap is how many uneventful lines part an error from any before it.
	freshErrorGap = 10
	// ownErrorGap is how many lines after a hit may be part of the same report.
	ownErrorGap = 3
	// movedOnGap is how many uneventful lines after a hit show that the step went on.
	movedOnGap = 2
)

// A reach says which lines of a failed step can explain its failure. Each field
// is a position in the step's lines.
type reach struct {
	end       int        // where the clean-up after the failure begins
	recovered int        // just after the last sign that the work was going well
	other     int        // the last error that is plainly not the end of an earlier one's report
	fault     int        // the first diagnosis near the end that no outage accounts for, or past the end
	lastError int        // the last error of any kind
	excuse    int        // excuseReach before end
	product   int        // productReach before end
	likeliest func() int // the line that would be the cause if no rule knew better
}

func measureReach(kinds []cause.Kinds) reach {
	r := reach{end: cause.CleanupStart(kinds)}
	said := 0
	for i, k := range slices.Backward(kinds[:r.end]) {
		if r.recovered == 0 && k.Has(cause.Recovery) {
			r.recovered = i + 1
		}
		if r.lastError == 0 && isError(k) {
			r.lastError = i
		}
		if k.Has(cause.Blank | cause.Trace) {
			continue
		}
		switch said++; said {
		case excuseReach:
			r.excuse = i
		case productReach:
			r.product = i
		}
	}
	r.other, r.fault = lastOwnError(kinds[:r.end]), len(kinds)
	from := max(r.excuse, r.recovered)
	if i := slices.IndexFunc(kinds[from:r.end], isFault); i >= 0 {
		r.fault = from + i
	}
	return r
}

// lastOwnError returns the position of the last diagnosis, or of the last error
// that came after the step had been getting on with its work, or 0.
func lastOwnError(kinds []cause.Kinds) (at int) {
	quiet := 0
	for i, k := range kinds {
		switch {
		case k.Has(cause.Blank | cause.Trace | cause.Echo):
		case k.Has(cause.Harmless|cause.Command) || !k.Has(cause.Crash|cause.Diagnosis|cause.Error|cause.Hint):
			quiet++
		case k.Has(cause.Diagnosis), k.Has(cause.Crash|cause.Error) && quiet >= freshErrorGap:
			at, quiet = i, 0
		default:
			quiet = 0
		}
	}
	return at
}

func isError(k cause.Kinds) bool {
	return k.Has(cause.Crash|cause.Diagnosis|cause.Error) && !k.Has(cause.Echo|cause.Trace|cause.Harmless|cause.Command)
}

func isFault(k cause.Kinds) bool { return isError(k) && k.Has(cause.Diagnosis) && !k.Has(cause.Sequel) }

// unrelatedError returns the position of an error that the trouble at a position
// does not account for, or 0: a local mistake, or an error that comes after the
// step moved on and does not read as a sequel. A flake accounts for a count of
// failed tests, and an outage does not.
func unrelatedError(kinds []cause.Kinds, at int, class rules.Class) int {
	quiet := 0
	for i := at + 1; i < len(kinds); i++ {
		switch k := kinds[i]; {
		case class == rules.Infra && k.Has(cause.Local) && !k.Has(cause.Harmless|cause.Command):
			return i
		case k.Has(cause.Blank | cause.Trace | cause.Echo):
		case k.Has(cause.Command):
			quiet += movedOnGap
		case k.Has(cause.Local) && !k.Has(cause.Harmless), isError(k) && quiet >= movedOnGap && !k.Has(cause.Sequel):
			return i
		case isError(k):
			quiet = 0
		case !k.Has(cause.Hint):
			quiet++
		}
	}
	return 0
}

// hasSequel reports whether an error soon after a position passes its trouble on.
func hasSequel(kinds []cause.Kinds, at int) bool {
	return slices.ContainsFunc(kinds[at+1:min(len(kinds), at+1+ownErrorGap)], func(k cause.Kinds) bool { return isError(k) && k.Has(cause.Sequel) })
}

// failedAssertionBefore reports whether a position is in what a reported test
// printed, while the report gives an assertion as its failure.
func failedAssertionBefore(out *failure.Output, at int) bool {
	return out.Message > 0 && at > out.Message && slices.ContainsFunc(out.Kinds[1:out.Message+1], func(k cause.Kinds) bool { return k.Has(cause.Assertion) })
}

// whyNotCause says why a leaf's hit at a position in a failure's passage does
// not explain that failure. It returns "" if it does.
func (e *evaluation) whyNotCause(leaf *node, f *failure.Failure, out *failure.Output, at int) string {
	r, kinds := leaf.rule, out.Kinds[at]
	switch {
	case out.OfTests != nil && (out.OfTests[at] || kinds.Has(cause.Assertion)):
		return "belongs to a failed test, not to its step"
	case kinds.Has(cause.Command) && !kinds.Has(cause.Assertion):
		return "is an echoed command, not output"
	case r.RollbackSpecific() && out.InLog() && e.Situation.BeforeTurn(out.Place(at)):
		return "comes before the turn-around"
	case r.blamesCode():
		return ""
	case r.Class == rules.Infra && leaf.op == opLine && kinds.Has(cause.Assertion):
		return "is part of a failed assertion"
	case r.Class == rules.Infra && leaf.op == opLine && failedAssertionBefore(out, at):
		return "was only printed by a test that failed an assertion"
	case r.Excuses() && r.Pack != "" && kinds.Has(cause.Harmless) && !hasSequel(out.Kinds, at):
		return "is a warning or a report of progress"
	case r.Excuses() && cause.Retried(out.Kinds, at):
		return "was retried"
	case f.IsTest() && r.Excuses() && len(out.Lines[at].Hidden) > 0 && out.Lines[at].Index == f.At.Index:
		return "is in a line of many pieces, which may be several tests' output"
	case f.IsTest():
		return ""
	}
	return e.whyOutOfReach(leaf, out, at)
}

func (e *evaluation) whyOutOfReach(leaf *node, out *failure.Output, at int) string {
	reach, excuses := e.reachOf(out), leaf.rule.Excuses()
	switch {
	case at >= reach.end:
		return "is in the clean-up after the failure"
	case at+1 < reach.recovered:
		return fmt.Sprintf("is followed by a success, at line %d", out.Lines[reach.recovered-1].Number)
	case excuses && at < reach.excuse, at < reach.product && !e.outlasts(leaf.rule, out, at):
		return "is long before the end of a step that went on"
	case excuses && at+ownErrorGap < reach.other:
		return fmt.Sprintf("is followed by another error, at line %d", out.Lines[reach.other].Number)
	case leaf.rule.Class == rules.Infra && reach.fault < leaf.hitsIn(out).Kept[0].At:
		return fmt.Sprintf("comes after a separate fault, at line %d", out.Lines[reach.fault].Number)
	case excuses:
		if other := unrelatedError(out.Kinds[:reach.end], at, leaf.rule.Class); other > 0 {
			return fmt.Sprintf("is followed by another error, at line %d", out.Lines[other].Number)
		}
	}
	return ""
}

// outlasts reports whether a hit far from the end is still the best evidence
// that a step has. A user's rule needs only that no error follows.
func (e *evaluation) outlasts(r *rule, out *failure.Output, at int) bool {
	return r.Pack == "" && e.reachOf(out).lastError <= at || at == e.reachOf(out).likeliest()
}

// countsEarly reports whether a rule's hit before the lines that were kept can
// explain the failure.
func (e *evaluation) countsEarly(r *rule, out *failure.Output) bool {
	uneventful := e.reachOf(out).lastError == 0 && e.reachOf(out).recovered == 0
	return out.OfTests == nil && (r.blamesCode() || r.Pack == "" && !r.Excuses() && !r.RollbackSpecific() && uneventful)
}

func (e *evaluation) reachOf(out *failure.Output) reach {
	r, ok := e.reaches[out]
	if !ok {
		r = measureReach(out.Kinds)
		r.likeliest = sync.OnceValue(func() int { return cause.Locate(cause.NewLines(out.Lines, out.Kinds, cause.OfStep)) })
		e.reaches[out] = r
	}
	return r
}
