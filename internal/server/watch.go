package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	trackedRuns = 30 // in a tracking issue
	// trackingDelay lets the runs of one poll share an edit of the issue.
	trackingDelay = 2 * time.Second
)

// poll queues the watched jobs' latest runs that have ended and are not yet in history.
func (s *Server) poll(ctx context.Context) error {
	var problems []error
	for _, job := range s.config.Watched {
		builds, err := s.config.Prow.Buckets.Builds(ctx, job, s.config.Backfill, "")
		problems = append(problems, err)
		for _, l := range slices.Backward(builds) {
			problems = append(problems, s.pollRun(ctx, l))
		}
	}
	return errors.Join(problems...)
}

func (s *Server) pollRun(ctx context.Context, l prow.Location) error {
	if _, err := s.store.Run(ctx, l.ID()); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	r, err := s.config.Prow.Buckets.Open(ctx, l)
	if err != nil || !r.HasFinished || r.Result != run.Failed && r.Result != run.Passed {
		return err
	}
	// Only the job itself says which repository it tested, so the run joins none's history.
	told := &handlers.ProwReport{Job: l.Job, Type: r.Type, State: "failure", Message: r.Status, URL: r.Location.URL(), Pull: r.Location.Pull}
	if r.Result == run.Passed {
		told.State = "success"
	}
	return s.enqueue(ctx, task{Event: handlers.Event{ProwReport: told}}, "poll/"+l.ID(), time.Time{})
}

// trackLater has the tracking issue of a run's job updated, if it has one.
func (s *Server) trackLater(ctx context.Context, told *handlers.ProwReport) error {
	l, readable := s.config.Prow.Reported(told)
	i := slices.IndexFunc(s.config.Watched, func(job prow.Location) bool { return job.Bucket == l.Bucket && job.Job == l.Job })
	if !readable || i < 0 || s.config.TrackingRepo == "" {
		return nil
	}
	t := task{Event: handlers.Event{Repo: s.config.TrackingRepo}, Track: s.config.Watched[i].URL()}
	return s.enqueue(ctx, t, "track/"+l.Job, s.Now().Truncate(trackingDelay).Add(trackingDelay))
}

// track brings a watched job's one issue in line with history.
func (s *Server) track(ctx context.Context, address string) error {
	job, err := prow.ParseURL(address)
	if err != nil || s.config.TrackingRepo == "" {
		return err
	}
	return s.keepIssue(ctx, "tracking/"+job.Job, s.config.TrackingRepo, func(ctx context.Context) (publish.Issue, error) {
		title, body, err := s.trackingIssue(ctx, job)
		return publish.Issue{Marker: report.TrackingMarker(job.Job), Title: title, Body: body}, err
	})
}

func (s *Server) trackingIssue(ctx context.Context, job prow.Location) (title, body string, err error) {
	runs, err := s.store.RecentRuns(ctx, store.Everywhere, job.Job, trackedRuns)
	t := report.Tracking{Job: job.Job, URL: job.URL()}
	var rollbacks verdict.RollbackFacts
	if err == nil {
		rollbacks, err = s.compareRollbacks(ctx, runs)
	}
	for _, r := range runs {
		// A status can name any job, but only this job's own runs are in its place in the bucket.
		if l, err := prow.ParseURL(r.URL); err == nil && l.Bucket == job.Bucket && l.Job == job.Job {
			if r.Verdict != nil {
				r.Verdict = s.WithBugs(ctx, s.GitHub.Repo(s.config.TrackingRepo), new(insight.WithRollbacks(*r.Verdict, rollbacks)), cmp.Or(r.Started, r.At))
			}
			t.Runs = append(t.Runs, report.TrackedRun{Build: l.Build, URL: r.URL, At: r.At, Verdict: r.Verdict, Fingerprint: r.Fingerprint})
		}
	}
	return t.Title(), t.Render(), err
}

// compareRollbacks compares the failures of a job's runs with the upgrade jobs in their repository's history.
func (s *Server) compareRollbacks(ctx context.Context, runs []store.Run) (verdict.RollbackFacts, error) {
	failed := slices.DeleteFunc(slices.Clone(runs), func(r store.Run) bool { return r.Verdict == nil })
	if len(failed) == 0 {
		return verdict.RollbackFacts{}, nil
	}
	var failures []verdict.Failure
	for _, r := range failed {
		failures = append(failures, r.Verdict.Failures...)
	}
	return s.store.CompareRollbacks(ctx, store.In(failed[0].Repository), failed[0], failures, time.Time{})
}
