// Package gate recognises a gate: a job that does nothing but sum up others,
// and so fails because they did. A name only raises the suspicion. The job's
// own output has to bear it out.
package gate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Job is a failed job, as its CI system lists it.
type Job struct {
	Names       []string
	FailedSteps []string
	Others      []string // the jobs that it might sum up, where those are known
}

// A Suspicion is the reason to think a job a gate. The zero value is none.
type Suspicion struct {
	Raised bool
	listed bool // by a rule file, and not by a common name
	others []string
}

var (
	commonNames = pattern.New(rules.CommonGates)
	// summingStep matches the names of steps that do nothing but look at other jobs.
	summingStep = pattern.New(`(?i)\balls-green\b|\b(needed|required|dependent|upstream) jobs\b|` +
		`\bjobs? (status|statuses|results?|(have |has )?(failed|passed|succeeded))\b`)
)

// Suspect goes by a job's names and steps, since no API shows what a job needs.
func Suspect(policy rules.Policy, job Job) Suspicion {
	policy.Gates = slices.DeleteFunc(slices.Clone(policy.Gates), func(p rules.Pattern) bool { return p == rules.CommonGates })
	listed := slices.ContainsFunc(job.Names, policy.IsGate)
	bySteps := len(job.FailedSteps) == 1 && summingStep.Match(job.FailedSteps[0])
	return Suspicion{listed || bySteps || slices.ContainsFunc(job.Names, commonNames.Match), listed, job.Others}
}

// Confirmed reports whether the verdict on a suspected job shows no failure of its own.
func (s Suspicion) Confirmed(v *verdict.Verdict) bool {
	tested := slices.ContainsFunc(v.Failures, func(f verdict.Failure) bool { return f.Kind == verdict.FailedTest || f.Kind == verdict.FailedSuite })
	switch {
	case !s.Raised || tested:
		return false
	case s.listed && v.Class != rules.Code:
		return true
	case !v.Complete:
		return false
	case v.Cause == nil:
		return len(v.Causes()) == 0
	}
	// A line that no rule knows need only mention other jobs.
	return s.onlySumsUp(v.Cause.Text) || len(v.Causes()) == 0 && s.mentionsJobs(v.Cause.Text)
}

// summingWords are all that it takes to say that other jobs failed.
var summingWords = strings.Fields(`error process completed with exit code command exited status statuses result results
	some one or more of the a an at least all any no not did was were is are has have had to be because
	required needed dependent upstream previous job jobs check checks test tests build builds ci workflow matrix
	fail failed failing failure failures cancelled canceled skipped pass passed succeed succeeded success successful
	see above for details false true`)

var word = regexp.MustCompile(`\pL+`)

func words(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

func (s Suspicion) onlySumsUp(line string) bool {
	known := slices.Concat(summingWords, words(strings.Join(s.others, " ")))
	return !slices.ContainsFunc(words(line), func(w string) bool { return !slices.Contains(known, w) })
}

func (s Suspicion) mentionsJobs(line string) bool {
	said := words(line)
	return slices.ContainsFunc([]string{"job", "jobs", "needs", "upstream", "dependent", "checks"}, func(w string) bool { return slices.Contains(said, w) }) ||
		slices.ContainsFunc(s.others, func(name string) bool { return strings.ContainsAny(name, " -_") && strings.Contains(line, name) })
}
