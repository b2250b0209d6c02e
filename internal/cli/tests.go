package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store"
)

func (p Process) testsCommand() *cobra.Command {
	var o historyOptions
	var repository string
	cmd := &cobra.Command{
		Use:   "tests",
		Short: "Show each test's record in history",
		Long: `Show how often each test ran, failed, and passed when it was tried again, and
which tests fail because of a rollback. The text lists the tests that have
failed; the JSON lists them all.`,
		Example: `  ci-triage tests --database ci-triage.db --days 14
  ci-triage tests --format json | jq '.tests[] | select(.rollback_specific)'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return p.tests(cmd.Context(), o, repository) },
	}
	o.register(cmd)
	cmd.Flags().StringVar(&repository, "repo", "", "count only the runs of `OWNER/NAME`")
	return cmd
}

func (p Process) tests(ctx context.Context, o historyOptions, repository string) error {
	since, err := o.since(p.Now())
	if err != nil {
		return err
	}
	scope := store.Everywhere
	if repository != "" {
		scope = store.In(repository)
	}
	db, err := p.openStore(ctx, o.database, store.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	records, err := db.TestRecords(ctx, scope, since)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	if o.format.json {
		return report.WriteJSON(p.Stdout, struct {
			Schema int                  `json:"schema"`
			Tests  []insight.TestRecord `json:"tests"`
		}{1, records})
	}
	return testsPage(ctx, records).print(p.Stdout)
}

func testsPage(ctx context.Context, all []insight.TestRecord) *page {
	out := new(page)
	if len(all) == 0 {
		out.line("History has no tests in this period.")
		return out
	}
	failed := slices.DeleteFunc(slices.Clone(all), func(r insight.TestRecord) bool { return r.Failed+r.Flaked == 0 })
	out.line("Of %s, %d failed at least once.", english.Plural(len(all), "test", ""), len(failed))
	if len(failed) == 0 {
		return out
	}
	severalRepositories := slices.ContainsFunc(all, func(r insight.TestRecord) bool { return r.Repository != all[0].Repository })
	const row = "%6v  %6v  %6v  %15v  %s"
	out.line("")
	out.line(row, "RUNS", "FAILED", "FLAKED", "PASSED ON RERUN", "TEST")
	for _, r := range failed {
		name := r.Name
		if r.Suite != "" {
			name += fmt.Sprintf(" (%s)", r.Suite)
		}
		if severalRepositories && r.Repository != "" {
			name += " in " + r.Repository
		}
		out.line(row, r.Runs, r.Failed, r.Flaked, r.PassedOnRerun, name)
		for _, c := range r.Rollbacks {
			switch {
			case c.Specific && c.Release != "":
				out.line(row, "", "", "", "", fmt.Sprintf("  rollback-specific in %s: %v", c.Release, c))
			case c.Specific:
				out.line(row, "", "", "", "", fmt.Sprintf("  rollback-specific: %v", c))
			}
		}
	}
	for _, r := range slices.DeleteFunc(failed, func(r insight.TestRecord) bool { return !r.RollbackSpecific }) {
		rule, _ := draft.FromRollbackTest(ctx, r.Name) // the record stands without a draft
		for line := range strings.Lines("\nThis rule would tag a rollback-specific test:\n" + rule) {
			out.line("%s", strings.TrimSuffix(line, "\n"))
		}
	}
	return out
}
