// Package plugin is the bot. Given an event, it works out from a pull request's
// present state what its comment, labels and retests should be, and writes the
// difference. A [Server] does so from a queue, and an [Action] once.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/secret"
)

// A bot is what the server and the Action have in common.
type bot struct {
	opts     Options
	github   *github.Client
	buckets  *prow.Buckets
	rulebook *rulebook.Book
	masker   *secret.Masker
	metrics  *metrics
	history  historian
	log      logrus.FieldLogger
	now      func() time.Time
}

// newBot returns a bot with no history. client holds the options of the GitHub
// client that differ between the server and the Action.
func newBot(opts Options, client github.Options) (*bot, error) {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Log == nil {
		opts.Log = logrus.StandardLogger()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	b := &bot{opts: opts, masker: secret.NewMasker(opts.AllSecrets), metrics: newMetrics(), history: noHistory{}, log: opts.Log, now: opts.Now}

	g := opts.GitHub
	client.Endpoints, client.Token, client.AppID, client.AppKey, client.Login, client.Stall = g.Endpoints, g.Token, g.AppID, g.AppKey, g.Login, g.Timeout
	client.DryRun, client.AfterCall, client.Log, client.Now = opts.DryRun, b.metrics.countCall, b.log, b.now
	var clientErr, bucketErr, rulesErr error
	b.github, clientErr = github.New(client)
	b.buckets, bucketErr = prow.NewBuckets(opts.Buckets, opts.Getenv)
	b.rulebook, rulesErr = rulebook.Open(opts.RulesFile, b.masker, b.now)
	if err := errors.Join(clientErr, bucketErr, rulesErr, checkRepoName("the default repository", opts.DefaultRepo)); err != nil {
		return nil, ConfigError{err}
	}
	return b, nil
}

// checkRepoName accepts owner/name, and the empty string.
func checkRepoName(what, name string) error {
	if owner, repo, _ := strings.Cut(name, "/"); name != "" && (owner == "" || repo == "" || strings.ContainsAny(repo, "/ ")) {
		return fmt.Errorf("%s is %q: write it as owner/name", what, name)
	}
	return nil
}

// isOurs returns a test of whether a login is the bot's own.
func (b *bot) isOurs(ctx context.Context) (func(login string) bool, error) {
	ours, err := b.github.Login(ctx)
	return func(login string) bool { return strings.EqualFold(login, ours) }, err
}

// denied reports whether GitHub will go on answering so, however often it is asked.
func denied(err error) bool {
	return errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrRefused)
}

// A notBefore error asks for the same work again, no sooner than a time.
type notBefore struct {
	at     time.Time
	reason string
}

func (e notBefore) Error() string {
	return fmt.Sprintf("%s until %s", e.reason, e.at.UTC().Format(time.RFC3339))
}

// postponed returns the time for which an error asks.
func postponed(err error) (time.Time, bool) {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return limit.RetryAt, true
	}
	wait, ok := errors.AsType[notBefore](err)
	return wait.at, ok
}
