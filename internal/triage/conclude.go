package triage

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

func (a *analysis) newVerdict() *verdict.Verdict {
	return &verdict.Verdict{
		Schema: verdict.Schema, Job: a.quoteName(a.run.Job), URL: a.run.URL,
		Failures: []verdict.Failure{}, Findings: []verdict.Finding{}, Excerpt: []run.Line{}, Notices: []string{},
	}
}

// verdict writes down what has been decided.
func (a *analysis) verdict(ctx context.Context) (*verdict.Verdict, error) {
	v := a.newVerdict()
	v.Tests = a.testCounts()
	var own []*failure // the parts of those that are no consequence
	for _, f := range a.failures {
		if !f.consequence {
			own = append(own, f.parts()...)
		}
	}
	a.addNotices(v, len(own) > 0 && !slices.ContainsFunc(own, func(f *failure) bool {
		return len(f.causes) == 0 || f.causes[0].anchor&onStatus == 0
	}))
	if !a.failed() {
		v.Findings = a.findings(nil)
		v.Class, v.Reason = rules.None, "the run "+endings[a.run.Result]
		return v, nil
	}

	lead := gravest(own)
	v.Class, v.Phase = lead.class, a.situation.phase
	if !v.Complete && verdict.Gravity(v.Class) < verdict.Gravity(rules.Unknown) {
		v.Class = rules.Unknown
	}
	v.Failures = a.listFailures()
	v.Findings = a.findings(append([]*failure{lead}, own...))
	v.Rollback = a.rollback()
	if v.Rollback != nil && len(lead.causes) > 0 && lead.causes[0].cause != nil && a.beforeTurn(*lead.causes[0].cause) {
		v.Phase, v.Rollback.Leg = rules.PhaseUpgrade, verdict.LegBefore
	}
	v.Retest, v.Reason = a.deservesRetest(own, v.Complete)
	for _, f := range append([]*failure{lead}, own...) {
		if err := a.addCause(ctx, v, f); err != nil || v.Cause != nil {
			return v, err
		}
	}
	return v, nil
}

var endings = map[run.Result]string{run.Passed: "passed", run.Aborted: "was aborted", run.Pending: "has not finished"}

// testCounts prefers the reports, since a log is searched only for failures.
func (a *analysis) testCounts() (sum verdict.Tests) {
	for _, r := range a.reports {
		sum = sum.Plus(r.tests)
	}
	return sum
}

// listFailures names each failure once, the consequences last.
func (a *analysis) listFailures() []verdict.Failure {
	var list []verdict.Failure
	for _, f := range a.failures {
		if f.kind == verdict.FailedJob && f.consequence {
			continue
		}
		item := verdict.Failure{Name: a.quoteName(cmp.Or(f.name, a.run.Job, "the job")), Kind: f.kind, Class: f.class, Consequence: f.consequence}
		if causes := gravest(f.parts()).causes; len(causes) > 0 {
			item.Rule = causes[0].ID
		}
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	slices.SortStableFunc(list, func(x, y verdict.Failure) int { return before(!x.Consequence, !y.Consequence) })
	return list
}

func (a *analysis) deservesRetest(own []*failure, complete bool) (retest bool, why string) {
	for _, f := range append([]*failure{gravest(own)}, own...) {
		if len(f.causes) == 0 && f.kind == verdict.FailedJob {
			return false, "no rule explains the failure"
		}
		if len(f.causes) == 0 {
			return false, fmt.Sprintf("no rule explains the failed %s", f.kind)
		}
		for _, c := range f.causes {
			switch {
			case a.regressed(c.rule):
				return false, "a bug that was fixed may be back"
			case !c.Retest:
				return false, fmt.Sprintf("rule %s does not ask for a retest", c.ID)
			}
		}
	}
	if !complete {
		return false, "some of the run could not be read"
	}
	return true, "every failure is explained by a rule that asks for a retest"
}

func (a *analysis) rollback() *verdict.Rollback {
	s := a.situation
	if s.leg == "" {
		return nil
	}
	r := &verdict.Rollback{Leg: s.leg}
	if n := len(s.versions); n > 1 {
		r.Older, r.Newer = s.versions[0].String(), s.versions[n-1].String()
	}
	return r
}

// findings lists the causes of some failures, in their order, and then the
// other rules that hold.
func (a *analysis) findings(failures []*failure) []verdict.Finding {
	list := []verdict.Finding{}
	listed := map[*rule]bool{}
	for _, f := range failures {
		for _, c := range f.causes {
			if !listed[c.rule] {
				listed[c.rule] = true
				list = append(list, a.finding(c, verdict.Cause))
			}
		}
	}
	for _, r := range a.applicable {
		if h := a.holdings[r]; h != nil && !listed[r] {
			list = append(list, a.finding(candidate{r, h.outcome}, verdict.Seen))
		}
	}
	return list
}

func (a *analysis) finding(c candidate, role verdict.Role) verdict.Finding {
	f := verdict.Finding{
		Rule: c.ID, Title: a.title(c), Class: c.Class, Role: role,
		Issue: c.Issue, SeeAlso: c.SeeAlso, Owner: c.Owner, Advice: c.Advice,
		Tags: append([]string{}, c.Tags...), Count: a.matchingLines(c.rule), Evidence: []run.Line{},
		Regression:       a.regressed(c.rule),
		RollbackSpecific: c.rollbackSpecific(),
	}
	if !a.inRollback(c) {
		f.Tags = slices.DeleteFunc(f.Tags, func(tag string) bool { return tag == verdict.TagRollback })
	}
	for _, p := range c.evidence {
		if line := a.quote(p); !slices.Contains(f.Evidence, line) {
			f.Evidence = append(f.Evidence, line)
		}
	}
	return f
}

// inRollback reports whether a match is in a rollback run, with nothing to
// place it before the turn-around.
func (a *analysis) inRollback(c candidate) bool {
	leg := a.situation.leg
	at := cmp.Or(c.cause, firstOf(c.evidence))
	return leg != "" && leg != verdict.LegBefore && (at == nil || !a.beforeTurn(*at))
}

// matchingLines counts a rule's hits. A rule on names alone counts failures.
func (a *analysis) matchingLines(r *rule) int {
	count := a.totals.lines[r.index]
	for _, leaf := range r.leaves {
		switch {
		case leaf.negated:
		case leaf.op == opStatus:
			count += len(a.statusHits(leaf))
		case leaf.op == opOutput:
			for _, f := range a.failures {
				if !f.consequence && len(f.passages) > 0 {
					count += f.passages[0].hitsOf(leaf).count
				}
			}
		}
	}
	return cmp.Or(count, a.holdings[r].failures)
}

var placeholder = regexp.MustCompile(`\{\{\s*\w+\s*\}\}`)

// title fills in a rule's title from its evidence. Captures are taken from the
// masked line, since part of a secret cannot be told from any other word.
func (a *analysis) title(c candidate) string {
	return placeholder.ReplaceAllStringFunc(c.Title, func(p string) string {
		group := strings.Trim(p, "{} \t")
		for _, at := range c.evidence {
			e := at.leaf.expression
			if text := e.capture(group, a.mask(string(narrow([]byte(at.text), e)))); text != "" {
				return clip(text, maxName)
			}
		}
		return ellipsis
	})
}
