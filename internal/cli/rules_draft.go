package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/filing"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

type draftOptions struct{ rules, job, line, test, database string }

func (p Process) rulesDraftCommand() *cobra.Command {
	var o draftOptions
	cmd := &cobra.Command{
		Use:   "draft TARGET",
		Short: "Write a rule for a run's failure",
		Long: `Write a rule from a run's cause line, with times, ids, hosts and hashes generalised
and an example filled in. The output is a rule file that passes check and test; to
add it to another file, leave out its first line. TARGET is anything that analyze takes.`,
		Example: `  ci-triage rules draft build-log.txt > .github/ci-triage.yaml
  ci-triage rules draft build-log.txt --line 212 --database ci-triage.db`,
		Args: oneTarget,
		RunE: func(cmd *cobra.Command, args []string) error { return p.draftRule(cmd.Context(), args[0], o) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.rules, "rules", "", rulesFlagUsage)
	flags.StringVar(&o.job, "job", "", jobFlagUsage)
	flags.StringVar(&o.line, "line", "", "draft from this `[FILE:]NUMBER` of the run; with no FILE, of the log that has the cause line")
	flags.StringVar(&o.test, "test", "", "draft from the failed test with this `NAME`, or this part of one")
	flags.StringVar(&o.database, "database", "", "try the draft on the runs in the history at this `FILE` or postgres:// URL")
	return cmd
}

func (p Process) draftRule(ctx context.Context, address string, o draftOptions) error {
	if o.line != "" && address == "-" {
		return badInput("--line reads the log twice; save standard input to a file")
	}
	judge, err := p.loadJudge(cmp.Or(o.rules, ownRuleFile()))
	if err != nil {
		return err
	}
	t, err := p.openTarget(ctx, address, o.job)
	if err != nil {
		return err
	}
	defer t.Close()
	v, err := judge.Analyze(ctx, t.Run)
	switch {
	case err != nil || v.Unavailable != nil:
		return cmp.Or(err, v.Unavailable)
	case v.Class == rules.None:
		return badInput("the run did not fail, so there is no rule to draft")
	}
	from, err := p.chosen(ctx, t.Run, v, o)
	if err != nil {
		return err
	}
	d, err := draft.From(ctx, v, from)
	if errors.Is(err, draft.ErrNoCause) {
		return badInput("%w: the run's logs are empty or unreadable; \"ci-triage analyze\" says which", err)
	} else if err == nil && o.database != "" {
		d, err = p.tryDraft(ctx, d, o.database)
	}
	if err != nil {
		return err
	} else if d.YAML == "" {
		return badInput("%s", strings.TrimSpace(trialLines(d.Trial)))
	}
	if lead, explained := v.Lead(); explained {
		fmt.Fprintf(p.Stderr, "Rule %s already explains this failure.\n", lead.Rule)
	}
	fmt.Fprint(p.Stderr, trialLines(d.Trial))
	_, err = io.WriteString(p.Stdout, d.YAML)
	return err
}

func (p Process) tryDraft(ctx context.Context, d draft.Draft, database string) (draft.Draft, error) {
	history, err := p.openStore(ctx, database, store.Options{ReadOnly: true})
	if err != nil {
		return d, err
	}
	d, err = (&filing.Desk{History: history, Scope: store.Everywhere}).Try(ctx, d)
	return d, errors.Join(err, history.Close())
}

// chosen finds the test and the line that the flags name.
func (p Process) chosen(ctx context.Context, r *run.Run, v *verdict.Verdict, o draftOptions) (from draft.Options, err error) {
	failure := v.Blamed()
	if o.test != "" {
		if failure, err = failedTest(v, o.test); err != nil {
			return from, err
		}
		from.Test = &failure
	}
	if o.line != "" {
		from.Line, err = p.readLine(ctx, r, cmp.Or(v.Cause, new(run.Line)).File, o.line)
		from.Elsewhere = err == nil && !slices.ContainsFunc(r.Logs, func(l run.Log) bool { return l.Name == from.Line.File })
	}
	from.Owners = owner.Suggest(failure, readCheckout)
	return from, err
}

func failedTest(v *verdict.Verdict, name string) (verdict.Failure, error) {
	tests := slices.DeleteFunc(slices.Clone(v.Failures), func(f verdict.Failure) bool { return f.Kind != verdict.FailedTest || f.Consequence })
	if i := slices.IndexFunc(tests, func(f verdict.Failure) bool { return f.Name == name }); i >= 0 {
		return tests[i], nil
	}
	like := slices.DeleteFunc(slices.Clone(tests), func(f verdict.Failure) bool { return !strings.Contains(f.Name, name) })
	switch {
	case len(like) == 1:
		return like[0], nil
	case len(tests) == 0:
		return verdict.Failure{}, badInput("no test failed in this run; leave out --test")
	case len(like) > 1:
		tests = like
	}
	var names []string
	for _, f := range tests[:min(len(tests), 5)] {
		names = append(names, strconv.Quote(report.Printable(f.Name)))
	}
	return verdict.Failure{}, badInput("--test %q names %d of the failed tests; give one, such as %s", name, len(like), strings.Join(names, " or "))
}

// readLine returns a clean, masked line of a run, given as [FILE:]NUMBER.
func (p Process) readLine(ctx context.Context, r *run.Run, file, place string) (*run.Line, error) {
	if i := strings.LastIndex(place, ":"); i >= 0 {
		file, place = filepath.ToSlash(place[:i]), place[i+1:]
	} else if file == "" && len(r.Logs) > 0 {
		file = r.Logs[0].Name
	}
	number, err := strconv.Atoi(strings.TrimSpace(place))
	if err != nil || number < 1 {
		return nil, badInput("--line takes a line's number, as in 212 or artifacts/pod.log:212")
	}
	content, err := r.Files.Open(ctx, file)
	if err != nil {
		return nil, badInput("--line: %w; name the file as analyze does", err)
	}
	defer content.Close()
	text, err := scan.LineAt(ctx, content, number)
	if err != nil {
		return nil, badInput("--line: %s: %w", file, err)
	}
	return &run.Line{File: file, Number: number, Text: p.masker().Mask(text)}, nil
}

// readCheckout reads a file of the repository in which the command runs.
func readCheckout(path string) []byte {
	text, _ := os.ReadFile(filepath.FromSlash(path)) // a suggestion can do without
	return text
}
