package conformance

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sirupsen/logrus"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"
	gcsreporter "sigs.k8s.io/prow/pkg/crier/reporters/gcs"
	"sigs.k8s.io/prow/pkg/gcsupload"
	"sigs.k8s.io/prow/pkg/github/report"
	prowio "sigs.k8s.io/prow/pkg/io"
	"sigs.k8s.io/prow/pkg/pjutil"
	"sigs.k8s.io/prow/pkg/pod-utils/downwardapi"
	"sigs.k8s.io/prow/pkg/pod-utils/gcs"
)

// Composed logs.
const (
	quotaLog   = "Error: creating EC2 VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.\n"
	compileLog = "# example.com/shop/cart\ncart/total.go:41:9: undefined: round\n"
)

// firstBuild is of the size of the ids that Prow generates.
const firstBuild = 2000000000000000000

// An ending is how a job's pod ends.
type ending struct {
	state       prowapi.ProwJobState
	description string
	log         string            // if empty, the pod uploads nothing
	artifacts   map[string]string // by path below artifacts/
}

func failure(log string) ending {
	// Prow compresses only files of over 1 KB.
	return ending{state: prowapi.FailureState, description: "Job failed.", log: strings.Repeat("preparing\n", 200) + log}
}

var success = ending{state: prowapi.SuccessState, description: "Job succeeded.", log: "ok\n"}

// presubmit returns a new run of a configured job for the pull request.
func (w *world) presubmit(name string) *prowapi.ProwJob {
	org, repo, _ := strings.Cut(w.repo.Name, "/")
	pull, err := w.hook.ClientAgent.GitHubClient.GetPullRequest(org, repo, w.pull.Number)
	w.check(err)
	for _, job := range w.config.GetPresubmitsStatic(w.repo.Name) {
		if job.Name == name {
			return new(pjutil.NewPresubmit(*pull, baseSHA, job, "guid", nil))
		}
	}
	w.Fatalf("no job %s is configured", name)
	return nil
}

// run takes a job from its start to its end, as plank, the pod and crier would.
func (w *world) run(job *prowapi.ProwJob, end ending) {
	w.builds++
	job.Status.BuildID = strconv.Itoa(firstBuild + w.builds)
	url, err := pjutil.JobURL(w.config.Plank, *job, logrus.NewEntry(logrus.StandardLogger()))
	w.check(err)
	job.Status.URL, job.Status.State, job.Status.Description = url, prowapi.PendingState, "Job triggered."
	w.report(job)
	if end.log != "" {
		w.upload(job, end)
	}
	job.SetComplete()
	job.Status.State, job.Status.Description = end.state, end.description
	w.report(job)
}

func (w *world) upload(job *prowapi.ProwJob, end ending) {
	artifacts := filepath.Join(w.TempDir(), "artifacts")
	w.check(os.Mkdir(artifacts, 0o700))
	for name, content := range end.artifacts {
		path := filepath.Join(artifacts, name)
		w.check(os.MkdirAll(filepath.Dir(path), 0o700))
		w.check(os.WriteFile(path, []byte(content), 0o600))
	}
	log := gcs.DataUpload(func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(end.log)), nil })
	spec := downwardapi.NewJobSpec(job.Spec, job.Status.BuildID, job.Name)
	uploader := gcsupload.Options{Items: []string{artifacts}, GCSConfiguration: job.Spec.DecorationConfig.GCSConfiguration}
	w.check(uploader.Run(w.Context(), &spec, map[string]gcs.UploadFunc{"build-log.txt": log}))
}

// report has crier write the job's metadata to the bucket and its status to
// GitHub, whose event then goes through hook.
func (w *world) report(job *prowapi.ProwJob) {
	opener, err := prowio.NewOpener(w.Context(), "", "")
	w.check(err)
	reporter := gcsreporter.New(func() *config.Config { return w.config }, opener, false)
	_, _, err = reporter.Report(w.Context(), logrus.NewEntry(logrus.StandardLogger()), job)
	w.check(err)
	w.check(report.ReportStatusContext(w.Context(), w.hook.ClientAgent.GitHubClient, *job, w.config.GitHubReporter))
	for _, event := range w.api.takeStatuses() {
		w.deliver(event)
	}
}
