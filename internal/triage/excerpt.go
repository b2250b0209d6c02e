package triage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/scan"
)

// addCause gives a verdict the line to read first and the excerpt, for the
// failure that decides its class. A rule that knows the failure names the line;
// a fallback knows only that something failed.
func (a *analysis) addCause(ctx context.Context, v *Verdict, lead *failure) error {
	var known *place
	if len(lead.causes) > 0 && !lead.causes[0].Fallback {
		known = lead.causes[0].cause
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
	if file, end := a.logEnd(); file == p.file && len(end) > 0 && f.kind != FailedTest {
		// No step is marked as failed, so the last one is only a guess.
		kinds, err := a.clues.Classify(ctx, end)
		return file, sceneLines(end, kinds, false), err
	}
	lines := sceneLines(p.lines, p.kinds, f.kind == FailedTest)
	if f.step != nil {
		for _, around := range f.step.passages {
			if around.file == p.file && around.log != nil {
				lines = append(lines, sceneLines(around.lines, around.kinds, false)...)
			}
		}
		slices.SortStableFunc(lines, func(x, y cause.Line) int { return cmp.Compare(x.Index, y.Index) })
		lines = slices.CompactFunc(lines, func(x, y cause.Line) bool { return x.Index == y.Index })
	}
	return p.file, lines, nil
}

// mainPassage returns the passage that holds a known cause, or else the first
// that says more than a test's name.
func mainPassage(f *failure, known *place) *passage {
	if len(f.passages) == 0 {
		return nil
	}
	holdsCause := func(p *passage) bool {
		return known != nil && p.file == known.file && slices.ContainsFunc(p.lines, func(l scan.Line) bool { return l.Index == known.index })
	}
	i := slices.IndexFunc(f.passages, holdsCause)
	if i < 0 {
		i = slices.IndexFunc(f.passages, func(p *passage) bool { return len(p.lines) > 1 })
	}
	return f.passages[max(0, i)]
}

func sceneLines(lines []scan.Line, kinds []cause.Kinds, inTest bool) []cause.Line {
	scene := make([]cause.Line, len(lines))
	for i, l := range lines {
		scene[i] = cause.Line{Index: l.Index, Number: l.Number, Text: l.Text, Kinds: kinds[i], InTest: inTest}
	}
	return scene
}
