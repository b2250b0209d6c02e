package insight

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// enough precedents earn a retest whatever the job's record: once may be chance,
	// and twice coincidence.
	enough = 3
	// decay is what an outcome weighs beside the next newer one. At three in four,
	// the latest three outweigh all before them, however many those are.
	decay = 0.75
	// maxExamples is how many links a person will follow.
	maxExamples = 3
)

// A tally is the record of some failed runs.
type tally struct {
	verdict.Record
	// balance is the weight of the runs that were mended, less that of those that
	// were not. Above zero, a rerun is more likely to pass than to fail.
	balance float64
	// vouched says that more than one stranger stands behind the runs that were mended.
	vouched bool
}

// tally counts the runs of other changes that have something in common. With
// branches, one that was gone in the branch's next run counts as mended. That is
// wrong for a compile error, which goes because somebody corrects it.
func (p past) tally(has func(verdict.PastRun) bool, branches bool) tally {
	var t tally
	var newer []verdict.PastRun
	type pull struct {
		repository string
		number     int
	}
	pulls, strangers, weight := map[pull]bool{}, map[string]bool{}, 1.0
	for _, r := range p.others {
		if !has(r) {
			continue
		}
		t.Seen++
		result := outcomeOf(r, newer, branches)
		newer = append(newer, r)
		switch result {
		case untried:
			continue
		case cameBack:
			t.CameBack++
			t.balance, weight = t.balance-weight, weight*decay
			continue
		case passed:
			t.Passed++
		case gone:
			t.Gone++
		}
		t.balance, weight = t.balance+weight, weight*decay
		if r.Pull != 0 {
			pulls[pull{strings.ToLower(r.Repository), r.Pull}] = true
		}
		if r.Pull != 0 && !r.Trusted {
			strangers[strings.ToLower(r.Author)] = true
		} else {
			t.vouched = true
		}
		if len(t.Examples) < maxExamples {
			t.Examples = append(t.Examples, verdict.Example{URL: r.URL, Repository: r.Repository, Pull: r.Pull, Branch: r.Branch})
		}
	}
	delete(strangers, "") // who may be any of the others
	t.Pulls, t.vouched = len(pulls), t.vouched || len(strangers) > 1
	return t
}

type outcome int

const (
	untried outcome = iota
	passed
	gone
	cameBack
)

// outcomeOf says what became of a failure. newer holds the later runs that had it
// too. A rerun that failed in another way says nothing of it.
func outcomeOf(r verdict.PastRun, newer []verdict.PastRun, branches bool) outcome {
	again := func(where func(verdict.PastRun) bool) bool {
		return slices.ContainsFunc(newer, func(n verdict.PastRun) bool { return n.Job == r.Job && n.Repository == r.Repository && where(n) })
	}
	sameCommit := func(n verdict.PastRun) bool { return n.Commit != "" && n.Commit == r.Commit }
	switch onBranch := r.Pull == 0 && r.Branch != ""; {
	case r.Rerun == verdict.Passed:
		return passed
	case r.Rerun == verdict.Failed && again(sameCommit):
		return cameBack
	case onBranch && r.Next == verdict.Failed && again(func(n verdict.PastRun) bool { return n.Pull == 0 && n.Branch == r.Branch }):
		return cameBack
	case onBranch && r.Next == verdict.Passed && branches:
		return gone
	}
	return untried
}

// established reports whether enough runs were mended, and the odds are good.
func (t tally) established() bool { return t.vouched && t.balance > 0 && t.Passed+t.Gone >= enough }

// refutes reports whether reruns were tried, and the odds are no better than even.
func (t tally) refutes() bool { return t.CameBack > 0 && t.balance <= 0 }

// earns reports whether a record is worth a retest. A short one needs the job's
// record not to speak against it, and may not be lost among runs that nobody
// thought worth a rerun. One that only left a branch may have been corrected by a
// commit, so there the job's record must speak for it.
func (t tally) earns(job tally) bool {
	switch mended := t.Passed + t.Gone; {
	case t.established():
		return true
	case !t.vouched, t.balance <= 0, job.refutes(), enough*mended < t.Seen:
		return false
	}
	return t.Passed > 0 || job.established()
}
