package retest

import (
	"iter"
	"time"

	"github.com/citriage/ci-triage/internal/pull"
)

// ledger yields the head's retests that count against a budget.
func (s Situation) ledger() iter.Seq[pull.Retest] {
	return func(yield func(pull.Retest) bool) {
		for _, r := range s.State.Retests {
			if r.Head == s.State.Head && r.Outcome != pull.Refused && !yield(r) {
				return
			}
		}
	}
}

// spentOnJob counts the retests that came before a job's failed run.
func (s Situation) spentOnJob(job *pull.Job) int {
	n := 0
	for r := range s.ledger() {
		if r.Job == job.Key && r.Run != job.Run {
			n++
		}
	}
	return max(n, s.Reruns.ByJob[job.Key])
}

func (s Situation) spentOnCommit() int {
	calls := map[string]bool{}
	for r := range s.ledger() {
		calls[r.Call] = true
	}
	return max(len(calls), s.Reruns.Total)
}

// lastNews returns the moment from which a job's delay runs: its failure, or
// its previous retest if the CI system's clock puts that later.
func (s Situation) lastNews(job *pull.Job) time.Time {
	last := job.Finished
	for r := range s.ledger() {
		if r.Job == job.Key && r.Run != job.Run && r.At.After(last) {
			last = r.At
		}
	}
	return last
}
