package retest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

var (
	noon = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

	infra   = &verdict.Verdict{Class: rules.Infra, Retest: true}
	unknown = &verdict.Verdict{Class: rules.Unknown}
	compile = &verdict.Verdict{Class: rules.Code, Findings: []verdict.Finding{{Role: verdict.Cause, Class: rules.Code, Tags: []string{verdict.TagCompile}}}}
)

func onProw(name string, v *verdict.Verdict) *pull.Job {
	return &pull.Job{Key: name, Name: name, Run: name + "/1", Standing: pull.Failing, Finished: noon, Verdict: v, Prow: &pull.ProwRun{TestName: name}}
}

func onActions(name string, v *verdict.Verdict) *pull.Job {
	job := onProw(name, v)
	job.Prow, job.Actions = nil, &pull.ActionsRun{Attempt: pull.Attempt{Run: 1, Number: 1}, Started: noon.Add(-time.Minute), Ended: noon}
	return job
}

func situation(jobs ...*pull.Job) Situation {
	return Situation{
		Now: noon, State: &pull.State{Head: "head", Jobs: jobs}, Reruns: Reruns{ByJob: map[string]int{}},
		Policy: rules.RetestPolicy{Enabled: true, MaxPerJob: 2, MaxPerCommit: 5, Delay: 10 * time.Minute},
		Holds:  map[string]Hold{},
	}
}

// outline gives each job's reason, then each call's jobs.
func outline(s Situation) string {
	plan := Decide(s)
	var words []string
	for _, job := range s.State.Failed("") {
		words = append(words, string(plan.Decisions[job.Key].Reason))
	}
	for _, call := range plan.Calls {
		words = append(words, fmt.Sprintf("[%s×%d]", call.Jobs[0].Name, len(call.Jobs)))
	}
	return strings.Join(words, " ")
}

func TestOneJob(t *testing.T) {
	enter := func(r pull.Retest) func(*Situation, *pull.Job) {
		return func(s *Situation, j *pull.Job) { s.State.Enter(j, r) }
	}
	for name, c := range map[string]struct {
		change                   func(*Situation, *pull.Job)
		auto, author, maintainer Reason
	}{
		"first":          {func(*Situation, *pull.Job) {}, Now, Now, Now},
		"unknown":        {func(_ *Situation, j *pull.Job) { j.Verdict = unknown }, NoCause, Now, Now},
		"marked as code": {func(_ *Situation, j *pull.Job) { j.Mark = &pull.Mark{Class: rules.Code} }, NoCause, Now, Now},
		"marked a flake": {func(_ *Situation, j *pull.Job) { j.Verdict, j.Mark = unknown, &pull.Mark{Class: rules.Flake} }, NoCause, Now, Now},
		"second":         {func(s *Situation, _ *pull.Job) { s.Reruns.ByJob["a"] = 1 }, Delayed, Now, Now},
		"second, later":  {func(s *Situation, _ *pull.Job) { s.Reruns.ByJob["a"], s.Now = 1, noon.Add(10*time.Minute) }, Now, Now, Now},
		"third":          {func(s *Situation, _ *pull.Job) { s.Reruns.ByJob["a"] = 2 }, JobBudget, JobBudget, Now},
		"sixth":          {func(s *Situation, _ *pull.Job) { s.Reruns.Total = 5 }, CommitBudget, CommitBudget, Now},
		"disabled":       {func(s *Situation, _ *pull.Job) { s.Policy.Enabled = false }, Disabled, Disabled, Now},
		"policy unread":  {func(s *Situation, _ *pull.Job) { s.PolicyUnread = true }, Unread, Unread, Now},
		"state lost":     {func(s *Situation, _ *pull.Job) { s.State.Lost = true }, Lost, Lost, Now},
		"paused":         {func(s *Situation, _ *pull.Job) { s.State.PausedBy = "x" }, Paused, Now, Now},
		"draft":          {func(s *Situation, _ *pull.Job) { s.Draft = true }, Draft, Now, Now},
		"outage":         {func(s *Situation, _ *pull.Job) { s.Holds["a"] = Hold{Reason: Outage} }, Outage, Now, Now},
		"no name":        {func(_ *Situation, j *pull.Job) { j.Prow.TestName = "" }, NoMeans, NoMeans, NoMeans},
		"sent":           {enter(pull.Retest{Outcome: pull.Sent}), Done, Done, Done},
		"refused":        {enter(pull.Retest{Outcome: pull.Refused}), Refused, Refused, Now},
		"paid, not sent": {func(s *Situation, j *pull.Job) {
			s.Policy.MaxPerCommit = 1
			s.State.Enter(j, pull.Retest{Outcome: pull.Intended})
		}, Now, Now, Now},
	} {
		for i, want := range []Reason{c.auto, c.author, c.maintainer} {
			job := onProw("a", infra)
			s := situation(job)
			c.change(&s, job)
			if i > 0 {
				job.Request = pull.Request{By: "someone", Maintainer: i == 2}
			}
			plan := Decide(s)
			if got := plan.Decisions["a"].Reason; got != want || (len(plan.Calls) == 1) != (want == Now) {
				t.Errorf("%s, asked with trust %d: %s and %d calls, want %s", name, i, got, len(plan.Calls), want)
			}
		}
	}
}

func TestJobsTogether(t *testing.T) {
	with := func(j *pull.Job, change func(*pull.Job)) *pull.Job {
		change(j)
		return j
	}
	oneIsDelayed := situation(onActions("a", infra), onActions("b", infra))
	oneIsDelayed.Reruns.ByJob["b"] = 1
	for want, s := range map[string]Situation{
		"needs-push no-cause":           situation(onProw("a", infra), onActions("b", compile)),
		"needs-push":                    situation(onProw("a", infra), with(onProw("b", compile), func(j *pull.Job) { j.Standing = pull.Running })),
		"now [a×1]":                     situation(onProw("a", infra), with(onProw("b", unknown), func(j *pull.Job) { j.Gate = true })),
		"no-cause needs-push":           situation(with(onProw("b", compile), func(j *pull.Job) { j.Gate = true }), onProw("a", infra)),
		"no-cause":                      situation(with(onProw("a", infra), func(j *pull.Job) { j.Standing = pull.Overridden }), with(onProw("b", unknown), func(j *pull.Job) { j.Gate = true })),
		"awaits-verdict no-cause":       situation(onProw("a", infra), onProw("b", nil)),
		"now now [a×2]":                 situation(onActions("a", infra), onActions("b", infra)),
		"now now [a×1] [b×1]":           situation(onProw("a", infra), onProw("b", infra)),
		"delayed delayed":               oneIsDelayed,
		"now takes-turn no-cause [a×1]": situation(onActions("a", infra), onActions("b", infra), onActions("c", unknown)),
		"takes-turn":                    situation(onActions("a", infra), with(onActions("b", infra), func(j *pull.Job) { j.Standing = pull.Running })),
		"entangled no-cause":            situation(onActions("a", infra), with(onActions("b", unknown), func(j *pull.Job) { j.Actions.Started = noon })),
	} {
		if got := outline(s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// However jobs fail and fail again, what the bot does by itself stays within
// its budgets, touches no run twice, and reruns no real failure.
func TestAutomaticRetestsStayInBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, runs := situation(), map[string]bool{}
		perJob, calls := map[string]int{}, 0
		for step := range 40 {
			name := rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "job")
			job := onProw(name, rapid.SampledFrom([]*verdict.Verdict{infra, infra, infra, unknown}).Draw(t, "verdict"))
			if name >= "c" {
				job = onActions(name, job.Verdict)
			}
			job.Run = fmt.Sprint(name, step)
			s.State.Put(job)
			s.Now = s.Now.Add(time.Duration(rapid.IntRange(0, 20).Draw(t, "minutes")) * time.Minute)
			for _, call := range Decide(s).Calls {
				calls++
				for _, j := range s.State.Jobs {
					if !slices.Contains(call.Jobs, j) && (!call.AllFailed || j.Actions == nil) {
						continue
					}
					if perJob[j.Key]++; runs[j.Run] || j.Verdict != infra || perJob[j.Key] > 2 || calls > 5 {
						t.Fatalf("call %d is retest %d of %s, which is %s", calls, perJob[j.Key], j.Run, j.Verdict.Class)
					}
					runs[j.Run] = true
					s.State.Enter(j, pull.Retest{Call: call.Jobs[0].Run, At: s.Now, Outcome: pull.Sent})
				}
			}
		}
	})
}

func TestPays(t *testing.T) {
	if !Pays(0, 19) || Pays(3, 20) || !Pays(4, 20) {
		t.Errorf("0 of 19: %t, 3 of 20: %t, 4 of 20: %t", Pays(0, 19), Pays(3, 20), Pays(4, 20))
	}
}
