package draft

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxCatches bounds the kinds of other failures that a trial lists.
const maxCatches = 5

// A Trial says what else a draft would match among stored runs. Only their quoted lines
// are kept, so it may match more.
type Trial struct {
	Tried  int     `json:"tried"` // failed runs
	Others []Catch `json:"others"`
	// TakesOver counts the runs among those that failed in another way.
	TakesOver int `json:"takes_over"`
}

// A Catch is the runs of one other cause that a draft matches.
type Catch struct {
	Cause     string `json:"cause"` // a rule's title, or the cause line
	Runs      int    `json:"runs"`
	TakesOver bool   `json:"takes_over"`
}

// Tried returns the draft after a trial on some failed runs. One that takes over other failures loses its YAML.
func (d Draft) Tried(verdicts []*verdict.Verdict) Draft {
	d.Trial = &Trial{Tried: len(verdicts), Others: []Catch{}}
	if d.rule.observe || d.YAML == "" {
		return d
	}
	matcher, byCause := newMatcher(d.rule), map[string]*Catch{}
	for _, v := range verdicts {
		matches, onCause := matcher.try(v)
		if !matches || d.isAlike(v) {
			continue
		}
		lead, explained := v.Lead()
		key, cause := lead.Rule, lead.Title
		if !explained && v.Cause != nil {
			key, cause = signature.Fingerprint(v.Cause.Text), v.Cause.Text
		}
		catch := cmp.Or(byCause[key], &Catch{Cause: cause})
		byCause[key] = catch
		catch.Runs++
		// Another wording of the same line, which no other rule knows, is what a draft is generalised for.
		if !onCause || explained && lead.Rule != d.lead {
			catch.TakesOver = true
			d.Trial.TakesOver++
		}
	}
	for _, catch := range byCause {
		d.Trial.Others = append(d.Trial.Others, *catch)
	}
	slices.SortFunc(d.Trial.Others, func(a, b Catch) int { return cmp.Or(b.Runs-a.Runs, cmp.Compare(a.Cause, b.Cause)) })
	if d.Trial.Others = d.Trial.Others[:min(len(d.Trial.Others), maxCatches)]; d.Trial.TakesOver > 0 {
		d.YAML = ""
	}
	return d
}

// isAlike reports whether a run has the failure that the draft was made from, and is no better explained.
func (d Draft) isAlike(v *verdict.Verdict) bool {
	lead, _ := v.Lead()
	sameCause := v.Cause != nil && signature.Fingerprint(v.Cause.Text) == d.cause
	return sameCause && (lead.Rule == d.lead || v.Class == rules.Unknown || lead.Origin != verdict.BuiltIn)
}

// A matcher tries a draft's patterns on what a verdict keeps. Each may be nil.
type matcher struct{ job, test, line *regexp.Regexp }

func newMatcher(r rule) (m matcher) {
	if r.rollback {
		m.job = regexp.MustCompile(rollbackJobs)
	}
	for _, c := range r.match {
		if c.key == "test" {
			m.test = regexp.MustCompile(c.pattern) // the draft has been checked
		} else if m.line == nil { // any second one is of a file that was not stored
			m.line = regexp.MustCompile(c.pattern)
		}
	}
	return m
}

// try reports whether a run matches, and whether by the very line that says why it failed.
func (m matcher) try(v *verdict.Verdict) (matches, onCause bool) {
	if m.job != nil && !m.job.MatchString(v.Job) {
		return false, false
	}
	failures := slices.DeleteFunc(slices.Clone(v.Failures), func(f verdict.Failure) bool {
		return f.Consequence || m.test != nil && !m.test.MatchString(f.Name)
	})
	if len(failures) == 0 || m.line == nil {
		return len(failures) > 0, true
	}
	onCause = v.Cause != nil && m.line.MatchString(v.Cause.Text) || slices.ContainsFunc(failures, func(f verdict.Failure) bool { return m.line.MatchString(f.Message) })
	return onCause || slices.ContainsFunc(v.Quoted(), func(l run.Line) bool { return m.line.MatchString(l.Text) }), onCause
}
