package cli

import "github.com/spf13/cobra"

func (p Process) commands() []*cobra.Command {
	var all []*cobra.Command
	all = append(all, p.analyzeCommand())
	all = append(all, p.rulesCommand())
	all = append(all, p.searchCommand(), p.dashboardCommand())
	all = append(all, p.versionCommand())
	all = append(all, p.serveCommand(), p.actionCommand())
	return all
}
