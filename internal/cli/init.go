package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/workflow"
)

func (p Process) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write the workflow files that run the bot on GitHub Actions",
		Long: `Write ci-triage.yml and ci-triage-schedule.yml to .github/workflows, with the
names of the repository's own workflows filled in. DIR is the repository, or a
directory in it (default: the current one). A file that exists is left as it is.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return printable(p.init(append(args, ".")[0])) },
	}
}

func (p Process) init(dir string) error {
	root, err := repositoryRoot(dir)
	if err != nil {
		return inputError{err}
	}
	names, unread := workflow.Names(os.DirFS(root))
	for _, err := range unread {
		fmt.Fprintf(p.Stderr, "ci-triage: left out %s\n", report.Printable(err.Error()))
	}
	if len(names) == 0 {
		return badInput("no workflow in %s runs on pull requests, pushes or a schedule, so there is nothing to triage", filepath.Join(root, workflow.Dir))
	}
	files, err := workflow.Ours(names, actionRef())
	if err != nil {
		return err
	}
	out, wrote := new(page), false
	for _, file := range files {
		switch err := create(filepath.Join(root, file.Name), file.Text); {
		case errors.Is(err, fs.ErrExist):
			out.line("Kept %s, which exists.", file.Name)
		case err != nil:
			return errors.Join(out.print(p.Stdout), err)
		default:
			out.line("Wrote %s.", file.Name)
			wrote = true
		}
	}
	out.line("Workflows to triage: %s.", strings.Join(names, ", "))
	if wrote {
		out.line("The bot starts once these files are on the default branch.")
	}
	return out.print(p.Stdout)
}

// repositoryRoot returns the nearest of dir and its parents that is a checkout or has workflows. Failing that, it returns dir.
func repositoryRoot(dir string) (string, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return "", err
	}
	at, err := filepath.Abs(dir)
	for ; err == nil && at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, sign := range []string{workflow.Dir, ".git"} {
			if _, err := os.Stat(filepath.Join(at, sign)); err == nil {
				return at, nil
			}
		}
	}
	return dir, err
}

// create writes a file that must not exist.
func create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// actionRef returns the tag of this release, or main if this is none.
func actionRef() string {
	if v := builtVersion(); regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString(v) {
		return v
	}
	return "main"
}
