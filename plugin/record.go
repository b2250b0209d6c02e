package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
)

// recordEvent adds to history the runs that no pass will: those that passed,
// and those of no pull request.
func (s *Server) recordEvent(ctx context.Context, e handlers.Event, pulls []int, received time.Time) error {
	switch {
	case e.Status != nil:
		return s.recordStatus(ctx, e.Repo, e.Status, received)
	case e.ProwReport != nil:
		return s.recordReport(ctx, e.Repo, e.ProwReport, received)
	case e.WorkflowRun != nil:
		return s.recordWorkflow(ctx, e.Repo, workflowRun(e.WorkflowRun), pulls, received)
	}
	return nil
}

func (s *Server) recordStatus(ctx context.Context, repo string, status *handlers.Status, received time.Time) error {
	said := prow.ReadStatus(status.State, status.Description)
	l, foreign := s.locate(repo, status.TargetURL)
	if foreign != nil || said.Overridden || said.Result != run.Passed && said.Result != run.Failed {
		return nil //nolint:nilerr // not a run of ours
	}
	record := store.Run{ID: l.ID(), Repository: repo, Job: l.Job, Pull: l.Pull, Commit: status.SHA, URL: l.URL(), Result: said.Result}
	if l.Kind == prow.Presubmit {
		if record.Finished = received; said.Result == run.Passed {
			return s.store.Record(ctx, record)
		}
		return nil
	}
	// A postsubmit's path names no repository, so until its metadata does, it may be another's.
	r := s.openProw(ctx, l, said)
	if !strings.EqualFold(r.Refs.Repo, repo) {
		if r.Refs.Repo == "" {
			return s.waitFor(forLateArtifacts, received)
		}
		return nil
	}
	edition := s.rulebook.Operator()
	if said.Result == run.Failed {
		var err error
		if edition, err = s.rulebook.For(ctx, s.github.Repo(repo), received); err != nil {
			return err
		}
	}
	record.Branch = r.Refs.BaseRef
	return s.recordProw(ctx, edition.Judge, r, said, record, received)
}

// recordReport records a run that Pub/Sub or the poller told of. The repository
// that it tested may not be one of ours, so the operator's rules judge it.
func (s *Server) recordReport(ctx context.Context, repo string, report *handlers.ProwReport, received time.Time) error {
	l, err := prow.ParseURL(report.URL) // for its links to Deck
	if stored, pathErr := prow.ParseURL(report.Path); pathErr == nil && (err != nil || l.ID() != stored.ID()) {
		l, err = stored, nil
	}
	if err != nil || l.Build == "" || !s.buckets.Allows(l) {
		s.log.WithField("job", report.Job).WithField("path", report.Path).Warn("Ignored a report of a run that is in no allowed bucket.")
		return nil //nolint:nilerr // it will never be readable
	}
	said := prow.ReadStatus(report.State, report.Message)
	record := store.Run{
		ID: l.ID(), Repository: repo, Job: l.Job, URL: l.URL(), Result: said.Result,
		Pull: report.Pull, Author: report.Author, Branch: report.Branch, Commit: report.Commit,
	}
	if report.Type == "batch" { // it tests no one pull request, nor the branch
		record.Pull, record.Author, record.Branch, record.Commit = 0, "", "", ""
	}
	earlier, err := s.store.Run(ctx, record.ID)
	if err == nil { // it came by another way first; only what that did not know is added
		record.Result, record.Verdict = earlier.Result, earlier.Verdict
		err = s.store.Record(ctx, record)
	} else if errors.Is(err, store.ErrNotFound) {
		err = s.recordProw(ctx, s.rulebook.Operator().Judge, s.openProw(ctx, l, said), said, record, received)
	}
	if err != nil {
		return err
	}
	return s.trackLater(ctx, l)
}

// recordProw judges a Prow run that belongs to no pass, and records it.
func (s *Server) recordProw(ctx context.Context, judge *triage.Judge, r *prow.Run, said prow.Status, record store.Run, received time.Time) error {
	record.Started, record.Finished = r.Started, r.Finished
	if r.Result == run.Failed {
		r.Job = record.Job
		var err error
		if record.Verdict, err = s.judgeAlone(ctx, judge, r.Run, func() bool { return awaitsArtifacts(r, said) }, received); err != nil {
			return err
		}
	}
	return s.store.Record(ctx, record)
}

// judgeAlone judges a run, unless more of it may still come. Nobody is waiting
// for the verdict, so the whole task can be put off.
func (s *Server) judgeAlone(ctx context.Context, judge *triage.Judge, r *run.Run, late func() bool, received time.Time) (*verdict.Verdict, error) {
	v, err := judge.Analyze(ctx, r)
	switch {
	case err != nil:
	case v.Unavailable != nil:
		err = s.waitFor(forOutages, received)
	case late() && !v.Retest:
		err = s.waitFor(forLateArtifacts, received)
	}
	if err != nil {
		return nil, err
	}
	s.metrics.verdicts.WithLabelValues(string(v.Class)).Inc()
	return v, nil
}

// waitFor puts a task off, or returns nil once patience has run out.
func (s *Server) waitFor(p patience, since time.Time) error {
	now := s.now()
	if waited := now.Sub(since); waited < p.limit {
		return notBefore{now.Add(nextLook(waited)), "waiting for artifacts"}
	}
	return nil
}

func (s *Server) recordWorkflow(ctx context.Context, name string, w github.WorkflowRun, pulls []int, received time.Time) error {
	// A fork's branch can be called main too.
	onBranch := len(pulls) == 0 && !strings.HasPrefix(w.Event, "pull_request") && w.Event != "merge_group" &&
		(w.HeadRepo == "" || strings.EqualFold(w.HeadRepo, name))
	if w.Conclusion == "success" {
		// Listing its jobs would cost a call, so the workflow stands for them.
		record := jobRecord(name, w, github.Job{URL: w.URL, Started: w.Started, Finished: w.Updated})
		record.ID = fmt.Sprintf("actions/%s/%d/%d", strings.ToLower(name), w.ID, w.Attempt)
		if !onBranch {
			record.Branch, record.Finished = "", received
		}
		if len(pulls) > 0 {
			record.Pull = pulls[0]
		}
		return s.store.Record(ctx, record)
	}
	if !onBranch || !mayHaveFailed(w) {
		return nil
	}
	repo := s.github.Repo(name)
	edition, err := s.rulebook.For(ctx, repo, received)
	if err != nil {
		return err
	}
	jobs, err := repo.Jobs(ctx, w)
	if err != nil {
		return err
	}
	attempt := github.SortJobs(jobs, edition.Policy.IsGate)
	for _, job := range attempt.Passed {
		if err := s.store.Record(ctx, jobRecord(name, w, job)); err != nil {
			return err
		}
	}
	for _, job := range attempt.Failed {
		r, err := repo.OpenJob(ctx, w, job, jobs)
		if err != nil {
			return err
		}
		record := jobRecord(name, w, job)
		record.Result = run.Failed
		record.Verdict, err = s.judgeAlone(ctx, edition.Judge, r.Run, r.LogMissing, received)
		if err := cmp.Or(err, r.Close()); err != nil {
			return err
		}
		if err := s.store.Record(ctx, record); err != nil {
			return err
		}
	}
	return nil
}

// jobRecord describes an Actions job as a pass on the run's branch. Its id is
// the same in each attempt that repeats the job's result without running it.
func jobRecord(repo string, w github.WorkflowRun, job github.Job) store.Run {
	execution := job.ID
	if !job.Started.IsZero() {
		execution = job.Started.Unix()
	}
	return store.Run{
		ID:         fmt.Sprintf("actions/%s/%d/%s/%d", strings.ToLower(repo), w.ID, job.Name, execution),
		Repository: repo, Workflow: w.Name, Job: job.Name, Branch: w.HeadBranch, Commit: w.HeadSHA, URL: job.URL,
		Started: job.Started, Finished: job.Finished, Result: run.Passed,
	}
}
