package triage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// addCause gives a verdict the line to read first and the excerpt, for the
// failure that decides its class.
func (c conclusion) addCause(ctx context.Context, v *verdict.Verdict, lead *failure.Failure) error {
	known := c.knownCause(lead)
	file, lines, err := c.candidateLines(ctx, lead, known)
	if err != nil {
		return err
	}
	at := cause.Locate(lines)
	if known != nil {
		line := c.quoter.Line(*known)
		v.Cause = &line
		if known.File == file {
			at = slices.IndexFunc(lines, func(l cause.Line) bool { return l.Index == known.Index })
		}
		if at < 0 && known.Number > 0 {
			v.Excerpt = append(v.Excerpt, line)
		}
	}
	if at < 0 {
		if fallback := c.lastResort(lead); v.Cause == nil && fallback != nil {
			line := c.quoter.Line(*fallback)
			v.Cause = &line
		}
		return nil
	}
	for _, i := range cause.Excerpt(lines, at) {
		line := c.quoter.Line(quote.Place{File: file, Number: lines[i].Number, Text: lines[i].Text})
		switch {
		case i == at && v.Cause == nil:
			v.Cause = &line
		case i == at:
			line = *v.Cause
		}
		v.Excerpt = append(v.Excerpt, line)
	}
	return nil
}

// knownCause returns the line that a rule names for a failure, or nil. A fallback,
// or a rule that hits a summary or a heading, knows only that something failed.
func (c conclusion) knownCause(f *failure.Failure) *quote.Place {
	at, ok := c.ruleCause(f)
	if !ok || !c.Causes(f)[0].Excuses() && vague(f, at) || c.Causes(f)[0].Fallback && !c.leadsWithAnExcuse(f) {
		return nil
	}
	return &at
}

// leadsWithAnExcuse reports whether a step that is put down to the code would be
// quoted by the line of an outage, which did not explain it.
func (c conclusion) leadsWithAnExcuse(f *failure.Failure) bool {
	out := mainOutput(f, nil)
	if f.IsTest() || c.Class(f) != rules.Code || out == nil {
		return false
	}
	excuses := slices.DeleteFunc(c.Held(), func(m match.Match) bool { return !m.Excuses() })
	if len(excuses) == 0 {
		return false
	}
	first := cause.Locate(c.ownLines(f, out))
	return first >= 0 && slices.ContainsFunc(excuses, func(m match.Match) bool {
		return slices.ContainsFunc(m.Evidence(), func(hit quote.Place) bool { return out.Position(hit) == first })
	})
}

// vague reports whether a line of a failure only says that there are errors, or where.
func vague(f *failure.Failure, at quote.Place) bool {
	for _, out := range f.Outputs {
		if i := out.Position(at); i >= 0 {
			return out.Kinds[i].Has(cause.Echo | cause.Heading | cause.Trace)
		}
	}
	return false
}

// lastResort returns what there is to read of a failure that has no output.
func (c conclusion) lastResort(f *failure.Failure) *quote.Place {
	if at, ok := c.ruleCause(f); ok {
		return &at
	}
	if status, _, _ := strings.Cut(strings.TrimSpace(c.run.Status), "\n"); status != "" {
		return &quote.Place{Text: status}
	}
	return nil
}

// candidateLines returns the lines among which a failure's cause is sought, all of one
// file. A test in a log is seen together with the step that ran it.
func (c conclusion) candidateLines(ctx context.Context, f *failure.Failure, known *quote.Place) (string, []cause.Line, error) {
	out := mainOutput(f, known)
	if out == nil {
		return "", nil, nil
	}
	if logs := c.own.logs; len(logs) > 0 && logs[0].Name == out.File && len(logs[0].End) > 0 && !f.IsTest() {
		// No step is marked as failed, so the last one is only a guess.
		kinds, err := c.clues.Classify(ctx, logs[0].End)
		return out.File, cause.NewLines(logs[0].End, kinds, cause.OfStep), err
	}
	lines := c.ownLines(f, out)
	if f.Step != nil {
		for _, around := range f.Step.Outputs {
			if around.File == out.File && around.InLog() {
				lines = append(lines, linesAround(around)...)
			}
		}
		slices.SortStableFunc(lines, func(x, y cause.Line) int { return cmp.Compare(x.Index, y.Index) })
		lines = slices.CompactFunc(lines, func(x, y cause.Line) bool { return x.Index == y.Index })
	}
	return out.File, append(lines, c.laterSteps(out.File, lines)...), nil
}

// linesAround returns a step's output as the setting of one of its tests, whose
// cause is not what another test printed.
func linesAround(step *failure.Output) []cause.Line {
	lines := cause.NewLines(step.Lines, step.Kinds, cause.OfStep)
	for i := range lines {
		if step.Owner(i) == failure.OfTest {
			lines[i].Kinds |= cause.Trace
		}
	}
	return lines
}

// ownLines returns a failure's output, marked for choosing its cause. In a step,
// the line that a last resort hit is at least an error, whatever its wording.
func (c conclusion) ownLines(f *failure.Failure, out *failure.Output) []cause.Line {
	lines := f.MarkedLines(out)
	if hit, ok := c.ruleCause(f); ok && !f.IsTest() && c.Causes(f)[0].LastResort && out.Position(hit) >= 0 {
		lines[out.Position(hit)].Kinds |= cause.Error
	}
	return lines
}

// laterSteps returns the output of the steps that failed in their own right
// after some lines of a file.
func (c conclusion) laterSteps(file string, after []cause.Line) (lines []cause.Line) {
	for _, f := range c.Failures {
		if f.IsTest() || c.IsConsequence(f) && !f.Wrapper || len(f.Outputs) == 0 || len(after) == 0 {
			continue
		}
		if out := f.Outputs[0]; out.File == file && out.From > after[len(after)-1].Index {
			lines = append(lines, cause.NewLines(out.Lines, out.Kinds, cause.OfOtherStep)...)
		}
	}
	return lines
}

// mainOutput returns the output that holds a known cause, or else the first
// that says more than a test's name.
func mainOutput(f *failure.Failure, known *quote.Place) *failure.Output {
	if len(f.Outputs) == 0 {
		return nil
	}
	i := slices.IndexFunc(f.Outputs, func(out *failure.Output) bool { return known != nil && out.Position(*known) >= 0 })
	if i < 0 {
		i = slices.IndexFunc(f.Outputs, func(out *failure.Output) bool { return len(out.Lines) > 1 })
	}
	return f.Outputs[max(0, i)]
}
