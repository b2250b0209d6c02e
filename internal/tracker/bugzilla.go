package tracker

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
)

type bugzilla struct{ options }

// bugzillaFixes are the resolutions that mean a fix: Bugzilla's own, and Red Hat's.
var bugzillaFixes = []string{"FIXED", "ERRATA", "CURRENTRELEASE", "NEXTRELEASE", "RAWHIDE"}

var number = regexp.MustCompile(`^\d{1,9}$`)

func (b bugzilla) find(issue string) (id, address string, ok bool) {
	path, query, ok := below(issue, b.addresses()...)
	if id = strings.TrimPrefix(path, "/"); id == "show_bug.cgi" {
		id = query.Get("id")
	}
	return id, b.page(id), ok && number.MatchString(id)
}

func (b bugzilla) page(id string) string { return b.address + "/show_bug.cgi?id=" + id }

func (b bugzilla) form(title, body string) string {
	return b.formAt("/enter_bug.cgi", "short_desc", title, "comment", body)
}

// signIn sends the key in the two headers that sites take. As a parameter it would end up in logs.
func (b bugzilla) signIn(req *http.Request) {
	if key := b.token(); key != "" {
		req.Header.Set("X-Bugzilla-API-Key", key)
		req.Header.Set("Authorization", "Bearer "+key)
	}
}

func (b bugzilla) read(ctx context.Context, id string) (verdict.Bug, error) {
	var reply struct {
		Bugs []struct {
			IsOpen             bool `json:"is_open"`
			Status, Resolution string
			DupeOf             int `json:"dupe_of"`
			Groups             []string
			Milestone          string   `json:"target_milestone"`
			Releases           []string `json:"target_release"`
		}
	}
	err := getJSON(ctx, b.address+"/rest/bug/"+id+"?include_fields=is_open,status,resolution,dupe_of,groups,target_milestone,target_release", b.signIn, &reply)
	if err != nil {
		return verdict.Bug{}, err
	}
	if len(reply.Bugs) == 0 || len(reply.Bugs[0].Groups) > 0 {
		return verdict.Bug{}, errHidden
	}
	found := reply.Bugs[0]
	bug := verdict.Bug{State: verdict.BugClosed, Status: found.Resolution}
	switch {
	case found.IsOpen:
		return verdict.Bug{State: verdict.BugOpen, Status: found.Status}, nil
	case found.DupeOf != 0:
		return verdict.Bug{State: verdict.BugDuplicate, Original: b.page(fmt.Sprint(found.DupeOf))}, nil
	case slices.Contains(bugzillaFixes, found.Resolution):
		bug.State = verdict.BugFixed
		bug.Versions = slices.DeleteFunc(append(found.Releases, found.Milestone), func(v string) bool { return v == "" || v == "---" })
	}
	bug.Closed, err = b.resolved(ctx, id)
	return bug, err
}

// resolved returns when a bug's resolution was last set. Only its history says.
func (b bugzilla) resolved(ctx context.Context, id string) (when time.Time, _ error) {
	type change struct {
		Field string `json:"field_name"`
	}
	var reply struct {
		Bugs []struct {
			History []struct {
				When    time.Time
				Changes []change
			}
		}
	}
	err := getJSON(ctx, b.address+"/rest/bug/"+id+"/history", b.signIn, &reply)
	for _, bug := range reply.Bugs {
		for _, event := range bug.History {
			if slices.Contains(event.Changes, change{"resolution"}) && event.When.After(when) {
				when = event.When
			}
		}
	}
	return when, err
}
