package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// A server is `ci-triage serve`, running.
type server struct {
	*world
	log  *logBuffer
	stop func() int // ends it as SIGTERM would, and returns its exit status
}

// serveArgs returns the usual command line, with more flags after it.
func (w *world) serveArgs(more ...string) []string {
	args := []string{
		"serve", "--host=127.0.0.1", "--port=0", "--health-port=0", "--metrics-port=0", "--dry-run=false", "--sweep-interval=0",
		"--hmac-secret-file", w.write("hmac", hmacSecret+"\n"), "--github-endpoint", w.github.URL,
		"--database", filepath.Join(w.dir, "ci-triage.db"), "--bucket=gs://" + bucket,
	}
	if !slices.Contains(more, "--github-app-id") {
		args = append(args, "--github-token-path", w.write("token", githubtest.Token+"\n"))
	}
	return append(args, more...)
}

// serve starts a server in this process, on the world's clock.
func (w *world) serve(more ...string) *server {
	w.Helper()
	s := &server{world: w, log: &logBuffer{}}
	ctx, cancel := context.WithCancel(context.Background())
	args, done, status := w.serveArgs(more...), make(chan struct{}), 0
	go func() {
		defer close(done)
		status = cli.Process{Stdout: s.log, Stderr: s.log, Getenv: w.gcs.Getenv, Now: w.now}.Run(ctx, args)
	}()
	s.stop = func() int {
		cancel()
		<-done
		return status
	}
	s.awaitStart(done)
	return s
}

func (s *server) awaitStart(exited <-chan struct{}) {
	s.Helper()
	s.Cleanup(func() {
		if status := s.stop(); s.Failed() && status >= 0 { // not one that was killed
			log := s.log.String()
			s.Logf("the end of the server's log:\n%s", log[max(0, len(log)-4000):])
		}
	})
	eventually(s, "the server listens", func() bool {
		select {
		case <-exited:
			s.Fatal("the server exited")
		default:
		}
		return s.url("--metrics-port") != ""
	})
}

// start returns a new world's server.
func start(t *testing.T, more ...string) *server {
	t.Parallel()
	return newWorld(t, githubtest.Options{}).serve(more...)
}

// url returns the address that the server took for a flag, or "".
func (s *server) url(flag string) string {
	for line := range strings.Lines(s.log.String()) {
		var entry struct{ Flag, Address string }
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Flag == flag {
			return "http://" + entry.Address
		}
	}
	return ""
}

func (s *server) do(r *http.Request) (status int, body string) {
	s.Helper()
	reply, err := http.DefaultClient.Do(r)
	if err != nil {
		s.Fatal(err)
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		s.Fatal(err)
	}
	return reply.StatusCode, string(text)
}

func (s *server) request(method, flag, path, body string) *http.Request {
	r, err := http.NewRequest(method, s.url(flag)+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	return r
}

func (s *server) get(flag, path string) (status int, body string) {
	s.Helper()
	return s.do(s.request(http.MethodGet, flag, path, ""))
}

// post delivers events, and does not wait for the work.
func (s *server) post(events ...githubtest.Event) {
	s.Helper()
	for _, e := range events {
		if status, body := s.do(e.Request(s.url("--port")+"/hook", hmacSecret)); status != http.StatusOK {
			s.Fatalf("%s event: %d %s", e.Name, status, body)
		}
	}
}

// send delivers events one by one, and waits for the work that each brings.
func (s *server) send(events ...githubtest.Event) {
	s.Helper()
	for _, e := range events {
		s.post(e)
		s.idle()
	}
}

// metric returns the sum of the samples that begin with a name, labels included.
func (s *server) metric(name string) (sum float64) {
	s.Helper()
	_, text := s.get("--metrics-port", "/metrics")
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, name) {
			fields := strings.Fields(line)
			value, _ := strconv.ParseFloat(fields[len(fields)-1], 64)
			sum += value
		}
	}
	return sum
}

// holds reports whether the queue holds tasks in any of some states, or might:
// a busy database can miss a scrape.
func (s *server) holds(states ...string) bool {
	s.Helper()
	_, text := s.get("--metrics-port", "/metrics")
	return slices.ContainsFunc(states, func(state string) bool {
		return !strings.Contains(text, fmt.Sprintf("ci_triage_queue_tasks{state=%q} 0\n", state))
	})
}

func (s *server) hasWork() bool { return s.holds("due", "running", "delayed") }

// idle waits until no task is due or running. Some may wait for their time.
func (s *server) idle() {
	s.Helper()
	eventually(s, "the queue is idle", func() bool { return !s.holds("due", "running") })
}

// drain moves the clock on in steps until the queue is empty.
func (s *server) drain(step time.Duration) {
	s.Helper()
	eventually(s, "the queue is empty", func() bool {
		s.idle()
		empty := !s.hasWork()
		if !empty {
			s.jump(step)
		}
		return empty
	})
}

// after moves the clock on, and waits for the work that comes due.
func (s *server) after(d time.Duration) {
	s.Helper()
	s.jump(d)
	s.idle()
}

// command runs another command of ci-triage's on the server's database.
func (s *server) command(args ...string) string {
	s.Helper()
	var out bytes.Buffer
	args = append(args, "--database", filepath.Join(s.dir, "ci-triage.db"))
	if status := (cli.Process{Stdout: &out, Stderr: &out, Getenv: s.gcs.Getenv, Now: s.now}).Run(s.Context(), args); status != 0 {
		s.Fatalf("%v: exit status %d: %s", args, status, &out)
	}
	return out.String()
}

func (w *world) appFlags() []string {
	w.login = githubtest.AppLogin
	return []string{"--github-app-id", fmt.Sprint(githubtest.AppID), "--github-app-private-key-path", w.write("key.pem", string(githubtest.AppKey()))}
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
