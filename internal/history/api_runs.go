package history

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/matrix"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// maxRedRuns is how far a branch's failure is followed back. Two show that it persists.
	maxRedRuns = 2
	// maxAttempts is how many attempts of one run are read, the latest first.
	maxAttempts = 4
)

// A runList names a workflow's latest runs: of pushes to a branch, or with none, of all events.
type runList struct {
	workflow int64
	branch   string
}

type listedAttempt struct {
	github.Attempt
	opener github.JobOpener
}

// legsRead names the legs of one attempt's matrix that are being compared with one verdict.
type legsRead struct {
	attempt             pull.Attempt
	matrix, fingerprint string
}

func (l *apiLookup) listRuns(ctx context.Context, list runList) ([]github.WorkflowRun, error) {
	runs, listed := l.runs[list]
	if listed {
		return runs, nil
	}
	runs, err := l.Repo.RecentRuns(ctx, list.workflow, list.branch)
	if err == nil || github.Denied(err) {
		l.runs[list], err = runs, nil
	}
	return runs, err
}

// An execution is how the job in question ended in one attempt. It is zero if it did not run there.
type execution struct {
	github.Job
	attempt pull.Attempt
	outcome verdict.Outcome
}

func (l *apiLookup) execution(ctx context.Context, w github.WorkflowRun, q Query) (execution, error) {
	id := pull.Attempt{Run: w.ID, Number: w.Attempt}
	switch w.Conclusion {
	case "success":
		return execution{github.Job{URL: w.URL, Finished: w.Updated}, id, verdict.Passed}, nil
	case "failure", "timed_out":
	default:
		return execution{}, nil
	}
	attempt, listed := l.attempts[id]
	if !listed {
		jobs, err := l.Repo.ListJobs(l.allowance.Bound(ctx), w)
		if err != nil && !github.Denied(err) { // it may have expired
			return execution{}, err
		}
		attempt = listedAttempt{github.SortJobs(jobs), l.Repo.JobOpener(w, jobs)}
		attempt.opener.SpareAnnotations = !l.Rules.AsksStatus
		l.attempts[id] = attempt
	}
	named := func(j github.Job) bool { return j.Name == q.Actions.Name }
	if i := slices.IndexFunc(attempt.Failed, named); i >= 0 {
		return execution{attempt.Failed[i], id, verdict.Failed}, nil
	}
	if i := slices.IndexFunc(attempt.Passed, named); i >= 0 {
		return execution{attempt.Passed[i], id, verdict.Passed}, nil
	}
	return execution{}, nil
}

// read returns the failures of an execution. Once one leg of a matrix is found
// to have failed just as ours did, it stands for the others that failed.
func (l *apiLookup) read(ctx context.Context, e execution, ours *verdict.Verdict) ([]verdict.Sighting, error) {
	legs := legsRead{e.attempt, matrix.Name(e.Name), ours.Fingerprint}
	if failures, known := l.alike[legs]; known {
		return failures, nil
	}
	ctx = l.allowance.Bound(ctx)
	opened, err := l.attempts[e.attempt].opener.Open(ctx, e.Job)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }() // it only discards downloads
	theirs, err := l.Rules.Judge.Analyze(ctx, opened.Run)
	switch {
	case err != nil:
		return nil, err
	case l.allowance.Exceeded():
		return nil, github.ErrAllowanceSpent
	case theirs.Unavailable != nil:
		return nil, theirs.Unavailable
	case theirs.Fingerprint != "" && theirs.Fingerprint == ours.Fingerprint:
		l.alike[legs] = theirs.Sightings()
	}
	return theirs.Sightings(), nil
}

// baseRuns returns the job's runs on the branch, back to the last pass before this run began.
func (l *apiLookup) baseRuns(ctx context.Context, q Query) (base []verdict.BaseRun, err error) {
	runs, err := l.listRuns(ctx, runList{q.Actions.WorkflowID, q.Run.Branch})
	red := 0
	for _, w := range runs {
		if w.ID == q.Actions.Attempt.Run {
			continue
		}
		e, err := l.execution(ctx, w, q)
		r := verdict.BaseRun{URL: e.URL, At: e.Finished, Commit: w.HeadSHA, Passed: e.outcome == verdict.Passed}
		if e.outcome == verdict.Failed {
			r.Failures, err = l.read(ctx, e, q.Run.Verdict)
			red++
		}
		if err != nil {
			return base, err
		}
		if e.outcome != "" {
			base = append(base, r)
		}
		if red == maxRedRuns || r.Passed && !r.At.After(q.Run.Started) {
			break
		}
	}
	return base, err
}

// earlierRuns returns the job's failures in runs that were tried again, and then
// those on the branch. It stops once more of them could not change the retest.
func (l *apiLookup) earlierRuns(ctx context.Context, q Query, facts verdict.Facts) ([]verdict.PastRun, error) {
	runs, err := l.listRuns(ctx, runList{workflow: q.Actions.WorkflowID})
	if err != nil {
		return nil, err
	}
	// Its own attempts come first, as they can forbid what the others would grant.
	own := slices.DeleteFunc(slices.Clone(runs), func(w github.WorkflowRun) bool { return w.ID != q.Actions.Attempt.Run })
	others := slices.DeleteFunc(slices.Clone(runs), func(w github.WorkflowRun) bool { return w.ID == q.Actions.Attempt.Run || l.isOurPull(w) })
	for _, w := range slices.Concat(own, others) {
		if w.Attempt == 1 {
			continue
		}
		found, err := l.failedAttempts(ctx, w, q)
		if facts.Earlier = append(facts.Earlier, found...); err != nil || len(found) > 0 && insight.Settled(*q.Run.Verdict, facts) {
			return facts.Earlier, err
		}
	}
	var next verdict.Outcome
	for _, w := range l.runs[runList{q.Actions.WorkflowID, q.Run.Branch}] {
		e, err := l.execution(ctx, w, q)
		if err == nil && e.outcome == verdict.Failed && w.Attempt == 1 && w.ID != q.Actions.Attempt.Run {
			past := l.pastRun(w, e, q)
			if past.Failures, err = l.read(ctx, e, q.Run.Verdict); err == nil {
				past.Next = next
				facts.Earlier = append(facts.Earlier, past)
			}
		}
		if err != nil {
			return facts.Earlier, err
		}
		if e.outcome != "" {
			next = e.outcome
		}
	}
	return facts.Earlier, nil
}

// failedAttempts returns the job's failures in the attempts of one run, the latest first.
func (l *apiLookup) failedAttempts(ctx context.Context, w github.WorkflowRun, q Query) (found []verdict.PastRun, err error) {
	var rerun verdict.Outcome
	var later time.Time // a job that is carried into a new attempt keeps its start
	for attempt := w; attempt.Attempt > max(0, w.Attempt-maxAttempts); attempt.Attempt, attempt.Conclusion = attempt.Attempt-1, "failure" {
		e, err := l.execution(ctx, attempt, q)
		switch isOurs := w.ID == q.Actions.Attempt.Run && e.Started.Equal(q.Actions.Started); {
		case err != nil:
			return found, err
		case e.outcome == "" || !later.IsZero() && e.Started.Equal(later):
			continue
		case e.outcome == verdict.Failed && !isOurs:
			past := l.pastRun(w, e, q)
			if past.Failures, err = l.read(ctx, e, q.Run.Verdict); err != nil {
				return found, err
			}
			past.Rerun = rerun
			found = append(found, past)
		}
		if later = e.Started; rerun != verdict.Passed {
			rerun = e.outcome
		}
	}
	return found, nil
}

func (l *apiLookup) isOurPull(w github.WorkflowRun) bool {
	return l.Pull.Number != 0 && (slices.Contains(w.Pulls, l.Pull.Number) || w.QueuedPull() == l.Pull.Number ||
		strings.EqualFold(w.HeadRepo, l.Pull.HeadRepo) && w.HeadBranch == l.Pull.HeadRef)
}

func (l *apiLookup) pastRun(w github.WorkflowRun, e execution, q Query) verdict.PastRun {
	r := verdict.PastRun{URL: e.URL, At: e.Finished, Repository: q.Run.Repository, Job: q.Run.Job, Commit: w.HeadSHA}
	r.Trusted = strings.EqualFold(w.HeadRepo, q.Run.Repository)
	switch {
	case l.isOurPull(w):
		r.Pull = l.Pull.Number
	case w.QueuedPull() != 0:
		r.Pull = w.QueuedPull()
	case r.Trusted && !strings.HasPrefix(w.Event, "pull_request"):
		r.Branch = w.HeadBranch
	case len(w.Pulls) > 0:
		r.Pull = w.Pulls[0]
	default:
		// A fork's run does not name its pull request, nor does that of a closed one.
		r.Pull = -1 - int(crc32.ChecksumIEEE([]byte(w.HeadRepo+":"+w.HeadBranch))>>1)
	}
	if !r.Trusted { // whoever ran it again, the code was the fork's owner's
		r.Author, _, _ = strings.Cut(w.HeadRepo, "/")
	}
	return r
}
