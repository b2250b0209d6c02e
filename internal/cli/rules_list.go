package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/rules"
)

// A listedRule is an item of "rules list --format json".
type listedRule struct {
	ID     string      `json:"id"`
	Title  string      `json:"title"`
	Class  rules.Class `json:"class"`
	Retest bool        `json:"retest"`
	Issue  string      `json:"issue,omitempty"`
	Owner  string      `json:"owner,omitempty"`
	Tags   []string    `json:"tags,omitempty"`
	Pack   string      `json:"pack,omitempty"`
	File   string      `json:"file"`
	Line   int         `json:"line"`
}

func (p Process) rulesListCommand() *cobra.Command {
	var rulesPath string
	var format textOrJSON
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the rules in force, and where each comes from",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			set, err := p.loadRules(p.namedOrOwn(rulesPath))
			if err != nil {
				return err
			}
			listed := make([]listedRule, len(set.Rules))
			for i, r := range set.Rules {
				listed[i] = listedRule{r.ID, r.Title, r.Class, r.Retest && !r.Observe, r.Issue, r.Owner, r.Tags, r.Pack, r.Position.File, r.Position.Line}
			}
			if format.json {
				return report.WriteJSON(p.Stdout, listed)
			}
			return p.printRules(listed)
		},
	}
	cmd.Flags().StringVar(&rulesPath, "rules", "", rulesFlagUsage)
	format.register(cmd)
	return cmd
}

func (p Process) printRules(listed []listedRule) error {
	var out page
	out.line("ID\tCLASS\tRETEST\tFROM\tTITLE")
	for _, r := range listed {
		retest := "no"
		if r.Retest {
			retest = "yes"
		}
		out.line("%s\t%s\t%s\t%s\t%s", r.ID, r.Class, retest, cmp.Or(r.Pack, fmt.Sprintf("%s:%d", r.File, r.Line)), r.Title)
	}
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	return cmp.Or(out.print(table), table.Flush())
}
