package triage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// addCause gives a verdict the line to read first and the excerpt, for the
// failure that decides its class. A rule that knows the failure names the line;
// a fallback, or a rule that hits a mere echo, knows only that something failed.
func (a *analysis) addCause(ctx context.Context, v *verdict.Verdict, lead *failure) error {
	var known *place
	if len(lead.causes) > 0 && !lead.causes[0].Fallback {
		known = lead.causes[0].cause
	}
	if known != nil && !lead.causes[0].excuses() && lead.echoes(*known) {
		known = nil
	}
	file, lines, err := a.scene(ctx, lead, known)
	if err != nil {
		return err
	}
	at := cause.Locate(lines)
	if known != nil {
		line := a.quote(*known)
		v.Cause = &line
		if known.file == file {
			at = slices.IndexFunc(lines, func(l cause.Line) bool { return l.Index == known.index })
		}
		if at < 0 && known.number > 0 {
			v.Excerpt = append(v.Excerpt, line)
		}
	}
	if at < 0 {
		if fallback := a.lastResort(lead); v.Cause == nil && fallback != nil {
			line := a.quote(*fallback)
			v.Cause = &line
		}
		return nil
	}
	for _, i := range cause.Excerpt(lines, at) {
		line := a.quote(place{file: file, number: lines[i].Number, text: lines[i].Text})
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

// echoes reports whether a line of a failure only says that there are errors.
func (f *failure) echoes(at place) bool {
	for _, p := range f.passages {
		if i := p.position(at); i >= 0 {
			return p.kinds[i].Has(cause.Echo)
		}
	}
	return false
}

// lastResort returns what there is to read of a failure that has no output.
func (a *analysis) lastResort(f *failure) *place {
	if len(f.causes) > 0 && f.causes[0].cause != nil {
		return f.causes[0].cause
	}
	if status, _, _ := strings.Cut(strings.TrimSpace(a.run.Status), "\n"); status != "" {
		return &place{text: status}
	}
	return nil
}

// scene returns the lines among which a failure's cause is sought, all of one
// file. A test in a log is seen together with the step that ran it.
func (a *analysis) scene(ctx context.Context, f *failure, known *place) (string, []cause.Line, error) {
	p := mainPassage(f, known)
	if p == nil {
		return "", nil, nil
	}
	if file, end := a.logEnd(); file == p.file && len(end) > 0 && f.kind != verdict.FailedTest {
		// No step is marked as failed, so the last one is only a guess.
		kinds, err := a.clues.Classify(ctx, end)
		return file, sceneLines(end, kinds, cause.OfStep), err
	}
	lines := sceneLines(p.lines, p.kinds, cause.OfStep)
	if f.kind == verdict.FailedTest && len(p.lines) > 1 {
		lines = testLines(f, p)
	}
	if f.step != nil {
		for _, around := range f.step.passages {
			if around.file == p.file && around.log != nil {
				lines = append(lines, sceneLines(around.lines, around.kinds, cause.OfStep)...)
			}
		}
		slices.SortStableFunc(lines, func(x, y cause.Line) int { return cmp.Compare(x.Index, y.Index) })
		lines = slices.CompactFunc(lines, func(x, y cause.Line) bool { return x.Index == y.Index })
	}
	return p.file, append(lines, a.laterSteps(p.file, lines)...), nil
}

// testLines returns a test's output. The line that names the test says less
// than the message after it, and what a report calls the failure says more than
// what the test printed on its way there.
func testLines(f *failure, p *passage) []cause.Line {
	lines := sceneLines(p.lines, p.kinds, cause.OfTest)
	for i := range lines {
		switch l := &lines[i]; {
		case p.file == f.at.file && l.Index == f.at.index, p.message > 0 && i == 0:
			l.Kinds = cause.Hint
		case p.message > 0 && i == 1:
			l.Kinds |= cause.Error
		case p.message > 0 && i > p.message:
			l.Part = cause.OfStep
		}
	}
	return lines
}

// laterSteps returns the output of the steps that failed in their own right
// after some lines of a file.
func (a *analysis) laterSteps(file string, after []cause.Line) (lines []cause.Line) {
	for _, f := range a.failures {
		if f.kind == verdict.FailedTest || f.consequence && !f.wrapper || len(f.passages) == 0 || len(after) == 0 {
			continue
		}
		if p := f.passages[0]; p.file == file && p.from > after[len(after)-1].Index {
			lines = append(lines, sceneLines(p.lines, p.kinds, cause.OfOtherStep)...)
		}
	}
	return lines
}

// mainPassage returns the passage that holds a known cause, or else the first
// that says more than a test's name.
func mainPassage(f *failure, known *place) *passage {
	if len(f.passages) == 0 {
		return nil
	}
	i := slices.IndexFunc(f.passages, func(p *passage) bool { return known != nil && p.position(*known) >= 0 })
	if i < 0 {
		i = slices.IndexFunc(f.passages, func(p *passage) bool { return len(p.lines) > 1 })
	}
	return f.passages[max(0, i)]
}

func sceneLines(lines []scan.Line, kinds []cause.Kinds, part cause.Part) []cause.Line {
	scene := make([]cause.Line, len(lines))
	for i, l := range lines {
		scene[i] = cause.Line{Index: l.Index, Number: l.Number, Text: l.Text, Kinds: kinds[i], Part: part}
	}
	return scene
}
