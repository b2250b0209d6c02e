package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/citriage/ci-triage/internal/baseline"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/match"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// Passing says how to come by a passing run of the same job. What that printed
// too is no cause.
type Passing struct {
	// Open returns the run, or nil. It is called at most once, after the failed
	// run has been read, and only if that has output to compare.
	Open func(context.Context) *run.Run
	// IfWeak leaves Open uncalled where a rule names the cause line.
	IfWeak bool
	// Untrusted marks a run of code that nobody has accepted. Its log could have
	// been written to hide an error, so it may not change the class or the retest.
	Untrusted bool
}

// AnalyzeWith is Analyze with the help of a passing run. That changes no
// fingerprint and earns no retest. Trouble in reading it is only a notice.
func (j *Judge) AnalyzeWith(ctx context.Context, r *run.Run, passing Passing) (*verdict.Verdict, error) {
	files := j.newReader(r)
	files.passing = passing
	v, _, err := j.judge(ctx, files)
	return v, err
}

// compare judges a run again, without the lines that a passing run printed too.
// c and in are what led to alone, the verdict on the run by itself.
func (j *Judge) compare(ctx context.Context, passing Passing, c conclusion, in match.Input, alone *verdict.Verdict) (*verdict.Verdict, error) {
	if passing.Open == nil || !c.hasOutput() || errors.Is(alone.Unavailable, run.ErrUnavailable) || passing.IfWeak && !c.isWeak(alone) {
		return alone, nil
	}
	pass := passing.Open(ctx)
	if pass == nil {
		return alone, nil
	}
	in.Baseline = c.newBaseline(in.Totals)
	if err := readPassing(ctx, in.Baseline, pass, c.run.Logs); err != nil {
		alone.Notices = append(alone.Notices, c.quoter.Name("the passing run was not used: "+err.Error()))
		return alone, ctx.Err()
	}

	c.clues = j.clues.WithBaseline(in.Baseline)
	found, err := j.finder.WithClues(c.clues).Find(ctx, failure.Input{Logs: c.own.logs, Reports: c.own.reports, FailedSteps: c.run.FailedSteps})
	if err != nil {
		return nil, err
	}
	in.Failures = found.Failures
	c.Result = j.rules.Decide(in)
	v, err := c.verdict(ctx)
	if err != nil || passing.Untrusted && (v.Class != alone.Class || v.Retest != alone.Retest) {
		return alone, err
	}
	if v.Retest && !alone.Retest {
		v.Retest, v.Reason = false, "only a passing run's log speaks for a retest"
	}
	v.Passing = c.quoter.Name(cmp.Or(pass.URL, pass.Logs[0].Name))
	copyFingerprints(v, alone)
	return v, nil
}

func (c conclusion) hasOutput() bool {
	return slices.ContainsFunc(c.Failures, func(f *failure.Failure) bool { return f.Start().File != "" })
}

// isWeak reports whether a verdict is unknown, or no rule names its cause line.
func (c conclusion) isWeak(v *verdict.Verdict) bool {
	return v.Class == rules.Unknown || c.knownCause(c.partsToExplain()[0]) == nil
}

// newBaseline asks about every line that could be a cause.
func (c conclusion) newBaseline(totals *match.Totals) *baseline.Baseline {
	b := baseline.New()
	ask := func(lines []scan.Line) {
		for _, l := range lines {
			b.Ask(l.Text)
		}
	}
	for _, f := range c.Failures {
		for _, out := range f.Outputs {
			ask(out.Lines)
		}
	}
	for _, l := range c.own.logs {
		ask(l.End)
	}
	for _, text := range totals.FirstHits() {
		b.Ask(text)
	}
	return b
}

// readPassing reads a passing run's logs. Those of single steps are listed only
// where a step fails, so it also tries the names that they have in the failed run.
func readPassing(ctx context.Context, b *baseline.Baseline, pass *run.Run, failedLogs []run.Log) error {
	logs := slices.Clone(pass.Logs)
	for _, l := range failedLogs {
		if l.Step != "" && len(pass.Logs) > 0 && !slices.Contains(logs, l) {
			logs = append(logs, l)
		}
	}
	var budget scan.Budget
	lines := 0
	for i, l := range logs[:min(len(logs), maxOwnLogs)] {
		content, err := pass.Files.Open(ctx, l.Name)
		if i >= len(pass.Logs) && errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		result, err := b.Read(ctx, scan.Open(content, &budget))
		content.Close()
		if err = cmp.Or(err, result.Cut); err != nil {
			return fmt.Errorf("%s: %w", l.Name, err)
		}
		lines += result.Lines
	}
	if lines == 0 {
		return errors.New("it has no log, or an empty one")
	}
	return nil
}

// copyFingerprints keeps the runs of one incident together, whether or not a
// passing run was found for each.
func copyFingerprints(v, alone *verdict.Verdict) {
	v.Fingerprint = alone.Fingerprint
	left := slices.Clone(alone.Failures)
	for i := range v.Failures {
		f := &v.Failures[i]
		f.Fingerprint, f.Errors = "", nil
		at := slices.IndexFunc(left, func(was verdict.Failure) bool { return was.Kind == f.Kind && was.TestID() == f.TestID() })
		if f.Retest == verdict.RetestAsked && !alone.Retest && (at < 0 || left[at].Retest != verdict.RetestAsked) {
			f.Retest = verdict.RetestOpen // a passing run earns no retest
		}
		if at >= 0 {
			f.Fingerprint, f.Errors = left[at].Fingerprint, left[at].Errors
			left = slices.Delete(left, at, at+1)
		}
	}
}
