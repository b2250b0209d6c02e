package server

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/rejudge"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
)

// A change of rules reaches this many failed runs, this old. Once the calls to GitHub are
// spent, runs on Actions are judged from what is stored.
const (
	maxRejudged   = 200
	rejudgeWindow = 14 * 24 * time.Hour
	rejudgeCalls  = 200
)

func rulesKey(repo string) string { return "rules/" + strings.ToLower(repo) }

// noteRules queues a repository's runs to be judged again if the rules that were last
// fetched for it have changed. The empty name stands for the runs of no repository.
func (s *Server) noteRules(ctx context.Context, repo string) error {
	digest := s.Rules.Digest(repo)
	if noted, _ := s.notedRules.Load(repo); digest == "" || noted == digest {
		return nil
	}
	applied, err := s.store.Document(ctx, rulesKey(repo))
	switch {
	case err != nil:
	case applied == nil:
		err = s.store.SaveDocument(ctx, rulesKey(repo), []byte(digest))
	case string(applied) != digest:
		err = s.enqueue(ctx, task{Event: handlers.Event{Repo: repo}, Rejudge: true}, rulesKey(repo), time.Time{})
	}
	if err == nil {
		s.notedRules.Store(repo, digest)
	}
	return err
}

// rejudge judges a repository's recent runs again, and has the comments on them corrected.
func (s *Server) rejudge(ctx context.Context, repo string) error {
	return s.store.WithLease(ctx, rulesKey(repo), func(ctx context.Context, lease *store.Lease) (err error) {
		edition := s.Rules.Operator()
		if repo != "" { // afresh, as another replica may have seen a later file
			if edition, err = s.Rules.For(ctx, s.GitHub.Repo(repo), s.Now()); err != nil {
				return err
			}
		}
		applied, err := lease.Load(ctx)
		if err != nil || string(applied) == edition.Digest || len(edition.Problems) > 0 {
			return err
		}
		runs, err := s.store.Runs(ctx, store.Filter{Since: s.Now().Add(-rejudgeWindow), Failed: true, Scope: new(store.In(repo))}, 0, maxRejudged)
		if err != nil {
			return err
		}
		bounded, changed := github.NewAllowance(rejudgeCalls).Bound(ctx), 0
		for _, r := range slices.DeleteFunc(runs, func(r store.Run) bool { return r.Verdict == nil }) {
			// The follow-up is queued first, as a second try would find no change.
			o, err := rejudge.Run(bounded, edition.Judge, r, s.reopen, func(ctx context.Context, r store.Run) error {
				return errors.Join(s.correct(ctx, repo, r), s.store.Record(ctx, r))
			})
			if err != nil {
				return err
			} else if o.Changed {
				changed++
			}
		}
		s.Log.WithField("repo", repo).WithField("runs", len(runs)).WithField("changed", changed).Info("Judged recent runs again, as the rules have changed.")
		return lease.Save(ctx, []byte(edition.Digest))
	})
}

// correct queues the update of what has been written about a run: its tracking issue, or its open pull request's comment.
func (s *Server) correct(ctx context.Context, repo string, r store.Run) error {
	if r.Pull == 0 || repo == "" {
		return s.trackLater(ctx, &handlers.ProwReport{Job: r.Job, URL: r.URL})
	}
	key := s.pullKey(repo, r.Pull)
	saved, err := s.store.Document(ctx, key)
	if err != nil || saved == nil {
		return err
	}
	state, unreadable := pull.Decode(saved)
	if unreadable != nil || state.Closed || !slices.ContainsFunc(state.Jobs, func(j *pull.Job) bool { return j.Record == r.ID && !j.Over() }) {
		return nil //nolint:nilerr // a pass could do nothing either
	}
	return s.enqueue(ctx, task{Event: handlers.Event{Repo: repo}, Pull: r.Pull, Rejudge: true}, "rejudge/"+key, time.Time{})
}

// reopen reads only from the allowed buckets, and from the run's own repository.
func (s *Server) reopen(ctx context.Context, r store.Run) (*run.Run, func()) {
	if job, ok := github.ParseTarget(r.URL); ok && job.JobID != 0 && strings.EqualFold(job.Repo, r.Repository) {
		if opened, err := s.GitHub.OpenTarget(ctx, job, ""); err == nil {
			return opened.Run, func() { _ = opened.Close() } // it was only read
		}
	} else if l, err := prow.ParseURL(r.URL); err == nil {
		if opened, err := s.config.Prow.Buckets.Open(ctx, l); err == nil && !opened.Empty {
			return opened.Run, func() {}
		}
	}
	return nil, nil
}
