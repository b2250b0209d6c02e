package triage

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// findings lists the causes of some failures, in their order, and then the
// other rules that hold.
func (c conclusion) findings(parts []*failure.Failure) []verdict.Finding {
	list := []verdict.Finding{}
	listed := map[*rules.Rule]bool{}
	add := func(matches, wider []match.Match, role verdict.Role) {
		for _, m := range matches {
			if !listed[m.Rule] {
				listed[m.Rule] = true
				found := c.finding(m, role)
				for _, w := range wider {
					if !m.General {
						found = found.Narrowing(c.handedOn(w, m))
					}
				}
				list = append(list, found)
			}
		}
	}
	for _, f := range parts {
		add(c.Causes(f), c.Wider(f), verdict.Cause)
	}
	add(c.Held(), nil, verdict.Seen)
	return list
}

func (c conclusion) finding(m match.Match, role verdict.Role) verdict.Finding {
	f := verdict.Finding{
		Rule: m.ID, Title: c.title(m), Class: m.Class, Role: role, Origin: origin(m.Rule),
		Issue: m.Issue, SeeAlso: m.SeeAlso, Owner: m.Owner, Advice: m.Advice,
		Tags: append([]string{}, m.Tags...), Count: c.Count(m), Evidence: []run.Line{},
		Regression: c.Regressed(m), Fixed: m.Fixed != (rules.Fix{}),
		RollbackSpecific: m.RollbackSpecific(),
	}
	if f.Title != m.Title {
		f.Generic = placeholder.ReplaceAllString(m.Title, "…")
	}
	if !c.inRollback(m) {
		f.Tags = slices.DeleteFunc(f.Tags, func(tag string) bool { return tag == verdict.TagRollback })
	}
	for _, at := range m.Evidence() {
		if line := c.quoter.Line(at); !slices.Contains(f.Evidence, line) {
			f.Evidence = append(f.Evidence, line)
		}
	}
	return f
}

// handedOn returns what a rule passes to the one that takes its place. Its lines are no evidence for
// that if they say only that something failed, or tell of some other trouble.
func (c conclusion) handedOn(wider, narrower match.Match) verdict.Finding {
	f := c.finding(wider, verdict.Cause)
	theirs, _ := wider.Cause()
	ours, _ := narrower.Cause()
	related := wider.Class == narrower.Class || slices.Contains(narrower.Symptoms, wider.ID) || theirs.File == ours.File && theirs.Index == ours.Index
	if wider.Fallback || !related {
		f.Evidence, f.Issue = nil, ""
	}
	return f
}

func origin(r *rules.Rule) string {
	switch {
	case r.Pack != "":
		return verdict.BuiltIn
	case r.Shared:
		return verdict.Operator
	}
	return filepath.Base(r.Position.File)
}

// inRollback reports whether a match is in a rollback run, with nothing to
// place it before the turn-around.
func (c conclusion) inRollback(m match.Match) bool {
	at, ok := m.Cause()
	if evidence := m.Evidence(); !ok && len(evidence) > 0 {
		at = evidence[0]
	}
	leg := c.Situation.Leg
	return leg != "" && leg != verdict.LegBefore && !c.Situation.BeforeTurn(at)
}

var placeholder = regexp.MustCompile(`\{\{\s*\w+\s*\}\}`)

// title fills in a rule's title from its evidence.
func (c conclusion) title(m match.Match) string {
	return placeholder.ReplaceAllStringFunc(m.Title, func(p string) string {
		for _, at := range m.Evidence() {
			if text := c.quoter.Capture(at.Text, at.Matched, strings.Trim(p, "{} \t")); text != "" {
				return text
			}
		}
		return "…"
	})
}
