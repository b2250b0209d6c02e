package github

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// maxGateTime is the longest that a job may take and still be taken for a gate
// without being listed as one. A gate only looks at results.
const maxGateTime = 2 * time.Minute

// An Attempt is the jobs of one attempt of a workflow run, by how they ended.
type Attempt struct {
	Failed    []Job // with those that timed out
	Gates     []Job // failed only because others did not pass
	Cancelled []Job // by fail-fast, a newer push or a person: not failures
	Passed    []Job
	Skipped   []Job
	Running   []Job // or waiting to run
}

// SortJobs sorts the jobs of an attempt. listed, which may be nil, reports
// whether the rules name a job as a gate; common gates are recognised anyway.
// A gate that failed although nothing before it went wrong counts as Failed.
func SortJobs(jobs []Job, listed func(name string) bool) Attempt {
	var a Attempt
	var gates []Job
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
		case listed != nil && listed(job.Name), job.looksLikeGate():
			gates = append(gates, job)
		default: // the set of conclusions is open, and a new one is not excused
			a.Failed = append(a.Failed, job)
		}
	}
	slices.SortStableFunc(gates, func(a, b Job) int { return a.Finished.Compare(b.Finished) })
	for _, gate := range gates {
		endedBefore := func(other Job) bool { return !other.Finished.After(gate.Finished) }
		if slices.ContainsFunc(a.Failed, endedBefore) || slices.ContainsFunc(a.Cancelled, endedBefore) {
			a.Gates = append(a.Gates, gate)
		} else {
			a.Failed = append(a.Failed, gate)
		}
	}
	return a
}

func (j Job) passed() bool { return j.Conclusion == "success" || j.Conclusion == "neutral" }

var outOfTime = regexp.MustCompile(`has exceeded the maximum execution time|was not acquired by Runner`)

// timedOut reports whether the job ran out of time, running or waiting for a
// runner. GitHub calls such a job cancelled.
func (j Job) timedOut() bool {
	return j.Conclusion == "timed_out" ||
		j.Conclusion == "cancelled" && slices.ContainsFunc(j.Annotations, outOfTime.MatchString)
}

// gateStep matches the names of steps that do nothing but look at other jobs.
var gateStep = regexp.MustCompile(`(?i)\balls-green\b|\b(needed|required|dependent|upstream) jobs\b|` +
	`\bjobs? (status|statuses|results?|(have |has )?(failed|passed|succeeded))\b`)

// looksLikeGate goes by names and brevity: the API does not show what a job needs.
func (j Job) looksLikeGate() bool {
	if j.took() > maxGateTime || j.matrix() != j.Name {
		return false
	}
	// A job of a reusable workflow is named "caller / job".
	name := j.Name[strings.LastIndex(j.Name, "/")+1:]
	failed := j.failedSteps()
	return isGateName(name) || len(failed) == 1 && gateStep.MatchString(failed[0])
}

// The words of a gate's name. Any other word, as in "quality gate" or "license
// status", suggests that the job checks something itself.
var (
	summingWords = strings.Fields(`green pass passed passing success successful succeeded ok gate gatekeeper
		done complete completed finished status result results conclusion summary required`)
	fillerWords = strings.Fields(`all alls ci pr job jobs check checks test tests build builds workflow matrix
		merge final overall the are have has did`)
)

func isGateName(name string) bool {
	sums := false
	for _, word := range words(name) {
		switch {
		case slices.Contains(summingWords, word):
			sums = true
		case !slices.Contains(fillerWords, word):
			return false
		}
	}
	return sums
}

// words returns the runs of letters and digits in a name, in lower case.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
