package insight

import (
	"math"
	"testing"

	"github.com/citriage/ci-triage/internal/verdict"
)

func share(failed, runs int) verdict.Share { return verdict.Share{Failed: failed, Runs: runs} }

func TestFisher(t *testing.T) {
	// Of the 70 ways to pick four of eight, one has all four and sixteen have three.
	if got := fisher(share(3, 4), share(1, 4)); math.Abs(got-17.0/70) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestRollbackSpecific(t *testing.T) {
	for _, tt := range []struct {
		rollback, upgrade verdict.Share
		want              bool
	}{
		{share(14, 20), share(3, 400), true},
		{share(1, 1), share(0, 20), false},              // too few
		{share(20, 20), verdict.Share{}, false},         // nothing to compare with
		{share(3000, 10000), share(2000, 10000), false}, // certain, but small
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
