package outline

import (
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/rules"
)

// Markers are the lines that give a log its structure.
type Markers struct {
	patterns  *pattern.Table
	formats   []rules.TestFormat
	byPattern [][]marker
}

// A marker is one meaning of a pattern.
type marker struct {
	role   role
	format int // among the layout's steps or tests, as the role implies
}

type role int

const (
	stepStart role = iota
	stepScriptEnd
	stepPassed
	stepFailed
	stepError
	stepEpilogue

	testHeading
	testStart
	testFailed
	testListed
	testPassed
	testEnd
	testWrapperNext
)

// NewMarkers adds a layout's step and test markers to a table of patterns.
func NewMarkers(layout *rules.Layout, patterns *pattern.Table) *Markers {
	m := &Markers{patterns: patterns, formats: layout.Tests}
	// These come first, as the hits on one line come in the order of their patterns.
	for _, c := range layout.Consequences {
		m.add(c.TestsAfter, marker{role: testWrapperNext})
	}
	for i, s := range layout.Steps {
		m.add(s.Start, marker{stepStart, i})
		m.add(s.ScriptEnd, marker{stepScriptEnd, i})
		m.add(s.Passed, marker{stepPassed, i})
		m.add(s.Failed, marker{stepFailed, i})
		m.add(s.Error, marker{stepError, i})
		m.add(s.Epilogue, marker{stepEpilogue, i})
	}
	for i, t := range layout.Tests {
		m.add(t.Heading, marker{testHeading, i})
		m.add(t.Start, marker{testStart, i})
		m.add(t.Failed, marker{testFailed, i})
		m.add(t.Listed, marker{testListed, i})
		m.add(t.Passed, marker{testPassed, i})
		m.add(t.End, marker{testEnd, i})
	}
	return m
}

func (m *Markers) add(patterns []rules.Pattern, meaning marker) {
	for _, p := range patterns {
		id := m.patterns.Add(p)
		for len(m.byPattern) <= id {
			m.byPattern = append(m.byPattern, nil)
		}
		m.byPattern[id] = append(m.byPattern[id], meaning)
	}
}

func (m *Markers) name(id int, line []byte) string {
	return m.patterns.Regexp(id).Capture("name", string(line))
}
