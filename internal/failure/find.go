package failure

import (
	"context"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxEvents bounds the events of one summary test that are judged one by one.
const maxEvents = 500

// A Finder finds failures by one layout. It is safe for concurrent use.
type Finder struct {
	tables *pattern.Tables
	clues  *cause.Clues

	tidySteps, restatingTests pattern.List
	accountLines              pattern.List
	stages, tidyStages        []string
	summaries                 []summaryTest
}

type summaryTest struct{ test, event pattern.Regexp }

// NewFinder prepares a layout. Failures' output will be scanned with the tables.
func NewFinder(layout *rules.Layout, clues *cause.Clues, tables *pattern.Tables) *Finder {
	f := &Finder{tables: tables, clues: clues}
	for _, s := range layout.Steps {
		f.accountLines = append(f.accountLines, pattern.NewList(s.Accounts...)...)
		f.stages = append(f.stages, s.Stages...)
	}
	for _, c := range layout.Consequences {
		f.tidyStages = append(f.tidyStages, c.Stages...)
		f.tidySteps = append(f.tidySteps, pattern.NewList(c.Steps...)...)
		f.restatingTests = append(f.restatingTests, pattern.NewList(c.Tests...)...)
	}
	for _, s := range layout.Summaries {
		f.summaries = append(f.summaries, summaryTest{pattern.New(s.Test), pattern.New(s.Event)})
	}
	return f
}

// Input is what has been read of a failed run.
type Input struct {
	Logs        []Log
	Reports     []Report
	FailedSteps []string // as the CI system lists them
	Status      string   // as in run.Run
}

// A Log is one of the job's own logs.
type Log struct {
	run.Log
	outline.Outline
	Cut bool // some of it was not read
}

// A Result lists what failed a run: each step after its tests, in order. At
// least one failure is no consequence.
type Result struct {
	Failures []*Failure
	Notices  []run.Notice // of failures that were too many to keep
}

// Find works out what failed a run, and examines the output of each failure.
func (fi *Finder) Find(ctx context.Context, in Input) (Result, error) {
	var found Result
	steps := fi.failedSteps(in)
	strays := fi.addReportedTests(steps, in.Reports)
	for _, step := range steps {
		found.Failures = append(append(found.Failures, step.Tests...), step)
	}
	found.Failures = append(found.Failures, strays...)
	fi.markConsequences(steps)
	if in.overflowed() {
		found.Failures = append(found.Failures, &Failure{Name: "further failures", Kind: verdict.FailedJob, Unread: true})
		found.Notices = append(found.Notices, run.Notice{Text: "too many tests or steps failed for each to be judged", Matters: true})
	}

	var outputs []*Output
	for _, f := range found.Failures {
		if !fi.splitEvents(f) {
			found.Notices = append(found.Notices, run.Notice{Text: fmt.Sprintf("%s lists too many events for each to be judged", f.Name), Matters: true})
		}
		for _, part := range append([]*Failure{f}, f.Events...) {
			outputs = append(outputs, part.allOutputs()...)
			part.deferCauseLines()
		}
	}
	if err := fi.examineAll(ctx, outputs); err != nil {
		return Result{}, err
	}
	for _, f := range found.Failures {
		if f.Wrapper || !f.IsTest() {
			f.markOwners()
			fi.fillLedgers(f)
		}
	}
	return found, fi.addTimeLimit(ctx, steps, in.Status)
}

func (in Input) overflowed() bool {
	return slices.ContainsFunc(in.Logs, func(l Log) bool { return l.Overflow }) ||
		slices.ContainsFunc(in.Reports, func(r Report) bool { return r.Overflow })
}

// splitEvents gives a summary test one failure for each distinct event, and
// reports whether there was room for all.
func (fi *Finder) splitEvents(f *Failure) bool {
	i := slices.IndexFunc(fi.summaries, func(s summaryTest) bool { return f.IsTest() && s.test.Match(f.Name) })
	if i < 0 {
		return true
	}
	event := Failure{Name: f.Name, Suite: f.Suite, Alias: f.Alias, Kind: f.Kind, At: f.At, Step: f.Step, Event: true}
	unread := event
	unread.Unread = true
	seen := map[string]bool{}
	for _, o := range f.Outputs {
		for _, l := range o.Lines {
			text := bareText(l)
			if seen[text] || !fi.summaries[i].event.MatchLine(l.Text) {
				continue
			}
			if seen[text] = true; len(seen) > maxEvents {
				f.Events = append(f.Events, &unread)
				return false
			}
			event.Outputs = []*Output{{File: o.File, Lines: []scan.Line{l}}}
			f.Events = append(f.Events, new(event))
		}
	}
	if len(f.Events) > 0 && slices.ContainsFunc(f.Outputs, func(o *Output) bool { return o.Cut }) {
		f.Events = append(f.Events, &unread)
	}
	return true
}
