package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const searchRunsAtOnce = 4

// A bucketSearch tries a query on runs that it reads from their buckets.
type bucketSearch struct {
	query      store.Query
	judge      *triage.Judge
	downloaded progress
}

func (p Process) searchProw(ctx context.Context, q store.Query, set *rules.Set, addresses []string, last int) (searchResult, error) {
	if q.Pattern != nil {
		// As a rule, a regex reads what any rule would.
		only := &rules.Rule{ID: "search", Title: "Search", Class: rules.Code, Match: rules.Condition{Regex: rules.Pattern(q.Pattern.String())}}
		set, q = &rules.Set{Rules: []*rules.Rule{only}, Policy: set.Policy, Layout: set.Layout}, store.Query{Rule: only.ID}
	}
	judge, err := triage.Compile(set, p.masker())
	if err != nil {
		return searchResult{}, inputError{err}
	}
	search := &bucketSearch{query: q, judge: judge}
	defer showProgress(p.Stderr, p.isTerminal(p.Stderr), search.downloaded.String)()

	var impacts []store.Impact
	var notices []string
	searched := map[string]bool{}
	for _, address := range addresses {
		if !urlScheme.MatchString(address) {
			return searchResult{}, badInput("%q is not the URL of a Prow job, such as gs://BUCKET/logs/JOB; a REGEX with spaces needs quotes", address)
		}
		buckets, place, err := p.bucketOf(address)
		if err != nil {
			return searchResult{}, err
		} else if place.Kind == "" {
			return searchResult{}, badInput("%s is not a Prow job's folder, which ends in logs/JOB or pr-logs/directory/JOB", place.ID())
		} else if searched[place.JobLocation().ID()] {
			continue
		}
		searched[place.JobLocation().ID()] = true
		impact, unsure, err := search.job(ctx, buckets, place, last)
		if err != nil {
			return searchResult{}, bucketError(place, err)
		}
		if impacts = append(impacts, impact); unsure > 0 {
			notices = append(notices, fmt.Sprintf("%d of the failed runs of %s could not be read in full, and may match too", unsure, impact.Name))
		}
	}
	slices.SortStableFunc(impacts, func(a, b store.Impact) int { return b.Matches - a.Matches })
	found := newSearchResult(impacts, true)
	found.Notices = append(found.Notices, notices...)
	return found, nil
}

// job searches a job's last runs. unsure counts those that did not match, but
// might have if all of them could be read.
func (s *bucketSearch) job(ctx context.Context, buckets *prow.Buckets, job prow.Location, last int) (impact store.Impact, unsure int, err error) {
	runs, err := lastRuns(ctx, buckets, job, last)
	if err != nil {
		return impact, 0, err
	} else if len(runs) == 0 {
		return impact, 0, badInput("there is no finished run of the job at %s", job.JobLocation().ID())
	}
	impact.Repository, impact.Name, impact.Runs = runs[0].Refs.Repo, job.Job, len(runs)
	failed := slices.DeleteFunc(runs, func(r *prow.Run) bool { return r.Result == run.Passed })
	impact.Failed = len(failed)
	verdicts, err := inParallel(ctx, failed, func(ctx context.Context, r *prow.Run) (*verdict.Verdict, error) {
		r.Files = countedFiles{r.Files, &s.downloaded}
		verdict, err := s.judge.Analyze(ctx, r.Run)
		if err != nil {
			return nil, err
		}
		return verdict, verdict.Unavailable
	})
	for i, verdict := range verdicts {
		if s.query.Matches(verdict) {
			impact.Match(1, cmp.Or(failed[i].Finished, failed[i].Started))
		} else if !verdict.Complete {
			unsure++
		}
	}
	return impact, unsure, err
}

// lastRuns opens a job's last n runs that passed or failed.
func lastRuns(ctx context.Context, buckets *prow.Buckets, job prow.Location, n int) ([]*prow.Run, error) {
	builds, err := buckets.Builds(ctx, job, 2*n+maxRunning, "")
	var ended []*prow.Run
	for err == nil && len(builds) > 0 && len(ended) < n {
		next := min(n-len(ended), len(builds))
		var opened []*prow.Run
		opened, err = inParallel(ctx, builds[:next], buckets.Open)
		builds = builds[next:]
		ended = append(ended, slices.DeleteFunc(opened, func(r *prow.Run) bool {
			return r.Result != run.Passed && r.Result != run.Failed
		})...)
	}
	return ended, err
}

// inParallel maps a few inputs at a time, and stops at the first error.
func inParallel[In, Out any](ctx context.Context, inputs []In, convert func(context.Context, In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(searchRunsAtOnce)
	for i, input := range inputs {
		group.Go(func() (err error) {
			outputs[i], err = convert(ctx, input)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return outputs, nil
}
