package triage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxEvents bounds the events of one summary test that are judged one by one.
const maxEvents = 500

// A failure is a test, a step or the job, with the output that may explain it.
type failure struct {
	name     string
	alias    string // a test's name with its class, if a report gives one
	kind     verdict.FailureKind
	at       place // where a test's failure is announced
	passages []*passage
	step     *failure   // the step in which a test ran; may be nil
	tests    []*failure // those that failed in a step
	events   []*failure // of a summary test, each judged apart
	event    bool
	reported bool // it comes from a JUnit report

	// consequence says that it follows from another failure. A wrapper does so
	// unless it turns out to have an error of its own.
	consequence, wrapper bool
	// unread stands for failures that were not kept, which nothing explains.
	unread bool

	causes []candidate // the rules that explain it, the leading one first
	class  rules.Class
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
		a.failures = append(a.failures, &failure{name: "further failures", kind: verdict.FailedJob, unread: true})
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

// splitEvents gives a summary test one failure for each distinct event.
func (a *analysis) splitEvents(f *failure) {
	i := slices.IndexFunc(a.names.summaries, func(s summary) bool { return f.kind == verdict.FailedTest && s.test().MatchString(f.name) })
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
			e := &failure{name: f.name, alias: f.alias, kind: verdict.FailedTest, at: f.at, step: f.step, event: true}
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
		f.events = append(f.events, &failure{name: f.name, kind: verdict.FailedTest, at: f.at, event: true, unread: true})
	}
}

// subjects returns the failures of which rules are asked, one at a time. A run
// with none has a blank one, since a rule may still be seen.
func (a *analysis) subjects() []*failure {
	if len(a.failures) == 0 {
		return []*failure{{kind: verdict.FailedJob}}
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
