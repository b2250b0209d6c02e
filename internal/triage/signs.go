package triage

import (
	"regexp"
	"strconv"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// signs are the layout's marks of phases, versions and rollbacks. Lines are
// given by their patterns' numbers in Judge.lines.
type signs struct {
	phases                             []phaseSigns
	versions                           []int
	started, turned, finished, towards []int
	rollbackJobs, historyJobs          expressions
	histories                          []string
	watched                            []bool // by pattern
}

type phaseSigns struct {
	phase rules.Phase
	lines []int
	steps expressions
}

func compileSigns(layout *rules.Layout, table *patternTable) signs {
	var s signs
	watch := func(ids []int, patterns []rules.Pattern) []int {
		for _, p := range patterns {
			id := table.Add(p)
			for len(s.watched) <= id {
				s.watched = append(s.watched, false)
			}
			s.watched[id] = true
			ids = append(ids, id)
		}
		return ids
	}
	for _, p := range layout.Phases {
		s.phases = append(s.phases, phaseSigns{p.Phase, watch(nil, p.Lines), newExpressions(p.Steps...)})
	}
	s.versions = watch(nil, layout.Versions)
	for _, r := range layout.Rollbacks {
		s.started, s.turned = watch(s.started, r.Started), watch(s.turned, r.Turned)
		s.finished, s.towards = watch(s.finished, r.Finished), watch(s.towards, r.Towards)
		s.rollbackJobs = append(s.rollbackJobs, newExpressions(r.Jobs...)...)
		s.historyJobs = append(s.historyJobs, newExpressions(r.HistoryJobs...)...)
		s.histories = append(s.histories, r.History...)
	}
	s.phases = append(s.phases, phaseSigns{phase: rules.PhaseRollback, lines: s.turned})
	return s
}

// lines returns the signs of a phase.
func (s *signs) lines(phase rules.Phase) (patterns []int) {
	for _, p := range s.phases {
		if p.phase == phase {
			patterns = append(patterns, p.lines...)
		}
	}
	return patterns
}

// sightings are the first and last lines of one file on which each sign was
// seen, by pattern.
type sightings map[int]*sighting

type sighting struct{ first, last heldLine }

func (s *signs) note(seen sightings, h *scan.Hit) {
	if h.Pattern >= len(s.watched) || !s.watched[h.Pattern] {
		return
	}
	line := heldLine{index: h.Index, number: h.Number, text: h.Text[:min(len(h.Text), maxHeld)]}
	at := seen[h.Pattern]
	if at == nil {
		at = new(sighting)
		at.first.copyFrom(&line)
		seen[h.Pattern] = at
	}
	at.last.copyFrom(&line)
}

// latest returns the last line on which any of some signs was seen, and which
// sign that was. The line's index is 0 if none was.
func (seen sightings) latest(patterns []int) (line heldLine, pattern int) {
	for _, p := range patterns {
		if at := seen[p]; at != nil && at.last.index > line.index {
			line, pattern = at.last, p
		}
	}
	return line, pattern
}

// earliest returns the index of the first line on which any of some signs was
// seen, or 0.
func (seen sightings) earliest(patterns []int) (index int) {
	for _, p := range patterns {
		if at := seen[p]; at != nil && (index == 0 || at.first.index < index) {
			index = at.first.index
		}
	}
	return index
}

var versionNumber = regexp.MustCompile(`(\d{1,4})\.(\d{1,4})(?:\.\d+)*`)

// versionsIn returns the releases that a text names. Unreleased builds are
// numbered 0.0, which says nothing.
func versionsIn(text string) (versions []rules.Version) {
	for _, m := range versionNumber.FindAllStringSubmatch(text, -1) {
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[2])
		if v := (rules.Version{Major: major, Minor: minor}); v != (rules.Version{}) {
			versions = append(versions, v)
		}
	}
	return versions
}

// leadingVersion returns the first release that a text names, if it names any.
func leadingVersion(text string) []rules.Version {
	return versionsIn(versionNumber.FindString(text))
}
