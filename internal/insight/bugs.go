package insight

import (
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
)

// WithBugs gives a weighed verdict the state of its bugs, which are keyed by what names them.
// A hit after the fix is a possible regression, and earns no retest. tested is how recent
// the code that the run tested is, or zero if that is unknown. It changes nothing that v shares.
func WithBugs(v verdict.Verdict, bugs map[string]verdict.Bug, tested time.Time) verdict.Verdict {
	if len(bugs) == 0 {
		return v
	}
	standing := func(issue string) (bug *verdict.Bug, regressed bool) {
		b, known := bugs[issue]
		if !known {
			return nil, false
		}
		if b.State == verdict.BugFixed {
			b.Lacking = lacking(b, v.Rollback, tested)
		}
		return &b, b.State == verdict.BugFixed && b.Lacking == "" && !b.Closed.IsZero() && !tested.IsZero()
	}
	var back []string // the rules whose bugs are
	v.Findings, v.Failures = slices.Clone(v.Findings), slices.Clone(v.Failures)
	for i := range v.Findings {
		f := &v.Findings[i]
		bug, regressed := standing(f.Issue)
		if f.Bug = bug; f.Fixed && bug != nil { // the rule knows better where the fix is
			bug.Lacking = ""
		} else if regressed && f.Role == verdict.Cause {
			f.Regression, back = true, append(back, f.Rule)
		}
	}
	anyBack := len(back) > 0
	for i := range v.Failures {
		f := &v.Failures[i]
		regressed := slices.Contains(back, f.Rule)
		if f.History != nil {
			f.History = new(*f.History)
		}
		if f.History != nil && f.History.Mark != nil {
			mark := new(*f.History.Mark)
			if mark.Bug, mark.Regression = standing(mark.Issue); mark.Regression && !mark.At.Before(mark.Bug.Closed) {
				mark.Regression = false // it was marked in the knowledge of that
			}
			f.History.Mark, regressed = mark, regressed || mark.Regression
		}
		if regressed {
			f.Retest, anyBack = verdict.RetestForbidden, true
		}
	}
	if !anyBack {
		return v
	}
	v.Retest, v.Reason = false, "a bug that was fixed may be back"
	for _, f := range v.Failures {
		if f.History != nil {
			f.History.Cause = ""
		}
	}
	onBase := func(f verdict.Failure) bool { return f.Consequence || f.History != nil && f.History.Base != nil }
	if v.Blame == verdict.BlameElsewhere && slices.ContainsFunc(v.Failures, func(f verdict.Failure) bool { return !onBase(f) }) {
		v.Blame = verdict.BlameUnsure
	}
	return v
}

// lacking says what in a run is older than a bug's fix. A rollback needs it in the older release.
func lacking(b verdict.Bug, r *verdict.Rollback, tested time.Time) verdict.Lacking {
	if r != nil && r.Older != "" {
		older := latestRelease(r.Older)
		var fixed []release
		for _, version := range b.Versions {
			if named := latestRelease(version); named != (release{}) {
				fixed = append(fixed, named)
			}
		}
		if len(fixed) > 0 && older.compare(slices.MinFunc(fixed, release.compare)) < 0 {
			return verdict.ReleaseLacks
		}
	}
	if !tested.IsZero() && tested.Before(b.Closed) {
		return verdict.CommitLacks
	}
	return ""
}
