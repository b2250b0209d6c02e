package reconcile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/source"
)

// judgeEvent reads the runs that the event announces, unless that has been done before.
func (p pass) judgeEvent(ctx context.Context, v view, runs *reader) error {
	for _, s := range v.sources {
		o, err := s.Announced(ctx, v.state)
		if err == nil {
			err = p.remember(ctx, o)
		}
		if err != nil {
			return err
		}
		for _, f := range o.Failures {
			known := v.state.Job(f.Job.Key)
			if f.Job.Ignored || known != nil && known.Record == f.Job.Record && known.Verdict != nil {
				continue
			}
			if _, err := runs.read(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// judgeFailures gives each failing job its verdict.
func (p pass) judgeFailures(ctx context.Context, v view, runs *reader, again bool) (view, error) {
	for _, job := range slices.Clone(v.state.Jobs) {
		f, found := v.failures[job.Run]
		settled := job.Verdict != nil && job.Waiting.IsZero() && !again
		if job.Over() || job.Ignored || !found || settled {
			continue
		}
		r, err := runs.read(ctx, f)
		switch {
		case err != nil:
			return v, err
		case r.verdict == nil:
			v.state.Drop(func(j *pull.Job) bool { return j == job })
		default:
			if p.Preview {
				r.patience = source.Patience{}
			}
			v.wake = postpone.Sooner(v.wake, adopt(job, r, p.Now(), p.Stateless))
		}
	}
	return v, nil
}

// adopt gives a job the verdict on its run, or has it wait for a better one. It
// returns when to read the run again, if ever.
func adopt(job *pull.Job, r reading, now time.Time, stateless bool) (again time.Time) {
	var waited time.Duration
	if !job.Waiting.IsZero() {
		waited = max(0, now.Sub(job.Waiting))
	}
	if stateless && r.patience == source.ForLateArtifacts { // earlier runs of the Action have waited too
		waited = max(waited, now.Sub(job.Finished))
	}
	if job.Waiting = (time.Time{}); waited < r.patience.Limit {
		job.Waiting, again = now.Add(-waited), now.Add(postpone.NextLook(waited))
	}
	// A verdict already shown is not given up for one with a hole in it.
	if waited < r.patience.Quiet || job.Verdict != nil && r.verdict.Unavailable != nil {
		return again
	}
	job.SetVerdict(r.verdict)
	job.Began = cmp.Or(job.Began, r.started)
	job.SumsUp, job.Gate = r.Gate.Confirmed(r.verdict), false
	if r.describe != nil {
		r.describe(job)
	}
	return again
}
