package ruletest

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/citriage/ci-triage/internal/strictyaml"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/rules"
)

const (
	// maxAlternatives bounds those of a file that are tried on its examples.
	maxAlternatives = 10_000
	// maxUnexercised ends the search for more.
	maxUnexercised = 200
)

// A subject is a rule with its alternatives.
type subject struct {
	*rules.Rule
	uses []use
}

// unexercised reports the alternatives that no example of their rule hits. For a
// listed one that is a warning. For the rest it is a note, since files that
// passed a strict check before there were lists must still pass.
func unexercised(ctx context.Context, set *rules.Set, own []*rules.Rule) (rules.Problems, error) {
	var problems rules.Problems
	var batch []subject
	total, batched := 0, 0
	flush := func() error {
		found, err := probe(ctx, set, batch)
		problems, batch, batched = append(problems, found...), nil, 0
		return err
	}
	for _, rule := range own {
		uses := usesIn(rule.Match)
		listed := slices.ContainsFunc(uses, func(u use) bool { return u.listed })
		if len(rule.Examples) == 0 && listed {
			problems = append(problems, rules.Problem{Position: rule.Position, Warning: true,
				Message: fmt.Sprintf("rule %q lists patterns and has no examples; add one for each pattern", rule.ID)})
		}
		// Running the examples shows all there is to know of a lone pattern.
		if len(rule.Examples) == 0 || len(uses) < 2 && !listed {
			continue
		}
		if total += len(uses); total > maxAlternatives {
			problems = append(problems, rules.Problem{Position: rule.Position, Warning: true, Note: true,
				Message: fmt.Sprintf("from here on patterns are not compared with examples, as the file has more than %d", maxAlternatives)})
			break
		}
		batch, batched = append(batch, subject{rule, uses}), batched+len(uses)
		if batched < batchSize {
			continue
		}
		if err := flush(); err != nil {
			return nil, err
		}
	}
	if err := flush(); err != nil {
		return nil, err
	}
	// The limit must not let notes crowd out a warning.
	slices.SortStableFunc(problems, func(a, b rules.Problem) int { return rank(a) - rank(b) })
	return problems[:min(len(problems), maxUnexercised)], nil
}

func rank(p rules.Problem) int {
	if p.Note {
		return 1
	}
	return 0
}

// probe makes an observing rule of each alternative, so that it sees an example
// just as its own rule does.
func probe(ctx context.Context, set *rules.Set, subjects []subject) (rules.Problems, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	var probes []*rules.Rule
	for _, s := range subjects {
		for i, u := range s.uses {
			probes = append(probes, &rules.Rule{ID: s.probeID(i), Class: rules.Product, Observe: true, Match: u.alone})
		}
	}
	judge, err := triage.Compile(&rules.Set{Rules: probes, Policy: set.Policy, Layout: set.Layout}, nil)
	if err != nil {
		return nil, err
	}
	var problems rules.Problems
	for _, s := range subjects {
		exercised, err := s.exercised(ctx, judge)
		if err != nil {
			return nil, fmt.Errorf("trying the patterns of rule %s on its examples: %w", s.ID, err)
		}
		for _, u := range s.uses {
			if !exercised[u.alternative] {
				problems = append(problems, s.problem(u))
			}
			exercised[u.alternative] = true // to report it once
		}
	}
	return problems, nil
}

func (s subject) probeID(use int) string { return s.ID + " " + strconv.Itoa(use) }

func (s subject) exercised(ctx context.Context, judge *triage.Judge) (map[alternative]bool, error) {
	exercised := map[alternative]bool{}
	for _, example := range s.Examples {
		hit, err := rulesHit(ctx, judge, example)
		if err != nil {
			return nil, err
		}
		for i, u := range s.uses {
			if u.negated != example.Matches && hit[s.probeID(i)] {
				exercised[u.alternative] = true
			}
		}
	}
	return exercised, nil
}

// rulesHit returns the ids of the rules that hold in an example.
func rulesHit(ctx context.Context, judge *triage.Judge, example rules.Example) (map[string]bool, error) {
	run, err := exampleRun(ctx, example)
	if err != nil {
		return nil, err
	}
	verdict, err := judge.Analyze(ctx, run)
	if err != nil {
		return nil, err
	}
	hit := map[string]bool{}
	for _, finding := range verdict.Findings {
		hit[finding.Rule] = true
	}
	return hit, ctx.Err()
}

func (s subject) problem(u use) rules.Problem {
	format := "no matching example of rule %q exercises %s; add one, or drop the pattern"
	if u.negated {
		format = `no example of rule %q with "matches: false" exercises %s; add the look-alike that it rules out`
	}
	return rules.Problem{Position: u.position, Warning: true, Note: !u.listed, Message: fmt.Sprintf(format, s.ID, strictyaml.Quote(u.text))}
}
