package triage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// maxEvents bounds the events of one summary test that are judged one by one.
const maxEvents = 500

// A failure is a test, a step or the job, with the output that may explain it.
type failure struct {
	name     string
	alias    string // a test's name with its class, if a report gives one
	kind     FailureKind
	at       place // where a test's failure is announced
	passages []*passage
	step     *failure   // the step in which a test ran; may be nil
	tests    []*failure // those that failed in a step
	events   []*failure // of a summary test, each judged apart
	event    bool

	// consequence says that it follows from another failure. A wrapper does so
	// unless it turns out to have an error of its own.
	consequence, wrapper bool
	// unread stands for failures that were not kept, which nothing explains.
	unread bool

	causes []candidate // the rules that explain it, the leading one first
	class  rules.Class
}

// names tells what a test or step is by its name.
type names struct {
	tidySteps, restatingTests expressions
	summaries                 []summary
}

type summary struct{ test, event expression }

func compileNames(layout *rules.Layout) names {
	var n names
	for _, c := range layout.Consequences {
		n.tidySteps = append(n.tidySteps, newExpressions(c.Steps...)...)
		n.restatingTests = append(n.restatingTests, newExpressions(c.Tests...)...)
	}
	for _, s := range layout.Summaries {
		n.summaries = append(n.summaries, summary{newExpression(s.Test), newExpression(s.Event)})
	}
	return n
}

// findFailures works out what failed the job, and examines the output of each.
func (a *analysis) findFailures(ctx context.Context) error {
	if !a.failed() {
		return nil
	}
	steps := a.failedSteps()
	strays := a.addReportedTests(steps)
	for _, step := range steps {
		a.failures = append(append(a.failures, step.tests...), step)
	}
	a.failures = append(a.failures, strays...)
	a.markConsequences(steps)
	if a.overflowed() {
		a.failures = append(a.failures, &failure{name: "further failures", kind: FailedJob, unread: true})
		a.notice(notice{Notice: run.Notice{Text: "too many tests or steps failed for each to be judged", Matters: true}})
	}

	var tasks []func() error
	for _, f := range a.failures {
		a.splitEvents(f)
		for _, part := range append([]*failure{f}, f.events...) {
			for _, p := range part.passages {
				tasks = append(tasks, func() error { return a.examine(ctx, p) })
			}
		}
		if f.wrapper {
			f.markTestLines()
		}
	}
	return inParallel(tasks...)
}

func (a *analysis) overflowed() bool {
	return slices.ContainsFunc(a.logs, func(l *jobLog) bool { return l.Overflow }) ||
		slices.ContainsFunc(a.reports, func(r *report) bool { return r.overflow })
}

// addReportedTests gives the failed tests of JUnit reports to the steps that
// ran them. It returns those that belong to no failed step, as they tidy up.
func (a *analysis) addReportedTests(steps []*failure) (strays []*failure) {
	for _, r := range a.reports {
		for _, step := range steps {
			step.tests = slices.DeleteFunc(step.tests, func(t *failure) bool {
				return slices.Contains(r.forgiven, t.name) && t.at.file != r.name && t.alias == ""
			})
		}
	}
	for _, r := range a.reports {
		step := r.step(steps)
		tidies := a.names.tidySteps.match(r.directory()) && (step == nil || !a.names.tidySteps.match(step.name))
		for _, t := range r.failed {
			f := t.failure(r.name)
			switch {
			case tidies:
				f.consequence = true
				strays = append(strays, f)
			case step == nil:
				steps[0].addReported(f)
			default:
				step.addReported(f)
			}
		}
	}
	return strays
}

func (r *report) step(steps []*failure) *failure {
	for _, step := range steps {
		if slices.ContainsFunc(step.passages, func(p *passage) bool { return p.log != nil && p.log.Step != "" && r.within(p.file) }) {
			return step
		}
	}
	return nil
}

func (t reportedTest) failure(file string) *failure {
	f := &failure{name: t.name, alias: t.name, kind: FailedTest, passages: []*passage{{file: file, lines: t.output, message: t.message, cut: t.cut}}}
	if t.class != "" && !strings.Contains(t.name, t.class) {
		f.alias = t.class + "." + t.name
	}
	if f.name == "" {
		f.name = t.class
	}
	f.at = place{file: file, index: t.output[0].Index, number: t.output[0].Number, text: f.name}
	return f
}

// addReported adds a reported test to a step. If the step's log shows the same
// test, the two accounts become one failure.
func (f *failure) addReported(t *failure) {
	t.step = f
	logged := func(same func(a, b string) bool) int {
		return slices.IndexFunc(f.tests, func(l *failure) bool { return l.alias == "" && same(l.name, t.name) })
	}
	i := logged(func(a, b string) bool { return a == b })
	if i < 0 {
		i = logged(func(a, b string) bool { return !isSubtest(a, b) && !isSubtest(b, a) && outline.SameName(a, b) })
	}
	if i < 0 {
		f.tests = append(f.tests, t)
		return
	}
	t.passages = append(f.tests[i].passages, t.passages...)
	f.tests[i] = t
}

func isSubtest(name, parent string) bool {
	return len(name) > len(parent) && name[len(parent)] == '/' && strings.HasPrefix(name, parent)
}

// markConsequences finds the failures that need no explaining.
func (a *analysis) markConsequences(steps []*failure) {
	for i, step := range steps {
		tidies := i > 0 && a.names.tidySteps.match(step.name)
		step.consequence = tidies
		for _, t := range step.tests {
			restates := a.names.restatingTests.match(t.name)
			t.wrapper = t.wrapper || slices.ContainsFunc(step.tests, func(sub *failure) bool { return isSubtest(sub.name, t.name) })
			t.consequence = tidies || restates || t.wrapper
			t.wrapper = t.wrapper && !tidies && len(step.tests) > 1
			if restates && len(step.passages) == 0 && !a.names.tidySteps.match(t.name) {
				step.passages = []*passage{{file: t.at.file, lines: t.passages[len(t.passages)-1].lines}}
			}
		}
		if !tidies && slices.ContainsFunc(step.tests, func(t *failure) bool { return !t.consequence }) {
			step.consequence, step.wrapper = true, true
		}
	}
	for _, t := range a.failures {
		if t.kind == FailedTest && t.wrapper {
			t.tests = slices.DeleteFunc(slices.Clone(t.step.tests), func(other *failure) bool { return other.consequence })
		}
	}
}

// markTestLines notes which lines of a wrapper belong to the tests in it. They
// are told by their text, as a test's output may come from another file.
func (f *failure) markTestLines() {
	theirs := map[string]bool{}
	for _, t := range f.tests {
		for _, p := range t.passages {
			for _, l := range p.lines {
				theirs[strings.TrimSpace(l.Text)] = theirs[strings.TrimSpace(l.Text)] || !t.consequence
			}
		}
	}
	for _, p := range f.passages {
		p.elsewhere = make([]bool, len(p.lines))
		for i, l := range p.lines {
			p.elsewhere[i] = theirs[strings.TrimSpace(l.Text)]
		}
	}
}

// crashed reports whether a wrapper broke down outside of its failed tests.
func (f *failure) crashed() bool {
	for _, p := range f.passages {
		for i, k := range p.kinds {
			if k.Has(cause.Crash) && !k.Has(cause.Harmless|cause.Command) && !p.elsewhere[i] {
				return true
			}
		}
	}
	return false
}

// splitEvents gives a summary test one failure for each distinct event.
func (a *analysis) splitEvents(f *failure) {
	i := slices.IndexFunc(a.names.summaries, func(s summary) bool { return f.kind == FailedTest && s.test().MatchString(f.name) })
	if i < 0 {
		return
	}
	seen := map[string]bool{}
	for _, p := range f.passages {
		for _, l := range p.lines {
			text := strings.TrimSpace(l.Text)
			if seen[text] || !a.names.summaries[i].event().MatchString(text) {
				continue
			}
			seen[text] = true
			e := &failure{name: f.name, alias: f.alias, kind: FailedTest, at: f.at, step: f.step, event: true}
			f.events = append(f.events, e)
			if len(f.events) > maxEvents {
				e.unread = true
				a.notice(notice{Notice: run.Notice{Text: fmt.Sprintf("%s lists too many events for each to be judged", f.name), Matters: true}})
				return
			}
			e.passages = []*passage{{file: p.file, lines: []scan.Line{l}}}
		}
	}
	if len(f.events) > 0 && slices.ContainsFunc(f.passages, func(p *passage) bool { return p.cut }) {
		f.events = append(f.events, &failure{name: f.name, kind: FailedTest, at: f.at, event: true, unread: true})
	}
}

// subjects returns the failures of which rules are asked, one at a time. A run
// with none has a blank one, since a rule may still be seen.
func (a *analysis) subjects() []*failure {
	if len(a.failures) == 0 {
		return []*failure{{kind: FailedJob}}
	}
	var all []*failure
	for _, f := range a.failures {
		all = append(all, f.parts()...)
	}
	return all
}

// parts returns what must each be explained for a failure to be.
func (f *failure) parts() []*failure {
	if len(f.events) > 0 {
		return f.events
	}
	return []*failure{f}
}
