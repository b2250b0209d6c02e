// Package triage reads a run and judges it, by calling the stages in turn:
// failure says what failed, phase says when, and match says why.
package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/location"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/parallel"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Judge evaluates one set of rules. It is safe for concurrent use.
type Judge struct {
	masker    quote.Masker
	tables    *pattern.Tables
	markers   *outline.Markers
	clues     *cause.Clues
	finder    *failure.Finder
	signs     *phase.Signs
	rules     *match.Set
	locations *location.Finder
}

// Compile prepares a set of rules. With a nil masker, text is quoted as it is.
func Compile(set *rules.Set, masker quote.Masker) (*Judge, error) {
	clues, err := cause.CompileClues(set.Layout.Clues)
	if err != nil {
		return nil, err
	}
	tables := new(pattern.Tables)
	signs := phase.NewSigns(&set.Layout, &tables.Lines)
	j := &Judge{
		masker: masker, tables: tables, clues: clues,
		rules:     match.NewSet(set.Rules, tables, signs.StateGlobs()),
		markers:   outline.NewMarkers(&set.Layout, &tables.Lines),
		signs:     signs,
		finder:    failure.NewFinder(&set.Layout, clues, tables),
		locations: location.NewFinder(set.Layout.Locations),
	}
	if err := errors.Join(tables.Lines.Compile(), tables.Outputs.Compile()); err != nil {
		return nil, fmt.Errorf("compiling the rules: %w", err)
	}
	return j, nil
}

// Only returns a judge that knows just one of the rules that j was compiled
// with. It shares j's tables, and so costs far less than Compile.
func (j *Judge) Only(r *rules.Rule) *Judge {
	only := *j
	only.rules = match.NewSet([]*rules.Rule{r}, j.tables, j.signs.StateGlobs())
	return &only
}

// Analyze judges a run. What cannot be read becomes a notice in the verdict, so
// the only error is the context's.
func (j *Judge) Analyze(ctx context.Context, r *run.Run) (*verdict.Verdict, error) {
	return j.AnalyzeWith(ctx, r, Passing{})
}

// Explain judges a run and shows how the rule with the given id fared, or with
// an empty id, every rule that held or nearly held. An unknown id is an error.
func (j *Judge) Explain(ctx context.Context, r *run.Run, id string) (*verdict.Explanation, error) {
	if id != "" && !j.rules.Has(id) {
		return nil, fmt.Errorf("no rule has the id %q", id)
	}
	files := j.newReader(r)
	files.focus, files.nearest = id, j.rules.NewNearest(id)
	v, result, err := j.judge(ctx, files)
	if err != nil {
		return nil, err
	}
	e := &verdict.Explanation{Verdict: v, Files: []string{}, Rules: []verdict.RuleTrace{}}
	for _, name := range files.journal.filesRead() {
		e.Files = append(e.Files, j.quoter(r).Name(name))
	}
	if result != nil {
		e.Rules = result.Explain(v, files.nearest, files.journal.filesRead(), j.quoterOf(r, result.Failures, nil))
	}
	return e, nil
}

// judge never lets a fault of ours pass for a verdict on the job. After one,
// the result is nil.
func (j *Judge) judge(ctx context.Context, files *reader) (v *verdict.Verdict, result *match.Result, err error) {
	err = parallel.Run(func() (err error) {
		v, result, err = j.stages(ctx, files)
		return err
	})
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if err != nil {
		quoter := j.quoter(files.run)
		v, result = newVerdict(files.run, quoter), nil
		v.Class, v.Reason, v.Notices = rules.Unknown, "ci-triage itself failed", []string{quoter.Name(err.Error())}
	}
	v.Blame = insight.Weigh(*v, verdict.Facts{}).Blame
	return v, result, nil
}

// stages is the whole of an analysis, in order.
func (j *Judge) stages(ctx context.Context, files *reader) (*verdict.Verdict, *match.Result, error) {
	r := files.run
	own, err := files.readOwn(ctx)
	if err != nil {
		return nil, nil, err
	}

	var found failure.Result
	if failed(r) {
		found, err = j.finder.Find(ctx, failure.Input{Logs: own.logs, Reports: own.reports, FailedSteps: r.FailedSteps, Status: r.Status})
		if err != nil {
			return nil, nil, err
		}
	}

	history := files.readHistory(ctx, own)
	situation := j.signs.Find(phase.Input{Job: r.Job, Failures: found.Failures, Files: own.sightings, History: history})
	situation = *cmp.Or(files.situation, &situation)

	in := match.Input{Job: r.Job, Status: r.Status, Started: r.Started, Failures: found.Failures, Situation: situation, Totals: files.totals}
	troubled, err := files.readObjects(ctx, in)
	if err != nil {
		return nil, nil, err
	}
	if err := files.readWanted(ctx, in); err != nil {
		return nil, nil, err
	}
	result := j.rules.Decide(in)

	c := conclusion{Result: result, run: r, own: own, troubled: troubled, notices: files.journal.all(found.Notices), quoter: j.quoterOf(r, found.Failures, own.logs), clues: j.clues, locations: j.locations, messages: map[*failure.Failure]message{}}
	alone, err := c.verdict(ctx)
	if err != nil {
		return nil, nil, err
	}
	v, err := j.compare(ctx, files.passing, c, in, alone)
	if err == nil {
		v.Results = maskResults(own.results, j.quoter(r))
	}
	return v, result, err
}

func (j *Judge) quoter(r *run.Run) quote.Quoter { return quote.Quoter{Masker: j.masker, Link: r.Link} }

func failed(r *run.Run) bool { return r.Result == "" || r.Result == run.Failed }
