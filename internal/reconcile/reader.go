package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/metrics"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/source"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A reading is what came of judging a failed run.
type reading struct {
	source.Failure
	verdict  *verdict.Verdict // nil if the run turned out to be another's
	patience source.Patience
	started  time.Time
	describe func(*pull.Job) // may be nil
}

// A reader judges each run once, however often a pass looks.
type reader struct {
	judge   *triage.Judge
	metrics *metrics.Counters
	log     logrus.FieldLogger

	done map[string]reading // by run
	new  []reading
}

func newReader(judge *triage.Judge, m *metrics.Counters, log logrus.FieldLogger) *reader {
	return &reader{judge: judge, metrics: m, log: log, done: map[string]reading{}}
}

// count returns how many runs have been read.
func (r *reader) count() int { return len(r.done) }

// takeNew returns the verdicts reached since it was last called.
func (r *reader) takeNew() (readings []reading) {
	readings, r.new = r.new, nil
	return readings
}

func (r *reader) read(ctx context.Context, f source.Failure) (reading, error) {
	if known, done := r.done[f.Job.Run]; done {
		return known, nil
	}
	opened, err := f.Open(ctx)
	if errors.Is(err, source.ErrForeign) {
		r.log.WithField("url", f.Job.URL).Warn("Ignored a run that tested another repository or pull request.")
		r.done[f.Job.Run] = reading{}
		return reading{}, nil
	}
	if err != nil {
		return reading{}, err
	}
	defer opened.Close()
	v, err := r.judge.AnalyzeWith(ctx, opened.Run, opened.Passing)
	if err != nil {
		return reading{}, err
	}
	if _, limited := postpone.Time(v.Unavailable); limited {
		return reading{}, v.Unavailable
	}
	r.metrics.Verdicts.WithLabelValues(string(v.Class)).Inc()
	got := reading{f, v, opened.Patience(v), opened.Started, opened.Describe}
	r.done[f.Job.Run], r.new = got, append(r.new, got)
	return got, nil
}
