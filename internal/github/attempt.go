package github

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/citriage/ci-triage/internal/gate"
	"github.com/citriage/ci-triage/rules"
)

// An Attempt is the jobs of one attempt of a workflow run, by how they ended.
type Attempt struct {
	Failed    []Job // with those that timed out
	Cancelled []Job // by fail-fast, a newer push or a person: not failures
	Passed    []Job
	Skipped   []Job
	Running   []Job // or waiting to run
}

// SortJobs sorts the jobs of an attempt.
func SortJobs(jobs []Job) Attempt {
	var a Attempt
	for _, job := range jobs {
		switch {
		case job.Conclusion == "":
			a.Running = append(a.Running, job)
		case job.passed():
			a.Passed = append(a.Passed, job)
		case slices.Contains([]string{"skipped", "stale", "action_required"}, job.Conclusion):
			a.Skipped = append(a.Skipped, job)
		case job.timedOut():
			a.Failed = append(a.Failed, job)
		case job.Conclusion == "cancelled":
			a.Cancelled = append(a.Cancelled, job)
		default: // the set of conclusions is open, and a new one is not excused
			a.Failed = append(a.Failed, job)
		}
	}
	return a
}

// All returns every job of the attempt.
func (a Attempt) All() []Job {
	return slices.Concat(a.Failed, a.Cancelled, a.Passed, a.Skipped, a.Running)
}

// SuspectGate says whether a failed job may be a gate. It is none if nothing
// went wrong before it ended, or if it ran out of time.
func (a Attempt) SuspectGate(policy rules.Policy, job Job) gate.Suspicion {
	byName := func(j Job) gate.Job { return gate.Job{Names: []string{j.Name}, FailedSteps: j.failedSteps()} }
	wentWrongBefore := func(other Job) bool {
		// Of two that ended together, each would otherwise hide the other.
		return other.Finished.Before(job.Finished) || other.Finished.Equal(job.Finished) && !gate.Suspect(policy, byName(other)).Raised
	}
	if job.timedOut() || !slices.ContainsFunc(slices.Concat(a.Failed, a.Cancelled), wentWrongBefore) {
		return gate.Suspicion{}
	}
	described := byName(job)
	for _, other := range a.All() {
		described.Others = append(described.Others, other.Name)
	}
	return gate.Suspect(policy, described)
}

func (j Job) passed() bool { return j.Conclusion == "success" || j.Conclusion == "neutral" }

var outOfTime = regexp.MustCompile(`has exceeded the maximum execution time|was not acquired by Runner`)

// timedOut reports whether the job ran out of time, running or waiting for a
// runner. GitHub calls such a job cancelled.
func (j Job) timedOut() bool {
	return j.Conclusion == "timed_out" ||
		j.Conclusion == "cancelled" && slices.ContainsFunc(j.Annotations, outOfTime.MatchString)
}

// words returns the runs of letters and digits in a name, in lower case.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
