package githubtest

import (
	"fmt"
	"net/http"
	"slices"
)

// A Check is a check run that an App has made.
type Check struct {
	Name       string `json:"name"`
	HeadSHA    string `json:"head_sha"`
	ExternalID string `json:"external_id"`
	Conclusion string `json:"conclusion"`
	Output     struct {
		Title       string       `json:"title"`
		Summary     string       `json:"summary"`
		Annotations []Annotation `json:"annotations"`
	} `json:"output"`

	id int64
}

// An Annotation belongs to a Check.
type Annotation struct {
	Path    string `json:"path"`
	Line    int    `json:"start_line"`
	EndLine int    `json:"end_line"`
	Level   string `json:"annotation_level"`
	Title   string `json:"title"`
	Message string `json:"message"`
}

const maxAnnotations = 50 // in one request

// Checks returns the check runs that Apps have made, the oldest first.
func (r *Repo) Checks() (all []Check) {
	defer r.lock()()
	for _, c := range r.checks {
		all = append(all, *c)
	}
	return all
}

func (r *Repo) check(id int64) *Check {
	if i := slices.IndexFunc(r.checks, func(c *Check) bool { return c.id == id }); i >= 0 {
		return r.checks[i]
	}
	return nil
}

func (x *exchange) checkJSON(c *Check) object {
	self := fmt.Sprint(x.repo.api(), "/check-runs/", c.id)
	output := object{"title": c.Output.Title, "summary": c.Output.Summary, "text": nil, "annotations_count": len(c.Output.Annotations), "annotations_url": self + "/annotations"}
	return object{
		"id": c.id, "node_id": "K", "name": c.Name, "head_sha": c.HeadSHA, "external_id": c.ExternalID, "output": output,
		"status": statusOf(c.Conclusion), "conclusion": orNull(c.Conclusion), "pull_requests": []object{},
	}.fill(self, "url html_url details_url").fill(nil, "check_suite app started_at completed_at")
}

// readCheck reads a request's check run, or gives the refusal.
func (x *exchange) readCheck() (*Check, reply) {
	c := new(Check)
	switch {
	case x.caller.user:
		return nil, refuse(http.StatusForbidden, "You must authenticate via a GitHub App.")
	case !x.decode(c) || c.Output.Title == "" || c.Output.Summary == "" || len(c.Output.Annotations) > maxAnnotations:
		return nil, refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	return c, reply{}
}

func (x *exchange) createCheck() reply {
	c, refusal := x.readCheck()
	if c == nil {
		return refusal
	}
	c.id, x.repo.checks = x.repo.s.newID(), append(x.repo.checks, c)
	return created(x.checkJSON(c))
}

// updateCheck adds annotations, as GitHub does, even those that are there.
func (x *exchange) updateCheck() reply {
	update, refusal := x.readCheck()
	c := x.repo.check(x.number("check_run_id"))
	if update == nil {
		return refusal
	} else if c == nil {
		return notFound
	}
	update.Output.Annotations = slices.Concat(c.Output.Annotations, update.Output.Annotations)
	c.Output = update.Output
	return ok(x.checkJSON(c))
}

func (x *exchange) listChecks() reply {
	checks := filter(reversed(x.repo.checks), func(c *Check) bool { return c.HeadSHA == x.req.PathValue("ref") && c.Name == x.query("check_name") })
	return ok(object{"total_count": len(checks), "check_runs": page(x, checks, x.checkJSON)})
}

func (x *exchange) listAnnotations() reply {
	render := func(a Annotation) object {
		return object{"path": a.Path, "blob_href": x.repo.web(), "annotation_level": a.Level, "title": a.Title, "message": a.Message, "raw_details": ""}.
			fill(a.Line, "start_line end_line").fill(nil, "start_column end_column")
	}
	if c := x.repo.check(x.number("check_run_id")); c != nil {
		return ok(page(x, c.Output.Annotations, render))
	}
	return x.withJob(func(j *job) reply {
		return ok(page(x, slices.Concat(j.Warnings, j.Annotations), func(message string) object {
			if slices.Contains(j.Warnings, message) {
				return render(Annotation{Path: ".github", Line: 1, Level: "warning", Message: message})
			}
			return render(Annotation{Path: ".github", Line: 1, Level: "failure", Message: message})
		}))
	})
}
