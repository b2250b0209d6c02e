package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/strictyaml"
	"github.com/citriage/ci-triage/rules"
)

// ownRuleFiles are where a repository keeps its rules, in order of preference.
var ownRuleFiles = []string{".github/ci-triage.yaml", ".github/ci-triage.yml"}

const rulesFlagUsage = "a rule `FILE` to layer over the built-in packs (default .github/ci-triage.yaml, if it is there)"

func (p Process) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Write, check and try out rules",
		// Left alone, cobra answers a misspelt subcommand with help and success.
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return fmt.Errorf("unknown command %q; %s", args[0], strictyaml.Suggest(args[0], names))
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		p.rulesCheckCommand(),
		p.rulesTestCommand(),
		p.rulesExplainCommand(),
		p.rulesDraftCommand(),
		p.rulesBacktestCommand(),
		p.rulesReportCommand(),
		p.rulesApplyCommand(),
		p.rulesListCommand(),
		p.rulesSchemaCommand(),
	)
	return cmd
}

func (p Process) rulesSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of rule files, for editors",
		Example: "  ci-triage rules schema > .github/ci-triage.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := rules.Schema()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(p.Stdout, "%s\n", schema)
			return err
		},
	}
}

// ownRuleFile returns the current repository's rule file, or "".
func ownRuleFile() string {
	for _, name := range ownRuleFiles {
		if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
			return name
		}
	}
	return ""
}

// namedOrOwn returns the rule file that was named, or else the repository's own,
// of which it tells the user.
func (p Process) namedOrOwn(path string) string {
	if path == "" {
		if path = ownRuleFile(); path != "" {
			fmt.Fprintf(p.Stderr, "Using %s.\n", path)
		}
	}
	return path
}

// readRuleFile reads a file, or "-" for standard input, up to a byte more than
// the loader takes.
func (p Process) readRuleFile(path string) (rules.Source, error) {
	source, in := rules.Source{Name: stdinName}, io.NopCloser(p.Stdin)
	var err error
	if path != "-" {
		source = rules.Source{Name: path, Repository: filepath.Base(filepath.Dir(path)) == ".github"}
		if in, err = os.Open(path); err != nil {
			return source, badInput("reading rules: %w", err)
		}
	}
	defer in.Close()
	if source.Text, err = io.ReadAll(io.LimitReader(in, rules.MaxFileBytes+1)); err != nil {
		return source, badInput("reading rules: %w", err)
	}
	return source, nil
}

// A page is text for a person. Each line is made printable as it is added, so
// nothing from a rule file or a log can act on a terminal or an Actions runner.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) print(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}

// A textOrJSON is the value of a --format flag.
type textOrJSON struct{ json bool }

func (f *textOrJSON) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "format", "the `FORMAT` of the output: text or json")
}

func (f *textOrJSON) Type() string { return "string" }

func (f *textOrJSON) String() string {
	if f.json {
		return "json"
	}
	return "text"
}

func (f *textOrJSON) Set(value string) error {
	if f.json = value == "json"; !f.json && value != "text" {
		return errors.New("use text or json")
	}
	return nil
}
