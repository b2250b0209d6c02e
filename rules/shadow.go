package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
)

// maxShadowWork ends the search for shadowed rules, which compares every pair,
// after a few tenths of a second: enough for some hundreds of rules.
const maxShadowWork = 2_000_000

// lintShadows warns of a rule that never decides a verdict, because another
// holds whenever it does and goes first. General rules take no part: any other
// rule overrules them, and among themselves the order depends on the run.
func (f *file) lintShadows(earlier []*file) {
	rivals := slices.DeleteFunc(liveRules(append(slices.Clip(earlier), f)), func(r *Rule) bool {
		return r.General || r.Observe || r.Class == ""
	})
	s := shadows{lines: map[Pattern]lineFacts{}}
	for i, r := range rivals {
		if r.Position.File != f.source.Name || len(r.Symptoms) > 0 || r.WholeJob {
			continue
		}
		for j, rival := range rivals {
			if s.work++; s.work > maxShadowWork || len(f.problems) >= maxWarnings {
				return
			}
			if i != j && rival.goesBefore(r, j < i) && rival.When.covers(r.When) && s.covers(&rival.Match, &r.Match) {
				f.warnf(r.Position, `rule %q is shadowed by %q at %v, which matches whenever it does and goes first; narrow that rule, or give it "fallback: true"`,
					r.ID, rival.ID, rival.Position)
				break
			}
		}
	}
}

// goesBefore mirrors the order in which the judge prefers two rules that hit
// one failure. It says no where that depends on the run.
func (r *Rule) goesBefore(other *Rule, earlier bool) bool {
	bySeriousness := []Class{Code, Product, Flake, Infra}
	switch {
	case r.Fallback != other.Fallback:
		return other.Fallback
	case r.Class != other.Class:
		return slices.Index(bySeriousness, r.Class) < slices.Index(bySeriousness, other.Class)
	case (r.Issue == "") != (other.Issue == ""):
		return other.Issue == ""
	case r.Retest != other.Retest:
		return other.Retest
	}
	return earlier
}

// covers reports whether w allows every run that other does.
func (w When) covers(other When) bool {
	outside := func(p Phase) bool { return !slices.Contains(w.Phases, p) }
	return (w.Job == "" || w.Job == other.Job) &&
		(len(w.Phases) == 0 || len(other.Phases) > 0 && !slices.ContainsFunc(other.Phases, outside)) &&
		(w.Versions == VersionRange{} || w.Versions == other.Versions) &&
		(w.Until.IsZero() || !other.Until.IsZero() && !w.Until.Before(other.Until))
}

type shadows struct {
	lines map[Pattern]lineFacts
	work  int
}

// covers reports whether wide is sure to hold when narrow does.
func (s *shadows) covers(wide, narrow *Condition) bool {
	if s.work++; s.work > maxShadowWork || !slices.Equal(wide.Files, narrow.Files) || wide.Archive != narrow.Archive || wide.After != "" || wide.WithinTime > 0 || wide.CauseLine {
		return false
	}
	coversPart := func(part Condition) bool { return s.covers(wide, &part) }
	partCovers := func(part Condition) bool { return s.covers(&part, narrow) }
	switch {
	case len(narrow.anyOf()) > 0:
		return every(narrow.anyOf(), coversPart)
	case len(wide.anyOf()) > 0 && wide.MinCount <= 1:
		return slices.ContainsFunc(wide.anyOf(), partCovers)
	case wide.Sequence != nil || wide.Within > 0:
		alike := func(a, b Condition) bool { return s.covers(&a, &b) }
		return wide.Within == narrow.Within && wide.Adjacent == narrow.Adjacent &&
			slices.EqualFunc(wide.Sequence, narrow.Sequence, alike) && slices.EqualFunc(wide.All, narrow.All, alike)
	case len(wide.All) > 0:
		return every(wide.All, partCovers)
	case narrow.All != nil || narrow.Sequence != nil:
		// A rule that names the test is the more precise, and wins.
		namesTest := wide.Test == "" && wide.Step == "" && slices.ContainsFunc(narrow.All, func(c Condition) bool { return c.Test != "" || c.Step != "" })
		return !namesTest && (slices.ContainsFunc(narrow.All, coversPart) || slices.ContainsFunc(narrow.Sequence, coversPart))
	case wide.Not != nil || narrow.Not != nil:
		return wide.Not != nil && narrow.Not != nil && s.covers(narrow.Not, wide.Not)
	case wide.MinCount > max(narrow.MinCount, 1):
		return false
	case wide.linePattern() != "" && narrow.linePattern() != "":
		return s.coversLine(wide.linePattern(), narrow.linePattern())
	}
	// A pattern that was refused is empty, and nothing covers it.
	return wide.pattern() != "" && narrow.pattern() != "" && wide.Output == narrow.Output && wide.Test == narrow.Test && wide.Step == narrow.Step && wide.Status == narrow.Status && wide.Script == narrow.Script
}

func every(conditions []Condition, holds func(Condition) bool) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool { return !holds(c) })
}

// lineFacts is what is known of the lines that a pattern matches.
type lineFacts struct {
	required []string       // text that each of them has
	anywhere *regexp.Regexp // the pattern, unless it depends on what surrounds its match
}

// stepsPerWork scales the cost of a match, which is at worst the product of two lengths.
const stepsPerWork = 512

func (s *shadows) coversLine(wide, narrow Pattern) bool {
	re := s.facts(wide).anywhere
	s.work += len(wide) * len(narrow) / stepsPerWork
	return wide == narrow || re != nil && slices.ContainsFunc(s.facts(narrow).required, re.MatchString)
}

func (s *shadows) facts(p Pattern) lineFacts {
	facts, known := s.lines[p]
	if known {
		return facts
	}
	if re, err := syntax.Parse(string(p), syntax.Perl); err == nil {
		if facts.required = requiredText(re); !isAnchored(re) {
			facts.anywhere = regexp.MustCompile(string(p))
		}
	}
	s.lines[p] = facts
	return facts
}

func isAnchored(re *syntax.Regexp) bool {
	return re.Op >= syntax.OpBeginLine && re.Op <= syntax.OpNoWordBoundary || slices.ContainsFunc(re.Sub, isAnchored)
}

// requiredText returns literal text that every match of re has.
func requiredText(re *syntax.Regexp) []string {
	var texts []string
	switch {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		return []string{string(re.Rune)}
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture, re.Op == syntax.OpPlus:
		for _, sub := range re.Sub {
			texts = append(texts, requiredText(sub)...)
		}
	}
	return texts
}
