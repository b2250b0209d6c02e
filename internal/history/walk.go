package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
)

const (
	maxWalkedPulls = 300
	recordBatch    = 50 // runs in one transaction, for which webhooks wait
)

// A Walk says which of a repository's recent runs on Actions to add to history.
type Walk struct {
	Repo  *github.Repo
	Since time.Time
	// Runs bounds the runs of each kind of event, and Scheduled those of schedules.
	Runs, Scheduled int
	// Jobs bounds the failed jobs of one attempt that are read. The others get no verdict.
	Jobs  int
	Calls int
	// RerunsOnly passes over the pull requests' runs that had one attempt.
	RerunsOnly bool
	// Skip holds the ids of runs that an earlier walk has added.
	Skip []int64
	// Progress, if set, is told how many of the listed runs are done.
	Progress func(done, listed int)
}

// Walk adds runs to history with their earlier attempts, the most telling first,
// and only reads from GitHub. It returns the ids of the runs that it is done with.
// If the calls ran out first, the error is [github.ErrAllowanceSpent].
func (r Recorder) Walk(ctx context.Context, walk Walk) (done []int64, err error) {
	w := walker{Recorder: r, walk: walk, calls: github.NewAllowance(walk.Calls)}
	ctx = w.calls.Bound(ctx)
	w.pulls = sync.OnceValues(func() ([]github.Pull, error) { return walk.Repo.LatestPulls(ctx, maxWalkedPulls) })
	w.rules = sync.OnceValues(func() (rulebook.Edition, error) { return r.Rules.For(ctx, walk.Repo, r.Now().Add(-time.Minute)) })
	runs, err := w.list(ctx)
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(byInterest(runs, walk.Repo.Name()), func(a github.WorkflowRun) bool { return slices.Contains(walk.Skip, a.ID) })
	// Passes cost no call, and without them a mended branch would seem red.
	if err := w.recordPasses(ctx, runs); err != nil {
		return nil, err
	}
	for _, latest := range runs {
		if err := w.recordAttempts(ctx, latest); err != nil && !errors.Is(err, github.ErrNotFound) { // it may have been deleted
			return done, err
		}
		if done = append(done, latest.ID); walk.Progress != nil {
			walk.Progress(len(done), len(runs))
		}
	}
	return done, nil
}

type walker struct {
	Recorder
	walk  Walk
	calls *github.Allowance
	pulls func() ([]github.Pull, error)
	rules func() (rulebook.Edition, error)
}

// list returns the runs, the newest first. It asks by event, since comments and
// other workflows start many runs that test nothing.
func (w walker) list(ctx context.Context) (all []github.WorkflowRun, err error) {
	for _, event := range slices.Concat(source.BranchEvents, []string{"pull_request", "pull_request_target", "merge_group"}) {
		most := w.walk.Runs
		if event == "schedule" {
			most = w.walk.Scheduled
		}
		runs, err := w.walk.Repo.RunsOfEvent(ctx, event, w.walk.Since, most)
		if err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	slices.SortFunc(all, func(a, b github.WorkflowRun) int { return cmp.Compare(b.ID, a.ID) })
	return all, nil
}

// byInterest orders runs, given the newest first: the last failure of each workflow
// that is red on a branch, then its first, then the runs that were tried again.
func byInterest(runs []github.WorkflowRun, repo string) []github.WorkflowRun {
	type lane struct {
		workflow int64
		branch   string
	}
	mended, first, interest := map[lane]bool{}, map[lane]int64{}, map[int64]int{}
	for _, w := range runs {
		if w.Attempt > 1 {
			interest[w.ID] = 1
		}
		switch l := (lane{w.WorkflowID, w.HeadBranch}); {
		case !w.IsOwn(repo) || len(w.Pulls) > 0 || mended[l]:
		case w.Conclusion == "success":
			mended[l] = true
		case w.Conclusion == "failure" && first[l] == 0:
			interest[w.ID], first[l] = 3, w.ID
		case w.Conclusion == "failure":
			first[l] = w.ID
		}
	}
	for _, id := range first {
		interest[id] = max(interest[id], 2)
	}
	return slices.SortedStableFunc(slices.Values(runs), func(a, b github.WorkflowRun) int { return interest[b.ID] - interest[a.ID] })
}

func (w walker) recordPasses(ctx context.Context, runs []github.WorkflowRun) error {
	var passes []store.Run
	for _, a := range runs {
		if a.Conclusion != "success" {
			continue
		}
		r := source.PassedWorkflow(w.walk.Repo.Name(), a)
		if r.Pull, r.CaughtUp = namedPull(a), true; r.Pull != 0 || !a.IsOwn(r.Repository) {
			r.Branch = ""
		}
		passes = append(passes, r)
	}
	for batch := range slices.Chunk(passes, recordBatch) {
		if err := w.Store.RecordAll(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func namedPull(a github.WorkflowRun) int {
	if len(a.Pulls) > 0 && a.TestsHead() {
		return a.Pulls[0]
	}
	return a.QueuedPull()
}

// recordAttempts adds the jobs of each attempt of a run that did not pass.
func (w walker) recordAttempts(ctx context.Context, latest github.WorkflowRun) error {
	own := latest.IsOwn(w.walk.Repo.Name()) && namedPull(latest) == 0
	if latest.Attempt == 1 && (!latest.Completed || latest.Conclusion == "success" || w.walk.RerunsOnly && !own) {
		return nil
	}
	pulls, err := w.pulls()
	if err != nil {
		return err
	}
	pr, found := pullOf(latest, pulls)
	if !found && !own { // with no author, it could pass for the word of one more person
		return nil
	}
	edition, err := w.rules()
	for number := latest.Attempt; err == nil && number > 0; number-- {
		attempt := latest
		if number < latest.Attempt {
			attempt, err = w.walk.Repo.WorkflowRun(ctx, latest.ID, number)
		}
		if err == nil {
			err = w.recordJobs(ctx, attempt, pr, edition)
		}
	}
	return err
}

// pullOf finds a run's pull request among some, given the last updated first.
// GitHub names none from a fork, nor any that is closed.
func pullOf(a github.WorkflowRun, pulls []github.Pull) (found github.Pull, ok bool) {
	for _, pr := range pulls {
		sameBranch := a.TestsHead() && strings.EqualFold(pr.HeadRepo, a.HeadRepo) && pr.HeadRef == a.HeadBranch
		switch {
		case pr.Number == namedPull(a), sameBranch && pr.HeadSHA == a.HeadSHA:
			return pr, true
		// Of several from one branch, it is the first to be touched after the run began.
		case sameBranch && strings.HasPrefix(a.Event, "pull_request") && (!ok || !pr.Updated.Before(a.Created)):
			found, ok = pr, true
		}
	}
	return found, ok
}

func (w walker) recordJobs(ctx context.Context, attempt github.WorkflowRun, pr github.Pull, edition rulebook.Edition) error {
	jobs, err := source.EndedJobs(ctx, w.walk.Repo, edition, attempt)
	if err != nil {
		return err
	}
	read := 0
	for _, ended := range jobs {
		r := ended.Record
		if _, err := w.Store.Run(ctx, r.ID); err == nil || edition.Policy.Ignores(r.Job) {
			continue
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if r.Result == run.Failed && read < w.walk.Jobs {
			read++
			if r.Verdict, err = ended.Judge(ctx, edition); w.calls.Exceeded() { // then the verdict may lack something
				return github.ErrAllowanceSpent
			} else if err != nil {
				return err
			}
		}
		if ended.Gate.Raised && (r.Verdict == nil || ended.Gate.Confirmed(r.Verdict)) {
			continue
		}
		if r.CaughtUp = true; pr.Number != 0 {
			r.Pull, r.Author, r.Trusted, r.Branch = pr.Number, pr.Author, pr.Trusted, pr.BaseRef
		}
		if err := w.Store.Record(ctx, r); err != nil {
			return err
		}
	}
	return nil
}
