package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-isatty"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	progressDelay  = time.Second // a quicker download needs no commentary
	progressRedraw = 200 * time.Millisecond
	progressRepeat = 10 * time.Second // where a line cannot be redrawn
)

// isTerminal reports whether w is a terminal that understands escape sequences.
func (p Process) isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || p.Getenv("TERM") == "dumb" {
		return false
	}
	if runtime.GOOS == "windows" && p.Getenv("WT_SESSION") == "" && p.Getenv("TERM") == "" {
		return false // the old console prints them
	}
	return isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd())
}

// A progress counts what has been downloaded.
type progress struct{ files, bytes atomic.Int64 }

// showProgress keeps the user informed on w, from progressDelay on, until stop is called.
func showProgress(w io.Writer, redraw bool, status func() string) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	format, interval, erase := "ci-triage: %s\n", progressRepeat, ""
	if redraw {
		format, interval, erase = "\r%s\x1b[K", progressRedraw, "\r\x1b[K"
	}
	go func() {
		defer close(done)
		for wait, last := progressDelay, ""; ; wait, last = interval, erase {
			select {
			case <-time.After(wait):
				fmt.Fprintf(w, format, status())
			case <-quit:
				fmt.Fprint(w, last)
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

func (g *progress) String() string {
	if g.files.Load() == 0 {
		return "finding the run's files"
	}
	return fmt.Sprintf("downloading file %d, %s so far", g.files.Load(), humanize.IBytes(uint64(g.bytes.Load())))
}

// countedFiles adds what is read from Files to a progress.
type countedFiles struct {
	run.Files
	progress *progress
}

func (c countedFiles) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	c.progress.files.Add(1)
	file, err := c.Files.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	return countedFile{file, c.progress}, nil
}

type countedFile struct {
	io.ReadCloser
	progress *progress
}

func (c countedFile) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.progress.bytes.Add(int64(n))
	return n, err
}
