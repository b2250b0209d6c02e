package plugin

import (
	"io"
	"os"
	"time"

	"github.com/sirupsen/logrus"
)

// Defaults of Options and ServerOptions.
const (
	DefaultDatabase         = "ci-triage.db"
	DefaultWorkers          = 32
	DefaultMaxWritesPerHour = 1000
	DefaultRetention        = 90 * 24 * time.Hour
	DefaultPollInterval     = 5 * time.Minute
	DefaultBackfill         = 20
	DefaultSweepInterval    = 10 * time.Minute
	DefaultCatchUp          = 300
)

// Options are what the server and the Action both need.
type Options struct {
	GitHub GitHub
	// DryRun logs what would be written to GitHub, and writes nothing.
	DryRun bool
	// DryRunOutput, if set, gets the comments and issues of a dry run as plain text, each in one write.
	DryRunOutput io.Writer
	// RulesFile is the operator's rule file, if any. It is read again when it changes.
	RulesFile string

	// Buckets are the only places that Prow runs are read from: gs://NAME or
	// s3://NAME, with an optional prefix. With none, Prow's statuses are ignored.
	Buckets []string
	// DefaultRepo is the repository, as owner/name, whose paths in a bucket omit it.
	DefaultRepo string
	// Trackers are the only bug trackers that are asked, besides a repository's own issues.
	// Each is written as for the flag --tracker: KIND=URL, and any options after commas.
	Trackers []string
	// Getenv gives the buckets' endpoints and credentials. Nil means os.Getenv.
	Getenv func(string) string

	// Secrets returns more text to mask wherever a log is quoted. It may be nil.
	Secrets func() []string
	Log     logrus.FieldLogger // nil means logrus's standard logger
	Now     func() time.Time   // nil means time.Now
}

// AllSecrets lists the credentials that the options lead to, for masking them in a log.
// The list may hold empty strings.
func (o Options) AllSecrets() []string {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	own := []string{o.Getenv("AWS_SECRET_ACCESS_KEY"), o.Getenv("AWS_SESSION_TOKEN")}
	if o.GitHub.Token != nil {
		own = append(own, o.GitHub.Token())
	}
	if o.GitHub.AppKey != nil {
		own = append(own, string(o.GitHub.AppKey()))
	}
	if o.Secrets != nil {
		own = append(own, o.Secrets()...)
	}
	return own
}

// GitHub says where GitHub is and how to sign in: with Token, or with AppID and
// AppKey. The functions are called at each use, so a secret can be rotated.
type GitHub struct {
	// Endpoints are tried in order, such as ghproxy and then GitHub's own. Empty means github.com's.
	Endpoints []string
	Token     func() string
	AppID     int64
	AppKey    func() []byte // PEM
	// Login is the account that Token writes as. If it is empty, GitHub is asked.
	Login string
	// Timeout is how long GitHub may stay silent in a call. Zero means 30 seconds.
	Timeout time.Duration
	// AppClientID names the App in place of AppID.
	AppClientID string
}

// ServerOptions configure a [Server]. A zero number takes its default.
type ServerOptions struct {
	Options

	// Database is the path of a SQLite file, or a postgres:// URL.
	Database  string
	Retention time.Duration // of history
	// Workers is how many events are worked on at once. One repository gets half at most.
	Workers int
	// MaxWritesPerHour caps the writes to each repository, across replicas.
	MaxWritesPerHour int
	// HistoryGroups lists repositories that may see each other's history.
	HistoryGroups [][]string

	// Watch lists the addresses of Prow jobs whose buckets are polled for new runs.
	Watch        []string
	PollInterval time.Duration
	Backfill     int // how many of a watched job's latest runs are looked at
	// TrackingRepo, as owner/name, gets one issue for each watched job. It may be empty.
	TrackingRepo string

	// SweepInterval is the time between searches for missed events. A negative one turns them off.
	SweepInterval time.Duration
	// SweepRepos lists repositories and organisations to sweep besides an App's
	// installations and those from which an event has come.
	SweepRepos []string
	// CatchUp is how many of a swept repository's earlier workflow runs, for each kind
	// of event, are added to history. A negative number adds none.
	CatchUp int
}

// A ConfigError says that options, or the files that they name, are at fault.
type ConfigError struct{ Err error }

func (e ConfigError) Error() string { return e.Err.Error() }

func (e ConfigError) Unwrap() error { return e.Err }
