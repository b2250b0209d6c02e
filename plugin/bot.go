// Package plugin is the bot. Given an event, it works out from a pull request's
// present state what its comment, labels and retests should be, and writes the
// difference. A [Server] does so from a queue, and an [Action] once.
package plugin

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/metrics"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/reconcile"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/tracker"
)

// newBot returns a bot with no database, and its way to Prow. client holds the
// options of the GitHub client that differ between the server and the Action.
func newBot(opts Options, client github.Options) (*reconcile.Bot, source.Prow, error) {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Log == nil {
		opts.Log = logrus.StandardLogger()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	trackers, err := tracker.New(opts.Trackers, opts.Log, opts.Now)
	if err != nil {
		return nil, source.Prow{}, ConfigError{err}
	}
	masker := secret.NewMasker(func() []string { return append(opts.AllSecrets(), trackers.Secrets()...) })
	b := &reconcile.Bot{
		History: history.API{Log: opts.Log}, Trackers: trackers, Masker: masker, Metrics: metrics.New(),
		Log: opts.Log, Now: opts.Now, DryRun: opts.DryRun, BesideProw: len(opts.Buckets) > 0,
	}
	p := source.Prow{InUse: b.BesideProw, DefaultRepo: opts.DefaultRepo, Log: b.Log}

	g := opts.GitHub
	client.Endpoints, client.Token, client.AppID, client.AppKey, client.Login, client.Stall = g.Endpoints, g.Token, g.AppID, g.AppKey, g.Login, g.Timeout
	client.AppClientID = g.AppClientID
	client.DryRun, client.AfterCall, client.Log, client.Now = opts.DryRun, b.Metrics.CountCall, b.Log, b.Now
	if opts.DryRunOutput != nil {
		client.ShowText = func(path, markdown string) { fmt.Fprint(opts.DryRunOutput, report.Unsent(path, markdown)) }
	}
	var clientErr, bucketErr, rulesErr error
	b.GitHub, clientErr = github.New(client)
	p.Buckets, bucketErr = prow.NewBuckets(opts.Buckets, opts.Getenv)
	b.Rules, rulesErr = rulebook.Open(opts.RulesFile, b.Masker, b.Now)
	if err := errors.Join(clientErr, bucketErr, rulesErr, checkRepoName("the default repository", opts.DefaultRepo)); err != nil {
		return nil, p, ConfigError{err}
	}
	b.Systems = []source.System{p, &source.Actions{}}
	return b, p, nil
}

// checkRepoName accepts owner/name, and the empty string.
func checkRepoName(what, name string) error {
	if owner, repo, _ := strings.Cut(name, "/"); name != "" && (owner == "" || repo == "" || strings.ContainsAny(repo, "/ ")) {
		return fmt.Errorf("%s is %q: write it as owner/name", what, name)
	}
	return nil
}
