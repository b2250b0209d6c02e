package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
)

// Prow is the [System] that reports by commit statuses, and keeps its runs in buckets.
type Prow struct {
	Buckets *prow.Buckets
	// InUse says that a bucket is allowed, so statuses are worth listing.
	InUse bool
	// DefaultRepo is the repository whose paths in a bucket omit it.
	DefaultRepo string
	Log         logrus.FieldLogger
}

// Concerns implements [System].
func (p Prow) Concerns(e handlers.Event) bool {
	switch {
	case e.ProwReport != nil:
		result := prow.ReadStatus(e.ProwReport.State, e.ProwReport.Message).Result
		return result == run.Failed || result == run.Passed
	case e.Status != nil:
		return p.statusConcerns(e.Repo, e.Status)
	}
	return false
}

func (p Prow) statusConcerns(repo string, s *handlers.Status) bool {
	_, err := p.locate(repo, s.TargetURL)
	if prow.ReadStatus(s.State, s.Description).Result != run.Failed {
		return err == nil || p.InUse // an override may point at its comment
	}
	if err == nil || podNeverRan(commitStatus(s)) {
		return true
	}
	level := logrus.DebugLevel // of some other CI system
	if _, notProw := prow.ParseURL(s.TargetURL); notProw == nil || errors.Is(notProw, prow.ErrLayout) {
		level = logrus.WarnLevel
	}
	p.Log.WithError(err).WithFields(logrus.Fields{"repo": repo, "context": s.Context, "url": s.TargetURL}).
		Log(level, "Ignored a failed status, and fetched nothing.")
	return false
}

// Pulls implements [System].
func (p Prow) Pulls(ctx context.Context, repo *github.Repo, e handlers.Event, index FailureIndex) ([]int, error) {
	if e.Status == nil {
		return nil, nil
	}
	switch l, err := p.locate(e.Repo, e.Status.TargetURL); {
	case err == nil && l.Kind == prow.Presubmit:
		return []int{l.Pull}, nil
	case err == nil:
		return nil, nil
	case index != nil && !podNeverRan(commitStatus(e.Status)):
		return index.PullsFailedOn(ctx, e.Repo, e.Status.SHA)
	}
	return repo.PullsOfCommit(ctx, e.Status.SHA)
}

// Matters implements [System].
func (Prow) Matters(e handlers.Event, state *pull.State) (bool, time.Duration) {
	switch s := e.Status; {
	case s == nil:
		return false, 0
	case s.SHA != state.Head:
		return len(state.Jobs) > 0 || prow.ReadStatus(s.State, s.Description).Result == run.Failed, 0
	}
	return !showsStatus(state, commitStatus(e.Status)), 0
}

// Results implements [System].
func (p Prow) Results(ctx context.Context, repo *github.Repo, pulls []github.Pull, _ time.Time) (map[int][]Result, error) {
	if !p.InUse {
		return nil, nil
	}
	results := map[int][]Result{}
	for _, pr := range pulls {
		statuses, err := repo.Statuses(ctx, pr.HeadSHA)
		if err != nil {
			return nil, err
		}
		for _, s := range statuses {
			if _, foreign := p.locate(repo.Name(), s.URL); foreign == nil || podNeverRan(s) {
				results[pr.Number] = append(results[pr.Number], func(state *pull.State) bool { return showsStatus(state, s) })
			}
		}
	}
	return results, nil
}

// showsStatus reports whether a state of the status's commit has nothing to learn from it.
func showsStatus(state *pull.State, s github.Status) bool {
	said, job := prow.ReadStatus(s.State, s.Description), state.Job(prowKey(s.Context))
	switch {
	case job == nil:
		return said.Result != run.Failed
	case said.Result != run.Failed:
		return job.Standing == standingOf(said)
	}
	l, err := prow.ParseURL(s.URL)
	return err == nil && job.Standing == pull.Failing && job.Run == l.ID()
}

func commitStatus(s *handlers.Status) github.Status {
	return github.Status{ID: s.ID, Context: s.Context, State: s.State, Description: s.Description, URL: s.TargetURL, Updated: s.Updated}
}

func prowKey(context string) string { return "prow/" + context }

// locate returns the run that a status of repo points to, if it may be read on
// that repository's behalf. A path under logs/ names no repository, so for such
// a run the caller must check its metadata.
func (p Prow) locate(repo, address string) (prow.Location, error) {
	l, err := prow.ParseURL(address)
	switch {
	case err != nil:
		return l, err
	case l.Build == "":
		return l, errors.New("it names a job, not a run")
	case !p.Buckets.Allows(l):
		return l, prow.ErrNotAllowed
	case l.Kind != prow.Branch && !l.BelongsTo(repo, p.DefaultRepo):
		return l, fmt.Errorf("its path is not one of %s's; a path that names no repository needs --default-repo", repo)
	}
	return l, nil
}

// podNeverRan reports whether a status with no address is Prow's word on a job
// that it could not start. The text is then all the evidence there is.
func podNeverRan(s github.Status) bool {
	said := prow.ReadStatus(s.State, s.Description)
	return s.URL == "" && said.Result == run.Failed && (said.NoLog || said.Text != strings.TrimSpace(s.Description))
}

// open opens a run on which Prow has spoken. It cannot fail: a run that is out
// of reach is one whose log gives that error, and so a notice in its verdict.
func (p Prow) open(ctx context.Context, l prow.Location, said prow.Status) (*prow.Run, Opened) {
	r := &prow.Run{Run: &run.Run{Job: l.Job, Files: run.Unreachable(fs.ErrNotExist)}, Location: l}
	if l.Build != "" {
		opened, err := p.Buckets.Open(ctx, l)
		if err == nil {
			r = opened
		} else {
			r.URL, r.Logs, r.Files = l.URL(), []run.Log{{Name: "build-log.txt"}}, run.Unreachable(err)
			r.HasFinished, r.HasLog = true, true // waiting for them would not help
		}
	}
	if said.Result != "" {
		r.SetStatus(said)
	}
	r.Job = l.Job
	return r, Opened{Run: r.Run, late: func() bool { return l.Build != "" && !said.NoLog && (!r.HasFinished || !r.HasLog) }}
}
