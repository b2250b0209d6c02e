package outline

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/rules"
)

// Markers are the lines that give a log its structure.
type Markers struct {
	patterns  *pattern.Table
	formats   []rules.TestFormat
	continues []pattern.List // by format
	runners   []int          // by format, the first that describes the same runner
	byPattern [][]marker
	// needsFirstLine says of each step format whether its markers wait for one.
	needsFirstLine []bool
}

// A marker is one meaning of a pattern.
type marker struct {
	role   role
	format int // among the layout's steps or tests, as the role implies
}

type role int

const (
	stepFirstLine role = iota
	stepStart
	stepScriptEnd
	stepPassed
	stepFailed
	stepError
	stepEpilogue
	stepFault

	testBegin
	testSuite
	testHeading
	testStart
	testFailed
	testListed
	testPassed
	testEnd
	testSuiteFailed
	testSuitePassed
	testTotal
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
		m.needsFirstLine = append(m.needsFirstLine, len(s.FirstLine) > 0)
		m.add(s.FirstLine, marker{stepFirstLine, i})
	}
	for i, s := range layout.Steps {
		m.add(s.Start, marker{stepStart, i})
		m.add(s.ScriptEnd, marker{stepScriptEnd, i})
		m.add(s.Passed, marker{stepPassed, i})
		m.add(s.Failed, marker{stepFailed, i})
		m.add(s.Error, marker{stepError, i})
		m.add(s.Epilogue, marker{stepEpilogue, i})
	}
	for _, c := range layout.Clues {
		if c.Kind == rules.ClueCrash || c.Kind == rules.ClueExit {
			m.add(c.Lines, marker{role: stepFault})
		}
	}
	for i, t := range layout.Tests {
		m.runners = append(m.runners, slices.IndexFunc(layout.Tests, func(first rules.TestFormat) bool { return first.Tool == t.Tool }))
		m.continues = append(m.continues, pattern.NewList(t.Continues...))
		m.add(t.Begin, marker{testBegin, i})
		m.add(t.Suite, marker{testSuite, i})
		m.add(t.Heading, marker{testHeading, i})
		m.add(t.Start, marker{testStart, i})
		m.add(t.Failed, marker{testFailed, i})
		m.add(t.Listed, marker{testListed, i})
		m.add(t.Passed, marker{testPassed, i})
		m.add(t.End, marker{testEnd, i})
		m.add(t.SuiteFailed, marker{testSuiteFailed, i})
		m.add(t.SuitePassed, marker{testSuitePassed, i})
		m.add(t.Total, marker{testTotal, i})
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

func (m *Markers) capture(group string, id int, line []byte) string {
	return strings.TrimSpace(m.patterns.Regexp(id).Capture(group, string(line)))
}
