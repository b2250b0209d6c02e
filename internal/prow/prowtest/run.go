package prowtest

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"
)

// A Run describes a finished run. It is a presubmit if Pull is set, else a
// postsubmit if Repo is, else a periodic.
type Run struct {
	Bucket   string // its name alone
	Job      string
	Build    int
	Repo     string // org/name
	Pull     int
	SHA      string // the commit under test
	Author   string
	Context  string // by default the job's name
	Rerun    string // the NAME of its /test NAME; by default the context's last part
	RepoPart string // in its path; by default org_name, as the explicit strategy has it
	Optional bool
	Passed   bool
	Started  time.Time // by default a fixed time; the run takes a minute
	Log      string
	Files    map[string]string // more files, or replacements for the composed ones
}

// Address returns the run's gs:// URL.
func (r Run) Address() string {
	if r.Pull == 0 {
		return fmt.Sprintf("gs://%s/logs/%s/%d", r.Bucket, r.Job, r.Build)
	}
	return fmt.Sprintf("gs://%s/pr-logs/pull/%s/%d/%s/%d", r.Bucket, cmp.Or(r.RepoPart, strings.Replace(r.Repo, "/", "_", 1)), r.Pull, r.Job, r.Build)
}

// DeckURL returns the run's page, as a status's target_url has it.
func (r Run) DeckURL() string {
	return "https://prow.example/view/gs/" + strings.TrimPrefix(r.Address(), "gs://")
}

// Upload stores a run's log and metadata as Prow would, and returns its DeckURL.
func (g *GCS) Upload(r Run) string {
	start := cmp.Or(r.Started, time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)).Unix()
	state, description := "failure", "Job failed."
	if r.Passed {
		state, description = "success", "Job succeeded."
	}
	files := map[string]string{
		"build-log.txt": r.Log,
		"started.json":  fmt.Sprintf(`{"timestamp":%d}`, start),
		"finished.json": fmt.Sprintf(`{"timestamp":%d,"passed":%t,"result":%q}`, start+60, r.Passed, strings.ToUpper(state)),
		"prowjob.json": fmt.Sprintf(`{"metadata":{"labels":{"prow.k8s.io/is-optional":"%t"}},"spec":{"job":%q,%s},"status":{"state":%q,"description":%q,"url":%q}}`,
			r.Optional, r.Job, r.spec(), state, description, r.DeckURL()),
	}
	maps.Copy(files, r.Files)
	g.Put(r.Address(), files)
	if r.Pull != 0 {
		g.Put(fmt.Sprintf("gs://%s/pr-logs/directory/%s", r.Bucket, r.Job), map[string]string{fmt.Sprint(r.Build, ".txt"): r.Address()})
	}
	return r.DeckURL()
}

func (r Run) spec() string {
	org, name, _ := strings.Cut(r.Repo, "/")
	context := cmp.Or(r.Context, r.Job)
	refs := fmt.Sprintf(`"context":%q,"refs":{"org":%q,"repo":%q,"base_ref":"main"`, context, org, name)
	switch {
	case r.Pull != 0:
		return fmt.Sprintf(`"type":"presubmit","rerun_command":%q,%s,"pulls":[{"number":%d,"author":%q,"sha":%q}]}`,
			"/test "+cmp.Or(r.Rerun, context[strings.LastIndex(context, "/")+1:]), refs, r.Pull, r.Author, r.SHA)
	case r.Repo != "":
		return fmt.Sprintf(`"type":"postsubmit",%s,"base_sha":%q}`, refs, r.SHA)
	}
	return `"type":"periodic"`
}
