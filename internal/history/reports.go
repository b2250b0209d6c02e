package history

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Bounds on reading the reports of runs that passed.
const (
	reportsTimeout = time.Minute
	// Once emptyRuns of a job in a row have listed no test, only one in emptySample is read.
	emptyRuns    = 3
	emptySample  = 20
	maxEmptyJobs = 10_000
	// On Actions: the calls for one event, and the runs of one repository in an hour.
	reportCalls   = 20
	reportsHourly = 20
)

// Reports reads the tests of runs that passed. Nothing waits for them, so what
// cannot be read at once is done without.
type Reports struct {
	Log logrus.FieldLogger

	mu    sync.Mutex
	empty map[store.Job]int // how many runs have gone by since one listed a test
}

// due reports whether a job's next run is worth reading.
func (r *Reports) due(job store.Job) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := r.empty[job]
	if n < emptyRuns || n%emptySample == 0 {
		return true
	}
	r.empty[job]++
	return false
}

func (r *Reports) note(job store.Job, tests int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.empty == nil || len(r.empty) > maxEmptyJobs {
		r.empty = map[store.Job]int{}
	}
	if r.empty[job]++; tests > 0 {
		delete(r.empty, job)
	}
}

// passedTests returns what the reports of a passed run list, if they are to be read.
func (r Recorder) passedTests(ctx context.Context, repo *github.Repo, ended source.Ended, calls *github.Allowance) []verdict.TestResult {
	job := store.Job{Repository: ended.Record.Repository, Workflow: ended.Record.Workflow, Name: ended.Record.Job}
	if r.Reports == nil || ended.Reports == nil || calls.Exceeded() || !r.Reports.due(job) {
		return nil
	}
	if _, err := r.Store.Run(ctx, ended.Record.ID); !errors.Is(err, store.ErrNotFound) { // its event has come before
		return nil
	}
	if ended.ReportsCostCalls && !r.affords(ctx, repo) {
		return nil
	}
	ctx, cancel := context.WithTimeout(calls.Bound(ctx), reportsTimeout)
	defer cancel()
	runs, err := ended.Reports(ctx)
	var tests []verdict.TestResult
	for _, opened := range runs {
		// A repository's own rules would cost a call, and name no test otherwise.
		listed, unread := r.Rules.Operator().Judge.Results(ctx, opened.Run)
		opened.Close()
		tests, err = append(tests, listed...), errors.Join(err, unread)
	}
	if err != nil {
		r.Reports.Log.WithError(err).WithField("run", ended.Record.URL).Info("Could not read all reports of a run that passed.")
	}
	r.Reports.note(job, len(tests))
	return tests
}

// affords takes a turn at reading reports through GitHub's API, from the upper half of its rate limit.
func (r Recorder) affords(ctx context.Context, repo *github.Repo) bool {
	if budget, err := repo.Budget(ctx); err != nil || budget.Limit > 0 && budget.Remaining-reportCalls < budget.Limit/2 {
		return false
	}
	ok, _, _ := r.Store.Spend(ctx, "reports/"+strings.ToLower(repo.Name()), reportsHourly, time.Hour) // an error is a no
	return ok
}
