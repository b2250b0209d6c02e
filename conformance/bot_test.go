package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// patience bounds each wait. Only a failing test uses it up.
const patience = 45 * time.Second

var binary string

func TestMain(m *testing.M) {
	logrus.SetOutput(io.Discard)
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// The binary is built as it is shipped: in its own module, with no experiment.
	binary = filepath.Join(dir, "ci-triage.exe")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Dir, build.Env = "..", append(os.Environ(), "GOEXPERIMENT=")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building ci-triage: %w\n%s", err, output)
	}
	m.Run()
	return nil
}

// serve starts ci-triage serve for the length of the test, and returns the
// address of its webhook port.
func (w *world) serve(flags ...string) (address string) {
	dir := w.TempDir()
	file := func(name, content string) string {
		path := filepath.Join(dir, name)
		w.check(os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	w.check(err)
	cmd := exec.Command(binary, append([]string{
		"serve", "--dry-run=false", "--host", "127.0.0.1", "--port", "0", "--health-port", "0", "--metrics-port", "0",
		"--hmac-secret-file", file("hmac", hmacFile), "--github-token-path", file("token", githubtest.Token),
		"--github-endpoint", w.gh.URL, "--bucket", "gs://" + bucket, "--database", filepath.Join(dir, "db"),
		"--sweep-interval", "0", // so that news can come only from Prow
	}, flags...)...)
	cmd.Stdout, cmd.Stderr = log, log
	w.check(cmd.Start())
	logged := func() []byte {
		text, err := os.ReadFile(log.Name())
		w.check(err)
		return text
	}
	w.Cleanup(func() {
		if err := errors.Join(cmd.Process.Kill(), cmd.Wait(), log.Close()); w.Failed() {
			w.Logf("ci-triage serve (%v):\n%s", err, logged())
		}
	})
	w.await("the server to listen", func() bool {
		for line := range bytes.Lines(logged()) {
			var entry struct{ Flag, Address string }
			if json.Unmarshal(line, &entry) == nil && entry.Flag == "--port" {
				address = "http://" + entry.Address
			}
		}
		return address != ""
	})
	return address
}

// command runs ci-triage to its end, and returns its standard output.
func (w *world) command(args ...string) []byte {
	w.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(w.Context(), binary, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		w.Fatalf("ci-triage %v: %v\n%s", args, err, &stderr)
	}
	return stdout
}

func (w *world) await(what string, happened func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting for %s; the comments are %+v", what, w.pull.Comments())
		}
	}
}

// awaitComment returns the first comment of ours that has text, once there is one.
func (w *world) awaitComment(text string) (found githubtest.Comment) {
	w.Helper()
	w.await("a comment with "+strconv.Quote(text), func() bool {
		for _, found = range w.pull.Comments(githubtest.Login) {
			if strings.Contains(found.Body, text) {
				return true
			}
		}
		return false
	})
	return found
}
