// Package logarchive reads the logs of an Actions run as GitHub offers them for
// download. They do not say how a job ended, so that is worked out from its log.
package logarchive

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
)

// failFastDelay is how long after a job has failed GitHub has cancelled the rest of its matrix.
const failFastDelay = time.Minute

// An Archive is the jobs of one run, in the archive's order. It has at least one.
type Archive struct{ Jobs []*run.Run }

// Open reads an archive, or returns nil if dir is not laid out as one. name is
// dir's own, and reports are the globs of any test reports that were put in it.
// The error is ctx's: trouble with a file becomes a notice on its job.
func Open(ctx context.Context, dir fs.FS, name string, reports []string) (*Archive, error) {
	l := readLayout(dir, name)
	if !l.fromRunner(dir) {
		return nil, nil
	}
	r := reader{dir: dir, budget: new(scan.Budget)}
	endings := make([]ending, len(l.jobs))
	for i, j := range l.jobs {
		endings[i] = r.job(ctx, j)
	}
	a := new(Archive)
	for i, j := range l.jobs {
		evidence := describe(j, endings[i], endings)
		evidence.Reports, evidence.Files = reports, l.filesOf(j, dir)
		if len(l.strays) > 0 {
			evidence.Notices = append(evidence.Notices, run.Notice{Text: l.strays[0] + " is no job's log, and was not read", Matters: true})
		}
		a.Jobs = append(a.Jobs, evidence)
	}
	return a, ctx.Err()
}

// describe makes a run of a job. In doubt the job has failed, since one that is
// left out cannot stand in the way of a retest.
func describe(j job, e ending, all []ending) *run.Run {
	r := &run.Run{Job: j.name, Result: run.Failed, Started: e.started, Finished: e.finished}
	notice := func(matters bool, text string) {
		r.Notices = append(r.Notices, run.Notice{Text: text, Matters: matters})
	}
	cancelledWith := func(other ending) bool {
		return other.failed && !other.wasPassing && !e.cancelled.Before(other.failedAt) && e.cancelled.Sub(other.finished) < failFastDelay
	}
	switch {
	case e.err != nil:
		notice(true, fmt.Sprintf("how the job ended is not known: %v", e.err))
	case e.skipped:
		r.Result = run.Aborted
	case j.log == "" && len(j.steps) == 0:
		notice(true, "the archive has no log of the job, as when its runner was lost")
	case !e.failed && !e.cancelled.IsZero() && slices.ContainsFunc(all, cancelledWith):
		r.Result = run.Aborted
	case !e.failed && !e.cancelled.IsZero():
		notice(false, "the job was cancelled; the archive does not say whether by a time limit")
	case !e.complete:
		notice(!e.failed, "the log stops before the job's end, as when its runner was lost")
	case !e.failed || e.wasPassing:
		r.Result = run.Passed
	case e.wentOn:
		notice(false, "steps ran after the one that failed; if that has continue-on-error, the job passed")
	}
	if j.log != "" {
		r.Logs = []run.Log{{Name: j.log}}
	}
	if r.Result == run.Failed {
		for _, s := range e.failedSteps {
			r.FailedSteps = append(r.FailedSteps, s.name)
			if j.log == "" {
				r.Logs = append(r.Logs, run.Log{Name: s.file, Step: s.name})
			}
		}
	}
	return r
}

// Failed returns the jobs that failed. If none did, one job stands for the run, and says so.
func (a *Archive) Failed() []*run.Run {
	failed := slices.DeleteFunc(slices.Clone(a.Jobs), func(r *run.Run) bool { return r.Result != run.Failed })
	if len(failed) > 0 {
		return failed
	}
	r := *a.Jobs[max(0, slices.IndexFunc(a.Jobs, func(r *run.Run) bool { return r.Result == run.Passed }))]
	r.Notices = append(slices.Clip(r.Notices), run.Notice{Text: "no job in the archive failed; it holds " + Names(a.Jobs)})
	return []*run.Run{&r}
}

// Named returns the jobs of a name. That may be as GitHub shows it, with the
// slashes and colons that a file's name cannot have.
func (a *Archive) Named(name string) []*run.Run {
	words := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	}
	for _, form := range []func(string) string{strings.TrimSpace, words} {
		found := slices.DeleteFunc(slices.Clone(a.Jobs), func(r *run.Run) bool { return !strings.EqualFold(form(r.Job), form(name)) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// Names lists the names of jobs, for a message.
func Names(jobs []*run.Run) string {
	var names []string
	for _, r := range jobs {
		names = append(names, strconv.Quote(r.Job))
	}
	return strings.Join(names, ", ")
}
