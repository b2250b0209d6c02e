package githubtest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// An Issue is an issue, as it was when it was read.
type Issue struct {
	Number              int
	Author, Title, Body string
	Edits               int

	created, closed  time.Time
	reason, original string // of its closing
}

// Issues returns the issues, the oldest first.
func (r *Repo) Issues() []Issue {
	defer r.lock()()
	var all []Issue
	for _, issue := range r.issues {
		all = append(all, *issue)
	}
	return all
}

func (i Issue) json(r *Repo) object {
	api := fmt.Sprint(r.api(), "/issues/", i.Number)
	o := object{
		"id": nameID(api), "node_id": "I", "number": i.Number, "title": i.Title, "body": orNull(i.Body), "user": userJSON(i.Author),
		"state": "open", "locked": false, "comments": 0, "labels": []object{}, "author_association": "NONE",
		"url": api, "html_url": fmt.Sprint(r.web(), "/issues/", i.Number), "repository_url": r.api(),
	}.links(api, "comments events labels").fill(nil, "assignee milestone closed_at").times("created_at updated_at", i.created)
	if i.reason != "" {
		o.fill("closed", "state").fill(i.reason, "state_reason").times("closed_at", i.closed)
	}
	return o
}

// listIssues lists pull requests too, as GitHub does.
func (x *exchange) listIssues() reply {
	wanted := func(author string) bool { return cmp.Or(x.query("creator"), author) == author }
	byNumber := map[int]object{}
	for _, issue := range x.repo.issues {
		if wanted(issue.Author) {
			byNumber[issue.Number] = issue.json(x.repo)
		}
	}
	for _, pull := range x.repo.pulls {
		if wanted(pull.spec.Author) {
			byNumber[pull.Number] = pull.issueJSON()
		}
	}
	return ok(page(x, reversed(slices.Sorted(maps.Keys(byNumber))), func(number int) object { return byNumber[number] }))
}

// withIssueText calls handle with the title and body, if they are acceptable.
func (x *exchange) withIssueText(handle func(title, body string) reply) reply {
	var text struct{ Title, Body string }
	if !x.decode(&text) || text.Title == "" {
		return invalid
	}
	if len(text.Body) > maxBody {
		return tooLong
	}
	return handle(text.Title, text.Body)
}

func (x *exchange) createIssue() reply {
	return x.withIssueText(func(title, body string) reply {
		x.repo.lastNumber++
		issue := &Issue{Number: x.repo.lastNumber, Author: x.caller.login, Title: title, Body: body, created: x.now()}
		x.repo.issues = append(x.repo.issues, issue)
		return created(issue.json(x.repo))
	})
}

func (x *exchange) editIssue() reply {
	issue := x.repo.issue(x.number("issue_number"))
	if issue == nil {
		return notFound
	}
	return x.withIssueText(func(title, body string) reply {
		issue.Title, issue.Body = title, body
		issue.Edits++
		return ok(issue.json(x.repo))
	})
}
