package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/citriage/ci-triage/internal/action"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/metrics"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// analyzePull prints the comment that a pull request would get.
func (p Process) analyzePull(ctx context.Context, at github.Target, o analyzeOptions) error {
	if o.job != "" || o.passing != "" {
		return badInput("--job and --passing are for one run, not a pull request; give the address of a job")
	}
	bot, err := p.readingBot(at, o.rules)
	if err != nil {
		return err
	}
	if bot.Trackers, err = p.openTrackers(o.trackers); err != nil {
		return err
	}
	if o.database != "" {
		db, err := p.openStore(ctx, o.database, store.Options{})
		if err != nil {
			return err
		}
		defer func() { _ = db.Close() }() // each run is recorded by then
		bot.History = history.Stored{Store: db, Now: p.Now}
	}
	result, err := p.preview(ctx, bot, at)
	if github.Denied(err) {
		return inputError{bot.GitHub.AdviseToken(at, err)}
	} else if err != nil {
		return err
	}
	fmt.Fprintln(p.Stderr, "ci-triage: this is the comment that it would get. Nothing was posted or retested.")
	switch o.format {
	case "json":
		err = p.printVerdicts(verdictsOf(result.State), o.format)
	case "markdown":
		_, err = io.WriteString(p.Stdout, result.Table)
	default:
		_, err = io.WriteString(p.Stdout, report.Readable(result.Table))
	}
	if err != nil {
		return fmt.Errorf("writing the comment: %w", err)
	}
	for _, v := range verdictsOf(result.State) {
		if v.Unavailable != nil {
			return fmt.Errorf("the comment is incomplete, try again: %s", report.Printable(v.Unavailable.Error()))
		}
	}
	return nil
}

// readingBot returns a bot for the repository of a target, which sends GitHub no write.
func (p Process) readingBot(at github.Target, rulesFile string) (*reconcile.Bot, error) {
	if _, err := p.loadRules(rulesFile); err != nil { // it words the file's faults for a terminal
		return nil, err
	}
	log := p.warnings()
	options := at.Options(p.Getenv)
	options.DryRun, options.Login, options.Log, options.Now = true, github.ActionsLogin, log, p.Now
	client, err := github.New(options)
	if err != nil {
		return nil, inputError{err}
	}
	book, err := rulebook.Open(rulesFile, p.masker(), p.Now)
	if err != nil {
		return nil, inputError{err}
	}
	return &reconcile.Bot{
		GitHub: client, Systems: []source.System{&source.Actions{}}, Rules: book, History: history.API{Log: log},
		Masker: p.masker(), Metrics: metrics.New(), Log: log, Now: p.Now, DryRun: true,
	}, nil
}

// preview makes one pass, which may read the buckets that the pull request's statuses name.
func (p Process) preview(ctx context.Context, bot *reconcile.Bot, at github.Target) (reconcile.Result, error) {
	defer showProgress(p.Stderr, p.isTerminal(p.Stderr), func() string { return "reading the failed jobs" })()
	repo := bot.GitHub.Repo(at.Repo)
	pr, err := repo.Pull(ctx, at.Pull)
	if err != nil {
		return reconcile.Result{}, err
	}
	statuses, err := repo.Statuses(ctx, pr.HeadSHA)
	if err != nil && !github.Denied(err) {
		return reconcile.Result{}, err
	}
	var named []string
	for _, status := range statuses {
		if place, err := prow.ParseURL(status.URL); err == nil {
			named = append(named, place.Bucket)
		}
	}
	buckets, err := prow.NewBuckets(named, p.Getenv)
	if err != nil {
		return reconcile.Result{}, err
	}
	bot.Systems = append(bot.Systems, source.Prow{InUse: len(named) > 0, Buckets: buckets, DefaultRepo: at.Repo, Log: bot.Log})
	return action.Preview(ctx, bot, repo, at.Pull)
}

// verdictsOf returns those of the failing jobs, the most serious first, or one that says that nothing fails.
func verdictsOf(state *pull.State) (verdicts []*verdict.Verdict) {
	for _, job := range state.Failed("") {
		if job.Verdict != nil {
			verdicts = append(verdicts, job.Judged())
		}
	}
	if len(verdicts) == 0 {
		return []*verdict.Verdict{{
			Schema: verdict.Schema, Class: rules.None, Reason: "no job is failing", Complete: true,
			Failures: []verdict.Failure{}, Findings: []verdict.Finding{}, Excerpt: []run.Line{}, Notices: []string{},
		}}
	}
	slices.SortStableFunc(verdicts, func(a, b *verdict.Verdict) int { return verdict.Gravity(b.Class) - verdict.Gravity(a.Class) })
	return verdicts
}
