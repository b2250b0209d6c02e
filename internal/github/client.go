// Package github is our side of GitHub's REST API: pull requests, comments,
// labels, statuses, permissions, and Actions runs as evidence.
//
// Nothing here repeats a write. A call that may succeed later fails
// with an error that wraps [run.ErrUnavailable], and the caller reschedules.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	gogithub "github.com/google/go-github/v50/github"
	"github.com/sirupsen/logrus"
)

// defaultEndpoint is the API of github.com.
const defaultEndpoint = "https://api.github.com"

// ActionsLogin is the author of whatever a workflow's GITHUB_TOKEN writes.
const ActionsLogin = "github-actions[bot]"

// Options configure a Client. With neither a token nor an App it is anonymous.
type Options struct {
	// Endpoints are base URLs of the API, such as ghproxy's and then GitHub's
	// own. The next is tried when one cannot be reached. Empty means github.com's.
	Endpoints []string

	// Token and AppKey (PEM) are called at each use, so a rotated secret takes effect.
	Token  func() string
	AppID  int64
	AppKey func() []byte
	// AppClientID names the App in place of AppID.
	AppClientID string

	// Login is our own login, which saves asking. FallbackLogin is used when
	// GitHub will not say whose the token is, as with every installation token.
	Login, FallbackLogin string

	// DryRun logs each write with its content, and does not send it.
	DryRun bool
	// ShowText is given the Markdown of each comment or issue that a dry run does not send.
	ShowText func(path, markdown string)
	// BeforeWrite may refuse a write to repo ("owner/name"). Its error is
	// returned wrapped. It is not called in a dry run.
	BeforeWrite func(ctx context.Context, repo string) error
	// AfterCall is told of each request to the API.
	AfterCall func(Call)

	// Stall is how long a server may stay silent. Zero means 30 seconds.
	Stall time.Duration
	Log   logrus.FieldLogger
	Now   func() time.Time
}

// A Call describes one request to the API, for metrics.
type Call struct {
	Method string
	Route  string // a template such as "/repos/{repo}/pulls/{number}", so there are few values
	Status int    // 0 if there was no reply
}

// A Client talks to one GitHub host. It is safe for concurrent use.
type Client struct {
	opts      Options
	endpoints *endpoints
	self      *account // the token's, or the App's own
	app       *app     // nil with a token
	files     fileCache

	mu                sync.Mutex
	login, loginToken string // the login is known for that token only
}

// New checks the options and returns a client. It makes no call.
func New(opts Options) (*Client, error) {
	opts.Stall = cmp.Or(opts.Stall, defaultStall)
	if opts.Log == nil {
		opts.Log = logrus.StandardLogger()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	endpoints, err := newEndpoints(opts)
	if err != nil {
		return nil, err
	}
	c := &Client{opts: opts, endpoints: endpoints}
	switch isApp := opts.AppID != 0 || opts.AppClientID != ""; {
	case isApp && opts.Token != nil:
		return nil, errors.New("sign in to GitHub with a token or as an App, not both")
	case isApp != (opts.AppKey != nil):
		return nil, errors.New("a GitHub App needs both its id and its private key")
	case isApp:
		if c.app, err = newApp(opts, endpoints); err != nil {
			return nil, err
		}
		c.self = c.app.self
	default:
		c.self = newAccount(bearer{c.token, endpoints}, opts.Now)
	}
	return c, nil
}

func (c *Client) token() string {
	if c.opts.Token == nil {
		return ""
	}
	return strings.TrimSpace(c.opts.Token())
}

// bearer signs requests with the token of the moment, if there is one.
type bearer struct {
	token func() string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	if token := b.token(); token != "" {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return b.next.RoundTrip(req)
}

// Login returns the author of what we write: the token's user, or an App's
// "slug[bot]". It asks once.
func (c *Client) Login(ctx context.Context) (string, error) {
	token := c.token()
	c.mu.Lock()
	login := c.opts.Login
	if login == "" && c.loginToken == token {
		login = c.login
	}
	c.mu.Unlock()
	if login != "" {
		return login, nil
	}
	login, err := c.askLogin(ctx)
	if err != nil {
		return "", fmt.Errorf("finding our own login: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.login, c.loginToken = login, token
	return login, nil
}

func (c *Client) askLogin(ctx context.Context) (string, error) {
	if c.app != nil {
		var app gogithub.App
		_, err := c.self.do(ctx, get("/app"), &app)
		return app.GetSlug() + "[bot]", err
	}
	var user gogithub.User
	_, err := c.self.do(ctx, get("/user"), &user)
	if c.opts.FallbackLogin != "" && Denied(err) {
		return c.opts.FallbackLogin, nil
	}
	return user.GetLogin(), err
}

// A Repo is a handle on one repository. It is cheap to make.
type Repo struct {
	client *Client
	name   string
}

// Repo returns a handle on "owner/name". With any other form of name, or where
// an App is not installed, its calls fail with [ErrNotFound].
func (c *Client) Repo(name string) *Repo { return &Repo{c, name} }

// Name returns "owner/name".
func (r *Repo) Name() string { return r.name }

// Login is [Client.Login].
func (r *Repo) Login(ctx context.Context) (string, error) { return r.client.Login(ctx) }

var repoName = regexp.MustCompile(`^\w[\w.-]*/\.*[\w-][\w.-]*$`)

// account returns the identity that acts in the repository.
func (r *Repo) account(ctx context.Context) (*account, error) {
	if !repoName.MatchString(r.name) {
		return nil, fmt.Errorf("repository %q is not of the form owner/name: %w", r.name, ErrNotFound)
	}
	if r.client.app == nil {
		return r.client.self, nil
	}
	return r.client.app.accountFor(ctx, r.name)
}

// Budget returns what GitHub last said of the hourly budget that calls to this
// repository draw on. It costs nothing from that budget.
func (r *Repo) Budget(ctx context.Context) (Budget, error) {
	account, err := r.account(ctx)
	if err != nil {
		return Budget{}, err
	}
	return account.limits.budget(), nil
}
