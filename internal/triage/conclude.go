package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/location"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxNotices keeps a run with thousands of broken files from burying its verdict.
const maxNotices = 20

// A conclusion is what the stages found. Its methods write that down as a
// verdict, and change nothing but messages.
type conclusion struct {
	*match.Result
	run       *run.Run
	own       ownFiles
	troubled  []verdict.ObjectState
	notices   []notice
	quoter    quote.Quoter
	clues     *cause.Clues
	locations *location.Finder
	messages  map[*failure.Failure]message // found when first needed
}

func newVerdict(r *run.Run, quoter quote.Quoter) *verdict.Verdict {
	return &verdict.Verdict{
		Schema: verdict.Schema, Job: quoter.Name(r.Job), URL: r.URL,
		Failures: []verdict.Failure{}, Findings: []verdict.Finding{}, Excerpt: []run.Line{}, Notices: []string{},
	}
}

var endings = map[run.Result]string{run.Passed: "passed", run.Aborted: "was aborted", run.Pending: "has not finished"}

func (c conclusion) verdict(ctx context.Context) (*verdict.Verdict, error) {
	v := newVerdict(c.run, c.quoter)
	v.Tests = c.own.tests
	parts := c.partsToExplain()
	c.addNotices(v, parts)
	if len(parts) == 0 {
		v.Findings = c.findings(nil)
		v.Class, v.Reason = rules.None, "the run "+endings[c.run.Result]
		return v, nil
	}

	lead := parts[0]
	v.Class, v.Phase, v.Rollback = c.Class(lead), c.Situation.Phase, c.Situation.Rollback()
	if !v.Complete && verdict.Gravity(v.Class) < verdict.Gravity(rules.Unknown) {
		v.Class = rules.Unknown
	}
	if at, ok := c.ruleCause(lead); ok && v.Rollback != nil && c.Situation.BeforeTurn(at) {
		v.Phase, v.Rollback.Leg = rules.PhaseUpgrade, verdict.LegBefore
	}
	if v.Cluster = c.cluster(); v.Rollback != nil {
		v.Rollback.Timeline = c.timeline(lead, v.Rollback.Leg, v.Cluster)
	}
	v.Failures, v.Findings = c.listFailures(), c.findings(parts)
	v.Fingerprint = c.fingerprint(parts)
	stopped, err := c.stopped(ctx)
	if err != nil {
		return nil, err
	}
	v.Stopped = stopped
	v.Retest, v.Reason = c.deservesRetest(parts, v.Complete)
	if stopped != nil && len(c.Causes(lead)) == 0 {
		v.Reason = "the job " + stopped.String()
	}
	for _, f := range parts {
		if err := c.addCause(ctx, v, f); err != nil || v.Cause != nil {
			return v, err
		}
	}
	return v, nil
}

// partsToExplain returns the parts of the failures that are no consequence: the
// one that decides the class, and then the rest in order.
func (c conclusion) partsToExplain() (parts []*failure.Failure) {
	for _, f := range c.Failures {
		if !c.IsConsequence(f) {
			parts = append(parts, f.Parts()...)
		}
	}
	if len(parts) == 0 {
		return nil
	}
	lead := c.Gravest(parts)
	if others := slices.DeleteFunc(slices.Clone(parts), c.saysLittle); c.saysLittle(lead) && len(others) > 0 {
		if other := c.Gravest(others); c.Class(other) == c.Class(lead) {
			lead = other
		}
	}
	return slices.Insert(slices.DeleteFunc(parts, func(f *failure.Failure) bool { return f == lead }), 0, lead)
}

// saysLittle reports whether a test has no rule but a fallback, and a vague message or
// none but its name.
func (c conclusion) saysLittle(f *failure.Failure) bool {
	if !f.IsTest() || c.knownCause(f) != nil {
		return false
	}
	m := c.message(f)
	return m.out != nil && (m.out.Kinds[m.at].Has(cause.Vague) || len(m.out.Lines) == 1 && !f.Event)
}

// ruleCause returns the line by which the leading rule explains a failure.
func (c conclusion) ruleCause(f *failure.Failure) (quote.Place, bool) {
	if causes := c.Causes(f); len(causes) > 0 {
		return causes[0].Cause()
	}
	return quote.Place{}, false
}

// addNotices gives a verdict its notices, and says whether it is complete.
// A verdict that rests on the status text alone does not miss an absent log.
func (c conclusion) addNotices(v *verdict.Verdict, parts []*failure.Failure) {
	needsLog := len(parts) == 0 || slices.ContainsFunc(parts, func(f *failure.Failure) bool {
		return len(c.Causes(f)) == 0 || !c.Causes(f)[0].ByStatus()
	})
	all := slices.CompactFunc(append(plainNotices(c.run.Notices), c.notices...), func(x, y notice) bool { return x.Text == y.Text })
	v.Complete = true
	for i, n := range all {
		absent := errors.Is(n.err, fs.ErrNotExist) || n.err == nil && len(c.own.logs) == 0
		if n.Matters && (needsLog || !absent) {
			v.Complete = false
		}
		if v.Unavailable == nil && errors.Is(n.err, run.ErrUnavailable) {
			v.Unavailable = n.err
		}
		if i < maxNotices {
			v.Notices = append(v.Notices, c.quoter.Name(n.Text))
		}
	}
	if len(all) > maxNotices {
		v.Notices = append(v.Notices, fmt.Sprintf("and %d more notices", len(all)-maxNotices))
	}
}

func (c conclusion) deservesRetest(parts []*failure.Failure, complete bool) (retest bool, why string) {
	for _, f := range parts {
		switch causes := c.Causes(f); {
		case len(causes) == 0 && f.Kind == verdict.FailedJob:
			return false, "no rule explains the failure"
		case len(causes) == 0:
			return false, fmt.Sprintf("no rule explains the failed %s", f.Kind)
		}
		for _, m := range c.Causes(f) {
			switch {
			case c.Regressed(m):
				return false, "a bug that was fixed may be back"
			case !m.Retest:
				return false, fmt.Sprintf("rule %s does not ask for a retest", m.ID)
			}
		}
	}
	if !complete {
		return false, "some of the run could not be read"
	}
	return true, "every failure is explained by a rule that asks for a retest"
}
