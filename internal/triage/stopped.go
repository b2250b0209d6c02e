package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// stopped describes the first step that did not end by itself, if one did not.
// A time limit may show only in the job's status text.
func (c conclusion) stopped(ctx context.Context) (*verdict.Stopped, error) {
	var status []scan.Line
	for line := range strings.Lines(c.run.Status) {
		status = append(status, scan.Line{Text: strings.TrimSpace(line)})
	}
	kinds, err := c.clues.Classify(ctx, status)
	timeLimit := slices.ContainsFunc(kinds, func(k cause.Kinds) bool { return k.Has(cause.Timeout) })
	var last *failure.Failure
	for _, f := range c.Failures {
		if f.IsTest() || len(f.Outputs) == 0 || c.IsConsequence(f) && !f.Wrapper || c.wholeJobExplains(f) {
			continue
		}
		last = f
		out := f.Outputs[0]
		if at := slices.IndexFunc(out.Kinds, func(k cause.Kinds) bool { return k.Has(cause.Timeout | cause.Cancel) }); at >= 0 {
			timeLimit = timeLimit || slices.ContainsFunc(out.Kinds[at:], func(k cause.Kinds) bool { return k.Has(cause.Timeout) })
			return &verdict.Stopped{TimeLimit: timeLimit, Step: c.quoter.Name(f.Name), Running: c.lastPrinted(out, at)}, err
		}
	}
	switch {
	case !timeLimit:
		return nil, err
	case last == nil:
		return &verdict.Stopped{TimeLimit: true}, err
	}
	return &verdict.Stopped{TimeLimit: true, Step: c.quoter.Name(last.Name), Running: c.lastPrinted(last.Outputs[0], len(last.Outputs[0].Lines))}, err
}

// wholeJobExplains reports whether a rule knows why a step was cut short, as by a lost runner.
func (c conclusion) wholeJobExplains(f *failure.Failure) bool {
	return slices.ContainsFunc(c.Causes(f), func(m match.Match) bool { return m.WholeJob })
}

func (c conclusion) lastPrinted(out *failure.Output, before int) *run.Line {
	for i, k := range slices.Backward(out.Kinds[:before]) {
		if !k.Has(cause.Blank | cause.Echo | cause.Trace) {
			return new(c.quoter.Line(out.Place(i)))
		}
	}
	return nil
}
