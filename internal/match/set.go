// Package match decides which rules explain which failures. It reads no file
// and changes no failure: hits are tallied as files stream by, and Decide
// returns a result.
package match

import (
	"slices"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Set is some rules, made ready to evaluate. It is safe for concurrent use.
type Set struct {
	tables   *pattern.Tables
	rules    []*rule
	slots    []*node   // the conditions that are tallied as files stream by
	leavesOf [][]*node // by pattern in tables.Lines

	objectFiles []string
}

// NewSet adds the patterns of some rules to the tables that a run is scanned with.
// objectFiles are the globs for an object condition that has no files of its own.
func NewSet(sources []*rules.Rule, tables *pattern.Tables, objectFiles []string) *Set {
	s := &Set{tables: tables, objectFiles: objectFiles}
	for i, source := range sources {
		r := &rule{Rule: source, index: i}
		if source.When.Job != "" {
			r.job = pattern.New(source.When.Job)
		}
		r.match = s.compileNode(&source.Match, &node{rule: r})
		s.rules = append(s.rules, r)
	}
	s.leavesOf = make([][]*node, tables.Lines.Len())
	for _, n := range s.slots {
		if n.op == opLine {
			s.leavesOf[n.pattern] = append(s.leavesOf[n.pattern], n)
		}
	}
	return s
}

// Has reports whether a rule has an id.
func (s *Set) Has(id string) bool {
	return slices.ContainsFunc(s.rules, func(r *rule) bool { return r.ID == id })
}

// A rule is a rules.Rule made ready to evaluate.
type rule struct {
	*rules.Rule
	index  int // in layer order
	job    pattern.Regexp
	match  *node
	leaves []*node
}

// Excuses reports whether the rule takes a failure off its author's hands. Such
// a rule needs better evidence than one that blames the code or the product.
func (r *rule) Excuses() bool {
	return r.Retest || r.Class == rules.Infra || r.Class == rules.Flake
}

func (r *rule) blamesCode() bool { return r.Class == rules.Code && !r.Retest }

// RollbackSpecific reports whether the rule requires the rollback phase.
func (r *rule) RollbackSpecific() bool {
	return slices.Equal(r.When.Phases, []rules.Phase{rules.PhaseRollback})
}

func (r *rule) dependsOnHistory() bool {
	return r.When.Versions != (rules.VersionRange{}) || r.Fixed.Version != (rules.Version{}) ||
		slices.ContainsFunc(r.leaves, func(n *node) bool { return n.After != "" }) ||
		slices.Contains(r.When.Phases, rules.PhaseRollback) || slices.Contains(r.Tags, verdict.TagRollback)
}
