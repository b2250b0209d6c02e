package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"time"
)

// Author opens a pull request unless its PullSpec names someone else.
const Author = "contributor"

// A PullSpec describes a new pull request. The zero value will do.
type PullSpec struct {
	Number int
	Author string
	SHA    string
	Base   string
	Fork   bool // then workflow runs and commits do not list the pull request
	Draft  bool
	Files  []string // the paths that it changes
}

// A Pull is a pull request.
type Pull struct {
	Number int

	repo             *Repo
	spec             PullSpec // as it is now
	headRepo         json.RawMessage
	closed           bool
	created, updated time.Time
	touched          int64 // orders updates within a second
	labels           []string
	comments         []*Comment
}

// OpenPull opens a pull request.
func (r *Repo) OpenPull(spec PullSpec) *Pull {
	defer r.lock()()
	spec.Number = cmp.Or(spec.Number, r.lastNumber+1)
	spec.Author = cmp.Or(spec.Author, Author)
	spec.Base = cmp.Or(spec.Base, DefaultBranch)
	spec.SHA = cmp.Or(spec.SHA, hash(r.Name, spec.Number))
	p := &Pull{Number: spec.Number, repo: r, spec: spec, headRepo: r.rendered, created: r.s.now()}
	if spec.Fork {
		name := spec.Author + "/" + path.Base(r.Name)
		p.headRepo = r.s.marshal(repoJSON(int64(nameID(name)), name, true))
	}
	r.pulls[p.Number], r.lastNumber = p, max(r.lastNumber, p.Number)
	r.pullsBySHA[spec.SHA] = append(r.pullsBySHA[spec.SHA], p)
	p.touch()
	return p
}

func (p *Pull) touch() { p.updated, p.touched = p.repo.s.now(), p.repo.s.newID() }

// Head returns the commit at the head.
func (p *Pull) Head() string {
	defer p.repo.lock()()
	return p.spec.SHA
}

// Push moves the head to a new commit, and returns the event.
func (p *Pull) Push() Event {
	defer p.repo.lock()()
	before := p.spec.SHA
	p.spec.SHA = hash(before)
	p.repo.pullsBySHA[p.spec.SHA] = append(p.repo.pullsBySHA[p.spec.SHA], p)
	return p.changed(object{"action": "synchronize", "before": before, "after": p.spec.SHA})
}

// Close closes the pull request, and returns the event.
func (p *Pull) Close() Event {
	defer p.repo.lock()()
	p.closed = true
	return p.changed(object{"action": "closed"})
}

// SetDraft makes the pull request a draft or ready, and returns the event.
func (p *Pull) SetDraft(draft bool) Event {
	defer p.repo.lock()()
	if p.spec.Draft = draft; draft {
		return p.changed(object{"action": "converted_to_draft"})
	}
	return p.changed(object{"action": "ready_for_review"})
}

func (p *Pull) changed(payload object) Event {
	p.touch()
	payload["number"], payload["pull_request"] = p.Number, p.fullJSON()
	return p.repo.event("pull_request", p.spec.Author, payload)
}

// Labels returns the labels, sorted.
func (p *Pull) Labels() []string {
	defer p.repo.lock()()
	return slices.Clone(p.labels)
}

// AddLabels adds labels as a person would.
func (p *Pull) AddLabels(labels ...string) {
	defer p.repo.lock()()
	p.addLabels(labels)
}

func (p *Pull) addLabels(labels []string) {
	p.labels = slices.Compact(slices.Sorted(slices.Values(append(p.labels, labels...))))
	p.touch()
}

func (p *Pull) branch() string { return fmt.Sprint("change/", p.Number) }
func (p *Pull) web() string    { return fmt.Sprint(p.repo.web(), "/pull/", p.Number) }

func (p *Pull) headOwner() string {
	if p.spec.Fork {
		return p.spec.Author
	}
	return p.repo.owner
}

func (p *Pull) headLabel() string { return p.headOwner() + ":" + p.branch() }

func (p *Pull) state() string {
	if p.closed {
		return "closed"
	}
	return "open"
}

// issueJSON renders what a pull request has in common with an issue.
func (p *Pull) issueJSON() object {
	issue := Issue{Number: p.Number, Author: p.spec.Author, Title: "Change something", created: p.created}.json(p.repo)
	issue["state"], issue["labels"], issue["updated_at"] = p.state(), p.labelsJSON(), p.updated
	issue["html_url"], issue["draft"], issue["comments"] = p.web(), p.spec.Draft, len(p.comments)
	issue["pull_request"] = object{}.fill(p.web(), "url html_url diff_url patch_url")
	return issue
}

// json renders the pull request as in a listing.
func (p *Pull) json() object {
	pull, r := p.issueJSON(), p.repo
	delete(pull, "comments")
	delete(pull, "pull_request")
	pull["head"] = object{"label": p.headLabel(), "ref": p.branch(), "sha": p.spec.SHA, "repo": p.headRepo, "user": userJSON(p.headOwner())}
	pull["base"] = object{"label": r.owner + ":" + p.spec.Base, "ref": p.spec.Base, "sha": hash(p.spec.Base), "repo": r.rendered, "user": userJSON(r.owner)}
	pull["_links"] = object{}.fill(object{"href": p.web()}, "comments commits statuses html issue review_comments review_comment self")
	return pull.links(p.web(), "commits diff issue patch review_comment review_comments statuses").
		fill(nil, "merge_commit_sha merged_at auto_merge")
}

func (p *Pull) fullJSON() object {
	return p.json().fill(len(p.comments), "comments").fill(len(p.spec.Files), "changed_files").fill("unknown", "mergeable_state").
		fill(0, "additions deletions commits review_comments").fill(nil, "mergeable merged_by").fill(false, "merged maintainer_can_modify")
}

func (p *Pull) labelsJSON() []object {
	return renderAll(p.labels, func(name string) object {
		return object{"id": nameID(name), "node_id": "L", "name": name, "url": p.repo.api() + "/labels", "description": "", "color": "ededed", "default": false}.
			fill(nil, "archived_at archived_by")
	})
}

// withPull calls handle with the pull request that the path names.
func (x *exchange) withPull(handle func(*Pull) reply) reply {
	if p := x.repo.pulls[int(x.number("pull_number")+x.number("issue_number"))]; p != nil {
		return handle(p)
	}
	return notFound
}

func (x *exchange) getPull() reply {
	return x.withPull(func(p *Pull) reply { return ok(p.fullJSON()) })
}

func (x *exchange) listPulls() reply {
	state, head := cmp.Or(x.query("state"), "open"), x.query("head")
	pulls := filter(slices.Collect(maps.Values(x.repo.pulls)), func(p *Pull) bool {
		return (state == "all" || state == p.state()) && (head == "" || head == p.headLabel())
	})
	order, direction := func(p *Pull) int64 { return int64(p.Number) }, cmp.Or(x.query("direction"), "desc")
	if x.query("sort") == "updated" {
		order, direction = func(p *Pull) int64 { return p.touched }, cmp.Or(x.query("direction"), "asc")
	}
	slices.SortFunc(pulls, func(a, b *Pull) int { return cmp.Compare(order(a), order(b)) })
	if direction == "desc" {
		slices.Reverse(pulls)
	}
	return ok(page(x, pulls, (*Pull).json))
}

func (x *exchange) listCommitPulls() reply {
	pulls := filter(x.repo.pullsBySHA[x.req.PathValue("commit_sha")], func(p *Pull) bool { return !p.spec.Fork })
	return ok(page(x, pulls, (*Pull).json))
}

func (x *exchange) listPullFiles() reply {
	return x.withPull(func(p *Pull) reply {
		return ok(page(x, p.spec.Files, func(name string) object {
			return object{"filename": name, "status": "modified", "sha": hash(name)}.
				fill(1, "additions deletions changes").links(p.web(), "blob raw contents")
		}))
	})
}

func (x *exchange) addLabels() reply {
	var body struct{ Labels []string }
	if !x.decode(&body) || len(body.Labels) == 0 {
		return invalid
	}
	return x.withPull(func(p *Pull) reply {
		p.addLabels(body.Labels)
		return ok(p.labelsJSON())
	})
}

func (x *exchange) removeLabel() reply {
	return x.withPull(func(p *Pull) reply {
		i := slices.Index(p.labels, x.req.PathValue("name"))
		if i < 0 {
			return refuse(http.StatusNotFound, "Label does not exist")
		}
		p.labels = slices.Delete(p.labels, i, i+1)
		p.touch()
		return ok(p.labelsJSON())
	})
}
