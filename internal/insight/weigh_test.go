package insight_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func test(name, message string) verdict.Failure {
	return verdict.Failure{
		Kind: verdict.FailedTest, Suite: "cart", Name: name, Class: rules.Code, Rule: "test-failed", Retest: verdict.RetestOpen,
		Message: message, Fingerprint: name + message, Location: verdict.Location{File: "cart/cart_test.go", Line: 7},
	}
}

func step(message string, class rules.Class, rule string, retest verdict.Permission) verdict.Failure {
	return verdict.Failure{Kind: verdict.FailedStep, Name: "make", Class: class, Rule: rule, Retest: retest, Message: message, Fingerprint: message}
}

func compile(errors ...string) verdict.Failure {
	f := step(errors[0], rules.Code, "compile", verdict.RetestOpen)
	for i, message := range errors {
		f.Errors = append(f.Errors, verdict.Diagnostic{Message: message, Fingerprint: message, Log: verdict.LogPlace{File: "log", Line: i + 1}})
	}
	f.Log = f.Errors[0].Log
	return f
}

func failing(failures ...verdict.Failure) verdict.Verdict {
	v := verdict.Verdict{Class: failures[0].Class, Complete: true, Failures: failures, Reason: "by the rules", Cause: new(failures[0].Log.Quote(failures[0].Message))}
	v.Retest = !slices.ContainsFunc(failures, func(f verdict.Failure) bool { return f.Retest != verdict.RetestAsked })
	v.Findings = []verdict.Finding{{Rule: "compile", Class: rules.Code, Role: verdict.Cause, Tags: []string{verdict.TagCompile}}}
	for _, rule := range []string{"disk", "runner"} {
		v.Findings = append(v.Findings, verdict.Finding{Rule: rule, Class: rules.Infra, Role: verdict.Cause, Tags: []string{verdict.TagMachine}})
	}
	return v
}

// earlier returns runs that had some failures, oldest first: P passed on a rerun, B
// came back on one, N was not rerun, and G was on a branch and gone in its next run.
func earlier(outcomes string, failures ...verdict.Failure) (runs []verdict.PastRun) {
	for i, outcome := range outcomes {
		r := verdict.PastRun{
			At: noon.Add(time.Duration(i-100) * time.Hour), Job: "unit", Pull: 100 + i, Branch: "main", Author: "ann", Trusted: true,
			Commit: fmt.Sprint(failures[0].Fingerprint, i), URL: fmt.Sprint("run/", i), Failures: new(failing(failures...)).Sightings(),
		}
		switch outcome {
		case 'P':
			r.Rerun = verdict.Passed
		case 'G':
			r.Pull, r.Next = 0, verdict.Passed
		case 'B':
			first := r
			first.At, first.Rerun = r.At.Add(-time.Minute), verdict.Failed
			runs = append(runs, first)
		}
		runs = append(runs, r)
	}
	return runs
}

func edited(runs []verdict.PastRun, edit func(int, *verdict.PastRun)) []verdict.PastRun {
	for i := range runs {
		edit(i, &runs[i])
	}
	return runs
}

func attempts(n int, f verdict.Failure) []verdict.PastRun {
	return edited(earlier(strings.Repeat("N", n), f), func(_ int, r *verdict.PastRun) { r.Pull, r.Commit = 1, "head" })
}

func onBase(hours int, failures ...verdict.Failure) verdict.BaseRun {
	r := verdict.BaseRun{At: noon.Add(time.Duration(hours) * time.Hour), Passed: len(failures) == 0, Commit: fmt.Sprint("base", hours)}
	if !r.Passed {
		r.Failures = new(failing(failures...)).Sightings()
	}
	return r
}

func weigh(t *testing.T, v verdict.Verdict, facts verdict.Facts) verdict.Verdict {
	t.Helper()
	if facts.Run.Job == "" {
		facts.Run = verdict.Subject{Job: "unit", Pull: 1, Branch: "main", Commit: "head", Started: noon}
	}
	facts.Searched = true
	before, _ := json.Marshal(v)
	weighed := insight.Weigh(v, facts)
	if after, _ := json.Marshal(v); string(before) != string(after) {
		t.Errorf("the verdict that was given has changed to %s", after)
	}
	if weighed.Class != v.Class {
		t.Errorf("the class has changed to %s", weighed.Class)
	}
	if learned := len(weighed.LearnedCauses()) > 0; learned != (weighed.Retest && !v.Retest) {
		t.Errorf("retest is %t, with the learned causes %q", weighed.Retest, weighed.LearnedCauses())
	}
	return weighed
}

func TestWeigh(t *testing.T) {
	type facts = verdict.Facts
	flaky, reworded, other := test("TestPay", "timed out"), test("TestPay", "got 3"), test("TestShip", "timed out")
	outage := step("no route", rules.Infra, "network", verdict.RetestAsked)
	disk := func(message string) verdict.Failure { return step(message, rules.Infra, "disk", verdict.RetestOpen) }
	odd := func(message string) verdict.Failure { return step(message, rules.Unknown, "", verdict.RetestOpen) }
	oddWithError := odd("hung")
	oddWithError.Errors = compile("undefined: a").Errors
	forbidden, incomplete := flaky, failing(flaky)
	forbidden.Retest, incomplete.Complete = verdict.RetestForbidden, false
	strangers := func(names ...string) []verdict.PastRun {
		return edited(earlier(strings.Repeat("P", len(names)), flaky), func(i int, r *verdict.PastRun) { r.Author, r.Trusted = names[i], false })
	}
	marked := func(class rules.Class, f verdict.Failure) map[string]verdict.Mark {
		return map[string]verdict.Mark{f.Fingerprint: {Class: class, By: "ann", At: noon.Add(-1000 * time.Hour)}}
	}
	changed := func(path string) verdict.ChangedFiles {
		return verdict.ChangedFiles{Paths: []string{path}, Complete: true}
	}
	unstable := slices.Concat(earlier("PP", odd("hung")), earlier("P", odd("lost")))
	inOtherJob := func(outcomes string, f verdict.Failure) []verdict.PastRun {
		return edited(earlier(outcomes, f), func(_ int, r *verdict.PastRun) { r.Job = "lint" })
	}
	lost, unpaid := step("lost", rules.Infra, "runner", verdict.RetestAsked), step("unpaid", rules.Infra, "billing", verdict.RetestOpen)
	branch := verdict.Subject{Job: "unit", Branch: "main", Commit: "base-1", Started: noon}

	for _, tt := range []struct {
		name  string
		v     verdict.Verdict
		facts facts
		want  string // the blame, and then the evidence if it is retested
	}{
		{"first sighting", failing(flaky), facts{}, "unsure"},
		{"seen, and never rerun", failing(flaky), facts{Earlier: earlier("NNNN", flaky)}, "unsure"},
		{"one precedent", failing(flaky), facts{Earlier: earlier("P", flaky)}, "unsure failure"},
		{"one precedent among many sightings", failing(flaky), facts{Earlier: earlier("NNPNN", flaky)}, "unsure"},
		{"one precedent, in a job whose reruns fail", failing(flaky), facts{Earlier: slices.Concat(earlier("P", flaky), earlier("NBBB", other))}, "unsure"},
		{"three precedents", failing(flaky), facts{Earlier: earlier("PPP", flaky)}, "elsewhere failure"},
		{"three precedents, whatever else", failing(flaky), facts{Earlier: slices.Concat(earlier("BBBBBBBBBBBBPPPNNNNNNNN", flaky), earlier("BBBBBBBBBBBBBBBBBBBBBBBBB", other))}, "elsewhere failure"},
		{"it no longer passes", failing(flaky), facts{Earlier: earlier("PPPPPPPPPPPPBBB", flaky)}, "unsure"},
		{"once gone from a branch", failing(flaky), facts{Earlier: earlier("G", flaky)}, "unsure"},
		{"three times gone from a branch", failing(flaky), facts{Earlier: earlier("GGG", flaky)}, "elsewhere failure"},
		{"a compile error that a branch lost three times", failing(compile("a")), facts{Earlier: earlier("GGG", compile("a"))}, "change"},
		{"a compile error that reruns mend", failing(compile("a")), facts{Earlier: earlier("PPP", compile("a"))}, "elsewhere failure"},
		{"learning is off", failing(flaky), facts{Earlier: earlier("PPP", flaky), NoLearning: true}, "elsewhere"},
		{"incomplete", incomplete, facts{Earlier: earlier("PPP", flaky)}, "unsure"},
		{"a rule forbids it", failing(forbidden), facts{Earlier: earlier("PPP", flaky), Marks: marked(rules.Flake, flaky)}, "elsewhere"},

		{"a new failure beside a flake", failing(flaky, other), facts{Earlier: earlier("PPP", flaky)}, "unsure"},
		{"a new error in a flaky step", failing(oddWithError), facts{Earlier: earlier("PPP", odd("hung"))}, "unsure"},
		{"an outage beside a flake", failing(flaky, outage), facts{Earlier: earlier("PPP", flaky)}, "elsewhere failure"},
		{"a new message", failing(reworded), facts{Earlier: earlier("PPP", flaky)}, "unsure test"},
		{"a new message in a changed file", failing(reworded), facts{Earlier: earlier("PPP", flaky), Changed: changed("cart/cart_test.go")}, "change"},
		{"a message that always came back", failing(reworded), facts{Earlier: slices.Concat(earlier("B", reworded), earlier("NPPPPP", flaky))}, "unsure"},
		{"the same general rule", failing(disk("b")), facts{Earlier: earlier("P", disk("a"))}, "elsewhere rule"},
		{"machines that reruns mend", failing(disk("a")), facts{Earlier: inOtherJob("PPP", lost)}, "elsewhere machines"},
		{"two such machines", failing(disk("a")), facts{Earlier: inOtherJob("PP", lost)}, "elsewhere"},
		{"outages say nothing of machines", failing(disk("a")), facts{Earlier: inOtherJob("PPP", outage)}, "elsewhere"},
		{"machines say nothing of other faults", failing(unpaid), facts{Earlier: inOtherJob("PPP", lost)}, "elsewhere"},
		{"no machine had the room", failing(disk("a")), facts{Earlier: slices.Concat(inOtherJob("NPPPP", lost), inOtherJob("B", disk("b")))}, "elsewhere"},
		{"a job that fails in many ways", failing(odd("new")), facts{Earlier: unstable}, "unsure job"},
		{"a job that fails in one way", failing(odd("new")), facts{Earlier: earlier("PPP", odd("hung"))}, "unsure"},
		{"a new test in an unstable job", failing(flaky), facts{Earlier: unstable}, "unsure"},
		{"a commit of a branch that has passed", failing(flaky), facts{Run: branch, Earlier: unstable, Base: []verdict.BaseRun{onBase(-1)}}, "unsure commit"},
		{"and in a job with no record", failing(flaky), facts{Run: branch, Base: []verdict.BaseRun{onBase(-1)}}, "unsure"},

		{"its own runs", failing(flaky), facts{Earlier: edited(earlier("PPP", flaky), func(_ int, r *verdict.PastRun) { r.Pull = 1 })}, "unsure"},
		{"its commit under another number", failing(flaky), facts{Earlier: edited(earlier("PPP", flaky), func(_ int, r *verdict.PastRun) { r.Commit = "head" })}, "unsure"},
		{"one stranger", failing(flaky), facts{Earlier: strangers("eve", "Eve", "eve", "")}, "unsure"},
		{"one stranger, and a new message", failing(reworded), facts{Earlier: strangers("eve", "eve", "eve")}, "unsure"},
		{"two strangers", failing(flaky), facts{Earlier: strangers("eve", "bob", "eve")}, "elsewhere failure"},

		{"a flake came back once", failing(flaky), facts{Earlier: slices.Concat(earlier("PPP", flaky), attempts(1, flaky))}, "elsewhere failure"},
		{"a flake came back twice", failing(flaky), facts{Earlier: slices.Concat(earlier("PPP", flaky), attempts(2, flaky))}, "unsure"},
		{"other failures came before", failing(flaky), facts{Earlier: slices.Concat(earlier("PPP", flaky), attempts(2, other))}, "elsewhere failure"},
		{"a new failure came back", failing(flaky), facts{Earlier: attempts(1, flaky)}, "change"},
		{"new, in a changed file", failing(flaky), facts{Changed: changed("go/cart/cart_test.go")}, "change"},
		{"new, in another file", failing(flaky), facts{Changed: changed("go/minicart/cart_test.go")}, "unsure"},
		{"known, in a changed file", failing(flaky), facts{Earlier: earlier("N", flaky), Changed: changed("cart/cart_test.go")}, "unsure"},

		{"a compile error", failing(compile("a")), facts{}, "change"},
		{"the base has it", failing(compile("a")), facts{Base: []verdict.BaseRun{onBase(-2), onBase(-1, compile("b", "a"))}}, "elsewhere"},
		{"the base has it, and then an outage", failing(compile("a")), facts{Base: []verdict.BaseRun{onBase(-2, compile("a")), onBase(-1, outage)}}, "elsewhere"},
		{"the base has it once, not twice", failing(compile("a", "a")), facts{Base: []verdict.BaseRun{onBase(-1, compile("a"))}}, "change"},
		{"the base lost it before the run", failing(compile("a")), facts{Base: []verdict.BaseRun{onBase(-2, compile("a")), onBase(-1)}}, "change"},
		{"the base keeps failing", failing(flaky), facts{Earlier: earlier("PPP", flaky), Base: []verdict.BaseRun{onBase(-2, flaky), onBase(-1, flaky)}}, "elsewhere"},

		{"marked a flake", failing(flaky), facts{Marks: marked(rules.Flake, flaky)}, "elsewhere mark"},
		{"another message was marked", failing(reworded), facts{Marks: marked(rules.Flake, flaky)}, "unsure"},
		{"a new error in a marked step", failing(oddWithError), facts{Marks: marked(rules.Flake, odd("hung"))}, "unsure"},
		{"a mark that has stopped paying", failing(flaky), facts{Earlier: earlier("BBB", flaky), Marks: marked(rules.Flake, flaky)}, "unsure"},
		{"marked as real", failing(flaky), facts{Earlier: earlier("PPP", flaky), Marks: marked(rules.Code, flaky)}, "unsure"},
		{"an outage marked as real", failing(outage), facts{Marks: marked(rules.Code, outage)}, "unsure"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			v := weigh(t, tt.v, tt.facts)
			got := string(v.Blame)
			if _, marked := v.Marked(); v.Retest && marked {
				got += " mark"
			} else if v.Retest {
				got += " " + string(v.Failures[0].History.Evidence)
			}
			if got != tt.want {
				t.Errorf("got %q (%s), want %q", got, v.Reason, tt.want)
			}
			alone := insight.Weigh(tt.v, facts{})
			if (alone.Blame != v.Blame || alone.Retest != v.Retest) && tt.facts.Marks == nil && !insight.CouldChange(alone) {
				t.Error("facts changed a verdict that was said to be settled")
			}
		})
	}
	if insight.CouldChange(insight.Weigh(failing(outage), facts{})) {
		t.Error("facts are wanted for an outage that a rule retests")
	}
}

func TestRecordHasCountsAndLinks(t *testing.T) {
	flaky := test("TestPay", "timed out")
	v := weigh(t, failing(flaky), verdict.Facts{Earlier: earlier("PBNGPP", flaky)})
	got, _ := json.Marshal(v.Failures[0].History)
	want := `{"blame":"elsewhere","evidence":"failure","record":{"seen":7,"passed":3,"gone":1,"came_back":1,"pulls":3,"examples":[` +
		`{"url":"run/5","pull":105,"branch":"main"},{"url":"run/4","pull":104,"branch":"main"},{"url":"run/3","branch":"main"}]},` +
		`"cause":"learned failure TestPaytimed out"}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestErrorThatTheBaseLacksIsQuoted(t *testing.T) {
	base := verdict.Facts{Base: []verdict.BaseRun{onBase(-3), onBase(-2, compile("theirs")), onBase(-1, compile("theirs"))}}
	v := weigh(t, failing(compile("theirs", "ours")), base)
	f := v.Failures[0]
	if !v.BlamesChange() || v.Cause.Text != "ours" || v.Cause.Number != 2 || f.Message != "ours" || v.Findings[0].Evidence[0] != *v.Cause ||
		f.History.Base.Added != 1 || !f.History.Base.Since.Equal(noon.Add(-2*time.Hour)) {
		t.Errorf("got %+v, with %+v", v, f.History.Base)
	}
	if v = weigh(t, failing(compile("theirs"), test("TestPay", "got 3")), base); v.BlamesChange() || v.Cause.Text != "got 3" || v.Blame != verdict.BlameUnsure {
		t.Errorf("beside a failed test: got %+v", v)
	}
}

func TestBaseIsMendedAfterTheRunBegan(t *testing.T) {
	for name, later := range map[string]verdict.BaseRun{"it passes": onBase(1), "it has other errors": onBase(1, compile("b"))} {
		v := weigh(t, failing(compile("a")), verdict.Facts{Base: []verdict.BaseRun{onBase(-1, compile("a")), later}})
		if base := v.Failures[0].History.Base; v.Blame != verdict.BlameElsewhere || base == nil || !base.Mended {
			t.Errorf("%s: got %s and %+v", name, v.Blame, base)
		}
	}
}
