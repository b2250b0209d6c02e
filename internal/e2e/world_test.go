package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
	"github.com/citriage/ci-triage/internal/report"
)

const (
	repoName   = "acme/widgets"
	bucket     = "ci-logs"
	hmacSecret = "secret-of-the-webhook"
	rulesPath  = ".github/ci-triage.yaml"
	maintainer = "maintainer"

	quotaLog   = "creating the cluster\nError: creating EC2 VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.\n"
	compileLog = "# example.test/store\nstore/open.go:41:9: undefined: openFile\n"
	testLog    = "=== RUN   TestSum\n    sum_test.go:12: got 3, want 4\n--- FAIL: TestSum (0.00s)\nFAIL\nFAIL\texample.test/sum\t0.01s\n"
	oddLog     = "starting\nError: the gizmo 4711 is out of true\n"

	gizmoRules = `version: 1
rules:
  - id: gizmo
    title: The gizmo drifted
    class: flake
    match: {contains: is out of true}
    examples:
      - log: "Error: the gizmo is out of true"
      - {log: "Error: the gizmo is missing", matches: false}
`
)

// A world is GitHub, a bucket and a clock. The clock runs, and can jump ahead.
type world struct {
	testing.TB
	github *githubtest.Server
	gcs    *prowtest.GCS
	repo   *githubtest.Repo
	dir    string
	login  string // of the bot

	ahead  atomic.Int64
	builds atomic.Int64
}

func newWorld(t testing.TB, opts githubtest.Options, moreBuckets ...string) *world {
	w := &world{TB: t, dir: t.TempDir(), login: githubtest.Login}
	opts.Now = w.now
	w.github, w.gcs = githubtest.New(t, opts), prowtest.NewGCS(t, append(moreBuckets, bucket, "private-logs")...)
	w.repo = w.github.Repo(repoName)
	w.repo.SetRole(maintainer, "write")
	return w
}

func (w *world) now() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }

func (w *world) jump(d time.Duration) { w.ahead.Add(int64(d)) }

func (w *world) write(name, text string) string {
	path := filepath.Join(w.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
	return path
}

// A pr is a pull request of the world.
type pr struct {
	*githubtest.Pull
	w    *world
	repo string
}

func (w *world) open(spec githubtest.PullSpec) pr { return w.openIn(repoName, spec) }

func (w *world) openIn(repo string, spec githubtest.PullSpec) pr {
	return pr{w.github.Repo(repo).OpenPull(spec), w, repo}
}

// prowRun describes a new run of a Prow job on the head.
func (p pr) prowRun(job, log string) prowtest.Run {
	return prowtest.Run{
		Bucket: bucket, Job: "pull-widgets-" + job, Context: "ci/prow/" + job, Build: int(p.w.builds.Add(1)),
		Repo: p.repo, Pull: p.Number, SHA: p.Head(), Started: p.w.now().Add(-time.Minute), Log: log,
	}
}

// report uploads a run, sets its status, and returns the event.
func (p pr) report(r prowtest.Run) githubtest.Event {
	if r.Passed {
		return p.SetStatus(r.Context, "success", "Job succeeded.", p.w.gcs.Upload(r))
	}
	return p.SetStatus(r.Context, "failure", "Job failed.", p.w.gcs.Upload(r))
}

func (p pr) fail(job, log string) githubtest.Event { return p.report(p.prowRun(job, log)) }

func (p pr) pass(job string) githubtest.Event {
	r := p.prowRun(job, "ok\n")
	r.Passed = true
	return p.report(r)
}

// ours returns the bot's comments that begin in a certain way.
func (p pr) ours(start string) []githubtest.Comment {
	return slices.DeleteFunc(p.Comments(p.w.login), func(c githubtest.Comment) bool { return !strings.HasPrefix(c.Body, start) })
}

// table returns the bot's one comment with the table.
func (p pr) table() githubtest.Comment {
	p.w.Helper()
	tables := p.ours(report.SummaryMarker)
	if len(tables) != 1 {
		p.w.Fatalf("pull request %d has %d tables, want 1: %+v", p.Number, len(tables), p.Comments())
	}
	return tables[0]
}

// shows checks the table for texts. One that begins with ! must be absent.
func (p pr) shows(texts ...string) {
	p.w.Helper()
	contains(p.w, p.table().Body, texts...)
}

func (p pr) isSilent() {
	p.w.Helper()
	if comments := p.Comments(p.w.login); len(comments) > 0 {
		p.w.Fatalf("pull request %d has comments: %+v", p.Number, comments)
	}
}

// tests returns the names in the bot's /test lines.
func (p pr) tests() []string {
	var names []string
	for _, c := range p.Comments(p.w.login) {
		for line := range strings.Lines(c.Body) {
			if name, ok := strings.CutPrefix(line, "/test "); ok {
				names = append(names, strings.TrimSpace(name))
			}
		}
	}
	return names
}

func (p pr) retested(names ...string) {
	p.w.Helper()
	equal(p.w, "retests", p.tests(), names)
}

func (p pr) replies() []githubtest.Comment { return p.ours("<!-- ci-triage:reply") }

// replied checks that the bot has made n replies, and the last for texts.
func (p pr) replied(n int, texts ...string) {
	p.w.Helper()
	replies := p.replies()
	if len(replies) != n {
		p.w.Fatalf("%d replies, want %d: %+v", len(replies), n, replies)
	}
	if n > 0 {
		contains(p.w, replies[n-1].Body, texts...)
	}
}

func contains(t testing.TB, body string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if wanted, absent := strings.CutPrefix(text, "!"); strings.Contains(body, wanted) == absent {
			t.Fatalf("want %q in:\n%s", text, body)
		}
	}
}

// equal compares by how values print, so that an empty list equals a nil one.
func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// eventually waits for a condition. The deadline only turns a hang into a failure.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// rollbackRunFiles returns the logs and artifacts of examples/rollback-run.
func rollbackRunFiles(t testing.TB) map[string]string {
	root, files := filepath.Join("..", "..", "examples", "rollback-run"), map[string]string{}
	err := filepath.WalkDir(root, func(path string, d os.DirEntry, err error) error {
		if err != nil || d.IsDir() || d.Name() == "prowjob.json" {
			return err
		}
		text, err := os.ReadFile(path)
		files[filepath.ToSlash(path[len(root)+1:])] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
