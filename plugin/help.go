package plugin

import (
	"encoding/json"
	"net/http"
	"strings"

	"sigs.k8s.io/prow/pkg/pluginhelp"

	"github.com/citriage/ci-triage/internal/command"
)

// Help returns the handler of /help, from which Prow builds its pages of plugins and commands.
func Help() http.Handler {
	help := pluginhelp.PluginHelp{
		Description: "ci-triage reads the artifacts of a failed job, says in one comment why it failed, " +
			"labels known issues, and retests the job when that is worth it.",
		Config: map[string]string{"": "A repository's own rules and retest policy are in .github/ci-triage.yaml on its default branch."},
		Events: []string{"status", "issue_comment", "pull_request", "workflow_run", "workflow_job"},
	}
	for _, e := range command.Catalog {
		help.AddCommand(pluginhelp.Command{
			Usage:       strings.TrimSpace(command.Long + " " + e.Usage),
			Examples:    []string{strings.TrimSpace(command.Long + " " + e.Example)},
			Description: e.Does + ".",
			WhoCanUse:   strings.ToUpper(e.Who[:1]) + e.Who[1:] + ".",
			Featured:    e.Verb == command.Explain,
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(help) // the client has gone
	})
}
