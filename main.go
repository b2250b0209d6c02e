// Command ci-triage says why a CI job failed, and retests it when that is worth it.
package main

import (
	"os"

	"github.com/citriage/ci-triage/internal/cli"
	_ "github.com/citriage/ci-triage/internal/startup" // for its effect
)

func main() { os.Exit(cli.Main()) }
