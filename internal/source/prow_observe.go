package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/gate"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
)

// listLag is how long GitHub's lists are given to catch up with its events.
const listLag = 10 * time.Second

// presubmits is Prow's [Source].
type presubmits struct {
	Request
	prow Prow
}

// For implements [System].
func (p Prow) For(r Request) Source { return presubmits{r, p} }

func (p presubmits) Announced(context.Context, *pull.State) (o Observation, err error) {
	if s := p.Event.Status; s != nil {
		if f, failed := p.failure(s.SHA, commitStatus(s)); failed {
			o.Failures = []Failure{f}
		}
	}
	return o, nil
}

func (p presubmits) Observe(ctx context.Context, head Head, state *pull.State) (Observation, error) {
	o := newObservation(state)
	if !p.prow.InUse && p.Event.Status == nil && !state.HasProwJobs() {
		return *o, nil
	}
	statuses, err := p.Repo.Statuses(ctx, head.HeadSHA)
	if err != nil && !errors.Is(err, github.ErrNotFound) { // a new commit may be unknown for a moment
		return Observation{}, err
	}
	statuses, lagging := p.withAnnounced(statuses, state)
	if lagging {
		o.LookAgain = p.Now().Add(listLag)
	}
	for _, s := range statuses {
		p.enterStatus(o, s)
	}
	if p.Stateless && o.State.HasProwJobs() {
		if o.Reruns, err = p.countReruns(ctx, head.HeadSHA, statuses); err != nil {
			return Observation{}, err
		}
	}
	if head.OurComments != nil && o.State.HasProwJobs() {
		ours, err := head.OurComments(ctx)
		if err != nil {
			return Observation{}, err
		}
		o.confirmRetests(ours)
	}
	return *o, nil
}

// withAnnounced adds the event's status if the list does not know its context
// yet. Where it does, the list wins, since events come late and out of order.
func (p presubmits) withAnnounced(listed []github.Status, state *pull.State) (all []github.Status, lagging bool) {
	e := p.Event.Status
	if e == nil || e.SHA != state.Head {
		return listed, false
	}
	if i := slices.IndexFunc(listed, func(s github.Status) bool { return s.Context == e.Context }); i >= 0 {
		return listed, listed[i].ID < e.ID && listed[i].State != e.State
	}
	if job := state.Job(prowKey(e.Context)); job != nil && job.Prow != nil && job.Prow.StatusID > e.ID {
		return listed, false
	}
	return append(listed, commitStatus(e)), false
}

func (p presubmits) enterStatus(o *Observation, s github.Status) {
	if f, failed := p.failure(o.State.Head, s); failed {
		o.enterFailure(f, p.Stateless)
	} else if job := o.State.Job(prowKey(s.Context)); job != nil {
		o.moveOn(job, standingOf(prow.ReadStatus(s.State, s.Description)))
	}
	if job := o.State.Job(prowKey(s.Context)); job != nil && job.Prow != nil {
		job.Prow.StatusID = s.ID
	}
}

func standingOf(s prow.Status) pull.Standing {
	switch {
	case s.Overridden:
		return pull.Overridden
	case s.Result == run.Passed:
		return pull.Passed
	case s.Result == run.Pending:
		return pull.Running
	}
	return pull.Stopped
}

// failure returns the failed run that a status tells of, if it is a failure of
// a Prow job of this very pull request.
func (p presubmits) failure(commit string, s github.Status) (Failure, bool) {
	said := prow.ReadStatus(s.State, s.Description)
	if said.Result != run.Failed {
		return Failure{}, false
	}
	l, err := p.prow.locate(p.Repo.Name(), s.URL)
	job := pull.Job{
		Key: prowKey(s.Context), Name: s.Context, Standing: pull.Failing, Finished: p.endOf(s.Updated, s.ID),
		Prow: &pull.ProwRun{StatusID: s.ID, Context: s.Context},
	}
	switch {
	case err == nil && l.Kind == prow.Presubmit && l.Pull == p.Number:
		job.Run, job.Record, job.URL = l.ID(), l.ID(), l.URL()
	case podNeverRan(s):
		l = prow.Location{}
		job.Run = fmt.Sprintf("status/%s/%s/%d", p.Repo.Name(), s.Context, s.ID)
		job.Record = job.Run
	default:
		return Failure{}, false
	}
	names := slices.DeleteFunc([]string{s.Context, l.Job}, func(name string) bool { return name == "" })
	job.Ignored = slices.ContainsFunc(names, p.Rules.Policy.Ignores)
	return Failure{Job: job, Commit: commit, Gate: gate.Suspect(p.Rules.Policy, gate.Job{Names: names}), Open: func(ctx context.Context) (Opened, error) {
		return p.open(ctx, l, s.Context, said)
	}}, true
}

func (p presubmits) open(ctx context.Context, l prow.Location, statusContext string, said prow.Status) (Opened, error) {
	r, opened := p.prow.open(ctx, l, said)
	if r.Contradicts(p.Repo.Name(), p.Number) {
		return Opened{}, ErrForeign
	}
	r.Job = cmp.Or(l.Job, statusContext)
	name, err := r.RetestName(statusContext, l.Job)
	if err != nil {
		r.Notices = append(r.Notices, run.Notice{Text: "no retest is possible: " + err.Error()})
	}
	opened.Describe = func(job *pull.Job) { job.Optional, job.Prow.TestName = r.Optional, name }
	// A presubmit's only passes are of other people's changes.
	opened.Passing = triage.Passing{IfWeak: true, Untrusted: true, Open: func(ctx context.Context) *run.Run {
		last, err := p.prow.Buckets.LastPass(ctx, r)
		if p.noteNoPass(err); last == nil {
			return nil
		}
		return last.Run
	}}
	return opened, nil
}

// countReruns counts each context's failed runs before its present one.
func (p presubmits) countReruns(ctx context.Context, commit string, current []github.Status) (retest.Reruns, error) {
	all, err := p.Repo.StatusHistory(ctx, commit)
	type runOf struct{ context, run string }
	identify := func(s github.Status) runOf { return runOf{s.Context, cmp.Or(s.URL, fmt.Sprint(s.ID))} }
	counted, reruns := map[runOf]bool{}, retest.Reruns{ByJob: map[string]int{}}
	for _, s := range current {
		counted[identify(s)] = true
	}
	for _, s := range all {
		_, foreign := p.prow.locate(p.Repo.Name(), s.URL)
		failed := prow.ReadStatus(s.State, s.Description).Result == run.Failed
		if failed && (foreign == nil || podNeverRan(s)) && !counted[identify(s)] {
			counted[identify(s)] = true
			reruns.ByJob[prowKey(s.Context)]++
			reruns.Total++
		}
	}
	return reruns, err
}

// Rerun asks for all of Prow's jobs in one comment.
func (p presubmits) Rerun(ctx context.Context, calls []retest.Call) []Rerun {
	var jobs []*pull.Job
	for _, call := range calls {
		if call.Jobs[0].Prow != nil {
			jobs = append(jobs, call.Jobs...)
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	_, err := p.Repo.CreateComment(ctx, p.Number, report.RetestComment(jobs))
	return []Rerun{{jobs, err}}
}

// confirmRetests enters the retests that our comments show we asked Prow for.
// That settles a doubtful write, and holds even if the ledger has been lost.
func (o *Observation) confirmRetests(ours []github.Comment) {
	for _, job := range o.State.Jobs {
		entry, marker := o.State.RetestOf(job), report.RetestMarker(job)
		asks := func(c github.Comment) bool {
			return strings.HasPrefix(c.Body, "/test ") && strings.Contains(c.Body, marker)
		}
		switch {
		case !slices.ContainsFunc(ours, asks):
		case entry == nil:
			o.State.Enter(job, pull.Retest{Call: job.Run, Ordinal: o.Reruns.ByJob[job.Key] + 1, Outcome: pull.Sent})
		case entry.Outcome == pull.Intended:
			entry.Outcome = pull.Sent
			o.Sequels = append(o.Sequels, Sequel{Job: *job, By: entry.By, Confirmed: true})
		}
	}
}
