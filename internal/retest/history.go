package retest

import "time"

// What history may hold against a rule's retests.
const (
	// A rule that strikes pull requests by OutageAuthors different authors
	// within OutageWindow has met an outage, which retests would only feed.
	OutageAuthors = 5
	OutageWindow  = 30 * time.Minute
	// OutageRecheck is how often a held retest asks whether the outage is over.
	OutageRecheck = 5 * time.Minute
	// After an outage, one of a rule's held retests goes every ReleaseInterval.
	ReleaseInterval = time.Minute

	// A rule stops earning retests when fewer than PayoffPercent of its last
	// PayoffSample passed, but for one trial every TrialInterval.
	PayoffSample  = 20
	PayoffPercent = 20
	TrialInterval = 6 * time.Hour
)

// Pays reports whether a rule's retests are worth making, given how many of its
// latest ones there are and how many passed. Too few to tell count in its favour.
func Pays(passed, total int) bool {
	return total < PayoffSample || 100*passed >= PayoffPercent*total
}
