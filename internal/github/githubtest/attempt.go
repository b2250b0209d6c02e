package githubtest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// conclusion is empty while a job runs.
func (a *attempt) conclusion() string {
	for _, worst := range []string{"", "failure", "timed_out", "cancelled"} {
		if slices.ContainsFunc(a.jobs, func(j *job) bool { return j.conclusion() == worst }) {
			return worst
		}
	}
	return cmp.Or(a.ending, "success")
}

func (r *Run) path() string {
	return ".github/workflows/" + strings.ReplaceAll(strings.ToLower(r.name), " ", "-") + ".yml"
}

func (a *attempt) json() object {
	run, repo := a.run, a.run.repo
	pulls := []object{}
	if p := run.pull; p != nil && !p.spec.Fork && !p.closed {
		brief := object{"id": repo.id, "name": path.Base(repo.Name), "url": repo.api()}
		pulls = append(pulls, object{
			"id": p.Number, "number": p.Number, "url": p.web(),
			"head": object{"ref": p.branch(), "sha": p.spec.SHA, "repo": brief},
			"base": object{"ref": p.spec.Base, "sha": hash(p.spec.Base), "repo": brief},
		})
	}
	return object{
		"id": run.ID, "node_id": "W", "name": run.name, "display_title": run.name, "path": run.path(), "workflow_id": nameID(run.name),
		"run_number": run.ID, "run_attempt": a.number, "event": run.event, "head_sha": run.sha, "head_branch": run.branch,
		"status": statusOf(a.conclusion()), "conclusion": orNull(a.conclusion()), "pull_requests": pulls,
		"url": run.api(), "html_url": run.URL, "repository": repo.rendered, "head_repository": run.headRepo, "head_commit": nil,
		"created_at": run.created, "run_started_at": a.started, "updated_at": a.updated,
	}.links(run.api(), "jobs logs check_suite cancel rerun artifacts workflow")
}

func (a *attempt) event() Event {
	workflow := object{"id": nameID(a.run.name), "name": a.run.name, "path": a.run.path(), "state": "active"}
	return a.run.repo.event("workflow_run", Author, object{"action": statusOf(a.conclusion()), "workflow": workflow, "workflow_run": a.json()})
}

// withAttempt calls handle with the attempt that the path names, or else the run's latest.
func (x *exchange) withAttempt(handle func(*attempt) reply) reply {
	run, number := x.repo.runsByID[x.number("run_id")], int(x.number("attempt_number"))
	switch {
	case run != nil && x.req.PathValue("attempt_number") == "":
		return handle(run.latest())
	case run != nil && number >= 1 && number <= len(run.attempts):
		return handle(run.attempts[number-1])
	}
	return notFound
}

func (x *exchange) getRun() reply {
	return x.withAttempt(func(a *attempt) reply { return ok(a.json()) })
}

func (x *exchange) listJobs() reply {
	return x.withAttempt(func(a *attempt) reply {
		return ok(object{"total_count": len(a.jobs), "jobs": page(x, a.jobs, (*job).json)})
	})
}

func (x *exchange) listRuns() reply {
	runs, event := x.repo.runs, x.query("event")
	if sha := x.query("head_sha"); sha != "" {
		runs = x.repo.runsBySHA[sha]
	}
	var since time.Time
	if created := x.query("created"); created != "" {
		var err error
		if since, err = time.Parse(">="+time.RFC3339, created); err != nil {
			return invalid
		}
	}
	allows := func(wanted, value string) bool { return wanted == "" || wanted == value }
	runs = filter(runs, func(r *Run) bool {
		return allows(event, r.event) && !r.created.Before(since) && allows(x.query("branch"), r.branch) &&
			allows(x.query("status"), r.latest().conclusion()) && allows(x.req.PathValue("workflow_id"), fmt.Sprint(nameID(r.name)))
	})
	return ok(object{"total_count": len(runs), "workflow_runs": page(x, reversed(runs), func(r *Run) object { return r.latest().json() })})
}
