package failure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A Report is a file of test results.
type Report struct {
	Name     string
	Failed   []ReportedTest
	Forgiven []verdict.TestID // tests whose failure did not fail the job
	Unlisted int              // failures that its totals count, and that it does not list
	Overflow bool             // more tests failed than are kept
}

// A ReportedTest is a failed test in a report, with all attempts at it that failed alike.
type ReportedTest struct {
	Name, Class string
	Suite       string // its class, else the suite that it is listed in
	Source      verdict.Location
	Output      []scan.Line // the name first
	Message     int         // as in Output
	Cut         bool
}

// addReportedTests gives the failed tests of JUnit reports to the steps that
// ran them, or to the first where that is not known. It returns those that come
// from a step that did not fail: they say nothing of why another did.
func (fi *Finder) addReportedTests(steps []*Failure, reports []Report) (strays []*Failure) {
	for _, step := range steps {
		step.forgive(reports)
	}
	for _, r := range reports {
		step := r.step(steps)
		tidies := step == nil && fi.tidySteps.Match(path.Dir(r.Name))
		for _, f := range r.failures() {
			if tidies || step == nil && r.besideLogOf(steps[0]) {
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

// forgive takes out of a step the tests that reports say did not fail the job.
func (f *Failure) forgive(reports []Report) {
	var forgiven []verdict.TestID
	for _, r := range reports {
		forgiven = append(forgiven, r.Forgiven...)
	}
	f.Tests = slices.DeleteFunc(f.Tests, func(t *Failure) bool {
		i := slices.IndexFunc(forgiven, func(id verdict.TestID) bool { return id.Name == t.Name && outline.MayShareSuite(id.Suite, t.Suite) })
		if i >= 0 {
			f.forgiven = append(f.forgiven, t)
		}
		return i >= 0
	})
}

// failures returns a report's failed tests, and one more failure for any that it only counts.
func (r Report) failures() (all []*Failure) {
	for _, t := range r.Failed {
		all = append(all, t.failure(r.Name))
	}
	if r.Unlisted > 0 {
		name := english.Plural(r.Unlisted, "failure", "") + " that " + r.Name + " counts and does not list"
		all = append(all, &Failure{Name: name, Kind: verdict.FailedSuite, Reported: true, Unread: true})
	}
	return all
}

func (t ReportedTest) failure(file string) *Failure {
	f := &Failure{Name: cmp.Or(t.Name, t.Class, "unnamed test"), Suite: t.Suite, Kind: verdict.FailedTest, Reported: true, Source: t.Source}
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
		return slices.IndexFunc(f.Tests, func(l *Failure) bool {
			return !l.Reported && l.IsTest() && same(l.Name) && outline.MayShareSuite(l.Suite, t.Suite)
		})
	}
	i := logged(func(name string) bool { return name == t.Name })
	if i < 0 {
		i = logged(func(name string) bool {
			return !isSubtest(name, t.Name) && !isSubtest(t.Name, name) && outline.SameName(name, t.Name)
		})
	}
	if i < 0 || f.hasNamesake(f.Tests[i]) {
		f.Tests = append(f.Tests, t)
		return
	}
	inLog := f.Tests[i]
	t.At, t.Consequence, t.Suite = inLog.At, inLog.Consequence, cmp.Or(t.Suite, inLog.Suite)
	t.Outputs = append(inLog.Outputs, t.Outputs...)
	f.Tests[i] = t
}

// hasNamesake reports whether a step's log has two failed tests that it does not tell apart.
func (f *Failure) hasNamesake(t *Failure) bool {
	return t.Suite == "" && slices.ContainsFunc(f.Tests, func(other *Failure) bool { return other != t && !other.Reported && other.Name == t.Name })
}
