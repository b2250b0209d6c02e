package tracker

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

type jira struct{ options }

// jiraFixes are the resolutions that mean a fix. Each site has its own list, and any
// other is taken for none, which calls nothing a regression.
var jiraFixes = []string{"done", "fixed", "resolved", "complete", "completed", "done-errata", "errata", "current release", "next release"}

// jiraTime is not RFC 3339: its zone has no colon.
const jiraTime = "2006-01-02T15:04:05.999Z0700"

func (j jira) find(issue string) (id, address string, ok bool) {
	if path, _, ok := below(issue, j.addresses()...); ok {
		id = path[strings.LastIndex(path, "/")+1:]
	} else if project, _, _ := strings.Cut(issue, "-"); j.keys == nil || slices.Contains(j.keys, project) {
		id = issue
	}
	return id, j.page(id), rules.IsIssueKey(id)
}

func (j jira) page(key string) string { return j.address + "/browse/" + key }

func (j jira) form(title, body string) string {
	return j.formAt("/secure/CreateIssueDetails!init.jspa", "summary", title, "description", body)
}

func (j jira) signIn(req *http.Request) {
	if token := j.token(); token != "" && j.user != "" {
		req.SetBasicAuth(j.user, token)
	} else if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
}

func (j jira) read(ctx context.Context, key string) (verdict.Bug, error) {
	type named struct{ Name string }
	var issue struct {
		Fields struct {
			Status struct {
				Name           string
				StatusCategory struct{ Key string }
			}
			Resolution     named
			ResolutionDate string
			FixVersions    []named
			Security       *named
			IssueLinks     []struct {
				Type         named
				OutwardIssue struct{ Key string }
			}
		}
	}
	err := getJSON(ctx, j.address+"/rest/api/2/issue/"+key+"?fields=status,resolution,resolutiondate,fixVersions,security,issuelinks", j.signIn, &issue)
	f := issue.Fields
	switch {
	case err != nil:
		return verdict.Bug{}, err
	case f.Security != nil:
		return verdict.Bug{}, errHidden
	case f.Status.StatusCategory.Key == "":
		return verdict.Bug{}, errors.New("the reply has no status")
	case f.Status.StatusCategory.Key != "done":
		return verdict.Bug{State: verdict.BugOpen, Status: f.Status.Name}, nil
	}
	bug := verdict.Bug{State: verdict.BugClosed, Status: cmp.Or(f.Resolution.Name, f.Status.Name)}
	if closed, err := time.Parse(jiraTime, f.ResolutionDate); err == nil {
		bug.Closed = closed.UTC()
	}
	switch resolution := strings.ToLower(f.Resolution.Name); {
	case slices.Contains(jiraFixes, resolution):
		bug.State = verdict.BugFixed
		for _, v := range f.FixVersions {
			bug.Versions = append(bug.Versions, v.Name)
		}
	case resolution == "duplicate":
		bug.State = verdict.BugDuplicate
		for _, link := range f.IssueLinks { // an inward one "is duplicated by"
			if strings.HasPrefix(strings.ToLower(link.Type.Name), "duplicate") && rules.IsIssueKey(link.OutwardIssue.Key) {
				bug.Original = j.page(link.OutwardIssue.Key)
			}
		}
	}
	return bug, nil
}
