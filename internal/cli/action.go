package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/plugin"
	"github.com/citriage/ci-triage/rules"
)

// maxStepSummary is under the runner's 1 MiB, past which it drops a summary whole.
const maxStepSummary = 1_000_000

type actionFlags struct {
	plugin.Options
	find     bool
	pull     int
	branches bool
	logLevel string
}

func (p Process) actionCommand() *cobra.Command {
	var f actionFlags
	cmd := &cobra.Command{
		Use:   "action",
		Short: "Handle one event as a step of a GitHub Actions workflow",
		Long: `Handle the event in GITHUB_EVENT_PATH, with GITHUB_TOKEN and GITHUB_API_URL.

On a schedule or a manual run, it updates the recent pull requests whose comment is
out of date, or on which a retest or a command is waiting. Where the rule file asks
for it, it also retests runs on branches and keeps the health issue. It needs no
database, and writes to GitHub unless given --dry-run.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return printable(p.action(cmd.Context(), &f)) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.find, "find", false, "only set the outputs pulls and branches, which say what work the event brings")
	flags.IntVar(&f.pull, "pull", 0, "the `NUMBER` of the one pull request to reconcile")
	flags.BoolVar(&f.branches, "branches", false, "only retest runs on branches, and keep the health issue")
	flags.BoolVar(&f.DryRun, "dry-run", false, "show what would be written to GitHub, and write nothing")
	flags.StringVar(&f.GitHub.Login, "login", "", "the `NAME` that the token writes as, such as my-app[bot] for an App's token")
	flags.StringVar(&f.logLevel, "log-level", "info", "the lowest `LEVEL` to log: debug, info, warn or error")
	registerBotFlags(flags, &f.Options)
	return cmd
}

func (p Process) action(ctx context.Context, f *actionFlags) error {
	e, scheduled, err := p.actionEvent()
	if err != nil {
		return inputError{err}
	}
	token := cmp.Or(p.Getenv("GITHUB_TOKEN"), p.Getenv("GH_TOKEN"))
	if token == "" {
		return badInput("GITHUB_TOKEN is not set: pass the workflow's token to this step")
	}
	f.Getenv, f.Now, f.GitHub.Token = p.Getenv, p.Now, func() string { return token }
	f.DryRunOutput = p.Stdout
	if api := p.Getenv("GITHUB_API_URL"); api != "" {
		f.GitHub.Endpoints = []string{api}
	}
	if f.Log, err = p.logger(f.logLevel, secret.NewMasker(f.AllSecrets)); err != nil {
		return err
	}
	action, err := plugin.NewAction(f.Options)
	if err != nil {
		return botError(err)
	}
	pulls, branches, err := findWork(ctx, action, f, e, scheduled)
	if err != nil {
		return err
	}
	list, _ := json.Marshal(append([]int{}, pulls...)) // numbers always encode
	if err := p.appendTo("GITHUB_OUTPUT", fmt.Sprintf("pulls=%s\nbranches=%t\n", list, branches.Any())); err != nil {
		return err
	}
	fmt.Fprintf(p.Stdout, "Pull requests to reconcile: %s\n", list)
	if f.find {
		return nil
	}
	retested, err := branches.Do(ctx)
	return errors.Join(err, p.reconcileAll(ctx, action, e, pulls, retested))
}

// findWork returns the pull requests and the work on branches that an event brings, as far as the flags leave them to this run.
func findWork(ctx context.Context, action *plugin.Action, f *actionFlags, e handlers.Event, scheduled bool) (pulls []int, branches plugin.BranchWork, err error) {
	switch {
	case f.pull != 0 && f.branches:
		return nil, branches, badInput("give --pull or --branches, not both; with neither, both kinds of work are done")
	case f.pull != 0 && e.Comment != nil && e.Comment.Pull != f.pull:
		return nil, branches, badInput("--pull is %d, but the comment is on pull request %d", f.pull, e.Comment.Pull)
	case f.pull != 0:
		return []int{f.pull}, branches, nil
	case f.branches:
	case scheduled:
		pulls, err = action.Unsettled(ctx, e.Repo)
	default:
		pulls, err = action.Pulls(ctx, e)
	}
	if err != nil {
		return nil, branches, fmt.Errorf("finding the pull request: %w", err)
	}
	if branches, err = action.Branches(ctx, e, scheduled); err != nil {
		return nil, branches, fmt.Errorf("looking at branches: %w", err)
	}
	return pulls, branches, nil
}

// actionEvent reads the event that started the workflow. scheduled says that it names no pull request by nature.
func (p Process) actionEvent() (e handlers.Event, scheduled bool, err error) {
	name, path := p.Getenv("GITHUB_EVENT_NAME"), p.Getenv("GITHUB_EVENT_PATH")
	if name == "" || path == "" {
		return e, false, errors.New("GITHUB_EVENT_NAME and GITHUB_EVENT_PATH must be set, as they are in a workflow; to judge one run, use ci-triage analyze")
	}
	payload, err := os.ReadFile(path)
	if err != nil {
		return e, false, fmt.Errorf("reading the event: %w", err)
	}
	if e, err = handlers.Parse(name, payload); err != nil {
		return e, false, fmt.Errorf("%s: %w", path, err)
	}
	scheduled = name == "schedule" || name == "workflow_dispatch"
	if e.Repo = cmp.Or(e.Repo, p.Getenv("GITHUB_REPOSITORY")); e.Repo == "" && scheduled {
		return e, false, errors.New("GITHUB_REPOSITORY is not set, and the event names no repository")
	}
	return e, scheduled, nil
}

// reconcileAll goes on past a pull request that fails. The outputs describe the one with the most serious class.
func (p Process) reconcileAll(ctx context.Context, action *plugin.Action, e handlers.Event, pulls []int, retested bool) error {
	var problems []error
	var summary strings.Builder
	worst, number := plugin.Outcome{Class: rules.None}, ""
	for _, pull := range pulls {
		outcome, err := action.Reconcile(ctx, e, pull)
		if err != nil {
			problems = append(problems, fmt.Errorf("pull request %d: %w", pull, botError(err)))
		}
		fmt.Fprintf(p.Stdout, "Pull request %d: class %s, retested %t\n", pull, outcome.Class, outcome.Retested)
		if outcome.Summary != "" && summary.Len()+report.MaxComment < maxStepSummary {
			fmt.Fprintf(&summary, "### Pull request %d\n\n%s\n", pull, outcome.Summary)
		}
		if number == "" || verdict.Gravity(outcome.Class) > verdict.Gravity(worst.Class) {
			worst, number = outcome, fmt.Sprint(pull)
		}
		retested = retested || outcome.Retested
	}
	outputs := fmt.Sprintf("pull=%s\nclass=%s\nretested=%t\ncomment-url=%s\n", number, worst.Class, retested, report.Printable(worst.CommentURL))
	return errors.Join(append(problems,
		p.appendTo("GITHUB_OUTPUT", outputs),
		p.appendTo("GITHUB_STEP_SUMMARY", cmp.Or(summary.String(), "ci-triage had nothing to report.\n")))...)
}

// appendTo adds text to the runner's file that a variable names, if it is set.
func (p Process) appendTo(variable, text string) error {
	path := p.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", variable, err)
	}
	return nil
}

// printable returns an error whose text the runner cannot take for a command.
func printable(err error) error {
	if err == nil {
		return nil
	}
	return printableError{err}
}

type printableError struct{ error }

func (e printableError) Unwrap() error { return e.error }

func (e printableError) Error() string {
	lines := strings.Split(e.error.Error(), "\n")
	for i, line := range lines {
		lines[i] = report.Printable(line)
	}
	return strings.Join(lines, "\n")
}
