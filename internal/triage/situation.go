package triage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A situation is where a run stood when it failed.
type situation struct {
	phase    rules.Phase
	versions []rules.Version // sorted; empty if unknown
	leg      verdict.Leg     // empty unless it is a rollback run
}

// A course is what a run's files show of its way up and back.
type course struct {
	forward  bool // it set out for the newer version
	turned   bool
	finished bool // after turning
}

func (a *analysis) situate() situation {
	s := situation{versions: a.versions()}
	var first *failure
	if i := slices.IndexFunc(a.failures, func(f *failure) bool { return !f.consequence }); i >= 0 {
		first = a.failures[i]
		s.phase = a.phaseOf(first)
	}
	if s.phase == "" && len(a.history) == 1 && !a.history[0].completed() {
		s.phase = rules.PhaseInstall
	}
	c := a.course(s)
	if c.turned || a.signs.rollbackJobs.match(a.run.Job) {
		s.leg = leg(s.phase, c)
		if c.turned && first != nil && first.kind == verdict.FailedTest && a.beforeTurn(first.at) {
			s.leg = verdict.LegBefore
		}
	}
	switch {
	case first == nil:
	case s.leg == verdict.LegDuring:
		s.phase = rules.PhaseRollback
	case s.phase != "":
	case c.forward && !c.turned && !a.upgraded():
		s.phase = rules.PhaseUpgrade
	case s.leg == verdict.LegAfter, first.kind == verdict.FailedTest && s.leg == "":
		s.phase = rules.PhaseTest
	}
	return s
}

func (a *analysis) upgraded() bool { return len(a.history) > 1 && a.history[0].completed() }

func leg(phase rules.Phase, c course) verdict.Leg {
	switch {
	case phase == rules.PhaseSetup, phase == rules.PhaseInstall:
		return verdict.LegBefore
	case !c.turned && c.forward:
		return verdict.LegBefore
	case !c.turned:
		return verdict.LegUnknown
	case phase == rules.PhaseUpgrade, phase == rules.PhaseRollback, !c.finished:
		return verdict.LegDuring
	}
	return verdict.LegAfter
}

func (a *analysis) allSightings() (all []sightings) {
	for _, l := range a.logs {
		all = append(all, l.signs)
	}
	for _, r := range a.reports {
		all = append(all, r.signs)
	}
	return all
}

// course gathers the three signs of a turn-around: the line, the history, and
// the cluster working towards the older of two versions.
func (a *analysis) course(s situation) course {
	c := course{turned: s.phase == rules.PhaseRollback || turnedBack(a.history)}
	c.finished = c.turned && len(a.history) > 0 && a.history[0].completed()
	c.forward = len(a.history) > 0
	installing := s.phase == rules.PhaseSetup || s.phase == rules.PhaseInstall
	for _, seen := range a.allSightings() {
		started, _ := seen.latest(a.signs.started)
		finished, _ := seen.latest(a.signs.finished)
		turn := seen.earliest(a.signs.turned)
		c.forward = c.forward || started.index > 0
		if line, target := a.target(seen); line > started.index && !installing {
			// Within one minor version, an update is the way up until something shows a turn.
			c.forward = c.forward || len(s.versions) > 1 || s.phase == rules.PhaseUpgrade
			if len(s.versions) > 1 && target == s.versions[0] {
				turn = cmp.Or(turn, line)
			}
		}
		c.turned = c.turned || turn > 0
		c.finished = c.finished || turn > 0 && finished.index > turn
	}
	return c
}

// target returns the last line on which a file says that the cluster is being
// updated, and to which version. An install also works towards one.
func (a *analysis) target(seen sightings) (index int, version rules.Version) {
	line, pattern := seen.latest(a.signs.towards)
	if installer, _ := seen.latest(a.signs.lines(rules.PhaseInstall)); installer.index >= line.index {
		return 0, version
	}
	for _, v := range leadingVersion(a.lines.Capture(pattern, "version", string(line.text))) {
		return line.index, v
	}
	return 0, version
}

// beforeTurn reports whether a line precedes the turn-around line of its log.
func (a *analysis) beforeTurn(p place) bool {
	return slices.ContainsFunc(a.logs, func(l *jobLog) bool { return l.Name == p.file && p.index < l.turn })
}

// phaseOf returns the phase in which a failure came: by the last sign in its
// own output, else in its step's, else by the step's name.
func (a *analysis) phaseOf(f *failure) rules.Phase {
	for _, p := range f.passages {
		if phase := a.lastPhase(p); phase != "" {
			return phase
		}
	}
	if f.step != nil {
		// Whatever a log last said of getting ready, its tests came after that.
		if phase := a.phaseOf(f.step); phase != rules.PhaseSetup && (phase != rules.PhaseInstall || f.reported) {
			return phase
		}
	}
	for _, p := range a.signs.phases {
		if f.kind == verdict.FailedStep && p.steps.match(f.name) {
			return p.phase
		}
	}
	return ""
}

func (a *analysis) lastPhase(p *passage) (phase rules.Phase) {
	last := 0
	for _, signs := range a.signs.phases {
		for _, pattern := range signs.lines {
			index := 0
			if h := p.byLine[pattern]; h != nil {
				index = p.lines[h.kept[len(h.kept)-1].at].Index
			} else if p.log != nil {
				if line, _ := p.log.signs.latest([]int{pattern}); line.index >= p.from && line.index <= p.to {
					index = line.index
				}
			}
			if index > last {
				last, phase = index, signs.phase
			}
		}
	}
	return phase
}

// versions returns the versions of the product in a run: from the cluster's
// history, else the logs, else the job's name.
func (a *analysis) versions() []rules.Version {
	var found []rules.Version
	for _, e := range a.history {
		found = append(found, leadingVersion(e.Version)...)
	}
	if len(found) > 0 {
		return sortedVersions(found)
	}
	for _, seen := range a.allSightings() {
		for _, pattern := range a.signs.versions {
			if at := seen[pattern]; at != nil {
				found = append(found, leadingVersion(a.lines.Capture(pattern, "version", string(at.first.text)))...)
				found = append(found, leadingVersion(a.lines.Capture(pattern, "version", string(at.last.text)))...)
			}
		}
	}
	// A log may name one end of an upgrade, and the job both.
	named := versionsIn(a.run.Job)
	if !slices.ContainsFunc(found, func(v rules.Version) bool { return !slices.Contains(named, v) }) {
		found = named
	}
	return sortedVersions(found)
}

func sortedVersions(versions []rules.Version) []rules.Version {
	slices.SortFunc(versions, rules.Version.Compare)
	return slices.Compact(versions)
}

// whyNotApplicable says which part of a rule's when rules out this run, or
// returns "".
func (a *analysis) whyNotApplicable(r *rule) string {
	when, s := r.When, a.situation
	switch {
	case r.job != nil && !r.job().MatchString(a.run.Job):
		return fmt.Sprintf("when.job does not match the job's name, %q", a.run.Job)
	case len(when.Phases) > 0 && !slices.Contains(when.Phases, s.phase):
		return fmt.Sprintf("when.phase does not include the run's phase, which is %s", cmp.Or(s.phase, "unknown"))
	case when.Versions != (rules.VersionRange{}) && len(s.versions) == 0:
		return "when.versions is set, and the run's version is unknown"
	case when.Versions != (rules.VersionRange{}) && !slices.ContainsFunc(s.versions, when.Versions.Contains):
		return fmt.Sprintf("when.versions includes none of the run's versions, %v", s.versions)
	case !when.Until.IsZero() && startedAfter(a.run.Started, when.Until):
		return fmt.Sprintf("when.until is before the run's start, on %s", a.run.Started.UTC().Format(time.DateOnly))
	}
	return ""
}

// startedAfter reports whether a run is known to have started after a day.
func startedAfter(started, day time.Time) bool { return !started.Before(day.AddDate(0, 0, 1)) }

// regressed reports whether a rule's bug should be gone from this run. In an
// upgrade, the older version may still have it.
func (a *analysis) regressed(r *rule) bool {
	fix, versions := r.Fixed, a.situation.versions
	if fix.Version != (rules.Version{}) {
		return len(versions) > 0 && versions[0].Compare(fix.Version) >= 0
	}
	return !fix.Date.IsZero() && startedAfter(a.run.Started, fix.Date)
}
