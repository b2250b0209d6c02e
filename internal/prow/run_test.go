package prow

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/citriage/ci-triage/internal/prow/prowtest"
	"github.com/citriage/ci-triage/internal/run"
)

const (
	failed = `{"timestamp": 1700000600, "passed": false, "result": "FAILURE"}`
	passed = `{"timestamp": 1700000300, "passed": true, "result": "SUCCESS"}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return out.String()
}

func inGCS(t *testing.T, dir string, files map[string]string) (*Buckets, *prowtest.GCS) {
	gcs := prowtest.NewGCS(t, "logs-1")
	gcs.Put("gs://logs-1/"+dir, files)
	return must(NewBuckets([]string{"gs://logs-1"}, gcs.Getenv)), gcs
}

func inS3(t *testing.T, dir string, files map[string]string) *Buckets {
	backend := s3mem.New()
	must(0, backend.CreateBucket("logs-1"))
	for name, content := range files {
		must(backend.PutObject("logs-1", dir+"/"+name, map[string]string{}, strings.NewReader(content), int64(len(content)), nil))
	}
	server := httptest.NewServer(gofakes3.New(backend).Server())
	t.Cleanup(server.Close)
	return must(NewBuckets([]string{"s3://logs-1"}, environment(map[string]string{"AWS_ENDPOINT_URL": server.URL})))
}

func environment(variables map[string]string) func(string) string {
	return func(name string) string { return variables[name] }
}

// everywhere checks one run as a directory, in GCS and in S3.
func everywhere(t *testing.T, files map[string]string, check func(*testing.T, *Run)) {
	t.Run("directory", func(t *testing.T) {
		dir := fstest.MapFS{}
		for name, content := range files {
			dir[name] = &fstest.MapFile{Data: []byte(content)}
		}
		check(t, must(OpenDir(t.Context(), dir)))
	})
	t.Run("gcs", func(t *testing.T) {
		buckets, _ := inGCS(t, pullPath, files)
		check(t, must(buckets.Open(t.Context(), mustParse(t, "gs://logs-1/"+pullPath))))
	})
	t.Run("s3", func(t *testing.T) {
		check(t, must(inS3(t, pullPath, files).Open(t.Context(), mustParse(t, "s3://logs-1/"+pullPath))))
	})
}

func reports(t *testing.T, r *Run) []string {
	var names []string
	for _, pattern := range r.Reports {
		names = append(names, must(r.Files.Glob(t.Context(), pattern))...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}

func TestMetadata(t *testing.T) {
	everywhere(t, map[string]string{
		"db-build-log.txt": "", "test-build-log.txt": "", "clone-log.txt": "",
		"started.json":  "\ufeff" + `{"timestamp": "1700000000"}`,
		"finished.json": failed,
		"prowjob.json": gzipped(`{"metadata": {"labels": {"prow.k8s.io/is-optional": "true"}},
			"spec": {"type": "presubmit", "job": "unit", "context": "ci/unit", "rerun_command": "/test unit",
			"refs": {"org": "acme", "repo": "shop", "base_ref": "main", "base_sha": "b1", "pulls": [{"number": 17, "author": "contributor", "sha": "h1"}]}},
			"status": {"state": "failure", "description": "Job failed."}}`),
		"artifacts/a/b/junit_01.xml": "", "artifacts/junit/go.xml": "", "artifacts/TEST-Cart.xml": "", "artifacts/coverage.xml": "",
		"artifacts/a/run.trx": "", "artifacts/a/TestResult.xml": "", "artifacts/a/ctrf/e2e.json": "", "artifacts/e2e.ctrf.json.gz": "", "artifacts/a/pods.json": "",
	}, func(t *testing.T, r *Run) {
		equal(t, "metadata", r.Metadata, Metadata{"presubmit", "ci/unit", "/test unit", true, Refs{"acme/shop", "main", "b1", 17, "contributor", "h1"}})
		equal(t, "ending", []any{r.Job, r.Result, r.Status, r.Finished.Sub(r.Started)}, []any{"unit", run.Failed, "Job failed.", 10 * time.Minute})
		equal(t, "arrived", []bool{r.HasFinished, r.HasLog, r.Empty}, []bool{true, true, false})
		equal(t, "logs", r.Logs, []run.Log{{Name: "test-build-log.txt"}, {Name: "db-build-log.txt"}})
		equal(t, "reports", reports(t, r), []string{
			"artifacts/TEST-Cart.xml", "artifacts/a/TestResult.xml", "artifacts/a/b/junit_01.xml", "artifacts/a/ctrf/e2e.json",
			"artifacts/a/run.trx", "artifacts/e2e.ctrf.json.gz", "artifacts/junit/go.xml",
		})
		equal(t, "notices", r.Notices, nil)
	})
}

func TestResult(t *testing.T) {
	job := func(state, description string) string {
		return fmt.Sprintf(`{"status": {"state": %q, "description": %q}}`, state, description)
	}
	const aborted = `{"passed": false, "result": "ABORTED"}`
	for _, c := range []struct {
		finished, prowJob string
		want              run.Result
	}{
		{passed, "{}", run.Passed},
		{`{"result": "SUCCESS"}`, "{}", run.Passed},
		{`{"result": "error"}`, "{}", run.Failed},
		{`{"passed": false, "result": "SUCCESS"}`, "{}", run.Failed},
		{aborted, "{}", run.Aborted},
		{"{}", "{}", ""},
		{"{}", job("pending", "Job triggered."), run.Pending},
		{failed, job("pending", "Job triggered."), run.Failed},
		{failed, job("success", "Job succeeded."), run.Failed},
		{failed, job("aborted", "Aborted by trigger plugin."), run.Aborted},
		{aborted, job("aborted", "Pod running timeout."), run.Failed},
		{aborted, job("error", "Job pod was evicted by the cluster."), run.Failed},
	} {
		r := must(OpenDir(t.Context(), fstest.MapFS{finishedFile: {Data: []byte(c.finished)}, prowJobFile: {Data: []byte(c.prowJob)}}))
		equal(t, c.finished+c.prowJob, r.Result, c.want)
	}
}

func TestRefsFromStartedJSON(t *testing.T) {
	everywhere(t, map[string]string{
		"started.json": `{"repos": {"acme/tools": "main", "acme/shop": "main:b1,17:h1"}}`,
	}, func(t *testing.T, r *Run) {
		equal(t, "refs", r.Refs, Refs{Repo: "acme/shop", BaseRef: "main", BaseSHA: "b1", Pull: 17, HeadSHA: "h1"})
		equal(t, "arrived", []bool{r.HasFinished, r.HasLog, r.Empty}, []bool{false, false, false})
		equal(t, "logs", r.Logs, []run.Log{{Name: buildLog}})
	})
}

func TestCorruptMetadataGivesNotices(t *testing.T) {
	everywhere(t, map[string]string{
		"build-log.txt": "", "finished.json": `{"passed": `, "prowjob.json": gzipped(strings.Repeat(" ", maxMetadataBytes+1)),
	}, func(t *testing.T, r *Run) {
		equal(t, "notices", r.Notices, []run.Notice{
			{Text: "finished.json could not be read: not the JSON that Prow writes: unexpected end of JSON input", Matters: true},
			{Text: "prowjob.json could not be read: larger than 4.0 MiB"},
		})
	})
}

var multiStage = map[string]string{
	"build-log.txt": "", "finished.json": failed, "artifacts/junit_operator.xml": "",
	"artifacts/e2e/install/finished.json": passed, "artifacts/e2e/install/build-log.txt": "",
	"artifacts/e2e/install/artifacts/junit_install.xml": "",
	"artifacts/e2e/test/finished.json":                  failed, "artifacts/e2e/test/build-log.txt": "",
	"artifacts/e2e/test/artifacts/junit/junit_e2e.xml": "",
	"artifacts/e2e/cleanup/finished.json":              `{"timestamp": 1700000900, "passed": false}`,
	"artifacts/e2e/cleanup/build-log.txt":              "",
	"artifacts/e2e/lost/build-log.txt":                 "", "artifacts/e2e/lost/artifacts/junit.xml": "",
	"artifacts/e2e/gather/finished.json": passed, "artifacts/e2e/gather/artifacts/pods/etcd.log": "",
}

func TestFailedSteps(t *testing.T) {
	everywhere(t, multiStage, func(t *testing.T, r *Run) {
		equal(t, "steps", r.FailedSteps, []string{"e2e-test", "e2e-cleanup"})
		equal(t, "logs", r.Logs, []run.Log{
			{Name: buildLog},
			{Name: "artifacts/e2e/test/build-log.txt", Step: "e2e-test"},
			{Name: "artifacts/e2e/cleanup/build-log.txt", Step: "e2e-cleanup"},
		})
		equal(t, "reports", reports(t, r), []string{
			"artifacts/e2e/lost/artifacts/junit.xml", "artifacts/e2e/test/artifacts/junit/junit_e2e.xml", "artifacts/junit_operator.xml",
		})
	})
}

func TestFolderOfLogs(t *testing.T) {
	everywhere(t, map[string]string{"make.log.gz": "", "notes.md": "", "out/suite.xml": ""}, func(t *testing.T, r *Run) {
		equal(t, "logs", r.Logs, []run.Log{{Name: "make.log.gz"}})
		equal(t, "reports", reports(t, r), []string{"out/suite.xml"})
	})
}

func TestNothingHasArrived(t *testing.T) {
	everywhere(t, nil, func(t *testing.T, r *Run) {
		equal(t, "arrived", []bool{r.HasFinished, r.HasLog, r.Empty}, []bool{false, false, true})
	})
}

func TestAFolderOfRunsIsNoRun(t *testing.T) {
	everywhere(t, map[string]string{"1/build-log.txt": "", "1/artifacts/junit.xml": ""}, func(t *testing.T, r *Run) {
		equal(t, "empty", r.Empty, true)
	})
}

func TestAStepsLogDoesNotStandInForTheJobs(t *testing.T) {
	everywhere(t, map[string]string{"finished.json": failed, "artifacts/test/finished.json": failed}, func(t *testing.T, r *Run) {
		equal(t, "logs", r.Logs, []run.Log{{Name: buildLog}, {Name: "artifacts/test/build-log.txt", Step: "test"}})
	})
}

func TestOneBadFieldLosesNoOthers(t *testing.T) {
	job := `{"spec": {"refs": {"pulls": [{"number": "17"}], "org": "acme", "repo": "shop"}, "job": "unit"}}`
	r := must(OpenDir(t.Context(), fstest.MapFS{prowJobFile: {Data: []byte(job)}}))
	equal(t, "job, repository and notices", []any{r.Job, r.Refs.Repo, len(r.Notices)}, []any{"unit", "acme/shop", 1})
}

func TestAFolderWithNoLogIsARunThatLostIt(t *testing.T) {
	everywhere(t, map[string]string{"artifacts/pods/etcd.log": ""}, func(t *testing.T, r *Run) {
		equal(t, "empty and logs", []any{r.Empty, r.Logs}, []any{false, []run.Log{{Name: buildLog}}})
	})
}
