package githubtest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// maxBody is GitHub's limit for a comment or an issue. GitHub counts
// characters; the fake counts bytes, which is stricter.
const maxBody = 65536

var reactions = strings.Fields("+1 -1 laugh confused heart hooray rocket eyes")

// A Comment is a comment on a pull request, as it was when it was read.
type Comment struct {
	ID               int64
	Author, Body     string
	Reactions        []string
	Edits            int
	Created, Updated time.Time

	pull *Pull
}

// Say posts a user's comment, and returns its event.
func (p *Pull) Say(user, body string) Event {
	defer p.repo.lock()()
	return p.comment(user, body).event("created")
}

// Edit changes a comment as a person would, and returns the event.
func (p *Pull) Edit(id int64, body string) Event {
	defer p.repo.lock()()
	comment := p.repo.comments[id]
	comment.edit(body)
	return comment.event("edited")
}

// Delete removes a comment.
func (p *Pull) Delete(id int64) {
	defer p.repo.lock()()
	p.delete(id)
}

func (p *Pull) delete(id int64) {
	delete(p.repo.comments, id)
	p.comments = filter(p.comments, func(c *Comment) bool { return c.ID != id })
}

// Comments returns the comments of the given authors, or else all, the oldest first.
func (p *Pull) Comments(authors ...string) []Comment {
	defer p.repo.lock()()
	var all []Comment
	for _, comment := range p.comments {
		if len(authors) == 0 || slices.Contains(authors, comment.Author) {
			all = append(all, *comment)
		}
	}
	return all
}

// Event returns the event that announces the comment, such as one of our own.
func (c Comment) Event() Event {
	defer c.pull.repo.lock()()
	return c.event("created")
}

func (c *Comment) event(action string) Event {
	return c.pull.repo.event("issue_comment", c.Author, object{"action": action, "issue": c.pull.issueJSON(), "comment": c.json()})
}

func (p *Pull) comment(author, body string) *Comment {
	p.touch()
	comment := &Comment{ID: p.repo.s.newID(), Author: author, Body: body, Created: p.updated, Updated: p.updated, pull: p}
	p.comments = append(p.comments, comment)
	p.repo.comments[comment.ID] = comment
	return comment
}

func (c *Comment) edit(body string) {
	c.pull.touch()
	c.Body, c.Updated = body, c.pull.updated
	c.Edits++
}

func (c *Comment) json() object {
	api := fmt.Sprint(c.pull.repo.api(), "/issues/comments/", c.ID)
	counts := object{"url": api + "/reactions", "total_count": len(c.Reactions)}.fill(0, strings.Join(reactions, " "))
	return object{
		"id": c.ID, "node_id": "C", "user": userJSON(c.Author), "body": c.Body, "author_association": "NONE",
		"url": api, "html_url": fmt.Sprint(c.pull.web(), "#issuecomment-", c.ID), "issue_url": c.pull.web(),
		"created_at": c.Created, "updated_at": c.Updated, "reactions": counts.fill(1, strings.Join(c.Reactions, " ")),
	}
}

func (x *exchange) listComments() reply {
	return x.withPull(func(p *Pull) reply { return ok(page(x, p.comments, (*Comment).json)) })
}

// listRepoComments knows one order: the last updated first.
func (x *exchange) listRepoComments() reply {
	if x.query("sort") != "updated" || x.query("direction") != "desc" {
		return invalid
	}
	comments := slices.SortedFunc(maps.Values(x.repo.comments), func(a, b *Comment) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.ID, a.ID)) })
	return ok(page(x, comments, (*Comment).json))
}

// withBody calls handle with the comment's body, if that is acceptable.
func (x *exchange) withBody(handle func(string) reply) reply {
	var comment struct{ Body string }
	if !x.decode(&comment) || strings.TrimSpace(comment.Body) == "" {
		return invalid
	}
	if len(comment.Body) > maxBody {
		return tooLong
	}
	return handle(comment.Body)
}

var tooLong = reply{http.StatusUnprocessableEntity, object{
	"message": "Validation Failed", "documentation_url": "https://docs.github.com/rest",
	"errors": []object{{"code": "custom", "field": "body", "message": "Body is too long (maximum is 65536 characters)"}},
}}

func (x *exchange) createComment() reply {
	return x.withPull(func(p *Pull) reply {
		return x.withBody(func(body string) reply { return created(p.comment(x.caller.login, body).json()) })
	})
}

func (x *exchange) editComment() reply {
	comment := x.repo.comments[x.number("comment_id")]
	if comment == nil {
		return notFound
	}
	return x.withBody(func(body string) reply {
		comment.edit(body)
		return ok(comment.json())
	})
}

func (x *exchange) deleteComment() reply {
	comment := x.repo.comments[x.number("comment_id")]
	if comment == nil {
		return notFound
	}
	comment.pull.delete(comment.ID)
	return reply{status: http.StatusNoContent}
}

func (x *exchange) createReaction() reply {
	var body struct{ Content string }
	comment := x.repo.comments[x.number("comment_id")]
	if comment == nil {
		return notFound
	}
	if !x.decode(&body) || !slices.Contains(reactions, body.Content) {
		return invalid
	}
	reaction := object{"id": x.newID(), "node_id": "E", "user": userJSON(x.caller.login), "content": body.Content, "created_at": x.now()}
	if slices.Contains(comment.Reactions, body.Content) {
		return ok(reaction)
	}
	comment.Reactions = append(slices.Clip(comment.Reactions), body.Content)
	return created(reaction)
}
