// Package insight weighs the verdict on one run with what is known beyond it. It
// is pure. A retest is an experiment, for which good odds will do; blame is a
// claim, which takes evidence about that very failure.
package insight

import (
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// Weigh returns the verdict on a run alone with its blame, its retest and each
// failure's history. It changes no class, and nothing that v shares. Where the
// base branch has some of the errors, one that it lacks becomes the cause.
func Weigh(v verdict.Verdict, facts verdict.Facts) verdict.Verdict {
	if v.Class == rules.None {
		return v
	}
	all := assess(&v, facts)
	v.Blame = blameOfRun(all, v.Complete)
	if !facts.NoLearning {
		v.Retest, v.Reason = retest(v, all)
	}
	v.Failures = slices.Clone(v.Failures)
	for _, a := range all {
		if facts.NoLearning || !v.Retest {
			a.history.Cause = ""
		}
		v.Failures[a.index] = a.described()
	}
	return quoteOwn(v, all)
}

// CouldChange reports whether any facts could change a verdict's retest or its
// blame. Only a mark could where rules excuse every failure and ask for a
// retest, so a caller that pays for facts need not look further than marks.
func CouldChange(v verdict.Verdict) bool {
	if v.Class == rules.None || v.Retest && v.Blame == verdict.BlameElsewhere {
		return false
	}
	return slices.ContainsFunc(v.Failures, func(f verdict.Failure) bool {
		return !f.Consequence && (f.Fingerprint != "" || v.Complete && f.Retest == verdict.RetestOpen)
	})
}

// Settled reports whether the facts, which hold the latest of the earlier runs,
// already earn each failure its retest whatever older ones might say.
func Settled(v verdict.Verdict, facts verdict.Facts) bool {
	all := assess(&v, facts)
	earned, _ := retest(v, all)
	return earned && !slices.ContainsFunc(all, func(a assessment) bool {
		h := a.history
		return a.Retest != verdict.RetestAsked && (h.Evidence != verdict.SameFailure || h.Record.Passed < enough)
	})
}

func blameOfRun(all []assessment, complete bool) verdict.Blame {
	switch {
	case slices.ContainsFunc(all, func(a assessment) bool { return a.history.Blame == verdict.BlameChange }):
		return verdict.BlameChange
	case len(all) == 0, !complete, slices.ContainsFunc(all, func(a assessment) bool { return a.history.Blame == verdict.BlameUnsure }):
		return verdict.BlameUnsure
	}
	return verdict.BlameElsewhere
}

// retest decides for the run: every failure needs its own rule or evidence.
func retest(v verdict.Verdict, all []assessment) (bool, string) {
	if i := slices.IndexFunc(all, func(a assessment) bool { return a.objection != "" }); i >= 0 {
		return false, all[i].objection
	}
	learned := slices.IndexFunc(all, func(a assessment) bool { return a.history.Cause != "" })
	lacking := slices.IndexFunc(all, func(a assessment) bool { return a.history.Cause == "" && a.Retest != verdict.RetestAsked })
	switch {
	case v.Retest, learned < 0:
		return v.Retest, v.Reason
	case lacking >= 0 && all[lacking].Retest == verdict.RetestOpen:
		return false, fmt.Sprintf("a known flake failed, but nothing shows that the failed %s %q is one", all[lacking].Kind, all[lacking].Name)
	case lacking >= 0:
		return false, v.Reason
	case !v.Complete:
		return false, "some of the run could not be read"
	}
	return true, reason(all[learned].history)
}

// reason says in a clause why history earns a failure its retest.
func reason(h verdict.History) string {
	if h.Mark != nil {
		return fmt.Sprintf("%s marked this failure as %s", h.Mark.By, h.Mark.Class)
	}
	what := map[verdict.Evidence]string{
		verdict.SameFailure: "this failure came and went",
		verdict.SameTest:    "the message is new, but this test failed and then passed",
		verdict.SameRule:    "failures of this kind came and went",
		verdict.Machines:    "faults of the machines came and went",
		verdict.SameCommit:  "the job has passed on this commit, and its failures came and went",
		verdict.SameJob:     "nothing points to the code, and this job's failures came and went",
	}[h.Evidence]
	return fmt.Sprintf("%s in %d of %d earlier runs", what, h.Record.Passed+h.Record.Gone, h.Record.Seen)
}

// quoteOwn makes an error that is the change's own the one to read first, if the
// base branch has others.
func quoteOwn(v verdict.Verdict, all []assessment) verdict.Verdict {
	if !slices.ContainsFunc(all, func(a assessment) bool { return a.history.Base != nil }) {
		return v
	}
	own := slices.DeleteFunc(slices.Clone(all), func(a assessment) bool { return a.history.Blame == verdict.BlameElsewhere || a.Message == "" })
	if len(own) == 0 {
		return v
	}
	first := own[max(0, slices.IndexFunc(own, func(a assessment) bool { return a.history.Blame == verdict.BlameChange }))]
	line := first.Log.Quote(first.Message)
	isLine := func(l run.Line) bool { return l.File == line.File && l.Number == line.Number }
	if i := slices.IndexFunc(v.Excerpt, isLine); i >= 0 {
		line = v.Excerpt[i]
	} else {
		v.Excerpt = []run.Line{line}
	}
	v.Cause = &line
	v.Findings = slices.Clone(v.Findings)
	for i, f := range v.Findings {
		if f.Rule == first.Rule && f.Role == verdict.Cause {
			v.Findings[i].Evidence = []run.Line{line}
		}
	}
	return v
}
