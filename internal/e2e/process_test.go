package e2e

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/citriage/ci-triage/internal/cli"
)

// asCommand, in the environment, makes the test binary run as ci-triage.
const asCommand = "CI_TRIAGE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// A process is a server that the operating system can kill.
type process struct {
	*server
	cmd  *exec.Cmd
	kill func()
}

// spawn starts a server as a process of its own, on the real clock. It is the
// binary that CI_TRIAGE_TEST_BINARY names, else this test binary.
func (w *world) spawn(more ...string) process {
	w.Helper()
	binary := os.Getenv("CI_TRIAGE_TEST_BINARY")
	if binary == "" {
		binary = os.Args[0]
	}
	s := &server{world: w, log: &logBuffer{}}
	cmd := exec.Command(binary, w.serveArgs(more...)...)
	cmd.Env = append(os.Environ(), asCommand+"=1", "STORAGE_EMULATOR_HOST="+w.gcs.URL)
	cmd.Stdout, cmd.Stderr = s.log, s.log
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = cmd.Wait() // the state says how it ended
	}()
	signal := func(sig os.Signal) int {
		if cmd.Process.Signal(sig) != nil { // it has ended, or this is Windows
			_ = cmd.Process.Kill()
		}
		<-done
		return cmd.ProcessState.ExitCode()
	}
	s.stop = func() int { return signal(syscall.SIGTERM) }
	s.awaitStart(done)
	return process{s, cmd, func() { signal(os.Kill) }}
}
