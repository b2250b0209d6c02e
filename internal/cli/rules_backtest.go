package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// parallelBacktests is how many runs are read at a time.
const parallelBacktests = 4

type backtestOptions struct {
	base, rules, job string
	last             int
	format           textOrJSON
}

// A backtest is the output of "rules backtest --format json".
type backtest struct {
	Runs []backtestRun `json:"runs"`
}

type backtestRun struct {
	Target  string   `json:"target"`
	Skipped string   `json:"skipped,omitempty"` // why it was not judged
	Passed  bool     `json:"passed"`
	Changed bool     `json:"changed"`
	Before  *outcome `json:"before,omitempty"`
	After   *outcome `json:"after,omitempty"`
	// Hits are the findings of the proposed file's rules.
	Hits    []verdict.Finding `json:"hits,omitempty"`
	Notices []string          `json:"notices,omitempty"`
}

// An outcome is what a change of rules can change in a verdict.
type outcome struct {
	Class  rules.Class `json:"class"`
	Retest bool        `json:"retest"`
	Causes []string    `json:"causes"` // rule ids, sorted
}

func outcomeOf(v *verdict.Verdict) *outcome {
	o := &outcome{Class: v.Class, Retest: v.Retest, Causes: []string{}}
	for _, f := range v.Causes() {
		o.Causes = append(o.Causes, f.Rule)
	}
	slices.Sort(o.Causes)
	return o
}

func (o *outcome) String() string {
	text := string(o.Class)
	if len(o.Causes) > 0 {
		text += " by " + strings.Join(o.Causes, ", ")
	}
	if o.Retest {
		return text + "; retest"
	}
	return text + "; no retest"
}

func (p Process) rulesBacktestCommand() *cobra.Command {
	var o backtestOptions
	cmd := &cobra.Command{
		Use:   "backtest TARGET...",
		Short: "Show which verdicts a change of rules would change",
		Long: `Judge past runs with two rule files, --base and --rules, and show the verdicts that
differ and where a rule of --rules hits in a run that passed.

TARGET is a run's directory or URL, a log, a directory of runs, or a Prow job's URL,
which stands for its last runs. The exit status is 0 whatever changes.`,
		Example: `  ci-triage rules backtest runs/* --base old.yaml --rules new.yaml
  ci-triage rules backtest gs://BUCKET/logs/JOB --last 50`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return p.backtest(cmd.Context(), args, o) },
	}
	cmd.Flags().StringVar(&o.base, "base", "", "the rule `FILE` before the change (default: the built-in packs alone)")
	cmd.Flags().StringVar(&o.rules, "rules", "", "the rule `FILE` after the change (default .github/ci-triage.yaml)")
	cmd.Flags().IntVar(&o.last, "last", 20, "of a Prow job, read the last `N` runs")
	cmd.Flags().StringVar(&o.job, "job", "", jobFlagUsage)
	o.format.register(cmd)
	return cmd
}

func (p Process) backtest(ctx context.Context, addresses []string, o backtestOptions) error {
	if o.rules = p.namedOrOwn(o.rules); o.rules == "" && o.base == "" {
		return badInput("there is no %s here; name the proposed file with --rules", ownRuleFiles[0])
	}
	if o.last < 1 {
		return badInput("--last must be 1 or more")
	}
	c, err := p.newComparison(o.base, o.rules)
	if err != nil {
		return err
	}
	var past []pastRun
	for _, address := range addresses {
		runs, err := p.pastRuns(ctx, address, o)
		if err != nil {
			return err
		}
		past = append(past, runs...)
	}

	result := backtest{Runs: make([]backtestRun, len(past))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelBacktests)
	for i, r := range past {
		group.Go(func() error {
			t, err := r.open(ctx)
			if err != nil {
				return err
			}
			defer t.Close()
			if result.Runs[i], err = c.compare(ctx, r.name, t.Run); err != nil {
				return fmt.Errorf("judging %s: %w", r.name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if o.format.json {
		return report.WriteJSON(p.Stdout, result)
	}
	var out page
	out.addBacktest(result)
	return out.print(p.Stdout)
}

// A comparison judges runs by two sets of rules.
type comparison struct {
	before, after *triage.Judge
	proposed      map[string]bool // the ids in the later file
}

func (p Process) newComparison(basePath, proposedPath string) (*comparison, error) {
	before, err := p.loadJudge(basePath)
	if err != nil {
		return nil, err
	}
	set, err := p.loadRules(proposedPath)
	if err != nil {
		return nil, err
	}
	c := &comparison{before: before, proposed: map[string]bool{}}
	for _, r := range set.Rules {
		c.proposed[r.ID] = r.Pack == ""
	}
	c.after, err = triage.Compile(set, p.masker())
	return c, err
}

func (c *comparison) compare(ctx context.Context, name string, r *run.Run) (backtestRun, error) {
	result := backtestRun{Target: name, Passed: r.Result == run.Passed}
	if r.Result == run.Pending || r.Result == run.Aborted {
		result.Skipped = string(r.Result)
		return result, nil
	}
	// A run that passed is read as if it had failed, to see what the rules would make of it.
	failed := *r
	failed.Result = run.Failed
	after, err := c.after.Analyze(ctx, &failed)
	if err != nil {
		return result, err
	}
	result.Hits = slices.DeleteFunc(slices.Clone(after.Findings), func(f verdict.Finding) bool { return !c.proposed[f.Rule] })
	if !after.Complete {
		result.Notices = after.Notices
	}
	if result.Passed {
		return result, after.Unavailable
	}
	before, err := c.before.Analyze(ctx, &failed)
	if err != nil {
		return result, err
	}
	result.Before, result.After = outcomeOf(before), outcomeOf(after)
	result.Changed = result.Before.String() != result.After.String()
	return result, cmp.Or(before.Unavailable, after.Unavailable)
}

func (p *page) addBacktest(b backtest) {
	var failed, passed, skipped, changed, excused, noisy int
	for _, r := range b.Runs {
		switch {
		case r.Skipped != "":
			skipped++
			continue
		case r.Passed:
			passed++
		default:
			failed++
		}
		switch {
		case r.Changed:
			changed++
			p.line("%s: the verdict changes", r.Target)
			p.line("  before: %v", r.Before)
			p.line("  after:  %v", r.After)
			if r.After.Retest && !r.Before.Retest {
				excused++
			}
		case r.Passed && len(r.Hits) > 0:
			noisy++
			p.line("%s: passed, and has hits", r.Target)
		case len(r.Notices) > 0:
			p.line("%s: not read in full", r.Target)
		default:
			continue
		}
		for _, hit := range r.Hits {
			if len(hit.Evidence) > 0 {
				p.line("  %s at %s", hit.Rule, located(hit.Evidence[0]))
			}
		}
		for _, notice := range r.Notices {
			p.line("  notice: %s", notice)
		}
		p.line("")
	}
	p.line("%s: %d changed, %d newly retested", english.Plural(failed, "failed run", ""), changed, excused)
	p.line("%s: %d with hits", english.Plural(passed, "passing run", ""), noisy)
	if skipped > 0 {
		p.line("%s left out", english.Plural(skipped, "unfinished or aborted run", ""))
	}
}
