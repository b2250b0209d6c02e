package triage

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/rules"
)

// How far from the end of a failed step a hit can still be its cause, in lines
// that say something. A step that went on for longer outlived the error.
const (
	excuseReach  = 50  // for a rule that excuses the failure
	productReach = 500 // for one that blames the product; code has no bound
)

const (
	// retryGap is how soon after an error a retry is announced.
	retryGap = 2
	// ownErrorGap is how many lines after a hit may be part of the same report.
	ownErrorGap = 3
)

// A reach says which lines of a failed step can explain its failure. Each field
// is a position in the step's lines.
type reach struct {
	end       int // where the clean-up after the failure begins
	recovered int // just after the last sign that the work was going well
	diagnosed int // the last unmistakable error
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
		if r.diagnosed == 0 && k.Has(cause.Diagnosis) && !k.Has(cause.Harmless|cause.Echo|cause.Trace|cause.Command) {
			r.diagnosed = i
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
	return r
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
	case r.Class == rules.Code && !r.excuses():
		return ""
	case r.Class == rules.Infra && leaf.op == opLine && kinds.Has(cause.Assertion):
		return "is part of a failed assertion"
	case r.excuses() && retried(p.kinds, at):
		return "was retried"
	case f.kind == FailedTest:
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
	case at < reach.product || excuses && at < reach.excuse:
		return "is long before the end of a step that went on"
	case excuses && at+ownErrorGap < reach.diagnosed:
		return fmt.Sprintf("is followed by another error, at line %d", p.lines[reach.diagnosed].Number)
	}
	return ""
}

// retried reports whether the error at a position was tried again. One that was
// retried until the step gave up is reported once more, and that line counts.
func retried(kinds []cause.Kinds, at int) bool {
	return slices.ContainsFunc(kinds[at:min(len(kinds), at+retryGap+1)], func(k cause.Kinds) bool { return k.Has(cause.Retry) })
}
