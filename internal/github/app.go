package github

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/golang-jwt/jwt/v4"
	gogithub "github.com/google/go-github/v50/github"
)

const tokenLife = time.Hour // of an installation's token

// An app signs in as a GitHub App. It looks up its installations itself:
// behind Prow's hook, the one in a webhook is that of Prow's App.
type app struct {
	opts      Options
	endpoints http.RoundTripper
	self      *account

	mu       sync.Mutex
	ids      map[string]int64 // by repository, in lower case
	accounts map[int64]*account
}

func newApp(opts Options, endpoints http.RoundTripper) (*app, error) {
	if _, err := (signer{opts.AppKey, opts.AppClientID}).Sign(&jwt.RegisteredClaims{}); err != nil {
		return nil, err
	}
	a := &app{opts: opts, endpoints: expiring{endpoints}, ids: map[string]int64{}, accounts: map[int64]*account{}}
	a.self = newAccount(a.transport(), opts.Now)
	return a, nil
}

// A signer reads the private key anew for each signature.
type signer struct {
	key func() []byte
	// clientID, if set, is the issuer. ghinstallation can only give a number.
	clientID string
}

func (s signer) Sign(claims jwt.Claims) (string, error) {
	if registered, ok := claims.(*jwt.RegisteredClaims); ok && s.clientID != "" {
		registered.Issuer = s.clientID
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(s.key())
	if err != nil {
		return "", fmt.Errorf("reading the GitHub App's private key: %w", err)
	}
	return ghinstallation.NewRSASigner(jwt.SigningMethodRS256, key).Sign(claims)
}

// transport returns a new transport that signs as the App. They are not
// shared, since an installation writes to its own when it renews its token.
func (a *app) transport() *ghinstallation.AppsTransport {
	// The only error is for a missing signer.
	t, _ := ghinstallation.NewAppsTransportWithOptions(a.endpoints, a.opts.AppID, ghinstallation.WithSigner(signer{a.opts.AppKey, a.opts.AppClientID}))
	return t
}

// accountFor returns the installation that covers repo.
func (a *app) accountFor(ctx context.Context, repo string) (*account, error) {
	a.mu.Lock()
	id, known := a.ids[strings.ToLower(repo)]
	a.mu.Unlock()
	if !known {
		var installation gogithub.Installation
		if _, err := a.self.do(ctx, get("/installation").in(repo), &installation); err != nil {
			return nil, fmt.Errorf("finding the App's installation on %s: %w", repo, err)
		}
		id = installation.GetID()
		a.remember(repo, id)
	}
	return a.installation(id), nil
}

func (a *app) remember(repo string, id int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ids[strings.ToLower(repo)] = id
}

func (a *app) installation(id int64) *account {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.accounts[id] == nil {
		signed := &renewable{}
		renew := func() { signed.Store(ghinstallation.NewFromAppsTransport(a.transport(), id)) }
		renew()
		a.accounts[id] = newAccount(signed, a.opts.Now)
		a.accounts[id].revoked = func() {
			renew()
			a.forget(id)
		}
	}
	return a.accounts[id]
}

// forget has the installation's repositories looked up again, since an App
// that is installed anew gets another id.
func (a *app) forget(id int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.ids, func(_ string, its int64) bool { return its == id })
}

// renewable lets an installation's transport be replaced, which is the only
// way to drop its token early.
type renewable struct {
	atomic.Pointer[ghinstallation.Transport]
}

func (r *renewable) RoundTrip(req *http.Request) (*http.Response, error) {
	return r.Load().RoundTrip(req)
}

// expiring tells ghproxy that the request's token is short-lived. It keeps a
// cache on disk for each token, and would otherwise never discard ours.
type expiring struct{ next http.RoundTripper }

func (e expiring) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("X-Prow-Token-Expires-At", time.Now().Add(tokenLife).UTC().Format(time.RFC3339))
	return e.next.RoundTrip(req)
}
