package failure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A Report is a file of test results.
type Report struct {
	Name     string
	Failed   []ReportedTest
	Forgiven []string // the names of tests whose failure did not fail the job
	Overflow bool     // more tests failed than are kept
}

// A ReportedTest is a failed test in a report, with all attempts at it.
type ReportedTest struct {
	Name, Class string
	Output      []scan.Line // the name first
	Message     int         // as in Output
	Cut         bool
}

// addReportedTests gives the failed tests of JUnit reports to the steps that
// ran them, or to the first where that is not known. It returns those that come
// from a step that did not fail: they say nothing of why another did.
func (fi *Finder) addReportedTests(steps []*Failure, reports []Report) (strays []*Failure) {
	for _, r := range reports {
		for _, step := range steps {
			step.Tests = slices.DeleteFunc(step.Tests, func(t *Failure) bool { return slices.Contains(r.Forgiven, t.Name) })
		}
	}
	for _, r := range reports {
		step := r.step(steps)
		tidies := step == nil && fi.tidySteps.Match(path.Dir(r.Name))
		for _, t := range r.Failed {
			if f := t.failure(r.Name); tidies || step == nil && r.besideLogOf(steps[0]) {
				f.Consequence = tidies || fi.restatingTests.Match(f.Name)
				strays = append(strays, f)
			} else {
				cmp.Or(step, steps[0]).addReported(f)
			}
		}
	}
	return strays
}

// step returns the step in whose log's directory a report lies, or nil.
func (r Report) step(steps []*Failure) *Failure {
	for _, step := range steps {
		for _, o := range step.Outputs {
			if o.ownLog && strings.HasPrefix(r.Name, path.Dir(o.File)+"/") {
				return step
			}
		}
	}
	return nil
}

// besideLogOf reports whether a report lies in a directory next to that of a
// step's log, where each step of a test has one.
func (r Report) besideLogOf(step *Failure) bool {
	return slices.ContainsFunc(step.Outputs, func(o *Output) bool {
		parent := path.Dir(path.Dir(o.File))
		return o.ownLog && strings.Contains(parent, "/") && strings.HasPrefix(path.Dir(r.Name), parent+"/")
	})
}

func (t ReportedTest) failure(file string) *Failure {
	f := &Failure{Name: cmp.Or(t.Name, t.Class, "unnamed test"), Kind: verdict.FailedTest, Reported: true}
	if t.Class != "" && !strings.Contains(f.Name, t.Class) {
		f.Alias = t.Class + "." + t.Name
	}
	f.Outputs = []*Output{{File: file, Lines: t.Output, Message: t.Message, Cut: t.Cut}}
	f.At = quote.Place{File: file, Index: t.Output[0].Index, Number: t.Output[0].Number, Text: f.Name}
	return f
}

// addReported adds a reported test to a step. If the step's log shows the same
// test, the two accounts become one failure.
func (f *Failure) addReported(t *Failure) {
	t.Step = f
	logged := func(same func(name string) bool) int {
		return slices.IndexFunc(f.Tests, func(l *Failure) bool { return !l.Reported && same(l.Name) })
	}
	i := logged(func(name string) bool { return name == t.Name })
	if i < 0 {
		i = logged(func(name string) bool {
			return !isSubtest(name, t.Name) && !isSubtest(t.Name, name) && outline.SameName(name, t.Name)
		})
	}
	if i < 0 {
		f.Tests = append(f.Tests, t)
		return
	}
	inLog := f.Tests[i]
	t.At, t.Consequence = inLog.At, inLog.Consequence
	t.Outputs = append(inLog.Outputs, t.Outputs...)
	f.Tests[i] = t
}
