package match

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/rules"
)

// whyNotApplicable says which part of a rule's when rules out this run, or
// returns "".
func (e *evaluation) whyNotApplicable(r *rule) string {
	when, s := r.When, e.Situation
	switch {
	case r.job != nil && !r.job.Match(e.Job):
		return fmt.Sprintf("when.job does not match the job's name, %q", e.Job)
	case len(when.Phases) > 0 && !slices.Contains(when.Phases, s.Phase):
		return fmt.Sprintf("when.phase does not include the run's phase, which is %s", cmp.Or(s.Phase, "unknown"))
	case when.Versions != (rules.VersionRange{}) && len(s.Versions) == 0:
		return "when.versions is set, and the run's version is unknown"
	case when.Versions != (rules.VersionRange{}) && !slices.ContainsFunc(s.Versions, when.Versions.Contains):
		return fmt.Sprintf("when.versions includes none of the run's versions, %v", s.Versions)
	case !when.Until.IsZero() && startedAfter(e.Started, when.Until):
		return fmt.Sprintf("when.until is before the run's start, on %s", e.Started.UTC().Format(time.DateOnly))
	}
	return ""
}

// startedAfter reports whether a run is known to have started after a day.
func startedAfter(started, day time.Time) bool { return !started.Before(day.AddDate(0, 0, 1)) }

// regressed reports whether a rule's bug should be gone from this run. In an
// upgrade, the older version may still have it.
func (e *evaluation) regressed(r *rule) bool {
	s := e.Situation
	if r.Fixed.Version != (rules.Version{}) {
		return len(s.Versions) > 0 && r.FixedIn(s.Versions[0], s.Patch)
	}
	return !r.Fixed.Date.IsZero() && startedAfter(e.Started, r.Fixed.Date)
}
