package compat

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

const (
	repoName   = "acme/widgets"
	bucket     = "ci-logs"
	maintainer = "maintainer"

	// These logs are composed.
	leaseLog = "error: no lease from pool-3 after 30s\n"
	testLog  = "=== RUN   TestSum\n    sum_test.go:12: got 3, want 4\n--- FAIL: TestSum (0.00s)\nFAIL\nFAIL\texample.test/sum\t0.01s\n"
	oddLog   = "Error: the gizmo 4711 is out of true\n"
)

// A world is GitHub, a bucket, and a clock that moves only when it is told to.
// The same steps give the same ids in every world.
type world struct {
	t      *testing.T
	clock  *storetest.Clock
	github *githubtest.Server
	repo   *githubtest.Repo
	gcs    *prowtest.GCS
	env    map[string]string
	builds int
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, clock: storetest.NewClock(time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)), gcs: prowtest.NewGCS(t, bucket)}
	w.github = githubtest.New(t, githubtest.Options{Now: w.clock.Now, LimitWait: time.Hour})
	w.repo = w.github.Repo(repoName)
	w.repo.SetRole(maintainer, "write")
	w.env = map[string]string{
		"STORAGE_EMULATOR_HOST": w.gcs.URL, "GITHUB_API_URL": w.github.URL,
		"GITHUB_TOKEN": githubtest.ActionsToken, "GITHUB_REPOSITORY": repoName,
	}
	return w
}

func (w *world) getenv(name string) string { return w.env[name] }

func (w *world) file(text string) string {
	path := filepath.Join(w.t.TempDir(), "file")
	check(w.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (w *world) runTo(ctx context.Context, stdout, stderr io.Writer, args ...string) int {
	return cli.Process{Stdout: stdout, Stderr: stderr, Getenv: w.getenv, Now: w.clock.Now}.Run(ctx, args)
}

// mustRun runs a command that must succeed, and returns what it printed.
func (w *world) mustRun(args ...string) string {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	if status := w.runTo(w.t.Context(), &stdout, &stderr, args...); status != 0 {
		w.t.Fatalf("%v: exit status %d: %s%s", args, status, &stdout, &stderr)
	}
	return stdout.String()
}

// act runs the Action on an event, and returns its outputs.
func (w *world) act(r release, e githubtest.Event) string {
	w.t.Helper()
	w.env["GITHUB_EVENT_NAME"], w.env["GITHUB_EVENT_PATH"], w.env["GITHUB_OUTPUT"] = e.Name, e.File(w.t), w.file("")
	w.mustRun("action", "--bucket=gs://"+bucket, "--rules", r.path("rules.yaml"))
	return string(must(os.ReadFile(w.env["GITHUB_OUTPUT"]))(w.t))
}

// prow ends a Prow job on a pull request's head. With no log, it has passed.
func (w *world) prow(p *githubtest.Pull, job, log string) githubtest.Event {
	w.builds++
	url := w.gcs.Upload(prowtest.Run{
		Bucket: bucket, Job: "pull-widgets-" + job, Context: "ci/prow/" + job, Build: w.builds, Optional: job == "optional",
		Repo: repoName, Pull: p.Number, SHA: p.Head(), Started: w.clock.Now().Add(-time.Minute), Log: log, Passed: log == "",
	})
	if log == "" {
		return p.SetStatus("ci/prow/"+job, "success", "Job succeeded.", url)
	}
	return p.SetStatus("ci/prow/"+job, "failure", "Job failed.", url)
}

// rollback uploads a periodic job's run that fails on its way back.
func (w *world) rollback() prowtest.Run {
	run := prowtest.Run{Bucket: bucket, Job: "periodic-upgrade-rollback", Build: 1, Started: w.clock.Now().Add(-time.Hour), Files: map[string]string{}}
	example := os.DirFS("../../examples/rollback-run")
	check(w.t, fs.WalkDir(example, "artifacts", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			run.Files[name] = string(must(fs.ReadFile(example, name))(w.t))
		}
		return err
	}))
	run.Log = string(must(fs.ReadFile(example, "build-log.txt"))(w.t))
	run.Files["artifacts/junit_cut.xml"] = "<testsuite><testcase name=" // for a notice
	w.gcs.Upload(run)
	return run
}

// eventually waits for a condition. The deadline only turns a hang into a failure.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// inBackground runs work until stop is called or the test ends.
func inBackground(t *testing.T, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}
