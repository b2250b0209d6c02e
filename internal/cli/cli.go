// Package cli is the command line: commands, flags, and the wiring between packages.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitDone       = 0
	exitProblems   = 1 // rules check or rules test found problems
	exitBadInput   = 2
	exitUnfinished = 3
)

// A Process is what a command may use of the world, so that tests run commands in-process.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Now            func() time.Time
}

// Main runs this process's command line, and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for an orderly end; a second one kills.
	context.AfterFunc(ctx, stop)
	return Process{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now}.Run(ctx, os.Args[1:])
}

// errProblems ends a command that has already printed the problems that it found.
var errProblems = errors.New("problems found")

// An inputError is the user's to mend.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// badInput formats an error that exits with the status for bad usage or input.
func badInput(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

// Run runs the command that args name and returns the exit status.
func (p Process) Run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:           "ci-triage",
		Short:         "Say why a CI job failed, and retest it when that is worth it",
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		p.analyzeCommand(), p.rulesCommand(), p.searchCommand(), p.dashboardCommand(), p.testsCommand(), p.replayCommand(),
		p.surveyCommand(), p.initCommand(), p.serveCommand(), p.actionCommand(), p.versionCommand(),
	)
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetArgs(args)
	root.SetIn(p.Stdin)
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	addHelpAndCompletion(root)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errProblems):
		return exitProblems
	case !started:
		fmt.Fprintf(p.Stderr, "ci-triage: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitBadInput
	}
	fmt.Fprintf(p.Stderr, "ci-triage: %v\n", err)
	if errors.As(err, new(inputError)) {
		return exitBadInput
	}
	return exitUnfinished
}

// addHelpAndCompletion adds cobra's own commands to root, which must have its
// streams. Left alone, they answer a misspelt topic or shell with success.
func addHelpAndCompletion(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion": // the arguments of a command that cannot run are never checked
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}
