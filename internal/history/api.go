package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxCalls is what one pass may spend on reading earlier runs. An Action's token has 1,000 an hour.
const maxCalls = 40

// API is the history of a bot with no database: what GitHub still shows of
// recent runs. It records nothing, so there is nothing that a fork could write.
type API struct {
	None
	Log logrus.FieldLogger
}

// Lookup returns a lookup that remembers what it has fetched, for one pass.
func (a API) Lookup(asker Asker) StampedLookup {
	return &apiLookup{
		Asker: asker, log: a.Log, allowance: github.NewAllowance(maxCalls),
		runs: map[runList][]github.WorkflowRun{}, attempts: map[pull.Attempt]listedAttempt{}, alike: map[legsRead][]verdict.Sighting{},
	}
}

type apiLookup struct {
	Asker
	log       logrus.FieldLogger
	allowance *github.Allowance

	runs     map[runList][]github.WorkflowRun
	attempts map[pull.Attempt]listedAttempt
	alike    map[legsRead][]verdict.Sighting
	comments *[]github.Comment // nil until listed
}

// worthLooking reports whether other runs could change a verdict, and can be found.
func worthLooking(q Query) bool {
	return q.Actions != nil && q.Actions.WorkflowID != 0 && insight.CouldChange(*q.Run.Verdict)
}

// Stamp names the latest run of the base branch, whose result may be news.
func (l *apiLookup) Stamp(ctx context.Context, q Query) string {
	if !worthLooking(q) {
		return "alone"
	}
	runs, err := l.listRuns(ctx, runList{q.Actions.WorkflowID, q.Run.Branch})
	if err != nil {
		return ""
	}
	var latest github.WorkflowRun
	if i := slices.IndexFunc(runs, func(w github.WorkflowRun) bool { return w.Completed }); i >= 0 {
		latest = runs[i]
	}
	return fmt.Sprintf("%d/%d", latest.ID, latest.Attempt)
}

// Facts returns what could be found. Only a rate limit or an outage is an error.
func (l *apiLookup) Facts(ctx context.Context, q Query) (facts verdict.Facts, err error) {
	r := q.Run
	facts.Run = verdict.Subject{Repository: r.Repository, Job: r.Job, Pull: r.Pull, Branch: r.Branch, Commit: r.Commit, Started: r.Started}
	if !q.NoLearning {
		facts.Marks, err = l.marks(ctx, r.Verdict)
	}
	if err = l.unlessLasting(err); err != nil || !worthLooking(q) {
		return facts, err
	}
	facts.Base, err = l.baseRuns(ctx, q)
	// A compile or lint error does not come and go.
	if err == nil && !q.NoLearning && !slices.ContainsFunc(r.Verdict.Causes(), verdict.Finding.IsStatic) {
		facts.Earlier, err = l.earlierRuns(ctx, q, facts)
		facts.Searched = err == nil && !l.allowance.Exceeded()
	}
	return facts, l.unlessLasting(cmp.Or(err, ctx.Err()))
}

// unlessLasting drops an error that asking again would not mend.
func (l *apiLookup) unlessLasting(err error) error {
	if github.Denied(err) || errors.Is(err, github.ErrAllowanceSpent) {
		l.log.WithError(err).Info("Looked no further through earlier runs.")
		return nil
	}
	return err
}
