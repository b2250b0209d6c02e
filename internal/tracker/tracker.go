// Package tracker reads the state of bugs from GitHub, Jira and Bugzilla. A rule
// file names bugs, but only the operator says which trackers are asked.
package tracker

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// freshFor is how long a state is used before its tracker is asked again.
	freshFor = 5 * time.Minute
	// awayFor is how long a tracker that failed is left alone. Its last answers stand meanwhile.
	awayFor     = time.Minute
	callTimeout = 5 * time.Second
	// Bounds on one verdict's bugs, on a chain of duplicates, and on the cache.
	maxBugs, maxDuplicates, maxCached = 10, 5, 10_000
	maxStatusBytes                    = 40
)

// errHidden says that a bug is private, or does not exist. Trackers do not always say which.
var errHidden = errors.New("the bug is private, or does not exist")

// A site is one tracker.
type site interface {
	// find returns the id and the address of the bug that an issue names, if it is one of this site's.
	find(issue string) (id, address string, ok bool)
	// read returns a bug's state. For a duplicate, that is [verdict.BugDuplicate], with any Original.
	read(ctx context.Context, id string) (verdict.Bug, error)
	// form returns the address at which a bug can be filed, filled in.
	form(title, body string) string
	String() string
}

// Trackers looks bugs up, and remembers them for a while. It is safe for concurrent use.
type Trackers struct {
	// Remember is told each bug that was read afresh. It may be nil.
	Remember func(ctx context.Context, issue string, bug verdict.Bug) error

	sites   []site
	secrets []func() string
	log     logrus.FieldLogger
	now     func() time.Time

	mu    sync.Mutex
	cache map[cacheKey]cached
	away  map[string]time.Time // by site, until when
}

type cacheKey struct{ site, id string }

type cached struct {
	verdict.Bug
	at time.Time
}

// Look returns the state of the bugs that some issues name, as far as it can be had.
// own is the repository whose rules name them, or nil. Its issues need no listing.
func (t *Trackers) Look(ctx context.Context, own *github.Repo, issues []string) map[string]verdict.Bug {
	sites := t.sites
	if own != nil {
		sites = append([]site{ownRepo{own}}, sites...)
	}
	bugs := map[string]verdict.Bug{}
	for _, issue := range issues[:min(len(issues), maxBugs)] {
		bug, fresh := t.follow(ctx, sites, issue)
		if bug.URL == "" {
			continue
		}
		if bugs[issue] = bug; fresh && t.Remember != nil {
			if err := t.Remember(ctx, issue, bug); err != nil {
				t.log.WithError(err).Warn("Could not store a bug's state.")
			}
		}
	}
	return bugs
}

// follow reads a bug, and for a duplicate its original. fresh says that a tracker answered.
func (t *Trackers) follow(ctx context.Context, sites []site, issue string) (bug verdict.Bug, fresh bool) {
	bug, fresh = t.read(ctx, sites, issue)
	for hops := 0; bug.State == verdict.BugDuplicate && bug.Original != "" && hops < maxDuplicates; hops++ {
		original, asked := t.read(ctx, sites, bug.Original)
		if fresh = fresh || asked; original.State == "" {
			break
		}
		if original.Original == "" {
			original.Original = original.URL
		}
		original.URL = bug.URL
		bug = original
	}
	return bug, fresh
}

// read returns the zero Bug for an issue of no site.
func (t *Trackers) read(ctx context.Context, sites []site, issue string) (_ verdict.Bug, fresh bool) {
	for _, s := range sites {
		if id, address, ok := s.find(issue); ok {
			bug, fresh := t.readFrom(ctx, s, id)
			bug.URL = address
			return bug, fresh
		}
	}
	return verdict.Bug{}, false
}

func (t *Trackers) readFrom(ctx context.Context, s site, id string) (_ verdict.Bug, fresh bool) {
	key, now := cacheKey{s.String(), id}, t.now()
	t.mu.Lock()
	last, away := t.cache[key], now.Before(t.away[key.site])
	t.mu.Unlock()
	if away || now.Before(last.at.Add(freshFor)) {
		return last.Bug, false
	}

	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	bug, err := s.read(call, id)
	if errors.Is(err, errHidden) {
		bug, err = verdict.Bug{}, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		if ctx.Err() == nil {
			t.log.WithError(err).WithField("tracker", key.site).Warn("Could not read a bug's state.")
			t.away[key.site] = now.Add(awayFor)
		}
		return last.Bug, false
	}
	if len(t.cache) >= maxCached {
		clear(t.cache)
	}
	bug.Status, bug.Versions = clip.Ellipsis(bug.Status, maxStatusBytes), bug.Versions[:min(len(bug.Versions), maxBugs)]
	t.cache[key] = cached{bug, now}
	return bug, true
}

// maxFormAddress is below what trackers and their proxies take.
const maxFormAddress = 6000

// Form returns the address of a new bug's form, filled in as far as an address allows. It
// is of the first listed tracker that has a form, else of a repository's page, if that is given.
func (t *Trackers) Form(repository, title, body string) string {
	for _, s := range append(t.sites[:len(t.sites):len(t.sites)], gitHub{page: repository}) {
		if s.form(title, "") == "" {
			continue
		}
		for len(s.form(title, body)) > maxFormAddress && body != "" {
			body = clip.Bytes(body, len(body)*9/10)
		}
		return s.form(title, body)
	}
	return ""
}

// Secrets returns the trackers' credentials, for masking.
func (t *Trackers) Secrets() (secrets []string) {
	for _, secret := range t.secrets {
		secrets = append(secrets, secret())
	}
	return secrets
}

// below returns what follows a site's address in an issue's, with the query. Either scheme will do.
func below(issue string, sites ...string) (path string, query url.Values, ok bool) {
	u, err := url.Parse(issue)
	if err != nil {
		return "", nil, false
	}
	whole := u.Host + strings.TrimRight(u.Path, "/")
	for _, site := range sites {
		_, site, _ = strings.Cut(site, "://")
		if n := len(site); n > 0 && len(whole) > n && strings.EqualFold(whole[:n], site) && whole[n] == '/' {
			return whole[n:], u.Query(), true
		}
	}
	return "", nil, false
}
