package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// The credentials that every server accepts, and the authors of what they write.
const (
	Token = "token-of-a-user"
	Login = "triage-bot"

	// ActionsToken is a workflow's GITHUB_TOKEN, for which GET /user fails.
	ActionsToken = "token-of-a-workflow"
	ActionsLogin = "github-actions[bot]"

	// AppID is an App that is installed on each owner. Its key is [AppKey].
	AppID       = 4711
	AppClientID = "Iv23liComposed4711ab"
	AppLogin    = appSlug + "[bot]"
	appSlug     = "ci-triage"
)

const maxJWTLife = 10 * time.Minute

var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// AppKey returns the App's private key as PEM. It is made anew in each process.
func AppKey() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())})
}

// An identity is whom a token stands for.
type identity struct {
	login string
	user  bool
	owner string // to which an installation's token is confined
	used  int    // calls since the last reset
	reset time.Time
}

// SetToken makes token that of the user login, or revokes it if login is empty.
func (s *Server) SetToken(token, login string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tokens, token)
	if login != "" {
		s.tokens[token] = &identity{login: login, user: true}
	}
}

// RevokeInstallationTokens ends every token that the App has been given so far.
func (s *Server) RevokeInstallationTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.tokens, func(_ string, who *identity) bool { return who.owner != "" })
}

// Deny takes a permission, such as "checks:read" or "actions:write", from every token.
func (s *Server) Deny(permission string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.denied[permission] = true
}

// admit finds the caller and the repository, or says why not.
func (x *exchange) admit(route route) (refusal reply, admitted bool) {
	scheme, token, _ := strings.Cut(x.req.Header.Get("Authorization"), " ")
	if route.needs == asApp {
		if scheme != "Bearer" || !validJWT(token) {
			return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded"), false
		}
	} else if x.caller = x.tokens[token]; x.caller == nil || scheme != "Bearer" && scheme != "token" {
		return refuse(http.StatusUnauthorized, "Bad credentials"), false
	}
	if x.tellBudget() {
		return refuse(http.StatusForbidden, "API rate limit exceeded"), false
	}
	if owner := x.req.PathValue("owner"); owner != "" {
		x.repo = x.repos[strings.ToLower(owner+"/"+x.req.PathValue("repo"))]
		if x.repo == nil || x.caller != nil && x.caller.owner != "" && x.caller.owner != x.repo.owner {
			return notFound, false
		}
	}
	if x.denied[route.needs] {
		return notAccessible, false
	}
	return reply{}, true
}

var notAccessible = refuse(http.StatusForbidden, "Resource not accessible by integration")

func validJWT(token string) bool {
	var claims jwt.RegisteredClaims
	key := func(*jwt.Token) (any, error) { return &appKey().PublicKey, nil }
	_, err := jwt.ParseWithClaims(token, &claims, key, jwt.WithValidMethods([]string{"RS256"}))
	return err == nil && (claims.Issuer == strconv.Itoa(AppID) || claims.Issuer == AppClientID) && claims.IssuedAt != nil &&
		claims.ExpiresAt != nil && time.Until(claims.ExpiresAt.Time) <= maxJWTLife
}

// tellBudget sets the rate limit's headers, and reports whether it is spent.
func (x *exchange) tellBudget() bool {
	limit, who := x.opts.HourlyLimit, x.caller
	if limit == 0 || who == nil {
		return false
	}
	if !x.now().Before(who.reset) {
		who.used, who.reset = 0, x.now().Add(time.Hour)
	}
	setBudget(x.header, limit, limit-who.used, who.reset)
	return who.used >= limit
}

func setBudget(header http.Header, limit, remaining int, reset time.Time) {
	header.Set("X-RateLimit-Limit", strconv.Itoa(limit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(remaining))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(reset.Unix(), 10))
}

func (x *exchange) getUser() reply {
	if !x.caller.user {
		return notAccessible
	}
	return ok(userJSON(x.caller.login).fill("public", "user_view_type").times("created_at updated_at", x.now()).
		fill(nil, "bio blog company email hireable location name").fill(0, "followers following public_gists public_repos"))
}

func (x *exchange) getApp() reply {
	return ok(object{
		"id": AppID, "node_id": "A", "slug": appSlug, "name": appSlug, "owner": userJSON(Login), "description": nil,
		"permissions": object{}, "events": []string{},
	}.fill(webHost+"/apps/"+appSlug, "external_url html_url").times("created_at updated_at", x.now()))
}

func (s *Server) installationID(owner string) int { return slices.Index(s.owners, owner) + 1 }

func (s *Server) installationJSON(owner string) object {
	id := s.installationID(owner)
	// The description asks for the fields of an enterprise as well as a user's.
	account := userJSON(owner).fill(owner, "name slug").fill(nil, "created_at updated_at")
	return object{
		"id": id, "app_id": AppID, "app_slug": appSlug, "account": account, "target_id": id, "target_type": "Organization",
		"repository_selection": "all", "permissions": object{}, "events": []string{},
	}.links(fmt.Sprint(apiHost, "/app/installations/", id), "access_tokens html repositories").
		fill(nil, "single_file_name suspended_by suspended_at").times("created_at updated_at", s.now())
}

func (x *exchange) listInstallations() reply { return ok(page(x, x.owners, x.installationJSON)) }
func (x *exchange) getInstallation() reply   { return ok(x.installationJSON(x.repo.owner)) }

func (x *exchange) createToken() reply {
	id := int(x.number("installation_id"))
	if id < 1 || id > len(x.owners) {
		return notFound
	}
	token := "installation-" + rand.Text()
	x.tokens[token] = &identity{login: AppLogin, owner: x.owners[id-1]}
	return created(object{"token": token, "expires_at": time.Now().Add(time.Hour).UTC().Truncate(time.Second)})
}

func (x *exchange) listInstalledRepos() reply {
	if x.caller.owner == "" {
		return notAccessible
	}
	repos := x.reposOf(x.caller.owner)
	return ok(object{"total_count": len(repos), "repositories": page(x, repos, (*Repo).json)})
}

func (x *exchange) listOrgRepos() reply {
	repos := x.reposOf(x.req.PathValue("org"))
	if len(repos) == 0 {
		return notFound
	}
	return ok(page(x, repos, (*Repo).json))
}

func (s *Server) reposOf(owner string) []*Repo {
	repos := filter(slices.Collect(maps.Values(s.repos)), func(r *Repo) bool { return strings.EqualFold(r.owner, owner) })
	slices.SortFunc(repos, func(a, b *Repo) int { return strings.Compare(a.Name, b.Name) })
	return repos
}
