package history

import (
	"context"
	"errors"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/metrics"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/store"
)

// A Recorder adds to history the runs that no pass will: those that passed, and
// those of no pull request. Nobody is waiting for their verdicts, so it
// postpones the whole of its work while more of a run may still come.
type Recorder struct {
	Store   *store.Store
	Systems []source.System
	Rules   *rulebook.Book
	Metrics *metrics.Counters
	Reports *Reports // nil if the tests of runs that passed are not wanted
	Now     func() time.Time
}

// Record adds the runs that an event tells of, and returns them.
func (r Recorder) Record(ctx context.Context, news source.News) (recorded []store.Run, err error) {
	news.Rules = func(ctx context.Context) (rulebook.Edition, error) { return r.Rules.For(ctx, news.Repo, news.Received) }
	calls := github.NewAllowance(reportCalls)
	for _, system := range r.Systems {
		runs, err := system.Ended(ctx, news)
		if errors.Is(err, source.ErrNotYet) {
			err = r.waitFor(source.ForLateArtifacts, news.Received)
		}
		if err != nil {
			return nil, err
		}
		for _, ended := range runs {
			record, err := r.read(ctx, news, ended)
			if err == nil && record.Result == run.Passed {
				record.Tests = r.passedTests(ctx, news.Repo, ended, calls)
			}
			if err == nil && (record.Verdict == nil || !ended.Gate.Confirmed(record.Verdict)) {
				recorded, err = append(recorded, record), r.Store.Record(ctx, record)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return recorded, nil
}

// read returns a run's record, with its times and its verdict.
func (r Recorder) read(ctx context.Context, news source.News, ended source.Ended) (store.Run, error) {
	record := ended.Record
	if ended.Open == nil {
		return record, nil
	}
	if ended.Unclaimed {
		// If it came by another way first, only what that did not know is added.
		if earlier, err := r.Store.Run(ctx, record.ID); !errors.Is(err, store.ErrNotFound) {
			record.Result, record.Verdict = earlier.Result, earlier.Verdict
			return record, err
		}
	}
	opened, err := ended.Open(ctx)
	if err != nil {
		return record, err
	}
	defer opened.Close()
	record.Started, record.Finished = opened.Started, opened.Finished
	if opened.Result != run.Failed {
		return record, nil
	}
	edition := r.Rules.Operator()
	if !ended.Unclaimed {
		if edition, err = news.Rules(ctx); err != nil {
			return record, err
		}
	}
	if record.Verdict, err = edition.Judge.Analyze(ctx, opened.Run); err != nil {
		return record, err
	}
	if err := r.waitFor(opened.Patience(record.Verdict), news.Received); err != nil {
		return record, err
	}
	r.Metrics.Verdicts.WithLabelValues(string(record.Verdict.Class)).Inc()
	return record, nil
}

// waitFor puts the work off, or returns nil once patience has run out.
func (r Recorder) waitFor(p source.Patience, since time.Time) error {
	now := r.Now()
	if waited := max(0, now.Sub(since)); waited < p.Limit {
		return postpone.Until(now.Add(postpone.NextLook(waited)), "waiting for artifacts")
	}
	return nil
}
