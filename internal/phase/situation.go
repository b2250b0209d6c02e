package phase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// Input is what a run shows of where it stood.
type Input struct {
	Job      string
	Failures []*failure.Failure
	Files    []*Sightings
	History  History
}

// A Situation is where a run stood when it failed.
type Situation struct {
	Phase    rules.Phase
	Versions []rules.Version // sorted; empty if unknown
	Leg      verdict.Leg     // empty unless it is a rollback run
	// Patch is the lowest patch number that the run shows of Versions[0], or 0.
	Patch int
	// Goal is the version that the cluster was last to reach, whole or as major.minor. It may be empty.
	Goal string
	// Stalled says that a cluster failed on its way somewhere, so that its state is worth a look.
	Stalled bool
	Marks

	turned       bool
	older, newer rules.Version // zero if unknown

	turns map[string]int // by log, the index of its turn-around line
}

// BeforeTurn reports whether a line precedes the turn-around line of its log.
func (s Situation) BeforeTurn(at quote.Place) bool { return at.Index < s.turns[at.File] }

// endedBeforeTurn reports whether a test or a step had failed by the turn-around, as when a later step undoes its work.
func (s Situation) endedBeforeTurn(f *failure.Failure) bool {
	if f.IsTest() {
		return s.BeforeTurn(f.At)
	}
	return slices.ContainsFunc(f.Outputs, func(o *failure.Output) bool { return o.InLog() && !o.Epilogue && o.To < s.turns[o.File] })
}

// Rollback describes a rollback run. It is nil for any other.
func (s Situation) Rollback() *verdict.Rollback {
	if s.Leg == "" {
		return nil
	}
	r := &verdict.Rollback{Leg: s.Leg}
	if s.older != (rules.Version{}) {
		r.Older = s.older.String()
	}
	if s.newer != (rules.Version{}) {
		r.Newer = s.newer.String()
	}
	return r
}

// progress is what a run's files show of its way up and back.
type progress struct {
	forward  bool // it set out for the newer version
	turned   bool
	finished bool // after turning
}

// Find works out a run's situation at its first failure.
func (s *Signs) Find(in Input) Situation {
	found := Situation{Marks: s.marksOf(in), turns: map[string]int{}}
	found.Versions, found.Patch = s.versionsOf(in)
	found.older, found.newer = endsOf(in, found)
	for _, seen := range in.Files {
		if seen.log != "" {
			found.turns[seen.log] = seen.earliest(s.turned)
		}
	}
	var first *failure.Failure
	if i := slices.IndexFunc(in.Failures, func(f *failure.Failure) bool { return !f.Consequence }); i >= 0 {
		first = in.Failures[i]
		found.Phase = s.phaseOf(first, in.Files)
	}
	if found.Phase == "" && len(in.History) == 1 && !in.History.completed() {
		found.Phase = rules.PhaseInstall
	}
	p := s.progressOf(in, found)
	if p.turned || s.rollbackJobs.Match(in.Job) {
		found.Leg = leg(found.Phase, p)
		if p.turned && first != nil && found.endedBeforeTurn(first) {
			found.Leg = verdict.LegBefore
		}
	} else if slices.ContainsFunc(in.Files, func(seen *Sightings) bool { return seen.earliest(s.undone) > 0 }) {
		found.Leg = verdict.LegBefore
	}
	switch {
	case first == nil:
	case found.Leg == verdict.LegDuring:
		found.Phase = rules.PhaseRollback
	case found.Phase != "":
	case p.forward && !p.turned && !in.History.upgraded():
		found.Phase = rules.PhaseUpgrade
	case found.Leg == verdict.LegAfter, first.IsTest() && found.Leg == "":
		found.Phase = rules.PhaseTest
	}
	found.turned, found.Goal = p.turned, goalOf(in.History, found, p)
	onItsWay := !slices.Contains([]rules.Phase{rules.PhaseSetup, rules.PhaseTest, rules.PhaseTeardown}, found.Phase)
	found.Stalled = first != nil && (onItsWay || found.Phase == rules.PhaseTest && found.Leg != "") && s.SuggestCluster(in.Job, in.Files)
	return found
}

func leg(phase rules.Phase, p progress) verdict.Leg {
	switch {
	case phase == rules.PhaseSetup, phase == rules.PhaseInstall:
		return verdict.LegBefore
	case !p.turned && p.forward:
		return verdict.LegBefore
	case !p.turned:
		return verdict.LegUnknown
	case phase == rules.PhaseUpgrade, phase == rules.PhaseRollback, !p.finished:
		return verdict.LegDuring
	}
	return verdict.LegAfter
}

// progressOf gathers the three signs of a turn-around: the line, the history,
// and the cluster working towards the older of two versions.
func (s *Signs) progressOf(in Input, so Situation) progress {
	p := progress{turned: so.Phase == rules.PhaseRollback || in.History.turnedBack(), forward: len(in.History) > 0}
	p.finished = p.turned && in.History.completed()
	installing := so.Phase == rules.PhaseSetup || so.Phase == rules.PhaseInstall
	for _, seen := range in.Files {
		started, _ := seen.latest(s.started)
		finished, _ := seen.latest(s.finished)
		turn := seen.earliest(s.turned)
		p.forward = p.forward || started.index > 0
		if line, target := s.target(seen); line > started.index && !installing {
			// Within one minor version, an update is the way up until something shows a turn.
			p.forward = p.forward || len(so.Versions) > 1 || so.Phase == rules.PhaseUpgrade
			if len(so.Versions) > 1 && target == so.Versions[0] {
				turn = cmp.Or(turn, line)
			}
		}
		p.turned = p.turned || turn > 0
		p.finished = p.finished || turn > 0 && finished.index > turn
	}
	return p
}

// target returns the last line on which a file says that the cluster is being
// updated, and to which version. An install also works towards one.
func (s *Signs) target(seen *Sightings) (index int, version rules.Version) {
	line, sign := seen.latest(s.towards)
	if installer, _ := seen.latest(s.lines(rules.PhaseInstall)); installer.index >= line.index {
		return 0, version
	}
	for _, v := range s.version(sign, line) {
		return line.index, v.Version
	}
	return 0, version
}

// phaseOf returns the phase in which a failure came: by the last sign in its
// own output, else in its step's, else by the step's name, else by its stage.
func (s *Signs) phaseOf(f *failure.Failure, files []*Sightings) rules.Phase {
	for _, o := range f.Outputs {
		if phase := s.lastPhase(o, files); phase != "" {
			return phase
		}
	}
	if f.Step != nil {
		// Whatever a log last said of getting ready, its tests came after that,
		// unless the step's whole stage is the install.
		installs := f.Reported || s.stagePhase(f.Step) == rules.PhaseInstall
		if phase := s.phaseOf(f.Step, files); phase != rules.PhaseSetup && (phase != rules.PhaseInstall || installs) {
			return phase
		}
	}
	for _, p := range s.phases {
		if f.Kind == verdict.FailedStep && p.steps.Match(f.Name) {
			return p.phase
		}
	}
	return s.stagePhase(f)
}

func (s *Signs) stagePhase(step *failure.Failure) rules.Phase {
	for _, p := range s.phases {
		if slices.Contains(p.stages, step.Stage) {
			return p.phase
		}
	}
	return ""
}

func (s *Signs) lastPhase(o *failure.Output, files []*Sightings) (phase rules.Phase) {
	log := slices.IndexFunc(files, func(seen *Sightings) bool { return o.InLog() && seen.log == o.File })
	lastOf := func(signs []int) (last int) {
		for _, sign := range signs {
			if kept := o.LineHits[sign].Kept; len(kept) > 0 {
				last = max(last, o.Lines[kept[len(kept)-1].At].Index)
			} else if log >= 0 { // it may be in the part of a long step that was not kept
				if line, _ := files[log].latest([]int{sign}); line.index >= o.From && line.index <= o.To {
					last = max(last, line.index)
				}
			}
		}
		return last
	}
	last := 0
	for _, signs := range s.phases {
		if index := lastOf(signs.lines); index > last {
			last, phase = index, signs.phase
		}
	}
	if phase == rules.PhaseRollback && lastOf(s.finished) > last {
		return rules.PhaseTest
	}
	return phase
}

// Of returns as much of a run's situation as its verdict shows.
func Of(v *verdict.Verdict) Situation {
	s := Situation{Phase: v.Phase, turns: map[string]int{}}
	named := v.Job
	if r := v.Rollback; r != nil {
		s.Leg, s.turned = r.Leg, r.Leg == verdict.LegDuring || r.Leg == verdict.LegAfter
		named = cmp.Or(strings.TrimSpace(r.Older+" "+r.Newer), named)
		for _, m := range r.Timeline {
			if m.Event == verdict.TurnedBack {
				s.Turn.At = m.At
			}
		}
	}
	for _, r := range versionsIn(named) {
		s.Versions = append(s.Versions, r.Version)
	}
	slices.SortFunc(s.Versions, rules.Version.Compare)
	return s
}
