package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

// builtVersion is the release, or else the version that the go command
// recorded: the module's with go install, and the commit's in a checkout.
func builtVersion() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(version, recorded, "(devel)")
}

func versionLine() string {
	return fmt.Sprintf("ci-triage %s (%s, %s/%s)", builtVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func (p Process) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(p.Stdout, versionLine())
			return err
		},
	}
}
