package triage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// listFailures describes each failure once, the consequences last.
func (c conclusion) listFailures() []verdict.Failure {
	var own, consequences []verdict.Failure
	seen := map[verdict.TestID][]*verdict.Failure{}
	for _, f := range c.Failures {
		item := c.describe(f)
		if slices.ContainsFunc(seen[item.TestID()], func(g *verdict.Failure) bool { return sameFailure(g, &item) }) {
			continue
		}
		seen[item.TestID()] = append(seen[item.TestID()], &item)
		switch {
		case !item.Consequence:
			own = append(own, item)
		case f.Kind != verdict.FailedJob:
			consequences = append(consequences, item)
		}
	}
	return append(own, consequences...)
}

// sameFailure reports whether two failures of one name differ only in where they were read.
func sameFailure(f, g *verdict.Failure) bool {
	return f.Kind == g.Kind && f.Rule == g.Rule && f.Consequence == g.Consequence &&
		f.Message == g.Message && f.Location == g.Location && f.Retest == g.Retest &&
		slices.EqualFunc(f.Errors, g.Errors, func(x, y verdict.Diagnostic) bool { return x.Message == y.Message })
}

func (c conclusion) describe(f *failure.Failure) verdict.Failure {
	part := c.Gravest(f.Parts())
	item := verdict.Failure{
		Name: c.quoter.Name(cmp.Or(f.Name, c.run.Job, "the job")), Suite: c.quoter.Name(f.Suite),
		Kind: f.Kind, Class: c.Class(part), Consequence: c.IsConsequence(f),
	}
	if causes := c.Causes(part); len(causes) > 0 {
		item.Rule = causes[0].ID
	}
	if item.Consequence {
		return item
	}
	m := c.message(part)
	item.Message, item.Fingerprint = strings.TrimSpace(c.quoter.Text(m.body(), m.Matched)), c.fingerprintOf(part, m)
	item.Location, item.Log = c.quotable(c.locate(part, m)), c.logPlace(m.Place)
	item.Errors, item.Retest = c.diagnostics(f), c.permission(f)
	return item
}

// quotable drops a location that would be masked or clipped, and so be no path.
func (c conclusion) quotable(at verdict.Location) verdict.Location {
	if at.File != c.quoter.Name(at.File) {
		return verdict.Location{}
	}
	return at
}

func (c conclusion) logPlace(at quote.Place) verdict.LogPlace {
	line := c.quoter.Line(at)
	return verdict.LogPlace{File: line.File, Line: line.Number, URL: line.URL}
}

// permission returns what the rules say about retesting a failure. A general
// rule or a fallback was not written for it, and leaves the question open.
func (c conclusion) permission(f *failure.Failure) verdict.Permission {
	permission := verdict.RetestAsked
	for _, part := range f.Parts() {
		if len(c.Causes(part)) == 0 {
			permission = verdict.RetestOpen
		}
		for _, m := range c.Causes(part) {
			switch {
			case c.Regressed(m), !m.Retest && !m.General && !m.Fallback:
				return verdict.RetestForbidden
			case !m.Retest:
				permission = verdict.RetestOpen
			}
		}
	}
	return permission
}

// A message is the one line that says what went wrong with a failure.
type message struct {
	quote.Place
	out *failure.Output // nil if the line is in none of the failure's own
	at  int             // its position there
}

func (m message) body() string {
	_, body := scan.SplitPrefix(m.Text)
	return strings.TrimPrefix(body, "##[error]")
}

// message returns the line that a rule knows, or else the most telling of the failure's own.
func (c conclusion) message(f *failure.Failure) message {
	if _, found := c.messages[f]; !found {
		c.messages[f] = c.findMessage(f)
	}
	return c.messages[f]
}

func (c conclusion) findMessage(f *failure.Failure) message {
	known := c.knownCause(f)
	out := mainOutput(f, known)
	if known != nil && (out == nil || out.Position(*known) < 0) {
		return message{Place: *known}
	}
	if known != nil {
		return message{*known, out, out.Position(*known)}
	}
	if out != nil {
		if at := cause.Locate(c.ownLines(f, out)); at >= 0 {
			return message{out.Place(at), out, at}
		}
	}
	return message{Place: *cmp.Or(c.lastResort(f), new(quote.Place))}
}

// locate finds a failure's place in the source. An outage has none, unless it broke a test.
func (c conclusion) locate(f *failure.Failure, m message) verdict.Location {
	if m.out == nil || !f.IsTest() && (c.Class(f) == rules.Infra || m.out.Kinds[m.at].Has(cause.Exit|cause.Timeout)) {
		return c.locations.Own(f.Source, f.Suite)
	}
	from, to := 0, len(m.out.Lines)
	if f.Kind == verdict.FailedStep || f.Kind == verdict.FailedJob {
		from, to = cause.ReportAround(m.out.Kinds, m.at)
	}
	// A line that only passes a step's failure on names the makefile or the wrapper that ran the command.
	skipped := cause.Exit
	if !f.IsTest() {
		skipped |= cause.Echo
	}
	lines, at := make([]string, 0, to-from), 0
	for i := from; i < to; i++ {
		if i == m.at {
			at = len(lines)
		}
		if i > m.at && !f.IsTest() && m.out.Kinds[i].Has(cause.Cleanup) {
			break
		}
		if i == m.at || m.out.Streams[i] == m.out.Streams[m.at] && m.out.Owner(i) != failure.OfTest && !m.out.Kinds[i].Has(skipped) {
			lines = append(append(lines, m.out.Lines[i].Text), m.out.Lines[i].Hidden...)
		}
	}
	return cmp.Or(c.locations.Find(lines, at, f.Suite), c.locations.Own(f.Source, f.Suite))
}
