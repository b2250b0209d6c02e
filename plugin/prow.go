package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/run"
)

// listLag is how long GitHub's lists are given to catch up with its events.
const listLag = 10 * time.Second

var errForeign = errors.New("the run tested another repository or pull request")

func commitStatus(s *handlers.Status) github.Status {
	return github.Status{ID: s.ID, Context: s.Context, State: s.State, Description: s.Description, URL: s.TargetURL, Updated: s.Updated}
}

func prowKey(context string) string { return "prow/" + context }

// locate returns the run that a status of repo points to, if it may be read on
// that repository's behalf. A path under logs/ names no repository, so for such
// a run the caller must check its metadata.
func (b *bot) locate(repo, address string) (prow.Location, error) {
	l, err := prow.ParseURL(address)
	switch {
	case err != nil:
		return l, err
	case l.Build == "":
		return l, errors.New("it names a job, not a run")
	case !b.buckets.Allows(l):
		return l, prow.ErrNotAllowed
	case l.Kind != prow.Branch && !l.BelongsTo(repo, b.opts.DefaultRepo):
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

func (p *pass) statusMatters(s *handlers.Status) bool {
	if s.SHA != p.state.Head {
		return len(p.state.Jobs) > 0 || prow.ReadStatus(s.State, s.Description).Result == run.Failed
	}
	return !showsStatus(p.state, commitStatus(s))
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

// observeProw brings the state in line with the head's statuses.
func (p *pass) observeProw(ctx context.Context) error {
	if len(p.opts.Buckets) == 0 && p.event.Status == nil && !p.hasProwJobs() {
		return nil
	}
	statuses, err := p.repo.Statuses(ctx, p.state.Head)
	if err != nil && !errors.Is(err, github.ErrNotFound) { // a new commit may be unknown for a moment
		return err
	}
	statuses = p.withAnnounced(statuses)
	for _, s := range statuses {
		if err := p.observeStatus(ctx, s); err != nil {
			return err
		}
	}
	if p.stateless && p.hasProwJobs() {
		return p.countProwReruns(ctx, statuses)
	}
	return nil
}

func (p *pass) hasProwJobs() bool {
	return slices.ContainsFunc(p.state.Jobs, func(j *pull.Job) bool { return j.Prow != nil })
}

// withAnnounced adds the event's status if the list does not know its context
// yet. Where it does, the list wins, since events come late and out of order.
func (p *pass) withAnnounced(listed []github.Status) []github.Status {
	e := p.event.Status
	if e == nil || e.SHA != p.state.Head {
		return listed
	}
	if i := slices.IndexFunc(listed, func(s github.Status) bool { return s.Context == e.Context }); i >= 0 {
		if listed[i].ID < e.ID && listed[i].State != e.State {
			p.wakeAt(p.now().Add(listLag))
		}
		return listed
	}
	if job := p.state.Job(prowKey(e.Context)); job != nil && job.Prow != nil && job.Prow.StatusID > e.ID {
		return listed
	}
	return append(listed, commitStatus(e))
}

func (p *pass) observeStatus(ctx context.Context, s github.Status) error {
	var err error
	if f := p.prowFailure(p.state.Head, s); f != nil {
		err = p.enterFailure(ctx, f)
	} else if job := p.state.Job(prowKey(s.Context)); job != nil {
		err = p.moveOn(ctx, job, standingOf(prow.ReadStatus(s.State, s.Description)))
	}
	if job := p.state.Job(prowKey(s.Context)); job != nil && job.Prow != nil {
		job.Prow.StatusID = s.ID
	}
	return err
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

// prowFailure returns the failed run that a status tells of. It returns nil
// unless the status is a failure of a Prow job of this very pull request.
func (p *pass) prowFailure(commit string, s github.Status) *failure {
	said := prow.ReadStatus(s.State, s.Description)
	if said.Result != run.Failed {
		return nil
	}
	l, err := p.locate(p.repo.Name(), s.URL)
	job := pull.Job{
		Key: prowKey(s.Context), Name: s.Context, Standing: pull.Failing, Finished: p.endOf(s.Updated, s.ID),
		Prow: &pull.ProwRun{StatusID: s.ID, Context: s.Context},
	}
	switch {
	case err == nil && l.Kind == prow.Presubmit && l.Pull == p.number:
		job.Run, job.Record, job.URL = l.ID(), l.ID(), l.URL()
	case podNeverRan(s):
		l = prow.Location{}
		job.Run = fmt.Sprintf("status/%s/%s/%d", p.repo.Name(), s.Context, s.ID)
		job.Record = job.Run
	default:
		return nil
	}
	either := func(is func(job string) bool) bool { return is(s.Context) || l.Job != "" && is(l.Job) }
	job.Ignored, job.Gate = either(p.rules.Policy.Ignores), either(p.rules.Policy.IsGate)
	return p.meet(&failure{job: job, commit: commit, open: func(ctx context.Context) (openedRun, error) {
		return p.openPresubmit(ctx, l, s.Context, said)
	}})
}

// endOf returns when the run with a status or workflow run id ended: when its
// event came, if this is that event, else when GitHub says. Outages and delays
// are thus measured on our own clock where they can be.
func (p *pass) endOf(reported time.Time, id int64) time.Time {
	e := p.event
	announced := e.Status != nil && e.Status.ID == id || e.WorkflowRun != nil && e.WorkflowRun.ID == id
	if reported.IsZero() || announced && !p.stateless {
		return p.received
	}
	return reported
}

func (p *pass) openPresubmit(ctx context.Context, l prow.Location, statusContext string, said prow.Status) (openedRun, error) {
	r := p.openProw(ctx, l, said)
	if r.Contradicts(p.repo.Name(), p.number) {
		return openedRun{}, errForeign
	}
	r.Job = cmp.Or(l.Job, statusContext)
	name, err := r.RetestName(statusContext, l.Job)
	if err != nil {
		r.Notices = append(r.Notices, run.Notice{Text: "no retest is possible: " + err.Error()})
	}
	return openedRun{
		Run: r.Run, optional: r.Optional, testName: name,
		late:    func() bool { return l.Build != "" && awaitsArtifacts(r, said) },
		close:   func() error { return nil },
		passing: p.prowPassing(r),
	}, nil
}

// openProw opens a run on which Prow has spoken. It cannot fail: a run that is
// out of reach is one whose log gives that error, and so a notice in its verdict.
func (b *bot) openProw(ctx context.Context, l prow.Location, said prow.Status) *prow.Run {
	r := &prow.Run{Run: &run.Run{Job: l.Job, Files: run.Unreachable(fs.ErrNotExist)}, Location: l}
	if l.Build != "" {
		opened, err := b.buckets.Open(ctx, l)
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
	return r
}

func awaitsArtifacts(r *prow.Run, said prow.Status) bool {
	return !said.NoLog && (!r.HasFinished || !r.HasLog)
}

// countProwReruns counts each context's failed runs before its present one.
func (p *pass) countProwReruns(ctx context.Context, current []github.Status) error {
	all, err := p.repo.StatusHistory(ctx, p.state.Head)
	if err != nil {
		return err
	}
	type runOf struct{ context, run string }
	identify := func(s github.Status) runOf { return runOf{s.Context, cmp.Or(s.URL, fmt.Sprint(s.ID))} }
	counted := map[runOf]bool{}
	for _, s := range current {
		counted[identify(s)] = true
	}
	for _, s := range all {
		_, err := p.locate(p.repo.Name(), s.URL)
		failed := prow.ReadStatus(s.State, s.Description).Result == run.Failed
		if failed && (err == nil || podNeverRan(s)) && !counted[identify(s)] {
			counted[identify(s)] = true
			p.reruns.ByJob[prowKey(s.Context)]++
			p.reruns.Total++
		}
	}
	return nil
}
