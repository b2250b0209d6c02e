package insight

import (
	"slices"

	"github.com/citriage/ci-triage/internal/verdict"
)

// A baseComparison says how much of a failure the base branch has.
type baseComparison struct {
	*verdict.OnBase                      // nil if none of it
	added           []verdict.Diagnostic // the errors that the branch lacks
	persists        bool                 // its latest two runs that were read have all of it
}

func (c baseComparison) hasAll() bool { return c.OnBase != nil && c.Added == 0 }

// compareWithBase looks for a failure in the runs of the base branch. One that was
// mended there before this run began is no excuse, as this run had the correction.
func compareWithBase(f verdict.Failure, facts verdict.Facts) baseComparison {
	runs := slices.DeleteFunc(slices.Clone(facts.Base), func(r verdict.BaseRun) bool {
		return !r.Passed && (r.Failures == nil || r.Commit != "" && r.Commit == facts.Run.Commit)
	})
	slices.SortStableFunc(runs, func(a, b verdict.BaseRun) int { return b.At.Compare(a.At) })

	var best baseComparison
	mended := false
	for i, r := range runs {
		added, shared := subtract(f, r.Failures)
		if shared && (best.OnBase == nil || len(added) < len(best.added)) {
			streak := streakFrom(runs[i:], f, len(added))
			best = baseComparison{added: added, persists: i == 0 && len(added) == 0 && len(streak) > 1 && streak[1].At.Equal(runs[1].At)}
			best.OnBase = &verdict.OnBase{Branch: facts.Run.Branch, URL: r.URL, Since: streak[len(streak)-1].At, Mended: mended, Added: len(added)}
		}
		if r.Passed || shared || gotPast(r, f) {
			if facts.Run.Started.IsZero() || !r.At.After(facts.Run.Started) {
				break
			}
			mended = true
		}
	}
	return best
}

// gotPast reports whether a run shows a step's errors to be gone, by having others in their place.
func gotPast(r verdict.BaseRun, f verdict.Failure) bool {
	return len(f.Errors) > 0 && slices.ContainsFunc(r.Failures, func(s verdict.Sighting) bool {
		return s.ID == f.TestID() && s.Rule == f.Rule && len(s.Errors) > 0
	})
}

// streakFrom returns the runs before the next pass that have as much of a failure as the first.
func streakFrom(runs []verdict.BaseRun, f verdict.Failure, lacking int) (streak []verdict.BaseRun) {
	for _, r := range runs {
		if r.Passed {
			break
		}
		if added, shared := subtract(f, r.Failures); shared && len(added) <= lacking {
			streak = append(streak, r)
		}
	}
	return streak
}

// subtract returns the errors of a failure that another run lacks, and whether the
// two share anything. Each error there accounts for one here, so the same mistake
// made once more is new.
func subtract(f verdict.Failure, theirs []verdict.Sighting) (added []verdict.Diagnostic, shared bool) {
	alike, left := false, map[string]int{}
	for _, s := range theirs {
		alike = alike || s.Fingerprint != "" && s.Fingerprint == f.Fingerprint
		for _, e := range s.Errors {
			left[e]++
		}
	}
	quoted := false // the failure's message is among its errors
	for _, d := range f.Errors {
		quoted = quoted || d.Message == f.Message
		if left[d.Fingerprint]--; left[d.Fingerprint] < 0 {
			added = append(added, d)
		}
	}
	if quoted {
		return added, len(added) < len(f.Errors)
	}
	return added, alike
}
