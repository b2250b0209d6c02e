// Package actions holds the workflow files that "ci-triage init" writes.
package actions

import "embed"

// Files are ci-triage.yml and ci-triage-schedule.yml.
//
//go:embed *.yml
var Files embed.FS
