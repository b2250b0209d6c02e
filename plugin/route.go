package plugin

import (
	"context"
	"errors"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
)

// concerns reports, without any call, whether an event is worth following up.
func (b *bot) concerns(e handlers.Event) bool {
	switch {
	case e.Comment != nil:
		return len(b.commandsIn(e.Comment)) > 0
	case e.ProwReport != nil:
		result := prow.ReadStatus(e.ProwReport.State, e.ProwReport.Message).Result
		return result == run.Failed || result == run.Passed
	case e.Status != nil:
		return b.statusConcerns(e.Repo, e.Status)
	}
	return e.Kind() != ""
}

func (b *bot) statusConcerns(repo string, s *handlers.Status) bool {
	_, err := b.locate(repo, s.TargetURL)
	if prow.ReadStatus(s.State, s.Description).Result != run.Failed {
		return err == nil || len(b.opts.Buckets) > 0 // an override may point at its comment
	}
	if err == nil || podNeverRan(commitStatus(s)) {
		return true
	}
	level := logrus.DebugLevel // of some other CI system
	if _, notProw := prow.ParseURL(s.TargetURL); notProw == nil || errors.Is(notProw, prow.ErrLayout) {
		level = logrus.WarnLevel
	}
	b.log.WithError(err).WithFields(logrus.Fields{"repo": repo, "context": s.Context, "url": s.TargetURL}).
		Log(level, "Ignored a failed status, and fetched nothing.")
	return false
}

// A failureIndex knows which pull requests have had a failed run on a commit.
type failureIndex interface {
	PullsFailedOn(ctx context.Context, repo, commit string) ([]int, error)
}

// pullsOf returns the pull requests that an event concerns. Good news matters
// only where something has failed, so with an index it costs no call to GitHub.
func (b *bot) pullsOf(ctx context.Context, e handlers.Event, index failureIndex) ([]int, error) {
	repo := b.github.Repo(e.Repo)
	switch {
	case e.Comment != nil:
		return []int{e.Comment.Pull}, nil
	case e.PullRequest != nil:
		return []int{e.PullRequest.Number}, nil
	case e.Status != nil:
		l, err := b.locate(e.Repo, e.Status.TargetURL)
		switch {
		case err == nil && l.Kind == prow.Presubmit:
			return []int{l.Pull}, nil
		case err == nil:
			return nil, nil
		case index != nil && !podNeverRan(commitStatus(e.Status)):
			return index.PullsFailedOn(ctx, e.Repo, e.Status.SHA)
		}
		return repo.PullsOfCommit(ctx, e.Status.SHA)
	case e.WorkflowRun != nil:
		w := workflowRun(e.WorkflowRun)
		switch {
		case w.QueuedPull() != 0:
			return []int{w.QueuedPull()}, nil
		case !w.TestsHead():
			return nil, nil
		case index != nil && len(w.Pulls) == 0 && !mayHaveFailed(w):
			return index.PullsFailedOn(ctx, e.Repo, w.HeadSHA)
		}
		return repo.PullsOfRun(ctx, w)
	}
	return nil, nil
}
