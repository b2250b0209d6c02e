// Package retest decides whether each failed job of a pull request is retested
// now, later or never, and says why. It is pure.
package retest

import (
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/rules"
)

// A Situation is all that a decision rests on. The pull request is open, and
// State describes its head.
type Situation struct {
	Now    time.Time
	State  *pull.State
	Draft  bool
	Policy rules.RetestPolicy
	// PolicyUnread says that a rule file is broken, so Policy may not be what its owner wants.
	PolicyUnread bool
	// Reruns is what the CI systems themselves count on this head. It bounds
	// retests even when our ledger has been lost or edited.
	Reruns Reruns
	Holds  map[string]Hold // by job key
}

// Reruns counts earlier reruns of a commit's jobs.
type Reruns struct {
	ByJob map[string]int
	Total int
}

// A Hold is history's objection to an automatic retest.
type Hold struct {
	Reason Reason // Outage, Releasing or Unprofitable
	Until  time.Time
}

// A Decision is the fate of one failing job.
type Decision struct {
	Reason  Reason
	At      time.Time // when to decide again; zero if only news can change it
	Blocker string    // the job that stands in the way, for NeedsPush, Entangled and AwaitsVerdict
	By      string    // who asked for the retest, or paused
	Used    int       // retests of this job on this head, one made now included
}

// Reason says why a job is, or is not, retested.
type Reason string

// The reasons.
const (
	Now      Reason = "now"
	Done     Reason = "done"     // this run has been retested
	Delayed  Reason = "delayed"  // not the job's first retest
	Refused  Reason = "refused"  // by GitHub
	NoMeans  Reason = "no-means" // no safe /test command, or a merge queue's run
	NoCause  Reason = "no-cause" // the verdict does not deserve one
	Disabled Reason = "disabled"
	Unread   Reason = "unread" // a rule file cannot be read
	Lost     Reason = "lost"   // our own state cannot be read
	Paused   Reason = "paused"
	Draft    Reason = "draft"

	JobBudget    Reason = "job-budget"
	CommitBudget Reason = "commit-budget"

	NeedsPush     Reason = "needs-push"     // a required job blames the change
	AwaitsVerdict Reason = "awaits-verdict" // a required job that is not yet judged might
	Entangled     Reason = "entangled"      // a rerun would take another failure with it
	AwaitsRun     Reason = "awaits-run"     // other jobs of its workflow are still running
	TakesTurn     Reason = "takes-turn"     // another job has this attempt's one rerun

	Outage       Reason = "outage"
	Releasing    Reason = "releasing" // the outage is over, and its retests go a few at a time
	Unprofitable Reason = "unprofitable"
)

// A Plan is the decisions for a pull request, and the requests that carry them out.
type Plan struct {
	Decisions map[string]Decision // by job key, for each failing job that has a row
	Calls     []Call
}

// A Call reruns jobs with one request.
type Call struct {
	Jobs []*pull.Job
	// AllFailed asks Actions to rerun every failed and cancelled job of the
	// attempt. Without it, Jobs holds one job.
	AllFailed bool
}

// Decide returns the plan for a situation.
func Decide(s Situation) Plan {
	plan := Plan{Decisions: map[string]Decision{}}
	failing := s.State.Failed("")
	for _, job := range failing {
		d := s.decide(job)
		if d.Reason == Now && job.Actions != nil && job.Actions.Unfinished {
			d = Decision{Reason: AwaitsRun}
		}
		plan.Decisions[job.Key] = d
	}
	spent := s.spentOnCommit()
	for _, group := range groups(failing) {
		call, ok := s.call(group, plan.Decisions)
		if !ok {
			continue
		}
		resent := s.State.RetestOf(call.Jobs[0]) != nil
		if !resent && spent >= s.Policy.MaxPerCommit && !call.maintainerAsked() {
			for _, job := range call.Jobs {
				plan.Decisions[job.Key] = Decision{Reason: CommitBudget}
			}
			continue
		}
		if !resent {
			spent++
		}
		plan.Calls = append(plan.Calls, call)
	}
	return plan
}

// decide considers one job by itself.
func (s Situation) decide(job *pull.Job) Decision {
	entry, used := s.State.RetestOf(job), s.spentOnJob(job)
	request, asked := job.Request, job.Request.By != ""
	retest := Decision{Reason: Now, By: request.By, Used: used + 1}
	switch {
	case entry != nil && entry.Outcome == pull.Sent:
		return Decision{Reason: Done, By: entry.By, Used: retest.Used}
	case entry != nil && entry.Outcome == pull.Refused && !request.Maintainer:
		return Decision{Reason: Refused}
	case entry != nil && entry.By != "" && !asked: // granted before, and lost on the way
		retest.By = entry.By
		return retest
	case !asked && !job.DeservesRetest():
		return Decision{Reason: NoCause}
	case job.InMergeQueue() || job.Prow != nil && job.Prow.TestName == "":
		return Decision{Reason: NoMeans}
	case request.Maintainer:
		return retest
	}
	if refusal, refused := s.outOfBudget(used, entry != nil); refused {
		return refusal
	}
	if asked {
		return retest
	}
	if objection, objected := s.objection(job, used); objected {
		return objection
	}
	return retest
}

// outOfBudget applies the limits that bind authors as well as the bot. A paid
// retest has already been counted against the commit.
func (s Situation) outOfBudget(used int, paid bool) (Decision, bool) {
	switch {
	case !s.Policy.Enabled || s.Policy.MaxPerJob == 0 || s.Policy.MaxPerCommit == 0:
		return Decision{Reason: Disabled}, true
	case s.PolicyUnread:
		return Decision{Reason: Unread}, true
	case s.State.Lost:
		return Decision{Reason: Lost}, true
	case used >= s.Policy.MaxPerJob:
		return Decision{Reason: JobBudget, Used: used}, true
	case !paid && s.spentOnCommit() >= s.Policy.MaxPerCommit:
		return Decision{Reason: CommitBudget}, true
	}
	return Decision{}, false
}

// objection applies what stops only an automatic retest.
func (s Situation) objection(job *pull.Job, used int) (Decision, bool) {
	if blocker := s.required((*pull.Job).BlamesChange); blocker != nil {
		return Decision{Reason: NeedsPush, Blocker: blocker.Name}, true
	}
	if s.State.PausedBy != "" {
		return Decision{Reason: Paused, By: s.State.PausedBy}, true
	}
	if s.Draft {
		return Decision{Reason: Draft}, true
	}
	if blocker := s.required(func(j *pull.Job) bool { return j.Verdict == nil }); blocker != nil {
		return Decision{Reason: AwaitsVerdict, Blocker: blocker.Name}, true
	}
	if due := s.lastNews(job).Add(s.Policy.Delay); used > 0 && s.Now.Before(due) {
		return Decision{Reason: Delayed, At: due, Used: used}, true
	}
	if hold, held := s.Holds[job.Key]; held {
		return Decision{Reason: hold.Reason, At: hold.Until}, true
	}
	return Decision{}, false
}

// required returns a required job of the head commit that is as described. One
// that is running again counts: its last verdict stands until it passes.
func (s Situation) required(described func(*pull.Job) bool) *pull.Job {
	for _, j := range s.State.Shown() {
		unmended := j.Standing == pull.Failing || j.Standing == pull.Running && j.Verdict != nil
		if unmended && !j.Optional && !j.InMergeQueue() && described(j) {
			return j
		}
	}
	return nil
}

func (call Call) maintainerAsked() bool {
	return slices.ContainsFunc(call.Jobs, func(j *pull.Job) bool { return j.Request.Maintainer })
}

// Automatic reports whether nobody asked for one of the plan's calls.
func (p Plan) Automatic(call Call) bool { return p.Decisions[call.Jobs[0].Key].By == "" }
