package cli

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/hmacfile"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/plugin"
)

// serveFlags is the command line of serve.
type serveFlags struct {
	plugin.ServerOptions
	pubsub handlers.PubSubOptions

	host                          string
	port, healthPort, metricsPort int
	dashboardAddr, lensAddr       string
	logLevel                      string

	hmacPath, tokenPath, keyPath string
	appID                        string
	historyGroups                []string
	retentionDays                int
}

func (f *serveFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.host, "host", "", "the `ADDRESS` to listen on (default all)")
	flags.IntVar(&f.port, "port", 8888, "the `PORT` for webhooks, at / and /hook, and for /help and /pubsub")
	flags.IntVar(&f.healthPort, "health-port", 8081, "the `PORT` for /healthz and /healthz/ready")
	flags.IntVar(&f.metricsPort, "metrics-port", 9090, "the `PORT` for /metrics")
	flags.StringVar(&f.dashboardAddr, "dashboard-addr", "", "the `HOST:PORT` of the dashboard, which shows private logs with no sign-in (default off)")
	flags.StringVar(&f.lensAddr, "lens-addr", "", "the `HOST:PORT` of the Spyglass lens, which only Deck should reach (default off)")
	flags.BoolVar(&f.DryRun, "dry-run", true, "log what would be written to GitHub; --dry-run=false writes it")
	flags.StringVar(&f.logLevel, "log-level", "info", "the lowest `LEVEL` to log: debug, info, warn or error")
	flags.StringVar(&f.hmacPath, "hmac-secret-file", "/etc/webhook/hmac", "a `FILE` with the webhook secret, or Prow's map of secrets")

	flags.StringArrayVar(&f.GitHub.Endpoints, "github-endpoint", nil, "the `URL` of GitHub's API; repeat it to name ghproxy first (default github.com's)")
	flags.StringVar(&f.tokenPath, "github-token-path", "", "a `FILE` with a token")
	flags.StringVar(&f.appID, "github-app-id", "", "the App `ID` or client ID of the GitHub App to sign in as")
	flags.StringVar(&f.keyPath, "github-app-private-key-path", "", "a `FILE` with the App's private key")
	flags.DurationVar(&f.GitHub.Timeout, "github-timeout", 30*time.Second, "the `DURATION` for which GitHub may stay silent in a call")
	flags.IntVar(&f.MaxWritesPerHour, "max-writes-per-hour", plugin.DefaultMaxWritesPerHour, "make at most `N` writes an hour to each repository")

	registerBotFlags(flags, &f.Options)
	flags.StringVar(&f.Database, "database", plugin.DefaultDatabase, "the queue and history: a `FILE` or a postgres:// URL")
	flags.IntVar(&f.retentionDays, "retention-days", int(plugin.DefaultRetention/(24*time.Hour)), "keep history for `N` days")
	flags.StringArrayVar(&f.historyGroups, "share-history", nil, "comma-separated `REPOSITORIES` that may see each other's history; repeat it for each group")
	flags.IntVar(&f.Workers, "workers", plugin.DefaultWorkers, "work on `N` events at once; one repository gets half at most")

	flags.StringArrayVar(&f.Watch, "watch", nil, "the `URL` of a Prow job to poll, such as gs://BUCKET/logs/JOB; repeatable")
	flags.DurationVar(&f.PollInterval, "poll-interval", plugin.DefaultPollInterval, "the `DURATION` between polls")
	flags.IntVar(&f.Backfill, "backfill", plugin.DefaultBackfill, "look at the last `N` runs of a watched job in each poll")
	flags.StringVar(&f.TrackingRepo, "tracking-repo", "", "the `OWNER/NAME` of the repository that gets an issue for each watched job")
	flags.DurationVar(&f.SweepInterval, "sweep-interval", plugin.DefaultSweepInterval, "the `DURATION` between searches for missed events; 0 turns them off")
	flags.StringArrayVar(&f.SweepRepos, "sweep-repo", nil, "an `OWNER[/NAME]` to sweep even if no event has come from it; repeatable")
	flags.IntVar(&f.CatchUp, "catch-up", plugin.DefaultCatchUp, "have the sweep learn from a new repository's last `N` workflow runs of each kind of event; 0 turns that off")

	flags.StringVar(&f.pubsub.Audience, "pubsub-audience", "", "the `AUDIENCE` of the push subscription's tokens; it turns /pubsub on")
	flags.StringVar(&f.pubsub.ServiceAccount, "pubsub-service-account", "", "the `EMAIL` of the push subscription's service account")
	flags.StringVar(&f.pubsub.KeysURL, "pubsub-keys-url", "", "the `URL` of the keys that sign those tokens (default Google's)")
}

// registerBotFlags adds the flags that serve and action share.
func registerBotFlags(flags *pflag.FlagSet, o *plugin.Options) {
	flags.StringVar(&o.RulesFile, "rules", "", "a rule `FILE` to layer between the built-in packs and a repository's own")
	flags.StringArrayVar(&o.Buckets, "bucket", nil, "a `BUCKET` that Prow runs may be read from, as gs://NAME or s3://NAME; repeatable")
	flags.StringVar(&o.DefaultRepo, "default-repo", "", "the `OWNER/NAME` of the repository whose paths in a bucket omit it")
	registerTrackers(flags, &o.Trackers)
}

func registerTrackers(flags *pflag.FlagSet, listed *[]string) {
	flags.StringArrayVar(listed, "tracker", nil, "a bug `TRACKER` to ask, as jira=URL, bugzilla=URL or github=URL, with any options after commas; repeatable")
}

// resolve turns the flags into options, opening the secrets. It returns the HMAC file.
func (f *serveFlags) resolve() (*secret.File, error) {
	if min(f.retentionDays, f.Workers, f.MaxWritesPerHour, f.Backfill) < 1 || f.PollInterval <= 0 {
		return nil, errors.New("--retention-days, --workers, --max-writes-per-hour, --backfill and --poll-interval must be above 0")
	}
	f.Retention = time.Duration(f.retentionDays) * 24 * time.Hour
	if f.SweepInterval == 0 {
		f.SweepInterval = -1
	}
	if f.CatchUp == 0 {
		f.CatchUp = -1
	}
	for _, group := range f.historyGroups {
		f.HistoryGroups = append(f.HistoryGroups, strings.FieldsFunc(group, func(r rune) bool { return r == ',' || r == ' ' }))
	}
	hmac, err := secret.OpenFile(f.hmacPath)
	if err != nil {
		return nil, fmt.Errorf("--hmac-secret-file: %w", err)
	}
	f.Secrets = ownSecrets(hmac, f.Database)
	return hmac, f.signIn()
}

// clientID matches an App's client id, which begins Iv1. or Iv23, and not its name.
var clientID = regexp.MustCompile(`^Iv\d[\w.]+$`)

func (f *serveFlags) signIn() error {
	switch asApp := f.appID != "" || f.keyPath != ""; {
	case asApp && f.tokenPath != "":
		return errors.New("give --github-token-path or the App's id and key, not both")
	case f.tokenPath != "":
		token, err := secret.OpenFile(f.tokenPath)
		if err != nil {
			return fmt.Errorf("--github-token-path: %w", err)
		}
		f.GitHub.Token = token.Text
		return nil
	case f.appID == "" || f.keyPath == "":
		return errors.New("give --github-token-path, or both --github-app-id and --github-app-private-key-path")
	}
	given := strings.TrimSpace(f.appID) // a Secret made from a file ends in a line break
	if id, err := strconv.ParseInt(given, 10, 64); err == nil && id > 0 {
		f.GitHub.AppID = id
	} else if clientID.MatchString(given) {
		f.GitHub.AppClientID = given
	} else {
		return fmt.Errorf("--github-app-id is %q: use what the App's settings page calls App ID or Client ID", f.appID)
	}
	key, err := secret.OpenFile(f.keyPath)
	if err != nil {
		return fmt.Errorf("--github-app-private-key-path: %w", err)
	}
	f.GitHub.AppKey = key.Bytes
	return nil
}

// ownSecrets lists the webhook tokens and the database's password, for masking.
func ownSecrets(hmac *secret.File, database string) func() []string {
	var password, parsed string
	if u, err := url.Parse(database); err == nil {
		password, _ = u.User.Password()
	}
	var mu sync.Mutex
	var secrets []string
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		if text := hmac.Text(); text != parsed {
			parsed, secrets = text, append(hmacfile.Parse([]byte(text)).All(), password)
		}
		return secrets
	}
}
