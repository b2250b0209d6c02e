package github

import (
	"context"

	gogithub "github.com/google/go-github/v50/github"
)

// MaxAnnotations is the most that one request may add to a check run.
const MaxAnnotations = 50

// checkName is both the name and the external id of our check run.
const checkName = "ci-triage"

// A Check is our check run on a commit. It is always complete, and neutral.
type Check struct {
	ID             int64 // 0 if there is none yet
	Title, Summary string
	Annotations    []Annotation
}

// An Annotation is a message on a line of the source.
type Annotation struct {
	Path           string
	Line           int
	Level          string // notice, warning or failure
	Title, Message string
}

// Check returns our check run on a commit, with its annotations.
func (r *Repo) Check(ctx context.Context, sha string) (check Check, err error) {
	err = list(ctx, r, get("/commits/{sha}/check-runs?check_name={name}", sha, checkName), func(page gogithub.ListCheckRunsResults) bool {
		for _, c := range page.CheckRuns {
			if c.GetExternalID() == checkName && check.ID == 0 { // a workflow's job may have the name too
				check = Check{ID: c.GetID(), Title: c.GetOutput().GetTitle(), Summary: c.GetOutput().GetSummary()}
			}
		}
		return check.ID == 0
	})
	if err != nil || check.ID == 0 {
		return check, err
	}
	check.Annotations, err = listAll(ctx, r, get("/check-runs/{id}/annotations", check.ID), func(a *gogithub.CheckRunAnnotation) Annotation {
		return Annotation{a.GetPath(), a.GetStartLine(), a.GetAnnotationLevel(), a.GetTitle(), a.GetMessage()}
	})
	return check, err
}

// WriteCheck creates a check run, or updates the one with its ID. GitHub adds
// the annotations to those that it has, and removes none.
func (r *Repo) WriteCheck(ctx context.Context, sha string, check Check) error {
	output := &gogithub.CheckRunOutput{Title: &check.Title, Summary: &check.Summary}
	for _, a := range check.Annotations {
		output.Annotations = append(output.Annotations, &gogithub.CheckRunAnnotation{
			Path: &a.Path, StartLine: &a.Line, EndLine: &a.Line, AnnotationLevel: &a.Level, Title: &a.Title, Message: &a.Message,
		})
	}
	if check.ID != 0 {
		return r.write(ctx, patch("/check-runs/{id}", check.ID), gogithub.UpdateCheckRunOptions{Name: checkName, Output: output}, nil)
	}
	return r.write(ctx, post("/check-runs"), gogithub.CreateCheckRunOptions{
		Name: checkName, ExternalID: new(checkName), HeadSHA: sha, Conclusion: new("neutral"), Output: output,
	}, nil)
}
