package storetest

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// The words of generated runs. All of it is composed.
var (
	repositories = []string{"platform", "installer", "console", "storage", "network"}
	suites       = []string{"e2e-aws", "unit", "e2e-upgrade-rollback", "e2e-gcp", "integration", "images", "lint", "e2e-serial"}
	faults       = []verdict.Finding{
		{Rule: "quota-exhausted", Title: "Cloud quota exhausted", Class: rules.Infra},
		{Rule: "compile-error", Title: "The code does not compile", Class: rules.Code},
		{Rule: "operator-stuck", Title: "The ingress operator never became available", Class: rules.Product, Issue: "https://tracker.example/1234"},
		{Rule: "watch-test-races", Title: "TestWatchResumes races with its informer", Class: rules.Flake, Issue: "https://tracker.example/1301"},
		{Rule: "assertion-failed", Title: "A test's assertion failed", Class: rules.Code},
		{Rule: "registry-unavailable", Title: "The image registry did not answer", Class: rules.Infra},
		{Rule: "node-lost", Title: "A node stopped reporting its status", Class: rules.Product, Issue: "https://tracker.example/1377"},
		{Rule: "pod-not-scheduled", Title: "The job's pod was never scheduled", Class: rules.Infra},
	}
	parts    = []string{"scheduler", "ledger", "gateway", "indexer", "mailer", "cache", "router", "uploader", "planner", "exporter"}
	troubles = []string{"lost its lock", "read a torn page", "found no quorum", "ran out of tokens", "saw a stale epoch", "dropped a frame"}
	stages   = []struct {
		phase rules.Phase
		leg   verdict.Leg
	}{
		{rules.PhaseRollback, verdict.LegDuring}, {rules.PhaseUpgrade, verdict.LegBefore},
		{rules.PhaseTest, verdict.LegAfter}, {rules.PhaseInstall, verdict.LegBefore},
	}
)

// A Load describes a history to generate. A fifth of its runs fail, and a quarter
// of those are unexplained. Jobs, rules and causes follow Zipf's law, so that
// the first of each is by far the commonest. A repository has eight jobs.
type Load struct {
	Runs, Jobs, Rules int
	End               time.Time
	Period            time.Duration
}

// Generate yields the runs, oldest first, and the same ones every time.
func (l Load) Generate() iter.Seq[store.Run] {
	return func(yield func(store.Run) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		zipf := func(n int) int { return int(rand.NewZipf(random, 1.1, 2, uint64(n-1)).Uint64()) }
		for i := range l.Runs {
			job := zipf(l.Jobs)
			repo, suite := numbered(repositories, job/len(suites)), suites[job%len(suites)]
			r := store.Run{
				ID: fmt.Sprint("run-", i), Repository: "example/" + repo, Job: "post-" + repo + "-" + suite, Branch: "main",
				Commit: fmt.Sprintf("%040x", random.Uint64()), URL: fmt.Sprint("https://prow.example/view/", i), Result: run.Passed,
				Finished: l.End.Add(-l.Period / time.Duration(l.Runs) * time.Duration(l.Runs-i)),
			}
			r.Started = r.Finished.Add(-40 * time.Minute)
			if random.IntN(5) > 0 {
				r.Job, r.Pull, r.Author = "pull-"+repo+"-"+suite, 1+i/50+random.IntN(100), fmt.Sprint("author-", random.IntN(300))
			}
			if random.IntN(5) == 0 {
				r.Result, r.Verdict = run.Failed, composeVerdict(r, zipf(l.Rules), zipf(100*l.Rules), random.IntN(4) > 0)
				if stage, minor := stages[zipf(len(stages))], 18-zipf(3); suite == "e2e-upgrade-rollback" {
					r.Verdict.Phase = stage.phase
					r.Verdict.Rollback = &verdict.Rollback{Leg: stage.leg, Older: fmt.Sprint("4.", minor), Newer: fmt.Sprint("4.", minor+1)}
				}
			}
			if !yield(r) {
				return
			}
		}
	}
}

func composeVerdict(r store.Run, rule, mystery int, explained bool) *verdict.Verdict {
	v := &verdict.Verdict{Schema: verdict.Schema, Job: r.Job, Class: rules.Unknown, Phase: rules.PhaseTest, Complete: true}
	for line := range 20 {
		v.Excerpt = append(v.Excerpt, run.Line{File: "build-log.txt", Number: 800 + line, Text: fmt.Sprintf(
			"%s level=info msg=\"waiting for the %s\" attempt=%d", r.Finished.UTC().Format(time.RFC3339), parts[line%len(parts)], line)})
	}
	v.Cause = &v.Excerpt[16]
	v.Cause.Text = fmt.Sprintf("error: the %s %s after %d ms", numbered(parts, mystery), troubles[mystery%len(troubles)], r.Finished.UnixMilli()%9000)
	v.Failures = []verdict.Failure{{Name: "TestService/" + numbered(parts, mystery), Kind: verdict.FailedTest, Class: rules.Unknown}}
	if explained {
		f := faults[rule%len(faults)]
		f.Rule += suffix(rule / len(faults))
		v.Cause.Text = "error: " + f.Title + suffix(rule/len(faults))
		f.Role, f.Count, f.Evidence = verdict.Cause, 1, []run.Line{*v.Cause}
		v.Class, v.Findings, v.Failures[0].Class, v.Failures[0].Rule = f.Class, []verdict.Finding{f}, f.Class, f.Rule
		v.Retest = slices.Contains([]rules.Class{rules.Flake, rules.Infra}, f.Class)
	}
	v.Fingerprint = signature.Fingerprint(v.Failures[0].Name + " " + v.Cause.Text)
	v.Failures[0].Fingerprint = v.Fingerprint
	return v
}

// numbered returns the nth of an endless list that begins with words.
func numbered(words []string, n int) string { return words[n%len(words)] + suffix(n/len(words)) }

// suffix spells a number in letters, which a fingerprint does not mask.
func suffix(n int) (letters string) {
	for ; n > 0; n /= 20 {
		letters += "-" + string(rune('g'+n%20))
	}
	return letters
}
