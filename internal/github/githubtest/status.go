package githubtest

import (
	"slices"
	"time"
)

// A Status is a commit status.
type Status struct {
	Context     string
	State       string // pending, success, failure or error
	Description string
	URL         string

	id int64
	at time.Time
}

const statusAuthor = "prow-bot"

// SetStatus adds a status to any commit, and returns its event.
func (r *Repo) SetStatus(sha string, status Status) Event {
	defer r.lock()()
	status.id, status.at = r.s.newID(), r.s.now()
	r.statuses[sha] = append(r.statuses[sha], status)
	payload := status.json()
	payload["sha"], payload["name"], payload["branches"] = sha, r.Name, []object{}
	payload["commit"] = object{"sha": sha, "html_url": r.web() + "/commit/" + sha}
	return r.event("status", statusAuthor, payload)
}

// SetStatus adds a status to the pull request's head, and returns its event.
func (p *Pull) SetStatus(context, state, description, url string) Event {
	return p.repo.SetStatus(p.Head(), Status{Context: context, State: state, Description: description, URL: url})
}

func (s Status) json() object {
	return object{
		"id": s.id, "node_id": "S", "context": s.Context, "state": s.State, "description": orNull(s.Description),
		"target_url": orNull(s.URL), "avatar_url": nil, "url": apiHost + "/statuses",
	}.times("created_at updated_at", s.at)
}

func (x *exchange) listStatuses() reply {
	return ok(page(x, reversed(x.repo.statuses[x.req.PathValue("ref")]), func(s Status) object {
		return s.json().fill(userJSON(statusAuthor), "creator")
	}))
}

func (x *exchange) getCombinedStatus() reply {
	sha := x.req.PathValue("ref")
	var current []Status
	for _, status := range x.repo.statuses[sha] {
		current = append(slices.DeleteFunc(current, func(s Status) bool { return s.Context == status.Context }), status)
	}
	has := func(state string) bool {
		return slices.ContainsFunc(current, func(s Status) bool { return s.State == state })
	}
	state := "success"
	if has("failure") || has("error") {
		state = "failure"
	} else if has("pending") || len(current) == 0 {
		state = "pending"
	}
	return ok(object{
		"state": state, "sha": sha, "total_count": len(current), "statuses": page(x, current, Status.json), "repository": x.repo.rendered,
	}.fill(x.repo.api()+"/commits/"+sha, "url commit_url"))
}
