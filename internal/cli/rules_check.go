package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/ruletest"
	"github.com/citriage/ci-triage/rules"
)

const checkHelp = `

FILE is .github/ci-triage.yaml (or .yml) unless given; - is standard input. Under
GitHub Actions each problem is also an annotation. The exit status is 1 if there
are problems other than warnings.`

// maxNamedUntested is how many rules without examples are named.
const maxNamedUntested = 20

// An examiner reports on one file, and returns whether it passed.
type examiner func(ctx context.Context, out *page, file rules.Source, base []rules.Source) (bool, error)

func (p Process) rulesCheckCommand() *cobra.Command {
	var strict bool
	cmd := p.examine(&cobra.Command{
		Use:   "check [FILE...]",
		Short: "Find the mistakes in a rule file",
		Long:  "Report every mistake in a rule file, with its place and remedy." + checkHelp,
	}, func(ctx context.Context, out *page, file rules.Source, base []rules.Source) (bool, error) {
		set, problems, err := ruletest.Check(ctx, p.Now(), file, base...)
		if err != nil {
			return false, err
		}
		p.addProblems(out, problems)
		problems = slices.DeleteFunc(problems, func(problem rules.Problem) bool { return problem.Note })
		if set == nil {
			out.line("%s: %s", file.Name, tally(problems))
			return false, nil
		}
		out.line("%s: %s, %s", file.Name, english.Plural(len(ruletest.Own(set, file)), "rule", ""), tally(problems))
		return !strict || len(problems) == 0, nil
	})
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}

func (p Process) rulesTestCommand() *cobra.Command {
	return p.examine(&cobra.Command{
		Use:   "test [FILE...]",
		Short: "Run the examples in a rule file",
		Long:  "Run each rule's examples, and show how any that fails differs." + checkHelp,
	}, p.testRules)
}

func (p Process) testRules(ctx context.Context, out *page, file rules.Source, base []rules.Source) (bool, error) {
	result, err := ruletest.File(ctx, p.Now(), file, base...)
	if err != nil {
		return false, err
	}
	// Warnings are for check to give.
	if errs := slices.DeleteFunc(result.Problems, func(problem rules.Problem) bool { return problem.Warning }); len(errs) > 0 {
		p.addProblems(out, errs)
		out.line("%s: %s, so no example was run", file.Name, tally(errs))
		return false, nil
	}
	for _, failure := range result.Failures {
		p.addProblems(out, rules.Problems{failure.Problem})
		if failure.Trace != nil {
			out.line("  %s", failure.Trace.Why)
			out.addTrace(failure.Trace.Match, "  ")
		}
		out.line("")
	}
	if n := len(result.Untested); n > maxNamedUntested {
		out.line("No examples: %s and %d more", strings.Join(result.Untested[:maxNamedUntested], ", "), n-maxNamedUntested)
	} else if n > 0 {
		out.line("No examples: %s", strings.Join(result.Untested, ", "))
	}
	out.line("%s: %s, %s, %d failed", file.Name, english.Plural(result.Rules, "rule", ""), english.Plural(result.Examples, "example", ""), len(result.Failures))
	return len(result.Failures) == 0, nil
}

// examine makes cmd apply an examiner to each of the files that it is given.
func (p Process) examine(cmd *cobra.Command, each examiner) *cobra.Command {
	basePath := cmd.Flags().String("rules", "", "the operator's rule `FILE`, over which FILE is layered")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			// With nothing over it, the operator's file is the one to examine.
			path := cmp.Or(ownRuleFile(), *basePath)
			if path == "" {
				return badInput("there is no %s here; name a rule file", ownRuleFiles[0])
			}
			paths = []string{path}
		}
		var base []rules.Source
		if *basePath != "" && !slices.Contains(paths, *basePath) {
			source, err := p.readRuleFile(*basePath)
			if err != nil {
				return err
			}
			base = append(base, source)
		}
		var outcome error
		for _, path := range paths {
			file, err := p.readRuleFile(path)
			if err != nil {
				return err
			}
			var out page
			passed, err := each(cmd.Context(), &out, file, base)
			if err := cmp.Or(err, out.print(p.Stdout)); err != nil {
				return err
			}
			if !passed {
				outcome = errProblems
			}
		}
		return outcome
	}
	return cmd
}

func (p Process) addProblems(out *page, problems rules.Problems) {
	for _, problem := range problems {
		if p.Getenv("GITHUB_ACTIONS") == "true" {
			out.WriteString(annotation(problem))
		}
		out.line("%v", problem)
		for line := range strings.Lines(problem.Snippet) {
			out.line("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}

var (
	annotationText     = strings.NewReplacer("%", "%25")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// annotation returns the workflow command that pins a problem to its line.
func annotation(problem rules.Problem) string {
	level, at := "error", problem.Position
	if problem.Note {
		level = "notice"
	} else if problem.Warning {
		level = "warning"
	}
	file := annotationProperty.Replace(report.Printable(filepath.ToSlash(filepath.Clean(at.File))))
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d::%s\n", level, file, at.Line, at.Column, annotationText.Replace(report.Printable(problem.Message)))
}

func tally(problems rules.Problems) string {
	warnings := 0
	for _, problem := range problems {
		if problem.Warning {
			warnings++
		}
	}
	var parts []string
	if n := len(problems) - warnings; n > 0 {
		parts = append(parts, english.Plural(n, "error", ""))
	}
	if warnings > 0 {
		parts = append(parts, english.Plural(warnings, "warning", ""))
	}
	return cmp.Or(strings.Join(parts, ", "), "no problems")
}
