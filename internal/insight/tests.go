package insight

import (
	"cmp"
	"maps"
	"slices"

	"github.com/citriage/ci-triage/internal/verdict"
)

// A TestCount counts runs of a test.
type TestCount struct {
	Runs          int `json:"runs"`
	Failed        int `json:"failed"`
	Flaked        int `json:"flaked"`          // it failed, and then passed in the same run
	PassedOnRerun int `json:"passed_on_rerun"` // it failed, and the job then passed on the same commit
}

// Plus adds two counts.
func (c TestCount) Plus(d TestCount) TestCount {
	return TestCount{c.Runs + d.Runs, c.Failed + d.Failed, c.Flaked + d.Flaked, c.PassedOnRerun + d.PassedOnRerun}
}

// A TestRecord is what history knows of one test of one repository.
type TestRecord struct {
	Repository string `json:"repository,omitempty"`
	Suite      string `json:"suite"`
	Name       string `json:"name"`
	TestCount
	RollbackSpecific bool `json:"rollback_specific"`
	// Rollbacks compares the releases in which it failed in a rollback job, oldest first.
	Rollbacks []RollbackComparison `json:"rollbacks,omitempty"`
}

// A TestBook adds up the runs of tests.
type TestBook struct{ pages map[testKey]*testPage }

type testKey struct {
	repository string
	verdict.TestID
}

type testPage struct {
	TestCount
	releases map[release]RollbackComparison
}

// NewTestBook returns an empty book.
func NewTestBook() *TestBook { return &TestBook{map[testKey]*testPage{}} }

// Add counts some runs of a test in a job.
func (b *TestBook) Add(job TestJob, test verdict.TestID, n TestCount) {
	key := testKey{job.repository, test}
	page := b.pages[key]
	if page == nil {
		page = new(testPage)
		b.pages[key] = page
	}
	page.TestCount = page.Plus(n)
	if job.kind == otherJob {
		return
	}
	if page.releases == nil {
		page.releases = map[release]RollbackComparison{}
	}
	c := page.releases[job.release]
	share := &c.Upgrade
	if job.kind == rollbackJob {
		share = &c.Rollback
	}
	share.Runs, share.Failed, c.Release = share.Runs+n.Runs, share.Failed+n.Failed, job.release.String()
	page.releases[job.release] = c
}

// Records returns each test's record, those that failed most first.
func (b *TestBook) Records() []TestRecord {
	records := []TestRecord{}
	for key, page := range b.pages {
		if page.Runs == 0 { // a log named it otherwise than its report
			continue
		}
		r := TestRecord{Repository: key.repository, Suite: key.Suite, Name: key.Name, TestCount: page.TestCount}
		for _, release := range slices.SortedFunc(maps.Keys(page.releases), release.compare) {
			if c := page.releases[release]; c.Rollback.Failed > 0 {
				c.Specific = RollbackSpecific(c.Rollback, c.Upgrade)
				r.Rollbacks, r.RollbackSpecific = append(r.Rollbacks, c), r.RollbackSpecific || c.Specific
			}
		}
		records = append(records, r)
	}
	slices.SortFunc(records, func(a, b TestRecord) int {
		if more := cmp.Or(b.Failed-a.Failed, b.Flaked-a.Flaked); more != 0 {
			return more
		}
		return cmp.Or(cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name))
	})
	return records
}
