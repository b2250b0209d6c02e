// Package triage reads a run, and says what failed and why.
package triage

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Masker hides secrets in text that is about to be quoted.
type Masker interface {
	Mask(text string) string
}

// A Judge evaluates one set of rules. It is safe for concurrent use.
type Judge struct {
	masker Masker
	rules  []*rule

	lines    patternTable // looked for in every line of every file that is read
	outputs  patternTable // looked for only in the output of failures
	slots    []*node      // the conditions that are tallied as files stream by
	leavesOf [][]*node    // by pattern in lines

	markers *outline.Markers
	signs   signs
	names   names
	clues   *cause.Clues
}

// An analysis is the judging of one run.
type analysis struct {
	*Judge
	run     *run.Run
	budget  scan.Budget
	focus   *rule    // the rule to explain, whose files are read in any case
	nearest *nearest // set only when explaining

	mu      sync.Mutex // guards the next group while files are read
	totals  *totals
	read    []string
	notices []notice

	logs       []*jobLog
	reports    []*report
	history    []historyEntry
	failures   []*failure
	situation  situation
	applicable []*rule
	pending    source             // conditions that read this or a later source are still open
	holdings   map[*rule]*holding // the rules that hold
}

// Analyze judges a run. What cannot be read becomes a notice in the verdict, so
// the only error is the context's.
func (j *Judge) Analyze(ctx context.Context, r *run.Run) (*verdict.Verdict, error) {
	return j.newAnalysis(r).judge(ctx)
}

func (j *Judge) newAnalysis(r *run.Run) *analysis {
	return &analysis{Judge: j, run: r, totals: j.newTotals()}
}

// judge never lets a fault of ours pass for a verdict on the job.
func (a *analysis) judge(ctx context.Context) (*verdict.Verdict, error) {
	var v *verdict.Verdict
	err := guard(func() (err error) {
		v, err = a.steps(ctx)
		return err
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		v = a.newVerdict()
		v.Class, v.Reason = rules.Unknown, "ci-triage itself failed"
		v.Notices = []string{a.quoteName(err.Error())}
		a.holdings = nil
	}
	return v, nil
}

// steps is the whole of an analysis, in order.
func (a *analysis) steps(ctx context.Context) (*verdict.Verdict, error) {
	if err := a.readOwn(ctx); err != nil {
		return nil, err
	}
	if err := a.findFailures(ctx); err != nil {
		return nil, err
	}
	a.history = a.readHistory(ctx)
	a.situation = a.situate()
	for _, r := range a.rules {
		if a.whyNotApplicable(r) == "" {
			a.applicable = append(a.applicable, r)
		}
	}
	for a.pending = namedFiles; a.pending < allRead; a.pending++ {
		if err := a.readNamed(ctx); err != nil {
			return nil, err
		}
	}
	a.decide()
	return a.verdict(ctx)
}

var errPanic = errors.New("internal error")

// guard turns a panic into an error.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", errPanic, p)
		}
	}()
	return f()
}
