package junit

import "hash/maphash"

// maxTests is how many tests are remembered. An attempt at any further test is
// counted by itself, so its failure stands.
const maxTests = 500_000

// An ID tells a test from the others in its file. It means nothing elsewhere.
type ID uint64

// A Summary counts a file's tests. A test that failed is counted once, however
// often it was tried.
type Summary struct {
	Total     int
	Failed    int // never passed
	Flaky     int // both failed and passed
	Informing int // failed, but not so as to fail the job
	Skipped   int
	// Unlisted is how many more failures the file's own totals count than the
	// failed attempts that it lists. They are not among Total or Failed.
	Unlisted int
	// NoReport says that the file is known to hold something other than test
	// results, such as coverage. Nothing was visited or counted, and Cut is nil.
	NoReport bool
	// Cut is nil if the whole file was read. Otherwise it says why not, in words
	// fit for a notice: the file may also be empty, or in an unknown format.
	Cut error

	seed  maphash.Seed
	tests map[ID]attempts
}

// Flaked reports whether a test both failed and passed. Its failures then did
// not fail the job.
func (s *Summary) Flaked(id ID) bool { return s.tests[id].flaky() }

// attempts is what is known of one test.
type attempts struct {
	passes              int32
	blocking, informing bool
}

func (a attempts) flaky() bool { return a.passes > 0 && (a.blocking || a.informing) }

func newSummary() *Summary {
	return &Summary{seed: maphash.MakeSeed(), tests: map[ID]attempts{}}
}

// id derives an ID from that of the enclosing suite.
func (s *Summary) id(parent ID, names ...string) ID {
	for _, name := range names {
		parent = ID(maphash.Comparable(s.seed, struct {
			ID
			string
		}{parent, name}))
	}
	return parent
}

func (s *Summary) record(id ID, news attempts) {
	a, known := s.tests[id]
	s.count(a, -1)
	a = attempts{a.passes + news.passes, a.blocking || news.blocking, a.informing || news.informing}
	s.count(a, +1)
	if known || len(s.tests) < maxTests {
		s.tests[id] = a
	}
}

func (s *Summary) count(a attempts, sign int) {
	switch {
	case a.flaky():
		s.Flaky += sign
	case a.blocking:
		s.Failed += sign
	case a.informing:
		s.Informing += sign
	default:
		sign *= int(a.passes)
	}
	s.Total += sign
}
