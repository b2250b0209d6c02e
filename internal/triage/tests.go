package triage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/verdict"
)

// addReportedTests gives the failed tests of JUnit reports to the steps that
// ran them, or to the first where that is not known. It returns those that come
// from a step that did not fail: they say nothing of why another did.
func (a *analysis) addReportedTests(steps []*failure) (strays []*failure) {
	for _, r := range a.reports {
		for _, step := range steps {
			step.tests = slices.DeleteFunc(step.tests, func(t *failure) bool { return slices.Contains(r.forgiven, t.name) })
		}
	}
	for _, r := range a.reports {
		step := r.step(steps)
		tidies := step == nil && a.names.tidySteps.match(path.Dir(r.name))
		for _, t := range r.failed {
			if f := t.failure(r.name); tidies || step == nil && r.besideLogOf(steps[0]) {
				f.consequence = tidies || a.names.restatingTests.match(f.name)
				strays = append(strays, f)
			} else {
				cmp.Or(step, steps[0]).addReported(f)
			}
		}
	}
	return strays
}

// step returns the step in whose log's directory a report lies, or nil.
func (r *report) step(steps []*failure) *failure {
	for _, step := range steps {
		for _, p := range step.passages {
			if p.log != nil && p.log.Step != "" && strings.HasPrefix(r.name, path.Dir(p.file)+"/") {
				return step
			}
		}
	}
	return nil
}

// besideLogOf reports whether a report lies in a directory next to that of a
// step's log, where each step of a test has one.
func (r *report) besideLogOf(step *failure) bool {
	return slices.ContainsFunc(step.passages, func(p *passage) bool {
		parent := path.Dir(path.Dir(p.file))
		return p.log != nil && p.log.Step != "" && strings.Contains(parent, "/") && strings.HasPrefix(path.Dir(r.name), parent+"/")
	})
}

func (t reportedTest) failure(file string) *failure {
	f := &failure{name: cmp.Or(t.name, t.class, "unnamed test"), kind: verdict.FailedTest, reported: true}
	if t.class != "" && !strings.Contains(f.name, t.class) {
		f.alias = t.class + "." + t.name
	}
	f.passages = []*passage{{file: file, lines: t.output, message: t.message, cut: t.cut}}
	f.at = place{file: file, index: t.output[0].Index, number: t.output[0].Number, text: f.name}
	return f
}

// addReported adds a reported test to a step. If the step's log shows the same
// test, the two accounts become one failure.
func (f *failure) addReported(t *failure) {
	t.step = f
	logged := func(same func(name string) bool) int {
		return slices.IndexFunc(f.tests, func(l *failure) bool { return !l.reported && same(l.name) })
	}
	i := logged(func(name string) bool { return name == t.name })
	if i < 0 {
		i = logged(func(name string) bool {
			return !isSubtest(name, t.name) && !isSubtest(t.name, name) && outline.SameName(name, t.name)
		})
	}
	if i < 0 {
		f.tests = append(f.tests, t)
		return
	}
	inLog := f.tests[i]
	t.at, t.consequence = inLog.at, inLog.consequence
	t.passages = append(inLog.passages, t.passages...)
	f.tests[i] = t
}
