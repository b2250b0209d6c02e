package insight

import (
	"cmp"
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
	Rollbacks []verdict.RollbackComparison `json:"rollbacks,omitempty"`
}

// A TestBook adds up the runs of tests.
type TestBook struct{ pages map[testKey]*testPage }

type testKey struct {
	repository string
	verdict.TestID
}

type testPage struct {
	TestCount
	shares []JobShare // of rollback and upgrade jobs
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
	i := slices.IndexFunc(page.shares, func(s JobShare) bool { return s.Job == job })
	if i < 0 {
		i, page.shares = len(page.shares), append(page.shares, JobShare{Job: job})
	}
	page.shares[i].Share = page.shares[i].Plus(verdict.Share{Failed: n.Failed, Runs: n.Runs})
}

// Records returns each test's record, those that failed most first.
func (b *TestBook) Records() []TestRecord {
	records := []TestRecord{}
	for key, page := range b.pages {
		if page.Runs == 0 { // a log named it otherwise than its report
			continue
		}
		r := TestRecord{Repository: key.repository, Suite: key.Suite, Name: key.Name, TestCount: page.TestCount}
		r.Rollbacks = CompareRollbacks(page.shares)
		r.RollbackSpecific = slices.ContainsFunc(r.Rollbacks, func(c verdict.RollbackComparison) bool { return c.Specific })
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
