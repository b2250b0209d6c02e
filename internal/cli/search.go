package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/rules"
)

const (
	defaultSearchRuns = 20
	maxSearchRuns     = 1000
)

type searchOptions struct {
	historyOptions
	rule, fingerprint, regex string
	job, repo, rules         string
	last                     int
}

func (p Process) searchCommand() *cobra.Command {
	var o searchOptions
	cmd := &cobra.Command{
		Use:   "search {REGEX | --rule ID | --fingerprint HEX} [JOB-URL...]",
		Short: "Say how often a pattern or a rule strikes, by job",
		Long: `Say how often a regex, a rule or a fingerprint strikes, by job: runs, the share that
failed, the share of failures that match, impact (matching runs over all runs), and
when it was first and last seen. Only failed runs can match.

With no JOB-URL it reads the history in --database, where a regex is tried on what
was kept of each run: its cause, excerpt and evidence, and the names, suites and
messages of its failures.

With the URLs of Prow jobs it needs no server and no database. It reads each job's
last runs from their bucket, and tries a regex on their whole logs and on the output
of their failed tests.`,
		Example: `  ci-triage search 'no space left on device' --days 7
  ci-triage search --rule rollback-node-lost --job rollback --format json
  ci-triage search 'leader election lost' gs://BUCKET/logs/JOB --last 50`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.rule+o.fingerprint+o.regex == "" && len(args) > 0 {
				o.regex, args = args[0], args[1:]
			}
			for _, flag := range []string{"database", "days", "job", "repo"} {
				if len(args) > 0 && cmd.Flags().Changed(flag) {
					return badInput("--%s is for searching history, and cannot go with a JOB-URL (%q)", flag, args[0])
				}
			}
			if len(args) == 0 && cmd.Flags().Changed("last") {
				return badInput("--last needs a JOB-URL; to narrow a search of history, use --days")
			}
			return p.search(cmd.Context(), args, o)
		},
	}
	o.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.rule, "rule", "", "count the runs that the rule with this `ID` matched")
	flags.StringVar(&o.fingerprint, "fingerprint", "", "count the runs whose verdict or cause line has this fingerprint, in `HEX`")
	flags.StringVar(&o.regex, "regex", "", "count the runs with a line that this `REGEX` matches")
	flags.StringVar(&o.job, "job", "", "count only the jobs whose name this `REGEX` matches")
	flags.StringVar(&o.repo, "repo", "", "count only the jobs of the repository `OWNER/NAME`")
	flags.IntVar(&o.last, "last", defaultSearchRuns, "read the last `N` finished runs of each JOB-URL")
	flags.StringVar(&o.rules, "rules", "", "a rule `FILE` to layer over the built-in packs")
	cmd.MarkFlagsMutuallyExclusive("rule", "fingerprint", "regex")
	return cmd
}

var fingerprintForm = regexp.MustCompile(`^[0-9a-f]{12}$`)

func (o searchOptions) query() (q store.Query, err error) {
	q.Rule, q.Fingerprint = o.rule, strings.ToLower(o.fingerprint)
	switch {
	case q.Fingerprint != "" && !fingerprintForm.MatchString(q.Fingerprint):
		return q, badInput("--fingerprint %q is not twelve hex digits, as a verdict's JSON, 'rules report' and the dashboard show them", o.fingerprint)
	case q.Rule+q.Fingerprint != "":
		return q, nil
	case o.regex == "":
		return q, badInput("say what to search for: a REGEX, --rule ID or --fingerprint HEX")
	}
	if q.Pattern, err = regexp.Compile(o.regex); err != nil {
		return q, badInput("%q is not a Go regular expression: %w", o.regex, err)
	}
	return q, nil
}

func (p Process) search(ctx context.Context, jobs []string, o searchOptions) error {
	since, err := o.since(p.Now())
	if err != nil {
		return err
	}
	q, err := o.query()
	if err != nil {
		return err
	}
	set, err := p.loadRules(o.rules)
	if err != nil {
		return err
	}
	known := q.Rule == "" || slices.ContainsFunc(set.Rules, func(r *rules.Rule) bool { return r.ID == q.Rule })
	var found searchResult
	switch {
	case len(jobs) == 0:
		found, err = p.searchHistory(ctx, q, since, o)
		if err == nil && !known && found.Total.Matches == 0 {
			found.Notices = append(found.Notices, fmt.Sprintf("no built-in rule or rule of --rules has the id %q", q.Rule))
		}
	case !known:
		err = badInput("no rule has the id %q; 'ci-triage rules list' names them", q.Rule)
	case o.last < 1 || o.last > maxSearchRuns:
		err = badInput("--last %d is not from 1 to %d", o.last, maxSearchRuns)
	default:
		found, err = p.searchProw(ctx, q, set, jobs, o.last)
	}
	if err != nil {
		return err
	}
	if o.format.json {
		return report.WriteJSON(p.Stdout, found)
	}
	return found.print(p.Stdout)
}

func (p Process) searchHistory(ctx context.Context, q store.Query, since time.Time, o searchOptions) (searchResult, error) {
	job, err := regexp.Compile(o.job)
	if err != nil {
		return searchResult{}, badInput("--job %q is not a Go regular expression: %w", o.job, err)
	}
	history, err := p.openStore(ctx, o.database, store.Options{ReadOnly: true})
	if err != nil {
		return searchResult{}, err
	}
	defer func() { _ = history.Close() }() // nothing was written
	impacts, err := history.Search(ctx, q, since)
	recorded := len(impacts)
	impacts = slices.DeleteFunc(impacts, func(i store.Impact) bool {
		return !job.MatchString(i.Name) && !job.MatchString(i.String()) || o.repo != "" && !strings.EqualFold(o.repo, i.Repository)
	})
	found := newSearchResult(impacts, false)
	if recorded > 0 && len(impacts) == 0 {
		found.Notices = append(found.Notices, fmt.Sprintf("--job or --repo leaves out every job; history has %s in this period", english.Plural(recorded, "job", "")))
	}
	if q.Pattern != nil && found.Total.Matches == 0 && found.Total.Failed > 0 {
		found.Notices = append(found.Notices, "history keeps only an excerpt of each log; give a JOB-URL to search whole logs")
	}
	return found, err
}
