package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/citriage/ci-triage/internal/gate"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/logarchive"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/rules"
)

// A target is a run that was named on the command line.
type target struct {
	*run.Run
	id     string // the same as the server's for this run; empty if the run has no address
	refs   prow.Refs
	closer io.Closer    // may be nil
	repo   *github.Repo // set for a run that was read from GitHub
	gate   gate.Suspicion
	// inArchive marks a job of an Actions run's logs, which shares its path with the others.
	inArchive bool
}

// Close releases what reading the run has opened.
func (t *target) Close() {
	if t.closer != nil {
		t.closer.Close()
	}
}

var urlScheme = regexp.MustCompile(`^\s*[A-Za-z][A-Za-z0-9]+://`)

// openTarget opens a directory, a file, "-" for standard input, or the URL of a
// Prow or Actions run. job names the job: of an Actions run or its logs it
// picks that one, and of any other it replaces the name in the metadata.
func (p Process) openTarget(ctx context.Context, address, job string) (*target, error) {
	targets, err := p.openTargets(ctx, address, job, false)
	if err != nil {
		return nil, err
	}
	return targets[0], nil
}

// openTargets is openTarget, but if several is set it gives each failed job of
// an Actions run, where openTarget would ask for one to be named.
func (p Process) openTargets(ctx context.Context, address, job string, several bool) ([]*target, error) {
	if actions, ok := github.ParseTarget(address); ok {
		return p.openActions(ctx, actions, job, several)
	}
	if urlScheme.MatchString(address) {
		t, err := p.openProw(ctx, address)
		if err != nil {
			return nil, err
		}
		t.Job = cmp.Or(job, t.Job)
		return []*target{t}, nil
	}
	targets, err := p.openLocal(ctx, address, job)
	if len(targets) > 1 && !several {
		var jobs []*run.Run
		for _, t := range targets {
			jobs = append(jobs, t.Run)
			t.Close()
		}
		return nil, badInput("%s holds several jobs to judge, %s: name one with --job, or give its log", address, logarchive.Names(jobs))
	}
	for _, t := range targets {
		t.Job = cmp.Or(job, t.Job)
	}
	return targets, err
}

func (p Process) openActions(ctx context.Context, at github.Target, job string, several bool) ([]*target, error) {
	options := at.Options(p.Getenv)
	options.Now = p.Now
	client, err := github.New(options)
	if err != nil {
		return nil, inputError{err}
	}
	newTarget := func(j *github.JobRun, suspicion gate.Suspicion) *target {
		return &target{Run: j.Run, id: j.URL, refs: prow.Refs{Repo: at.Repo}, closer: j, repo: client.Repo(at.Repo), gate: suspicion}
	}
	var targets []*target
	one, err := client.OpenTarget(ctx, at, job)
	if err == nil {
		targets = append(targets, newTarget(one, gate.Suspicion{}))
	} else if errors.Is(err, github.ErrWhichJob) && job == "" {
		whichJob := err
		if targets, err = openFailedJobs(ctx, client.Repo(at.Repo), at, newTarget); err == nil && !several {
			// Where one job must be chosen unread, a likely gate is not it.
			if targets = slices.DeleteFunc(targets, func(t *target) bool { return t.gate.Raised }); len(targets) != 1 {
				err = whichJob
			}
		}
	}
	if errors.Is(err, github.ErrWhichJob) || errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrRefused) {
		return nil, inputError{err}
	}
	return targets, err
}

func openFailedJobs(ctx context.Context, repo *github.Repo, at github.Target, newTarget func(*github.JobRun, gate.Suspicion) *target) ([]*target, error) {
	workflow, err := repo.WorkflowRun(ctx, at.RunID, at.Attempt)
	if err != nil {
		return nil, err
	}
	jobs, err := repo.Jobs(ctx, workflow)
	if err != nil {
		return nil, err
	}
	var opened []*target
	attempt, opener := github.SortJobs(jobs), repo.JobOpener(workflow, jobs)
	for _, job := range attempt.Failed {
		j, err := opener.Open(ctx, job)
		if err != nil {
			return nil, err
		}
		opened = append(opened, newTarget(j, attempt.SuspectGate(rules.Policy{}, job)))
	}
	if len(opened) == 0 {
		return nil, errors.New("the run was started again while it was being read")
	}
	return opened, nil
}
