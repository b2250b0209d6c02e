package cli

import (
	"io"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

// screenWrites hands each write to a test that runs beside the writer.
type screenWrites chan string

func (w screenWrites) Write(p []byte) (int, error) {
	w <- string(p)
	return len(p), nil
}

func TestProgress(t *testing.T) {
	const said = "downloading file 1, 1.5 MiB so far"
	for _, c := range []struct {
		redraw bool
		takes  time.Duration
		want   string
	}{
		{true, progressDelay / 2, ""},
		{true, progressDelay + progressRedraw/2, "\r" + said + "\x1b[K\r\x1b[K"},
		{false, progressRepeat, "ci-triage: " + said + "\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var g progress
			writes := make(screenWrites, 10)
			stop := showProgress(writes, c.redraw, g.String)
			file, err := countedFiles{run.FS(fstest.MapFS{"log": {Data: make([]byte, 3<<19)}}), &g}.Open(t.Context(), "log")
			if err == nil {
				_, err = io.Copy(io.Discard, file)
			}
			time.Sleep(c.takes)
			stop()
			got := ""
			for len(writes) > 0 {
				got += <-writes
			}
			if got != c.want || err != nil {
				t.Errorf("%+v: got %q, %v", c, got, err)
			}
		})
	}
}
