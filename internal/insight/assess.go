package insight

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxComebacks is how often a failure may come back on one commit. Twice is no
// longer bad luck.
const maxComebacks = 2

// An assessment is all that the facts say of one failure.
type assessment struct {
	verdict.Failure
	index     int // in the verdict's failures
	history   verdict.History
	objection string // why it must not be retested, whatever else speaks for that
}

// assess goes through the failures that are no consequence.
func assess(v *verdict.Verdict, facts verdict.Facts) []assessment {
	count := len(v.Sightings())
	if count > verdict.MaxWeighed {
		facts.Earlier, facts.Searched = nil, false
	}
	past := sortPast(facts)
	var all []assessment
	for i, f := range v.Failures {
		if f.Consequence {
			continue
		}
		a := assessFailure(v, f, count == 1, facts, past)
		a.index = i
		all = append(all, a)
	}
	return all
}

// isStatic reports whether a failure is a compile, lint or conflict error.
func isStatic(v *verdict.Verdict, f verdict.Failure) bool {
	return slices.ContainsFunc(v.Findings, func(found verdict.Finding) bool { return found.Rule == f.Rule && found.IsStatic() })
}

func assessFailure(v *verdict.Verdict, f verdict.Failure, alone bool, facts verdict.Facts, past past) assessment {
	s, static := v.Sighting(f), isStatic(v, f)
	same := past.tally(func(r verdict.PastRun) bool { return hasAlike(r.Failures, s) }, !static)
	base := compareWithBase(f, facts)
	if len(base.added) > 0 {
		f.Message, f.Location, f.Log = base.added[0].Message, base.added[0].Location, base.added[0].Log
	}
	h := verdict.History{
		Record: same.Record, Base: base.OnBase, CameBack: past.comebacks(s), Mark: past.markOf(s, facts),
		New:           facts.Searched && s.Fingerprint != "" && same.Seen == 0 && !base.hasAll(),
		InChangedFile: inChangedFile(f, base, facts.Changed), Rollback: facts.Rollbacks.Specific(f),
	}
	if evidence, record := past.evidence(s, same, static, alone); evidence != "" {
		h.Evidence, h.Record, h.Cause = evidence, record, s.Cause(evidence, facts.Run.Job)
	}
	if h.Mark != nil && h.Mark.Excuses() {
		h.Cause = s.Cause(verdict.SameFailure, facts.Run.Job)
	}
	h.Blame = blame(f, h, static, past.passedHere)

	a := assessment{Failure: f, history: h}
	switch {
	case h.Mark != nil && !h.Mark.Excuses():
		a.objection = fmt.Sprintf("%s marked this failure as %s", h.Mark.By, h.Mark.Class)
	case f.Retest != verdict.RetestOpen || h.Cause == "":
		a.history.Cause = ""
	case h.CameBack >= maxComebacks:
		a.objection = "the same failure has come back twice on this commit"
	case base.persists && h.Mark == nil:
		a.objection = fmt.Sprintf("%s keeps failing in the same way", facts.Run.Branch)
	case h.Blame == verdict.BlameChange:
		a.objection = "the failure is new, and points to the change"
	}
	return a
}

func blame(f verdict.Failure, h verdict.History, static, passedHere bool) verdict.Blame {
	onBase := h.Base != nil && h.Base.Added == 0
	marked, persistent := h.Mark != nil, h.CameBack >= maxComebacks
	excused := f.Class == rules.Flake || f.Class == rules.Infra
	// A claim takes more than the one precedent that an experiment does.
	proven := h.Evidence == verdict.SameFailure && h.Record.Passed+h.Record.Gone > 1
	switch {
	case onBase, !marked && excused, !persistent && (marked && h.Mark.Excuses() || !marked && proven):
		return verdict.BlameElsewhere
	case passedHere, h.Evidence == verdict.SameFailure, marked && h.Mark.Class != rules.Code:
		return verdict.BlameUnsure
	case static, h.New && (h.CameBack > 0 || h.InChangedFile != nil && *h.InChangedFile):
		return verdict.BlameChange
	}
	return verdict.BlameUnsure
}

// inChangedFile looks at each of a failure's places that the base branch does not share.
func inChangedFile(f verdict.Failure, base baseComparison, changed verdict.ChangedFiles) *bool {
	errors := f.Errors
	if base.OnBase != nil {
		errors = base.added
	}
	switch {
	case changed.Has(f.Location.File), slices.ContainsFunc(errors, func(d verdict.Diagnostic) bool { return changed.Has(d.Location.File) }):
		return new(true)
	case changed.Complete && f.Location.File != "":
		return new(false)
	}
	return nil
}

// described returns the failure with its history, if there is any to tell.
func (a assessment) described() verdict.Failure {
	f, h := a.Failure, a.history
	f.History = nil
	if h.Record.Seen > 0 || h.New || h.CameBack > 0 || h.InChangedFile != nil || h.Base != nil || h.Mark != nil || h.Rollback != nil {
		f.History = &h
	}
	return f
}
