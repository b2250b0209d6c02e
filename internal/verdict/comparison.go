package verdict

import "fmt"

// A Share says in how many runs something failed.
type Share struct {
	Failed int `json:"failed"`
	Runs   int `json:"runs"`
}

// Plus adds two shares.
func (s Share) Plus(t Share) Share { return Share{s.Failed + t.Failed, s.Runs + t.Runs} }

// A RollbackComparison sets one release's rollback jobs beside its upgrade jobs.
type RollbackComparison struct {
	Release  string `json:"release"` // empty if the jobs' names have none
	Rollback Share  `json:"rollback"`
	Upgrade  Share  `json:"upgrade"`
	Specific bool   `json:"specific"`
}

func (c RollbackComparison) String() string {
	return fmt.Sprintf("fails in %d of %d rollback runs, and %d of %d upgrade runs", c.Rollback.Failed, c.Rollback.Runs, c.Upgrade.Failed, c.Upgrade.Runs)
}

// RollbackFacts compares some failures of a rollback job, in its release.
type RollbackFacts struct {
	ByTest        map[TestID]RollbackComparison
	ByFingerprint map[string]RollbackComparison
}

// Specific returns the comparison that shows a failure to belong to rollbacks, or nil.
func (r RollbackFacts) Specific(f Failure) *RollbackComparison {
	for _, c := range []RollbackComparison{r.ByTest[f.TestID()], r.ByFingerprint[f.Fingerprint]} {
		if c.Specific && !f.Consequence {
			return &c
		}
	}
	return nil
}
