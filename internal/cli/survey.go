package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/plugin"
	"github.com/citriage/ci-triage/rules"
)

// surveyJobs bounds the failed jobs of one attempt that are read: a matrix's legs mostly fail alike.
const surveyJobs = 10

type surveyOptions struct {
	historyOptions
	rules string
	runs  int
}

func (p Process) surveyCommand() *cobra.Command {
	var o surveyOptions
	cmd := &cobra.Command{
		Use:   "survey OWNER/REPO",
		Short: "Say what the bot would have made of a repository's recent runs; writes nothing to GitHub",
		Long: `Read a repository's recent runs on GitHub Actions, and show the top causes of
failure, the flaky tests and the retests that the bot would have made. Nothing is
written to GitHub. The runs are left in a database, for "ci-triage dashboard".

It needs GITHUB_TOKEN or GH_TOKEN, since GitHub gives logs to nobody without one.
If it is stopped, or meets the rate limit, it reports on what it has read, and the
same command goes on from there. For a job on Prow, see "ci-triage search".`,
		Example: `  GITHUB_TOKEN=$(gh auth token) ci-triage survey ORG/REPO
  ci-triage survey https://github.com/ORG/REPO --days 30 --runs 1000`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("survey takes one repository, as OWNER/REPO, not %d arguments", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return printable(p.survey(cmd.Context(), args[0], o)) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.database, "database", plugin.DefaultDatabase, "record the runs in the history at this `FILE` or postgres:// URL")
	flags.IntVar(&o.days, "days", 14, "read the last `N` days, today included; 0 is no limit")
	flags.IntVar(&o.runs, "runs", plugin.DefaultCatchUp, "read at most `N` workflow runs for each kind of event")
	flags.StringVar(&o.rules, "rules", "", "a rule `FILE` to layer under the repository's own")
	return cmd
}

func (p Process) survey(ctx context.Context, address string, o surveyOptions) (err error) {
	at, named := github.ParseRepository(address, p.Getenv)
	since, err := o.since(p.Now())
	switch {
	case !named:
		return badInput("%q is not a repository: write OWNER/REPO, or the address of its page", address)
	case err != nil:
		return err
	case o.runs < 1:
		return badInput("--runs is %d: give 1 or more", o.runs)
	case at.Options(p.Getenv).Token() == "":
		return badInput("GitHub gives logs only to those who sign in: %s; read access is enough", at.TokenAdvice())
	}
	bot, err := p.readingBot(at, o.rules)
	if err != nil {
		return err
	}
	ctx, repo := github.ReadOnly(ctx), bot.GitHub.Repo(at.Repo)
	if _, err := repo.IsPrivate(ctx); github.Denied(err) {
		return badInput("%w; check the name, and that the token may read the repository", err)
	}
	edition, err := bot.Rules.For(ctx, repo, p.Now())
	if err != nil {
		return err
	}
	for _, problem := range edition.Problems {
		bot.Log.Warn("The repository's rule file is left out: " + problem)
	}
	db, err := p.openStore(ctx, o.database, store.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	stopped := p.readRecentRuns(ctx, bot, db, history.Walk{Repo: repo, Since: since, Runs: o.runs, Scheduled: o.runs, Jobs: surveyJobs, Calls: math.MaxInt})
	found, err := surveyOf(context.WithoutCancel(ctx), db, at.Repo, since, edition.Policy)
	switch {
	case err != nil:
		return err
	case stopped == nil:
		return found.page(o.database).print(p.Stdout)
	case github.Denied(stopped):
		return badInput("%w; the token needs read access to Actions and to pull requests", stopped)
	case found.summary != nil:
		err = found.page(o.database).print(p.Stdout)
	}
	return errors.Join(err, fmt.Errorf("not all runs were read, and the same command goes on from here: %w", stopped))
}

func (p Process) readRecentRuns(ctx context.Context, bot *reconcile.Bot, db *store.Store, walk history.Walk) error {
	fmt.Fprintf(p.Stderr, "ci-triage: reading the recent runs of %s. Nothing is written to GitHub.\n", walk.Repo.Name())
	var read, listed atomic.Int64
	walk.Progress = func(done, all int) {
		read.Store(int64(done))
		listed.Store(int64(all))
	}
	status := func() string {
		return fmt.Sprintf("read %d of %s", read.Load(), english.Plural(int(listed.Load()), "workflow run", ""))
	}
	stop := showProgress(p.Stderr, p.isTerminal(p.Stderr), status)
	_, err := history.Recorder{Store: db, Rules: bot.Rules, Now: p.Now}.Walk(ctx, walk)
	stop()
	fmt.Fprintf(p.Stderr, "ci-triage: %s.\n", status())
	return err
}

// surveyOf weighs each failure of a repository with the runs that had ended before it.
func surveyOf(ctx context.Context, db *store.Store, repo string, since time.Time, policy rules.Policy) (survey, error) {
	var runs []listedRun
	err := db.EachRun(ctx, store.Filter{Since: since, Scope: new(store.In(repo))}, func(r store.Run) error {
		runs = append(runs, listedRun{Run: r})
		return nil
	})
	if err != nil || len(runs) == 0 {
		return survey{}, err
	}
	slices.Reverse(runs)
	s := survey{summary: newReplaySummary(runs, policy), causes: map[string]*failureCount{}}
	for i, r := range runs {
		if r.Verdict == nil {
			continue
		}
		weighed, err := history.Weigh(ctx, history.Stored{Store: db}, history.Query{Run: r.Run, Before: r.At, NoLearning: !policy.LearnedRetests})
		if err != nil {
			return s, err
		}
		s.add(i, weighed)
	}
	s.tests, err = db.TestRecords(ctx, store.In(repo), since)
	return s, err
}
