package insight

import (
	"math"
	"testing"

	"github.com/citriage/ci-triage/internal/verdict"
)

func TestFisher(t *testing.T) {
	// Of the 70 ways to pick four of eight, one has all four and sixteen have three.
	if got := fisher(Share{3, 4}, Share{1, 4}); math.Abs(got-17.0/70) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestRollbackSpecific(t *testing.T) {
	for _, tt := range []struct {
		rollback, upgrade Share
		want              bool
	}{
		{Share{14, 20}, Share{3, 400}, true},
		{Share{1, 1}, Share{0, 20}, false},              // too few
		{Share{20, 20}, Share{}, false},                 // nothing to compare with
		{Share{3000, 10000}, Share{2000, 10000}, false}, // certain, but small
	} {
		if got := RollbackSpecific(tt.rollback, tt.upgrade); got != tt.want {
			t.Errorf("%v against %v: got %t", tt.rollback, tt.upgrade, got)
		}
	}
}

func TestOnlyOneReleaseIsCompared(t *testing.T) {
	book, id := NewTestBook(), verdict.TestID{Name: "etcd is stable"}
	for job, n := range map[string]TestCount{
		"ci-4.10-upgrade-from-4.9-rollback":  {Runs: 20, Failed: 14},
		"ci-4.10-e2e-upgrade":                {Runs: 400, Failed: 3},
		"ci-4.9-e2e-upgrade":                 {Runs: 400, Failed: 390},
		"ci-4.10-e2e":                        {Runs: 400, Failed: 390},
		"ci-4.10-network-migration-rollback": {Runs: 5, Failed: 5},
	} {
		book.Add(NewTestJob("o/r", job, false), id, n)
	}
	r := book.Records()[0]
	if !r.RollbackSpecific || r.Runs != 1225 || len(r.Rollbacks) != 1 || r.Rollbacks[0].Release != "4.10" ||
		r.Rollbacks[0].String() != "fails in 14 of 20 rollback runs, and 3 of 400 upgrade runs" {
		t.Errorf("got %+v", r)
	}
}
