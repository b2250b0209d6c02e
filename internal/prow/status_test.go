package prow

import (
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/run"
)

func TestReadStatus(t *testing.T) {
	sha := strings.Repeat("a1", 20)
	for _, c := range []struct {
		state string
		want  Status
	}{
		{"pending", Status{Result: run.Pending, Text: "Job triggered."}},
		{"scheduling", Status{Result: run.Pending}},
		{"success", Status{Result: run.Passed, Text: "Job succeeded."}},
		{"success", Status{Result: run.Passed, Overridden: true, Text: "Overridden by maintainer"}},
		{"success", Status{Result: run.Passed, Overridden: true, Text: "Skipped"}},
		{"failure", Status{Result: run.Failed, Text: "Job failed."}},
		{"failure", Status{Result: run.Failed, Text: "Override cancelled by maintainer"}},
		{"failure", Status{Result: run.Failed, Text: "Pod running timeout."}},
		{"aborted", Status{Result: run.Failed, Text: "Pod running timeout."}},
		{"aborted", Status{Result: run.Aborted, Text: "Job triggered."}},
		{"failure", Status{Result: run.Aborted, Text: "Aborted by trigger plugin."}},
		{"failure", Status{Result: run.Aborted, Text: "Aborted by /override."}},
		{"failure", Status{Result: run.Aborted, Text: "maintainer successfully aborted 4f2a."}},
		{"failure", Status{Result: run.Aborted, Text: "Successfully aborted 4f2a."}},
		{"error", Status{Result: run.Failed, NoLog: true, Text: "Pod scheduling timeout."}},
		{"error", Status{Result: run.Failed, NoLog: true, Text: "Pod can not be created: request aborted"}},
		{"error", Status{Result: run.Failed, Text: "Job pod was evicted by the cluster."}},
	} {
		for _, suffix := range []string{"", "\u2001\u2001 BaseSHA:" + sha, " Basesha:" + sha, " [prow:skip-retest]\u2001 BaseSHA:" + sha} {
			if got := ReadStatus(c.state, c.want.Text+suffix); got != c.want {
				t.Errorf("ReadStatus(%q, %q) = %+v, want %+v", c.state, c.want.Text+suffix, got, c.want)
			}
		}
	}
}

func TestRetestName(t *testing.T) {
	const job, context = "pull-ci-acme-shop-main-e2e-aws", "ci/prow/e2e-aws"
	for _, c := range []struct {
		Metadata
		context, job, want string
	}{
		{Metadata{Context: context, RerunCommand: "/test e2e-aws"}, context, job, "e2e-aws"},
		{Metadata{RerunCommand: "/test " + job}, context, job, job},
		{Metadata{RerunCommand: "/test unit"}, "unit", "unit-release-2", "unit"},
		{Metadata{}, context, job, "e2e-aws"},
		{Metadata{}, context, "", "e2e-aws"},
		{Metadata{}, "Unit tests", "pull-shop-unit", "pull-shop-unit"},
		{Metadata{RerunCommand: "/test build"}, "build_api_release-1.30", "build_api_release-1.30", "build_api_release-1.30"},
		{Metadata{RerunCommand: "/test build"}, "build", "build_api", "build"},

		{Metadata{Context: "ci/prow/unit", RerunCommand: "/test e2e-aws"}, context, job, ""},
		{Metadata{RerunCommand: "/test all"}, context, job, ""},
		{Metadata{RerunCommand: "/test all"}, "ci/prow/all", "pull-shop-all", ""},
		{Metadata{RerunCommand: "/test aws"}, context, job, ""},
		{Metadata{RerunCommand: "/test e2e-aws deploy"}, context, job, ""},
		{Metadata{RerunCommand: "/test e2e-aws\n/approve"}, context, job, ""},
		{Metadata{RerunCommand: "/test unit deploy"}, "unit deploy", "unit", ""},
		{Metadata{RerunCommand: "/test deploy"}, "build_api", "build_api", ""},
		{Metadata{RerunCommand: "/retest"}, context, job, ""},
		{Metadata{}, "Unit tests", "", ""},
	} {
		got, err := c.RetestName(c.context, c.job)
		if got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestContradicts(t *testing.T) {
	m := Metadata{Refs: Refs{Repo: "acme/shop", Pull: 17}}
	if m.Contradicts("Acme/Shop", 17) || m.Contradicts("acme/shop", 0) || (Metadata{}).Contradicts("acme/shop", 17) {
		t.Error("metadata that agrees, or is silent, contradicts")
	}
	if !m.Contradicts("acme/main", 17) || !m.Contradicts("acme/shop", 18) {
		t.Error("another repository or pull request is not contradicted")
	}
}

func TestSetStatusKeepsTheWholeText(t *testing.T) {
	const whole = "Pod can not be created: wait ... «pods» is forbidden: exceeded quota: pods, limited: pods=100"
	for description, want := range map[string]string{
		"Pod can not be ... limited: pods=100\u2001 BaseSHA:abc": whole,
		"Pod can not be created: wait ... \uFFFD ... pods=100":   whole,
		"Pod can not be ... Required value":                      "Pod can not be ... Required value",
		"Job failed.":                                            "Job failed.",
	} {
		r := &Run{Run: &run.Run{Result: run.Pending, Status: whole}}
		if r.SetStatus(ReadStatus("error", description)); r.Status != want || r.Result != run.Failed {
			t.Errorf("%q: %s, %q", description, r.Result, r.Status)
		}
	}
}
