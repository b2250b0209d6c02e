// Package ruletest runs the examples in rule files, and finds the patterns that
// they leave out.
package ruletest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const (
	// maxExplained is how many failures get a trace, which costs a second reading.
	maxExplained = 100
	// batchSize is how many rules are compiled together: enough to share the cost
	// of the layout, and few enough that an example meets few other rules' patterns.
	batchSize = 256
)

// A Report is the outcome of checking and testing one file. Its text comes
// from that file, and so may be a stranger's.
type Report struct {
	// Problems holds errors and warnings, and no notes. After an error no example is run.
	Problems rules.Problems
	Rules    int      // of the file's own
	Examples int      // that were run
	Untested []string // ids of rules with no example
	Failures []Failure
}

// A Failure is an example that did not turn out as it says.
type Failure struct {
	// Problem places the example and says how it differs.
	rules.Problem
	Trace *verdict.RuleTrace // how each condition fared; nil after many failures
}

// OK reports whether the file loads and all of its examples pass.
func (r *Report) OK() bool {
	return len(r.Failures) == 0 && !slices.ContainsFunc(r.Problems, func(p rules.Problem) bool { return !p.Warning })
}

// File checks a file as layered over base, and runs its rules' examples. It reads
// nothing but the sources, so memory is bounded by the limits on a rule file;
// for a stranger's file, give ctx a deadline. With an error, the report holds
// what was found until then.
func File(ctx context.Context, now time.Time, file rules.Source, base ...rules.Source) (*Report, error) {
	set, problems, err := Check(ctx, now, file, base...)
	problems = slices.DeleteFunc(problems, func(p rules.Problem) bool { return p.Note })
	if set == nil || err != nil {
		return &Report{Problems: problems}, err
	}
	report, err := runExamples(ctx, set, Own(set, file))
	report.Problems = problems
	return report, err
}

// Check is rules.Check of a file as layered over base, and also reports the
// patterns that no example exercises.
func Check(ctx context.Context, now time.Time, file rules.Source, base ...rules.Source) (*rules.Set, rules.Problems, error) {
	set, problems := rules.Check(now, append(slices.Clip(base), file)...)
	if set == nil {
		return nil, problems, nil
	}
	more, err := unexercised(ctx, set, Own(set, file))
	return set, append(problems, more...).In(file), err
}

// Own returns those of a set's rules that come from one file.
func Own(set *rules.Set, file rules.Source) []*rules.Rule {
	return slices.DeleteFunc(slices.Clone(set.Rules), func(r *rules.Rule) bool {
		return r.Pack != "" || r.Position.File != file.Name
	})
}

// runExamples tests some of a set's rules. Each rule is judged alone, so that
// a test does not break when another rule is added.
func runExamples(ctx context.Context, set *rules.Set, tested []*rules.Rule) (*Report, error) {
	report := &Report{Rules: len(tested)}
	for batch := range slices.Chunk(tested, batchSize) {
		judge, err := triage.Compile(&rules.Set{Rules: batch, Policy: set.Policy, Layout: set.Layout}, nil)
		if err != nil {
			return report, err
		}
		for _, rule := range batch {
			if err := report.tryAll(ctx, judge.Only(rule), rule); err != nil {
				return report, err
			}
		}
	}
	return report, nil
}

func (r *Report) tryAll(ctx context.Context, judge *triage.Judge, rule *rules.Rule) error {
	if len(rule.Examples) == 0 {
		r.Untested = append(r.Untested, rule.ID)
	}
	for i := range rule.Examples {
		if err := r.try(ctx, judge, rule, i); err != nil {
			return fmt.Errorf("running example %d of rule %s: %w", i+1, rule.ID, err)
		}
	}
	return nil
}

func (r *Report) try(ctx context.Context, judge *triage.Judge, rule *rules.Rule, index int) error {
	example := rule.Examples[index]
	run, err := exampleRun(ctx, example)
	if err != nil {
		return err
	}
	v, err := judge.Analyze(ctx, run)
	if err != nil {
		return err
	}
	r.Examples++
	difference := compare(rule, example, v)
	if difference == "" {
		return ctx.Err()
	}
	failure := Failure{Problem: rules.Problem{
		Position: example.Position,
		Message:  fmt.Sprintf("example %d of rule %q %s", index+1, rule.ID, difference),
	}}
	if len(r.Failures) < maxExplained {
		explanation, err := judge.Explain(ctx, run, rule.ID)
		if err != nil {
			return err
		}
		if len(explanation.Rules) > 0 {
			failure.Trace = &explanation.Rules[0]
		}
	}
	r.Failures = append(r.Failures, failure)
	return nil
}

// compare says how a verdict differs from what the example expects, or returns "".
func compare(rule *rules.Rule, example rules.Example, v *verdict.Verdict) string {
	i := slices.IndexFunc(v.Findings, func(f verdict.Finding) bool { return f.Rule == rule.ID })
	hit := i >= 0
	// These rules need not be a cause: a hit is all that they are for.
	matched := hit && (v.Findings[i].Role == verdict.Cause || rule.Observe || v.Findings[i].Regression)
	switch {
	case matched == example.Matches:
		return ""
	case matched:
		return "should not match, and does"
	case hit:
		return "should match, but the hit is only seen and explains no failure"
	}
	return "should match, and does not"
}
