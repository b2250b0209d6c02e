package tracker

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/verdict"
)

// issuePage matches the address of an issue or a pull request: its repository's page, and its number.
var issuePage = regexp.MustCompile(`^(https?://[^/?#@]+/([\w-]+/[\w.-]*\w[\w.-]*))/(?:issues|pull)/(\d{1,9})/?(?:[?#].*)?$`)

// ownRepo is the repository whose rules name the bugs. Whoever reads its comments can read its issues.
type ownRepo struct{ repo *github.Repo }

func (o ownRepo) String() string { return "the issues of " + o.repo.Name() }

func (o ownRepo) find(issue string) (id, address string, ok bool) {
	m := issuePage.FindStringSubmatch(issue)
	return issue, issue, m != nil && strings.EqualFold(m[2], o.repo.Name())
}

func (o ownRepo) read(ctx context.Context, issue string) (verdict.Bug, error) {
	return readIssue(ctx, o.repo, issue)
}

func (ownRepo) form(string, string) string { return "" }

// gitHub is a listed host, organisation or repository, which is read without the bot's own credentials.
type gitHub struct {
	page   string
	client *github.Client
}

func newGitHub(o options, log logrus.FieldLogger, now func() time.Time) (site, error) {
	with := github.Options{Token: o.token, Log: log, Now: now}
	if u, _ := url.Parse(o.address); !strings.EqualFold(u.Host, "github.com") { // it has been parsed before
		with.Endpoints = []string{u.Scheme + "://" + u.Host + "/api/v3"}
	}
	client, err := github.New(with)
	return gitHub{o.address, client}, err
}

func (g gitHub) String() string { return g.page }

func (g gitHub) find(issue string) (id, address string, ok bool) {
	_, _, ok = below(issue, g.page)
	return issue, issue, ok && issuePage.MatchString(issue)
}

func (g gitHub) read(ctx context.Context, issue string) (verdict.Bug, error) {
	repo := g.client.Repo(issuePage.FindStringSubmatch(issue)[2])
	if private, err := repo.IsPrivate(ctx); private || err != nil {
		return verdict.Bug{}, hiddenUnlessAway(err)
	}
	return readIssue(ctx, repo, issue)
}

func (g gitHub) form(title, body string) string {
	if !issuePage.MatchString(g.page + "/issues/1") {
		return ""
	}
	return g.page + "/issues/new?" + url.Values{"title": {title}, "body": {body}}.Encode()
}

func readIssue(ctx context.Context, repo *github.Repo, address string) (verdict.Bug, error) {
	m := issuePage.FindStringSubmatch(address)
	number, _ := strconv.Atoi(m[3]) // nine digits
	issue, err := repo.IssueState(ctx, number)
	// The address may be of a namesake on another host, and the issue may have moved to a private repository.
	if _, _, same := below(issue.URL, m[1]); err != nil || !same {
		return verdict.Bug{}, hiddenUnlessAway(err)
	}
	bug := verdict.Bug{State: verdict.BugFixed, Closed: issue.Closed}
	switch {
	case issue.Open:
		return verdict.Bug{State: verdict.BugOpen}, nil
	case issue.Reason == "duplicate":
		original, err := repo.DuplicateOf(ctx, number)
		if err != nil && errors.Is(hiddenUnlessAway(err), errHidden) { // GraphQL needs a token
			err = nil
		}
		return verdict.Bug{State: verdict.BugDuplicate, Original: original}, err
	case issue.Reason != "completed" && issue.Reason != "":
		bug.State, bug.Status = verdict.BugClosed, strings.ReplaceAll(issue.Reason, "_", " ")
	}
	return bug, nil
}

func hiddenUnlessAway(err error) error {
	if err == nil || github.Denied(err) || errors.Is(err, github.ErrNotFound) {
		return errHidden
	}
	return err
}
