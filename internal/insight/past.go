package insight

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// MaxFlakyTests is the most failures that a run may have for it to say anything
// of one test. When more fail together, the fault is not theirs.
const MaxFlakyTests = 20

// past is the earlier runs, sorted by what they may be used for.
type past struct {
	subject verdict.Subject
	// others is the runs of other changes, newest first.
	others []verdict.PastRun
	// attempts is the job's failed runs on this commit since it last passed there.
	attempts []verdict.PastRun
	// passedHere says that the job has passed on this commit.
	passedHere bool
	job        tally
}

func sortPast(facts verdict.Facts) past {
	me := facts.Run
	p := past{subject: me}
	for _, r := range facts.Earlier {
		sameRepository, sameCommit := strings.EqualFold(r.Repository, me.Repository), r.Commit != "" && r.Commit == me.Commit
		attempt := sameRepository && sameCommit && r.Job == me.Job
		p.passedHere = p.passedHere || attempt && r.Rerun == verdict.Passed
		switch {
		case attempt && r.Rerun != verdict.Passed:
			p.attempts = append(p.attempts, r)
		case me.Pull != 0 && (sameCommit || sameRepository && r.Pull == me.Pull): // its own
		default:
			p.others = append(p.others, r)
		}
	}
	slices.SortStableFunc(p.others, func(a, b verdict.PastRun) int { return b.At.Compare(a.At) })
	p.passedHere = p.passedHere || slices.ContainsFunc(facts.Base, func(r verdict.BaseRun) bool { return r.Passed && r.Commit != "" && r.Commit == me.Commit })
	p.job = p.tally(p.ofJob, true)
	return p
}

func (p past) ofJob(r verdict.PastRun) bool {
	return r.Job == p.subject.Job && strings.EqualFold(r.Repository, p.subject.Repository)
}

// hasAlike reports whether a failure is among some, with no error that is new.
func hasAlike(failures []verdict.Sighting, s verdict.Sighting) bool {
	return s.Fingerprint != "" && slices.ContainsFunc(failures, func(other verdict.Sighting) bool {
		return other.Fingerprint == s.Fingerprint && !slices.ContainsFunc(s.Errors, func(e string) bool { return !slices.Contains(other.Errors, e) })
	})
}

// comebacks counts the earlier attempts at this commit that had a failure.
func (p past) comebacks(s verdict.Sighting) (n int) {
	for _, r := range p.attempts {
		if hasAlike(r.Failures, s) {
			n++
		}
	}
	return n
}

// evidence returns the narrowest record which shows that a failure comes and
// goes. A wider one is not asked once a narrower one has been tried and says no.
// same is the failure's own.
func (p past) evidence(s verdict.Sighting, same tally, static, alone bool) (verdict.Evidence, verdict.Record) {
	switch {
	case same.earns(p.job):
		return verdict.SameFailure, same.Record
	case static, same.refutes():
		return "", verdict.Record{}
	}

	var kind verdict.Evidence
	var akin func(verdict.Sighting) bool
	switch {
	case s.Kind == verdict.FailedTest && len(s.Errors) == 0: // a summary test fails for any reason
		kind = verdict.SameTest
		akin = func(other verdict.Sighting) bool { return other.Kind == s.Kind && other.ID == s.ID }
	case s.Kind != verdict.FailedTest && s.Class == rules.Infra:
		kind = verdict.SameRule
		akin = func(other verdict.Sighting) bool { return other.Rule == s.Rule }
	}
	if akin != nil {
		wider := p.tally(func(r verdict.PastRun) bool {
			return len(r.Failures) <= MaxFlakyTests && slices.ContainsFunc(r.Failures, akin)
		}, true)
		if wider.earns(p.job) {
			return kind, wider.Record
		} else if wider.refutes() {
			return "", verdict.Record{}
		}
		if machines := p.machines(); s.Machine && wider.Seen < enough && p.comebacks(s) == 0 && machines.established() {
			return verdict.Machines, machines.Record
		}
	}

	switch {
	case !p.job.established():
	case p.passedHere && p.subject.Pull == 0:
		return verdict.SameCommit, p.job.Record
	case alone && s.IsVague() && same.Seen < enough && p.failsInManyWays():
		return verdict.SameJob, p.job.Record
	}
	return "", verdict.Record{}
}

// machines is the record of the faults of machines, in any job. Where reruns mend those,
// the machines differ, and the next may have the disk or the memory that one lacked.
func (p past) machines() tally {
	return p.tally(func(r verdict.PastRun) bool {
		return slices.ContainsFunc(r.Failures, func(s verdict.Sighting) bool { return s.Machine })
	}, false)
}

// failsInManyWays reports whether reruns have mended enough different failures of
// the job, outside of its tests, to expect that of one more. One flaky test, however
// often it fails, says nothing of the next thing that goes wrong.
func (p past) failsInManyWays() bool {
	ways := map[string]bool{}
	t := p.tally(func(r verdict.PastRun) bool {
		if !p.ofJob(r) || len(r.Failures) != 1 || r.Failures[0].Kind == verdict.FailedTest {
			return false
		}
		if r.Rerun == verdict.Passed {
			ways[r.Failures[0].Rule+" "+r.Failures[0].Fingerprint] = true
		}
		return true
	}, false)
	return t.established() && len(ways) > 1
}

// markOf returns the mark that covers all of a failure, unless it excuses one
// whose retests have stopped paying since.
func (p past) markOf(s verdict.Sighting, facts verdict.Facts) *verdict.Mark {
	mark, marked := facts.Marks[s.Fingerprint]
	if !marked || s.Fingerprint == "" {
		return nil
	}
	if !mark.Excuses() {
		return &mark
	}
	since := p.tally(func(r verdict.PastRun) bool { return r.At.After(mark.At) && hasAlike(r.Failures, s) }, true)
	if since.CameBack >= enough && since.refutes() || slices.ContainsFunc(s.Errors, func(e string) bool { return !facts.Marks[e].Excuses() }) {
		return nil
	}
	return &mark
}
