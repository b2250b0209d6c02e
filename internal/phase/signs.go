// Package phase works out where a run stood when it failed: the phase, the
// product's versions, and the leg of a rollback.
package phase

import (
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// Signs are a layout's marks of phases, versions and rollbacks. Lines are given
// by their patterns' numbers in the table that files are scanned with.
type Signs struct {
	table                              *pattern.Table
	phases                             []phaseSigns
	versions                           []int
	started, turned, finished, towards []int
	troubles, undone                   []int
	rollbackJobs, historyJobs          pattern.List
	histories, states                  []string
	watched                            []bool // by pattern
}

type phaseSigns struct {
	phase  rules.Phase
	lines  []int
	steps  pattern.List
	stages []string
}

// NewSigns adds a layout's signs to a table.
func NewSigns(layout *rules.Layout, table *pattern.Table) *Signs {
	s := &Signs{table: table}
	for _, p := range layout.Phases {
		s.phases = append(s.phases, phaseSigns{p.Phase, s.watch(nil, p.Lines), pattern.NewList(p.Steps...), p.Stages})
	}
	s.versions = s.watch(nil, layout.Versions)
	for _, r := range layout.Rollbacks {
		s.started, s.turned = s.watch(s.started, r.Started), s.watch(s.turned, r.Turned)
		s.finished, s.towards = s.watch(s.finished, r.Finished), s.watch(s.towards, r.Towards)
		s.rollbackJobs = append(s.rollbackJobs, pattern.NewList(r.Jobs...)...)
		s.historyJobs = append(s.historyJobs, pattern.NewList(r.HistoryJobs...)...)
		s.histories, s.states = append(s.histories, r.History...), append(s.states, r.State...)
		s.troubles, s.undone = s.watch(s.troubles, r.Trouble), s.watch(s.undone, r.Undone)
	}
	table.Time(slices.Concat(s.started, s.turned, s.finished, s.troubles, s.undone)...)
	s.phases = append(s.phases, phaseSigns{phase: rules.PhaseUpgrade, lines: s.undone}, phaseSigns{phase: rules.PhaseRollback, lines: s.turned})
	return s
}

func (s *Signs) watch(ids []int, patterns []rules.Pattern) []int {
	for _, p := range patterns {
		id := s.table.Add(p)
		for len(s.watched) <= id {
			s.watched = append(s.watched, false)
		}
		s.watched[id] = true
		ids = append(ids, id)
	}
	return ids
}

// lines returns the signs of a phase.
func (s *Signs) lines(phase rules.Phase) (patterns []int) {
	for _, p := range s.phases {
		if p.phase == phase {
			patterns = append(patterns, p.lines...)
		}
	}
	return patterns
}

// HistoryGlobs names the files that may hold a cluster's history.
func (s *Signs) HistoryGlobs() []string { return s.histories }

// StateGlobs names the files that may hold a cluster's objects.
func (s *Signs) StateGlobs() []string { return s.states }

// SuggestCluster reports whether a job's name or its files speak of a cluster or its version.
func (s *Signs) SuggestCluster(job string, files []*Sightings) bool {
	signs := slices.Concat(s.versions, s.turned, s.lines(rules.PhaseInstall), s.lines(rules.PhaseUpgrade))
	return s.historyJobs.Match(job) || s.rollbackJobs.Match(job) ||
		slices.ContainsFunc(files, func(seen *Sightings) bool { return seen.earliest(signs) > 0 })
}

// Sightings are the first and last lines of one file on which each sign was seen.
type Sightings struct {
	signs     *Signs
	log       string // the file's name, if it is a log
	byPattern map[int]*sighting
	trouble   seenLine // the first since the last step up or back
}

type sighting struct{ first, last seenLine }

type seenLine struct {
	index, number int
	text          []byte
	at            time.Time
}

// NewSightings begins a log, or with an empty name, a test report.
func (s *Signs) NewSightings(log string) *Sightings {
	return &Sightings{signs: s, log: log, byPattern: map[int]*sighting{}}
}

// Add takes the file's next hit.
func (seen *Sightings) Add(h *scan.Hit) {
	if watched := seen.signs.watched; h.Pattern >= len(watched) || !watched[h.Pattern] {
		return
	}
	text := h.Text[:min(len(h.Text), pattern.MaxHeld)]
	line := func(buffer []byte) seenLine { return seenLine{h.Index, h.Number, append(buffer[:0], text...), h.Time} }
	at := seen.byPattern[h.Pattern]
	if s := seen.signs; at == nil && (slices.Contains(s.started, h.Pattern) || slices.Contains(s.turned, h.Pattern)) && seen.trouble.index < h.Index {
		seen.trouble = seenLine{} // the run got past it
	} else if seen.trouble.index == 0 && slices.Contains(s.troubles, h.Pattern) {
		seen.trouble = line(nil)
	}
	if at == nil {
		at = &sighting{first: line(nil)}
		seen.byPattern[h.Pattern] = at
	}
	at.last = line(at.last.text)
}

// latest returns the last line on which any of some signs was seen, and which
// sign that was. The line's index is 0 if none was.
func (seen *Sightings) latest(signs []int) (line seenLine, sign int) {
	for _, s := range signs {
		if at := seen.byPattern[s]; at != nil && at.last.index > line.index {
			line, sign = at.last, s
		}
	}
	return line, sign
}

// first returns the first line on which any of some signs was seen. Its index is 0 if none was.
func (seen *Sightings) first(signs []int) (line seenLine) {
	for _, s := range signs {
		if at := seen.byPattern[s]; at != nil && (line.index == 0 || at.first.index < line.index) {
			line = at.first
		}
	}
	return line
}

// earliest returns the index of that line.
func (seen *Sightings) earliest(signs []int) int { return seen.first(signs).index }
