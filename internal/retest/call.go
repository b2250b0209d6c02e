package retest

import (
	"slices"

	"github.com/citriage/ci-triage/internal/pull"
)

// groups gathers the jobs that must share a request: those of one attempt of a
// workflow run, which can be rerun only once. A Prow job stands alone.
func groups(jobs []*pull.Job) [][]*pull.Job {
	var all [][]*pull.Job
	for _, job := range jobs {
		if i := slices.IndexFunc(all, func(g []*pull.Job) bool { return sameAttempt(g[0], job) }); i >= 0 {
			all[i] = append(all[i], job)
		} else {
			all = append(all, []*pull.Job{job})
		}
	}
	return all
}

func sameAttempt(a, b *pull.Job) bool {
	return a.Actions != nil && b.Actions != nil && a.Actions.Attempt == b.Actions.Attempt
}

// call returns the request that retests a group's jobs, and revises the
// decisions of the jobs that it cannot carry.
func (s Situation) call(group []*pull.Job, decisions map[string]Decision) (Call, bool) {
	ready := slices.DeleteFunc(slices.Clone(group), func(j *pull.Job) bool { return decisions[j.Key].Reason != Now })
	if len(ready) == 0 {
		return Call{}, false
	}
	if ready[0].Prow != nil {
		return Call{Jobs: ready}, true
	}
	others := slices.DeleteFunc(slices.Clone(s.State.Jobs), func(j *pull.Job) bool {
		return j.Standing != pull.Failing || j.SumsUp || !sameAttempt(j, ready[0]) || slices.Contains(ready, j)
	})
	var chosen *pull.Job
	switch {
	case s.rerunUnderWay(ready[0], decisions):
	case len(others) == 0:
		return Call{Jobs: ready, AllFailed: true}, true
	default:
		chosen = single(ready, others, decisions)
	}
	for _, job := range ready {
		if job != chosen && decisions[job.Key].Reason == Now {
			decisions[job.Key] = Decision{Reason: TakesTurn}
		}
	}
	return Call{Jobs: []*pull.Job{chosen}}, chosen != nil
}

// rerunUnderWay reports whether job's attempt has had its one rerun.
func (s Situation) rerunUnderWay(job *pull.Job, decisions map[string]Decision) bool {
	return slices.ContainsFunc(s.State.Jobs, func(j *pull.Job) bool {
		return sameAttempt(j, job) && (j.Standing == pull.Running || decisions[j.Key].Reason == Done)
	})
}

// single picks the one job to rerun when others of its attempt must not be. It
// returns nil if there is none, or if waiting lets one request carry them all.
func single(ready, others []*pull.Job, decisions map[string]Decision) *pull.Job {
	if i := slices.IndexFunc(ready, func(j *pull.Job) bool { return j.Request.Maintainer }); i >= 0 {
		return ready[i]
	}
	asked := slices.ContainsFunc(ready, func(j *pull.Job) bool { return decisions[j.Key].By != "" })
	if !asked && !slices.ContainsFunc(others, func(j *pull.Job) bool { return decisions[j.Key].Reason != Delayed }) {
		for _, job := range ready {
			decisions[job.Key] = Decision{Reason: Delayed, At: decisions[others[0].Key].At}
		}
		return nil
	}
	var chosen *pull.Job
	for _, job := range ready {
		if i := slices.IndexFunc(others, func(j *pull.Job) bool { return mayDependOn(j.Actions, job.Actions) }); i >= 0 {
			decisions[job.Key] = Decision{Reason: Entangled, Blocker: others[i].Name}
		} else if chosen == nil || decisions[job.Key].By != "" && decisions[chosen.Key].By == "" {
			chosen = job
		}
	}
	return chosen
}

// mayDependOn goes by the times. GitHub reruns a job's dependants with it, and
// does not say which they are, but none can start before it has ended.
func mayDependOn(later, job *pull.ActionsRun) bool {
	return later.Started.After(job.Started) && !later.Started.Before(job.Ended)
}
