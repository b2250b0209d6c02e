// Package reconcile works out from a pull request's present state what its
// comment, labels and retests should be, and has the difference written.
package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/metrics"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/tracker"
)

// A Bot is what the server and the Action have in common. No pass changes it.
type Bot struct {
	GitHub   *github.Client
	Systems  []source.System
	Rules    *rulebook.Book
	History  History
	Trackers *tracker.Trackers
	Masker   *secret.Masker
	Metrics  *metrics.Counters
	Log      logrus.FieldLogger
	Now      func() time.Time
	DryRun   bool
	// BesideProw says that Prow's label plugin may be listening to /triage too.
	BesideProw bool
}

// History remembers runs. It can earn a failure its retest, or hold one back.
type History interface {
	Lookup(history.Asker) history.StampedLookup
	Record(ctx context.Context, r store.Run) error
	Retested(ctx context.Context, repo string, job *pull.Job) error
	Settle(ctx context.Context, job *pull.Job, passed bool) error
	Marked(ctx context.Context, repo string, job *pull.Job) error
	Precedent(ctx context.Context, job *pull.Job, r store.Run) (report.History, error)
	Offer(ctx context.Context, r store.Run, files owner.Files) (report.Offer, error)
	Hold(ctx context.Context, repo string, jobs []*pull.Job) (retest.Hold, error)
}

// Concerns reports, without any call, whether an event is worth following up.
func (b *Bot) Concerns(e handlers.Event) bool {
	if e.Comment != nil {
		return len(b.commandsIn(e.Comment)) > 0
	}
	return e.PullRequest != nil || slices.ContainsFunc(b.Systems, func(s source.System) bool { return s.Concerns(e) })
}

// Pulls returns the pull requests that an event concerns. The index may be nil.
func (b *Bot) Pulls(ctx context.Context, e handlers.Event, index source.FailureIndex) ([]int, error) {
	switch {
	case e.Comment != nil:
		return []int{e.Comment.Pull}, nil
	case e.PullRequest != nil:
		return []int{e.PullRequest.Number}, nil
	}
	for _, system := range b.Systems {
		if numbers, err := system.Pulls(ctx, b.GitHub.Repo(e.Repo), e, index); err != nil || len(numbers) > 0 {
			return numbers, err
		}
	}
	return nil, nil
}

// matters reports whether an event could change anything. Most are of jobs that
// never failed, or tell what is already known, and those cost no call to GitHub.
// One that may wait for more of its kind is postponed.
func (p pass) matters(state *pull.State) (bool, error) {
	e := p.Event
	if p.Thorough || state.Unfinished || e.Kind() == "" || e.Comment != nil || e.PullRequest != nil {
		return true, nil
	}
	for _, system := range p.Systems {
		switch matters, after := system.Matters(e, state); {
		case matters && after > 0 && p.Now().Sub(p.Received) < after:
			return false, postpone.Until(p.Received.Add(after), "waiting for more news")
		case matters:
			return true, nil
		}
	}
	return false, nil
}
