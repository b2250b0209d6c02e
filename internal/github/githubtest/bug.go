package githubtest

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// OpenIssue adds somebody's issue, and returns the address of its page.
func (r *Repo) OpenIssue() string {
	defer r.lock()()
	r.lastNumber++
	r.issues = append(r.issues, &Issue{Number: r.lastNumber, Author: Author, Title: "A bug", created: r.s.now()})
	return r.issuePage(r.lastNumber)
}

func (r *Repo) issuePage(number int) string { return fmt.Sprint(r.web(), "/issues/", number) }

// CloseIssue closes the issue at a page as completed, not_planned or duplicate. The last has the page of an original.
func (r *Repo) CloseIssue(page, reason, original string) {
	defer r.lock()()
	issue := r.issues[slices.IndexFunc(r.issues, func(i *Issue) bool { return r.issuePage(i.Number) == page })]
	issue.closed, issue.reason, issue.original = r.s.now(), reason, original
}

// SetPrivate closes the repository to the public.
func (r *Repo) SetPrivate() {
	defer r.lock()()
	r.private = true
}

func (r *Repo) issue(number int64) *Issue {
	if i := slices.IndexFunc(r.issues, func(i *Issue) bool { return int64(i.Number) == number }); i >= 0 {
		return r.issues[i]
	}
	return nil
}

func (x *exchange) getIssue() reply {
	if issue := x.repo.issue(x.number("issue_number")); issue != nil {
		return ok(issue.json(x.repo))
	}
	return notFound
}

func (x *exchange) getRepo() reply {
	return ok(x.repo.json().fill(x.repo.private, "private").fill(false, "has_discussions").fill(0, "subscribers_count network_count").
		times("pushed_at created_at updated_at", time.Unix(0, 0)))
}

// compare has the head of each pull request branch off when that was opened, and the base move on at once.
func (x *exchange) compare() reply {
	for _, p := range x.repo.pulls {
		if x.req.PathValue("basehead") != p.spec.Base+"..."+p.spec.SHA {
			continue
		}
		api := x.repo.api() + "/commits/" + hash(p.Number)
		person := object{"name": Author, "email": "author@example.com"}.times("date", p.created)
		commit := object{
			"sha": hash(p.Number), "node_id": "C", "url": api, "parents": []object{},
			"commit": object{"url": api, "author": person, "committer": person, "message": "Base", "comment_count": 0, "tree": object{"sha": hash(), "url": api}},
		}.links(api, "html comments").fill(nil, "author committer")
		return ok(object{
			"url": api, "status": "diverged", "base_commit": commit, "merge_base_commit": commit, "commits": []object{},
		}.links(api, "html permalink diff patch").fill(1, "ahead_by behind_by total_commits"))
	}
	return notFound
}

// graphQL is no part of the OpenAPI description. It answers the one query that is sent, for an issue's original.
var graphQL = route{http.MethodPost, "/graphql", "issues:read", func(x *exchange) reply {
	var query struct {
		Query     string
		Variables struct {
			Owner, Name string
			Number      int64
		}
	}
	if !x.decode(&query) {
		return invalid
	}
	repo, found := x.repos[query.Variables.Owner+"/"+query.Variables.Name], object{"duplicateOf": nil}
	for _, other := range x.repos {
		for _, original := range other.issues {
			if other.issuePage(original.Number) == repo.issue(query.Variables.Number).original {
				found["duplicateOf"] = object{"url": other.issuePage(original.Number), "repository": object{"nameWithOwner": other.Name, "isPrivate": other.private}}
			}
		}
	}
	return ok(object{"data": object{"repository": object{"issue": found}}})
}}

// RunOnHead adds a run that a push to the pull request's branch started, and which tests no merge.
func (p *Pull) RunOnHead(workflow string, jobs ...Job) *Run {
	run := p.Start(workflow, jobs...)
	unlock := p.repo.lock()
	run.event = "push"
	unlock()
	run.Finish(jobs...)
	return run
}
