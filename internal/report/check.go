package report

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Check is the check run that goes with a Comment. Only its Summary is Markdown.
type Check struct {
	Title, Summary string
	Annotations    []Annotation
}

// An Annotation is a failure's message on its line of the source.
type Annotation struct {
	verdict.Location
	Title, Message string
	// Certain says that the change is to blame.
	Certain bool
}

// Check returns an annotation for each line at which a job fails, unless
// that is a flake, an outage or the base branch's fault. It may have none.
func (c Comment) Check() Check {
	check := Check{Title: c.headline(), Summary: "This check never blocks merging. The comment on the pull request says what to do next."}
	for _, g := range c.groups() {
		title := Printable(g.entries()[0].name())
		for _, row := range g.rows {
			if row.Over() || row.isElsewhere() || row.Class() == rules.Flake || row.Class() == rules.Infra {
				continue
			}
			for _, a := range row.annotations() {
				a.File, a.Title, a.Message = c.Source.Changed.Resolve(a.File), title, Printable(clip.Ellipsis(a.Message, maxQuoted))
				if a.Line > 0 && a.Message != "" && !slices.ContainsFunc(check.Annotations, func(b Annotation) bool { return b.Location == a.Location }) {
					check.Annotations = append(check.Annotations, a)
				}
			}
		}
	}
	return check
}

func (r Row) annotations() (all []Annotation) {
	for _, f := range r.weighedFailures() {
		if f.Class == rules.Flake || f.Class == rules.Infra {
			continue
		}
		if f.Kind == verdict.FailedTest {
			f.Message = fmt.Sprintf("%s: %s", f.Name, f.Message)
		}
		all = append(all, Annotation{Location: f.Location, Message: f.Message, Certain: r.isChanges()})
		for _, e := range f.Errors {
			all = append(all, Annotation{Location: e.Location, Message: e.Message, Certain: r.isChanges()})
		}
	}
	return all
}
