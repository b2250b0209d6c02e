package triage

import (
	"context"
	"errors"
	"fmt"

	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxResults bounds the tests that are listed for one run, and so the memory that they take.
const maxResults = 50_000

// Results lists the tests in a run's reports, without judging it. That is all that
// history wants of a run that passed. With an error it returns what could be read.
func (j *Judge) Results(ctx context.Context, r *run.Run) ([]verdict.TestResult, error) {
	files := j.newReader(r)
	names, unlisted := files.list(ctx, r.Reports)
	var errs []error
	if len(unlisted) > 0 {
		errs = append(errs, fmt.Errorf("listing the reports %q failed", unlisted))
	}
	var all []verdict.TestResult
	for _, name := range names {
		results, err := listReport(ctx, r.Files, name, &files.budget)
		if all = appendResults(all, results); err != nil {
			errs = append(errs, fmt.Errorf("reading %s: %w", name, err))
		}
	}
	return maskResults(all, j.quoter(r)), errors.Join(errs...)
}

func listReport(ctx context.Context, files run.Files, name string, budget *scan.Budget) ([]verdict.TestResult, error) {
	content, err := files.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	var listed listing
	summary, err := junit.ReadAll(ctx, scan.Open(content, budget), func(c *junit.Case) error { listed.addFailed(c); return nil }, listed.addPassed)
	if err != nil {
		return nil, err
	}
	return listed.results(summary), summary.Cut
}

// A listing gathers the attempts of one report.
type listing struct {
	attempts []verdict.TestResult
	ids      []junit.ID
}

func (l *listing) addPassed(c *junit.Case) { l.add(c, verdict.TestPassed) }
func (l *listing) addFailed(c *junit.Case) { l.add(c, verdict.TestFailed) }

func (l *listing) add(c *junit.Case, status verdict.TestStatus) {
	if len(l.ids) < maxResults && c.Name != "" {
		l.attempts, l.ids = append(l.attempts, verdict.TestResult{TestID: testID(c), Status: status}), append(l.ids, c.ID)
	}
}

// results returns the attempts, now that it is known which tests passed in the end.
func (l *listing) results(summary *junit.Summary) []verdict.TestResult {
	for i, id := range l.ids {
		if summary.Flaked(id) {
			l.attempts[i].Status = verdict.TestFlaked
		}
	}
	return l.attempts
}

func appendResults(results, more []verdict.TestResult) []verdict.TestResult {
	return append(results, more[:min(len(more), maxResults-len(results))]...)
}

// maskResults names the tests as a verdict does.
func maskResults(results []verdict.TestResult, quoter quote.Quoter) []verdict.TestResult {
	var suite, masked string // tests of one suite come together
	for i := range results {
		t := &results[i]
		if t.Suite != suite {
			suite, masked = t.Suite, quoter.Name(t.Suite)
		}
		t.Suite, t.Name = masked, quoter.Name(t.Name)
	}
	return results
}
