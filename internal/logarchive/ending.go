package logarchive

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/scan"
)

// stampForm is the time that a runner puts before each line.
const stampForm = "2006-01-02T15:04:05.0000000Z"

var (
	// runnerError is the runner's own word that a step failed.
	runnerError = regexp.MustCompile(`^(?:Process completed with exit code|The action .*has timed out|The runner has received a shutdown signal|An error occurred trying to start process|Unable to process )`)
	// passingStep names the clean-ups that have post-if: success(). What they print
	// is no sign of it, as other actions print the same in a job that has failed.
	passingStep = regexp.MustCompile(`^Post Run actions_?(?:cache|setup-(?:node|python|go|dotnet))@`)
	// lastSteps are the first lines of what the runner does after a job's own steps.
	lastSteps = []string{"Post job cleanup.", "Print service container logs", "Stop and remove container", "Evaluate and set ", jobEnd}
)

const jobEnd = "Cleaning up orphan processes"

// An ending is what a log shows of how its job, or its step, ended.
type ending struct {
	started, finished time.Time
	failed            bool
	failedAt          time.Time
	cancelled         time.Time // zero if it was not
	wentOn            bool      // a step of the job's own began after the last that failed
	cleaning          bool      // the job's own steps are over
	wasPassing        bool      // after the last failure, something ran that runs only in a passing job
	complete          bool      // the runner ended the job
	skipped           bool
	failedSteps       []numberedFile
	err               error // why a file was not read whole
}

type reader struct {
	dir    fs.FS
	budget *scan.Budget
}

// job reads a job's log and, unless that shows it to have passed, its steps'.
func (r reader) job(ctx context.Context, j job) ending {
	var e ending
	if j.log != "" {
		if e = r.log(ctx, j.log); e.complete && !e.failed && e.cancelled.IsZero() {
			return e
		}
	} else if len(j.steps) == 0 {
		e.err = r.lines(ctx, path.Join(j.dir, systemFile), func(_, text []byte) {
			e.skipped = e.skipped || string(text) == "Result: false" // of the job's condition
		})
	}
	var bySteps ending
	for _, s := range j.steps {
		bySteps.addStep(s, r.log(ctx, s.file))
	}
	if j.log == "" && len(j.steps) > 0 {
		e = bySteps
	}
	e.failedSteps, e.wasPassing = bySteps.failedSteps, bySteps.wasPassing && bySteps.failed
	if last := len(j.steps) - 1; j.log == "" && last >= 0 && !e.complete && !slices.Contains(e.failedSteps, j.steps[last]) {
		e.failedSteps = append(e.failedSteps, j.steps[last]) // where it was cut off
	}
	return e
}

// addStep carries a job's ending on through one more step.
func (e *ending) addStep(file numberedFile, step ending) {
	e.started, e.finished = cmp.Or(e.started, step.started), cmp.Or(step.finished, e.finished)
	e.cancelled, e.err = cmp.Or(e.cancelled, step.cancelled), cmp.Or(e.err, step.err)
	e.complete = e.complete || step.complete || file.name == "Complete job"
	switch {
	case step.failed:
		e.fail(step.failedAt)
	case step.cleaning:
		e.wasPassing = e.wasPassing || passingStep.MatchString(file.name)
	default:
		e.wentOn = e.failed
	}
	if step.failed || !step.cancelled.IsZero() {
		e.failedSteps = append(e.failedSteps, file)
	}
}

func (e *ending) fail(at time.Time) {
	e.failed, e.failedAt, e.wentOn, e.wasPassing = true, cmp.Or(e.failedAt, at), false, false
}

// log reads the log of a job or a step. Any error fails an action. In a script
// it may be a mere annotation, so there it counts only if the runner gave it, or
// if nothing follows it.
func (r reader) log(ctx context.Context, name string) (e ending) {
	var stamp []byte
	var inScript, endsInError bool
	now := func() time.Time {
		t, _ := time.Parse(stampForm, string(stamp))
		return t
	}
	endStep := func() {
		if endsInError {
			e.fail(now())
		}
		inScript, endsInError = false, false
	}
	err := r.lines(ctx, name, func(lineStamp, text []byte) {
		if lineStamp == nil { // the rest of a message
			return
		}
		if stamp = append(stamp[:0], lineStamp...); e.started.IsZero() {
			e.started = now()
		}
		begins := func(prefix string) bool { return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix }
		switch message, isError := bytes.CutPrefix(text, []byte("##[error]")); {
		case isError && string(message) == "The operation was canceled.":
			e.cancelled = cmp.Or(e.cancelled, now())
		case isError && (!inScript || runnerError.Match(message)):
			e.fail(now())
			endsInError = false
		case isError:
			endsInError = true
		case begins("##[group]Run "):
			endStep()
			e.wentOn, e.cleaning, e.complete = e.failed, false, false
		case slices.ContainsFunc(lastSteps, begins):
			endStep()
			e.cleaning, e.complete = true, e.complete || begins(jobEnd)
		case begins("  shell: "), begins("shell: "):
			inScript = true
		case len(text) > 0 && !begins("##["):
			endsInError = false
		}
	})
	endStep()
	e.finished, e.err = now(), err
	return e
}

// lines calls visit with each line of a file, or with the start of a long one.
func (r reader) lines(ctx context.Context, name string, visit func(stamp, text []byte)) error {
	file, err := r.dir.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewReaderSize(scan.Open(scan.Cancelable(ctx, file), r.budget), 64<<10)
	for midLine := false; ; {
		line, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if !midLine {
			visit(splitStamp(bytes.TrimRight(line, " \r")))
		}
		midLine = more
	}
}

// splitStamp parts a line from its time, which is nil if it has none.
func splitStamp(line []byte) (stamp, text []byte) {
	line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	n := len(stampForm)
	if len(line) < n || line[n-1] != 'Z' || line[strings.IndexByte(stampForm, 'T')] != 'T' {
		return nil, line
	}
	return line[:n], bytes.TrimPrefix(line[n:], []byte(" "))
}
