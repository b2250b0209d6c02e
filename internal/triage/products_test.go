package triage_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/citriage/ci-triage/internal/verdict"
)

// TestOtherProductsRollbacks judges what real tools printed; testdata/products/record.sh made it.
func TestOtherProductsRollbacks(t *testing.T) {
	want := map[string]string{ // the leg, the phase, the rule, and whether it is tagged
		"etcd-check-after-downgrade":         "after test  false",
		"etcd-downgrade-not-enabled":         "during rollback etcd-downgrade-refused true",
		"etcd-downgrade-too-far":             "during rollback etcd-downgrade-refused true",
		"etcd-older-binary":                  "during rollback etcd-downgrade-refused true",
		"helm-check-after-rollback":          "after test shape-missing false",
		"helm-rollback-hook-fails":           "during rollback helm-rollback-failed true",
		"helm-rollback-times-out":            "during rollback helm-rollback-failed true",
		"helm-rollback-to-no-revision":       "during rollback rollback-no-revision true",
		"helm-upgrade-and-its-rollback-fail": "during rollback helm-rollback-failed true",
		"helm-upgrade-rolled-back":           "before upgrade kubernetes-upgrade-failed false",
		"kubeadm-downgrade-too-far":          "during rollback kubeadm-downgrade-refused true",
		"kubeadm-upgrade-rolled-back":        "before upgrade kubernetes-upgrade-failed false",
		"kubectl-check-after-undo":           "after test shape-missing false",
		"kubectl-undo-stalls":                "during rollback kubectl-undo-stalled true",
		"kubectl-undo-to-no-revision":        "during rollback rollback-no-revision true",
		"kubectl-update-stalls":              "  kubernetes-rollout-stalled false",
	}
	paths, _ := filepath.Glob("testdata/products/*.log")
	if len(paths) < len(want) {
		t.Fatalf("only %d logs", len(paths))
	}
	judge := compile(t, nil)
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		v := analyze(t, judge, newRun(fstest.MapFS{"build-log.txt": {Data: log}}))
		var leg verdict.Leg
		if v.Rollback != nil {
			leg = v.Rollback.Leg
		}
		lead, _ := v.Lead()
		name := strings.NewReplacer("helm3", "helm", "helm4", "helm", ".log", "").Replace(filepath.Base(path))
		if got := fmt.Sprintf("%s %s %s %t", leg, v.Phase, lead.Rule, lead.Tagged(verdict.TagRollback)); got != want[name] || v.Retest {
			t.Errorf("%s: %q, retest %t; want %q", path, got, v.Retest, want[name])
		}
	}
}
