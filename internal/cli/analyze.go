package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
)

var analyzeFormats = []string{"text", "markdown", "json"}

type analyzeOptions struct {
	job, rules, format, database, passing string
	trackers                              []string
}

func (p Process) analyzeCommand() *cobra.Command {
	var o analyzeOptions
	cmd := &cobra.Command{
		Use:   "analyze TARGET",
		Short: "Say why one run failed; posts nothing",
		Long: `Say why one run failed. Nothing is posted.

TARGET is a run's directory, a log or test report (gzipped or not), - for standard
input, a Prow run's URL (Deck, gcsweb, gs:// or s3://), the URL of a GitHub
Actions run or job, or the zip of an Actions run's logs. A run with no metadata
is taken to have failed.

Given the URL of a pull request, it prints the comment that this would get.

The exit status is 0 whatever the verdict, 2 for bad usage or input, and 3 if the
run could not be fetched.`,
		Example: `  ci-triage analyze examples/rollback-run
  ci-triage analyze failed.log --passing passed.log
  make test 2>&1 | ci-triage analyze -
  ci-triage analyze gs://BUCKET/logs/JOB/BUILD --format json
  ci-triage analyze https://github.com/ORG/REPO/actions/runs/ID
  ci-triage analyze https://github.com/ORG/REPO/pull/NUMBER`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("analyze takes one TARGET (a directory, a file, - or a URL), not %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return p.analyze(cmd.Context(), args[0], o) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.job, "job", "", "the job's `NAME`, which some rules depend on; of an Actions run or its logs, the job to judge")
	flags.StringVar(&o.rules, "rules", "", "a rule `FILE` to layer over the built-in packs")
	flags.StringVar(&o.format, "format", "text", "the `FORMAT` of the verdict: text, markdown or json")
	flags.StringVar(&o.database, "database", "", "weigh the run with, and record it in, the history at this `FILE` or postgres:// URL")
	flags.StringVar(&o.passing, "passing", "", "a passing run of the same job, as another `TARGET`: what it printed too is no cause")
	registerTrackers(flags, &o.trackers)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(analyzeFormats, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (p Process) analyze(ctx context.Context, address string, o analyzeOptions) error {
	if !slices.Contains(analyzeFormats, o.format) {
		return badInput("--format %q is not one of %s", o.format, strings.Join(analyzeFormats, ", "))
	}
	if at, ok := github.ParsePull(address); ok {
		return p.analyzePull(ctx, at, o)
	}
	if o.passing != "" && o.passing == address {
		return badInput("--passing %s is the run that is being judged; give another run of its job", address)
	}
	set, err := p.loadRules(o.rules)
	if err != nil {
		return err
	}
	judge, err := triage.Compile(set, p.masker())
	if err != nil {
		return err
	}
	trackers, err := p.openTrackers(o.trackers)
	if err != nil {
		return err
	}
	judged, err := p.judgeTargets(ctx, judge, address, o)
	if err != nil {
		return err
	}
	var verdicts []*verdict.Verdict
	var unavailable error
	for _, j := range judged {
		verdicts = append(verdicts, j.verdict)
		unavailable = errors.Join(unavailable, j.verdict.Unavailable)
	}
	// The verdict is worth printing even if the database is not to be had.
	var historyErr error
	if o.database != "" && unavailable == nil {
		verdicts, historyErr = p.weighAndRecord(ctx, o.database, address, judged, set.Policy, trackers)
	}
	for i, v := range verdicts {
		verdicts[i] = new(insight.WithBugs(*v, trackers.Look(ctx, judged[i].repo, v.Issues()), cmp.Or(judged[i].Started, p.Now())))
	}
	if err := p.printVerdicts(verdicts, o.format); err != nil {
		return fmt.Errorf("writing the verdict: %w", err)
	}
	if unavailable != nil {
		return fmt.Errorf("the verdict is incomplete, try again: %s", report.Printable(unavailable.Error()))
	}
	return historyErr
}

type judgedTarget struct {
	*target
	verdict *verdict.Verdict
}

// judgeTargets judges the runs at an address, and returns the most serious first.
func (p Process) judgeTargets(ctx context.Context, judge *triage.Judge, address string, o analyzeOptions) ([]judgedTarget, error) {
	var downloaded progress
	if urlScheme.MatchString(address) {
		defer showProgress(p.Stderr, p.isTerminal(p.Stderr), downloaded.String)()
	}
	targets, err := p.openTargets(ctx, address, o.job, true)
	if err != nil {
		return nil, err
	}
	var judged []judgedTarget
	for _, t := range targets {
		t.Files = countedFiles{t.Files, &downloaded}
		verdict, err := p.analyzeTarget(ctx, judge, t, o.passing)
		t.Close()
		if err != nil {
			return nil, err
		}
		judged = append(judged, judgedTarget{t, verdict})
	}
	isGate := func(j judgedTarget) bool { return j.gate.Confirmed(j.verdict) }
	if own := slices.DeleteFunc(slices.Clone(judged), isGate); len(own) > 0 {
		judged = own
	}
	slices.SortStableFunc(judged, func(a, b judgedTarget) int {
		return verdict.Gravity(b.verdict.Class) - verdict.Gravity(a.verdict.Class)
	})
	return judged, nil
}

func (p Process) printVerdicts(verdicts []*verdict.Verdict, format string) error {
	if format == "json" {
		return report.JSON(p.Stdout, verdicts[0], verdicts[1:]...)
	}
	var parts []string
	for _, v := range verdicts {
		if format == "markdown" {
			parts = append(parts, report.Markdown(v))
		} else {
			parts = append(parts, report.Terminal(v, p.isTerminal(p.Stdout) && p.Getenv("NO_COLOR") == ""))
		}
	}
	_, err := io.WriteString(p.Stdout, strings.Join(parts, "\n"))
	return err
}
