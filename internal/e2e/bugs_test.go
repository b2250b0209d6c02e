package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func bugRule(issue, more string) string {
	return fmt.Sprintf("rules:\n  - {id: gizmo, title: The gizmo slipped, class: flake, issue: %q, match: {contains: gizmo slipped}%s}\n", issue, more)
}

const gizmoLog = "Error: the gizmo slipped\n"

func TestOwnIssueHasAStateWithNoSetUp(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		bug := b.repo.OpenIssue()
		b.repo.SetFile("", rulesPath, bugRule(bug, ""))
		p, ci := b.failsOn(githubtest.PullSpec{}, gizmoLog)
		p.shows("| Known flake |", "([bug 1]("+bug+"), open)")
		equal(t, "reruns while it is open", len(ci.Reruns()), 1)

		stale := b.open(githubtest.PullSpec{})
		before := stale.Start("CI", githubtest.Failed("unit", gizmoLog))
		b.jump(time.Hour)
		b.repo.CloseIssue(bug, "completed", "")
		before.Finish(githubtest.Failed("unit", gizmoLog))
		b.send(before.Event())
		stale.shows("fixed on", "Rebase: the tested commit predates", "!regression")

		p, ci = b.failsOn(githubtest.PullSpec{}, gizmoLog)
		p.shows("| Possible regression |", "fixed on", "1 job needs you", "!Rebase")
		equal(t, "reruns after the fix", ci.Reruns(), nil)
		equal(t, "labels", p.Labels(), nil)

		b.send(stale.Push(), stale.RunOnHead("CI", githubtest.Failed("unit", gizmoLog)).Event())
		stale.shows("Rebase: the tested commit predates", "!regression")
	})
}

func TestOwnIssueThatWasNotFixed(t *testing.T) {
	weekly(t, func(_ *testing.T, b bot) {
		original, twin, dropped, leak := b.repo.OpenIssue(), b.repo.OpenIssue(), b.repo.OpenIssue(), b.repo.OpenIssue()
		other := b.github.Repo("acme/secrets")
		other.SetPrivate()
		hidden := other.OpenIssue()
		b.repo.CloseIssue(twin, "duplicate", original)
		b.repo.CloseIssue(original, "completed", "")
		b.repo.CloseIssue(dropped, "not_planned", "")
		b.repo.CloseIssue(leak, "duplicate", hidden)
		other.CloseIssue(hidden, "completed", "")
		for _, c := range []struct {
			rule  string
			shows []string
		}{
			{bugRule(twin, ""), []string{"Possible regression", "a duplicate of [bug 1](" + original + "), fixed on"}},
			{bugRule(dropped, ""), []string{"closed as not planned on", "Retested"}},
			{bugRule(leak, ""), []string{"closed as a duplicate", "!acme/secrets", "Retested"}},
			{bugRule(hidden, ""), []string{"([bug 1](" + hidden + "))", "Retested"}},
			{bugRule(strings.Replace(original, "//", "//elsewhere.", 1), ""), []string{"!fixed on", "Retested"}},
			{bugRule(original, ", fixed: 2999-01-01"), []string{"fixed on", "!regression", "Retested"}},
		} {
			b.repo.SetFile("", rulesPath, c.rule)
			p, _ := b.failsOn(githubtest.PullSpec{}, gizmoLog)
			p.shows(c.shows...)
		}
	})
}

func TestMarkStopsEarningRetestsOnceItsBugIsFixed(t *testing.T) {
	weekly(t, func(t *testing.T, b bot) {
		bug := b.repo.OpenIssue()
		p, _ := b.failsOn(githubtest.PullSpec{}, flakeLog)
		b.send(p.Say(maintainer, "/triage mark unit flake "+bug))
		p, ci := b.failsOn(githubtest.PullSpec{}, flakeLog)
		p.shows("), open)")
		equal(t, "reruns while it is open", len(ci.Reruns()), 1)

		b.repo.CloseIssue(bug, "completed", "")
		p, ci = b.failsOn(githubtest.PullSpec{}, flakeLog)
		p.shows("Possible regression")
		equal(t, "reruns after the fix", ci.Reruns(), nil)
	})
}

// A fakeTracker gives composed replies, in the form that each tracker documents.
type fakeTracker struct {
	*httptest.Server
	calls atomic.Int32
	away  atomic.Bool
}

// newTracker serves replies by path. Each is a status, a space and a body.
func newTracker(t *testing.T, authorization string, replies map[string]string) *fakeTracker {
	f := new(fakeTracker)
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.calls.Add(1)
		var status int
		text, body, _ := strings.Cut(replies[r.URL.Path], " ")
		if _, err := fmt.Sscan(text, &status); err != nil || r.Header.Get("Authorization") != authorization {
			t.Errorf("the tracker was asked for %s, with %q", r.URL, r.Header.Get("Authorization"))
		}
		if f.away.Load() {
			status, body = http.StatusServiceUnavailable, "<h1>Down for maintenance</h1>"
		}
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(body, "HOST", f.URL))
	}))
	t.Cleanup(f.Close)
	return f
}

// hits plays a failure whose rule names an issue, and checks the comment.
func (s *server) hits(issue string, shows ...string) {
	s.Helper()
	s.repo.SetFile("", rulesPath, bugRule(issue, ""))
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("e2e", gizmoLog))
	p.shows(shows...)
}

// goesAway checks that a tracker's last answer stands while it is away, and that one never given is done without.
func (s *server) goesAway(f *fakeTracker, fixed, unasked string) {
	s.Helper()
	calls := f.calls.Load()
	s.hits(fixed, "Possible regression")
	equal(s, "calls for a bug that was just read", f.calls.Load(), calls)
	f.away.Store(true)
	s.jump(time.Hour)
	s.hits(fixed, "Possible regression")
	calls = f.calls.Load()
	s.hits(unasked, "Known flake", "Retested", "!maintenance")
	equal(s, "calls to a tracker that has just failed", f.calls.Load(), calls)
}

func TestJira(t *testing.T) {
	t.Parallel()
	issue := func(status, category, more string) string {
		return fmt.Sprintf(`200 {"key": "SHOP-1", "fields": {"status": {"name": %q, "statusCategory": {"key": %q}}, %s}}`, status, category, more)
	}
	const closed = `"resolutiondate": "2021-03-04T23:30:00.000-0500", `
	const at = "/rest/api/2/issue/SHOP-"
	jira := newTracker(t, "Basic Ym90QGV4YW1wbGUuY29tOmppcmEtdG9rZW4=", map[string]string{
		at + "1": issue("ON_QA @all", "indeterminate", `"resolution": null, "resolutiondate": null, "security": null`),
		at + "2": issue("Closed", "done", closed+`"resolution": {"name": "Done-Errata"}, "fixVersions": [{"name": "4.16.0"}]`),
		at + "3": issue("Closed", "done", closed+`"resolution": {"name": "Duplicate"}, "issuelinks": [
			{"type": {"name": "Duplicate"}, "inwardIssue": {"key": "SHOP-9"}}, {"type": {"name": "Blocks"}, "outwardIssue": {"key": "SHOP-9"}},
			{"type": {"name": "Duplicate"}, "outwardIssue": {"key": "SHOP-2"}}]`),
		at + "4": issue("Closed", "done", closed+`"resolution": {"name": "Won't Do"}`),
		at + "5": issue("Embargoed", "done", closed+`"resolution": {"name": "Done"}, "security": {"name": "Staff"}`),
		at + "6": `404 {"errorMessages": ["Issue does not exist or you do not have permission to see it."]}`,
		at + "7": issue("Closed", "done", closed+`"resolution": {"name": "Duplicate"}, "issuelinks": [{"type": {"name": "Duplicate"}, "outwardIssue": {"key": "SHOP-7"}}]`),
	})
	w := newWorld(t, githubtest.Options{})
	s := w.serve("--tracker", "jira="+jira.URL+"/,key=SHOP,alias=https://old.example,user=bot@example.com,token-file="+w.write("jira", "jira-token\n"))
	page := jira.URL + "/browse/SHOP-"
	s.hits("SHOP-1", "[bug SHOP-1]("+page+"1), open: ON_QA", "!@all", "Retested")
	s.hits("https://old.example/browse/SHOP-2", "Possible regression", "fixed on Mar 5, 2021", "!Retested")
	s.hits("SHOP-3", "Possible regression", "a duplicate of [bug SHOP-2]("+page+"2), fixed")
	s.hits(page+"4", "closed as Won't Do", "Retested")
	s.hits("SHOP-5", "([bug SHOP-5]("+page+"5))", "!Embargoed", "Retested")
	s.hits("SHOP-6", "([bug SHOP-6]("+page+"6))", "Retested")
	s.hits("SHOP-7", "a duplicate of", "Retested")
	s.hits("OTHER-1", "(OTHER-1)", "Retested")
	contains(t, s.command("rules", "report", w.write("rules.yaml", bugRule("SHOP-3", ""))), "whose bugs are closed", "gizmo", "fixed on Mar 5, 2021")
	s.goesAway(jira, "SHOP-2", "SHOP-8")
}

func TestBugzilla(t *testing.T) {
	bug := func(fields string) string { return `200 {"bugs": [{` + fields + `}], "faults": []}` }
	history := bug(`"history": [
		{"when": "2021-03-04T10:00:00Z", "changes": [{"field_name": "status", "added": "CLOSED"}, {"field_name": "resolution", "added": "ERRATA"}]},
		{"when": "2999-01-01T10:00:00Z", "changes": [{"field_name": "cc", "added": "reader@example.com"}]}]`)
	bugzilla := newTracker(t, "", map[string]string{
		"/rest/bug/1": bug(`"is_open": true, "status": "ASSIGNED", "resolution": "", "dupe_of": null, "groups": []`),
		"/rest/bug/2": bug(`"is_open": false, "status": "CLOSED", "resolution": "ERRATA", "target_milestone": "---", "target_release": ["4.3.0"]`), "/rest/bug/2/history": history,
		"/rest/bug/3": bug(`"is_open": false, "status": "CLOSED", "resolution": "DUPLICATE", "dupe_of": 2`),
		"/rest/bug/4": bug(`"is_open": false, "status": "CLOSED", "resolution": "WONTFIX"`), "/rest/bug/4/history": history,
		"/rest/bug/5": `401 {"error": true, "code": 102, "message": "You are not authorized to access bug #5."}`,
		"/rest/bug/6": bug(`"is_open": false, "status": "CLOSED", "resolution": "ERRATA", "groups": ["security"]`),
		"/rest/bug/7": bug(`"is_open": false, "status": "CLOSED", "resolution": "DUPLICATE", "dupe_of": 5`),
	})
	unlisted := newTracker(t, "", nil)
	s := start(t, "--tracker", "bugzilla="+bugzilla.URL)
	page := bugzilla.URL + "/show_bug.cgi?id="
	s.hits(page+"1", "open: ASSIGNED", "Retested")
	s.hits(page+"2", "Possible regression", "fixed on Mar 4, 2021", "!Retested")
	s.hits(bugzilla.URL+"/3", "Possible regression", "a duplicate of [bug 2]("+page+"2), fixed")
	s.hits(page+"4", "closed as WONTFIX", "Retested")
	s.hits(page+"5", "([bug 5]("+page+"5))", "!authorized", "Retested")
	s.hits(page+"6", "([bug 6]("+page+"6))", "Retested")
	s.hits(page+"7", "a duplicate of [bug 5]("+page+"5))", "Retested")
	s.hits(unlisted.URL+"/show_bug.cgi?id=2", "Retested")

	p := s.open(githubtest.PullSpec{})
	s.repo.SetFile("", rulesPath, bugRule(page+"2", ""))
	s.send(p.fail("e2e-upgrade-rollback-4.2-to-4.3", gizmoLog))
	p.shows("but not in this run's older release", "!regression")
	s.goesAway(bugzilla, page+"2", page+"8")
}

func TestListedGitHubRepository(t *testing.T) {
	t.Parallel()
	const api = "/api/v3/repos/"
	issue := func(n int, fields string) string {
		return fmt.Sprintf(`200 {"html_url": "HOST/parts/gears/issues/%d", "state": "closed", "closed_at": "2021-03-04T10:00:00Z", %s}`, n, fields)
	}
	hub := newTracker(t, "Bearer hub-token", map[string]string{
		api + "parts/gears":          `200 {"private": false}`,
		api + "parts/gears/issues/1": issue(1, `"state_reason": "completed"`),
		api + "parts/gears/issues/2": issue(2, `"state_reason": "duplicate"`),
		api + "parts/gears/issues/3": issue(3, `"state_reason": null, "pull_request": {"merged_at": null}`),
		api + "parts/gears/issues/4": `410 {"message": "This issue was deleted"}`,
		"/api/graphql":               `200 {"data": {"repository": {"issue": {"duplicateOf": {"url": "HOST/parts/gears/issues/1", "repository": {"isPrivate": false}}}}}}`,
		api + "parts/vault":          `200 {"private": true}`,
	})
	w := newWorld(t, githubtest.Options{})
	s := w.serve("--tracker", "github="+hub.URL+"/parts,token-file="+w.write("hub", "hub-token"))
	page := hub.URL + "/parts/gears/issues/"
	s.hits(page+"1", "Possible regression", "fixed on Mar 4, 2021")
	s.hits(page+"2", "Possible regression", "a duplicate of [bug 1]")
	s.hits(page+"3", "closed as unmerged", "Retested")
	s.hits(page+"4", "([bug 4]("+page+"4))", "Retested")
	s.hits(hub.URL+"/parts/vault/issues/1", "issues/1))", "Retested")
	s.hits(hub.URL+"/parts-of-others/gears/issues/1", "issues/1))", "Retested")
	s.goesAway(hub, page+"1", page+"8")
}
