package triage

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/verdict"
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
	end       int // where the clean-up after the failure begins
	recovered int // just after the last sign that the work was going well
	other     int // the last error that is plainly not the end of an earlier one's report
	fault     int // the first diagnosis near the end that no outage accounts for, or past the end
	lastError int // the last error of any kind
	excuse    int // excuseReach before end
	product   int // productReach before end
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
func (p *passage) failedAssertionBefore(at int) bool {
	return p.message > 0 && at > p.message && slices.ContainsFunc(p.kinds[1:p.message+1], func(k cause.Kinds) bool { return k.Has(cause.Assertion) })
}

// whyNotCause says why a leaf's hit at a position in a failure's passage does
// not explain that failure. It returns "" if it does.
func whyNotCause(leaf *node, f *failure, p *passage, at int) string {
	r, kinds := leaf.rule, p.kinds[at]
	switch {
	case p.elsewhere != nil && (p.elsewhere[at] || kinds.Has(cause.Assertion)):
		return "belongs to a failed test, not to its step"
	case kinds.Has(cause.Command) && !kinds.Has(cause.Assertion):
		return "is an echoed command, not output"
	case r.rollbackSpecific() && p.log != nil && p.lines[at].Index < p.log.turn:
		return "comes before the turn-around"
	case r.blamesCode():
		return ""
	case r.Class == rules.Infra && leaf.op == opLine && kinds.Has(cause.Assertion):
		return "is part of a failed assertion"
	case r.Class == rules.Infra && leaf.op == opLine && p.failedAssertionBefore(at):
		return "was only printed by a test that failed an assertion"
	case r.excuses() && r.Pack != "" && kinds.Has(cause.Harmless) && !hasSequel(p.kinds, at):
		return "is a warning or a report of progress"
	case r.excuses() && cause.Retried(p.kinds, at):
		return "was retried"
	case f.kind == verdict.FailedTest && r.excuses() && len(p.lines[at].Hidden) > 0 && p.lines[at].Index == f.at.index:
		return "is in a line of many pieces, which may be several tests' output"
	case f.kind == verdict.FailedTest:
		return ""
	}
	return whyOutOfReach(leaf, p, at)
}

func whyOutOfReach(leaf *node, p *passage, at int) string {
	reach, excuses := p.reach, leaf.rule.excuses()
	switch {
	case at >= reach.end:
		return "is in the clean-up after the failure"
	case at+1 < reach.recovered:
		return fmt.Sprintf("is followed by a success, at line %d", p.lines[reach.recovered-1].Number)
	case excuses && at < reach.excuse, at < reach.product && !p.outlasts(leaf.rule, at):
		return "is long before the end of a step that went on"
	case excuses && at+ownErrorGap < reach.other:
		return fmt.Sprintf("is followed by another error, at line %d", p.lines[reach.other].Number)
	case leaf.rule.Class == rules.Infra && reach.fault < p.hitsOf(leaf).kept[0].at:
		return fmt.Sprintf("comes after a separate fault, at line %d", p.lines[reach.fault].Number)
	case excuses:
		if other := unrelatedError(p.kinds[:reach.end], at, leaf.rule.Class); other > 0 {
			return fmt.Sprintf("is followed by another error, at line %d", p.lines[other].Number)
		}
	}
	return ""
}

// outlasts reports whether a hit far from the end is still the best evidence
// that a step has. A user's rule needs only that no error follows.
func (p *passage) outlasts(r *rule, at int) bool {
	return r.Pack == "" && p.reach.lastError <= at || at == p.likeliest()
}

// countsEarly reports whether a rule's hit before the lines that were kept can
// explain the failure.
func (p *passage) countsEarly(r *rule) bool {
	uneventful := p.reach.lastError == 0 && p.reach.recovered == 0
	return p.elsewhere == nil && (r.blamesCode() || r.Pack == "" && !r.excuses() && !r.rollbackSpecific() && uneventful)
}

// likeliest returns the line that would be the cause if no rule knew better.
func (p *passage) likeliest() int {
	if p.located == nil {
		at := cause.Locate(sceneLines(p.lines, p.kinds, cause.OfStep))
		p.located = &at
	}
	return *p.located
}
