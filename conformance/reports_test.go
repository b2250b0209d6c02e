package conformance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestEachPathStrategy(t *testing.T) {
	for _, strategy := range []string{prowapi.PathStrategyExplicit, prowapi.PathStrategySingle, prowapi.PathStrategyLegacy} {
		for _, repo := range []string{"acme/main", "acme/shop", "other/shop", "acme/shop_v2", "other_corp/shop"} {
			t.Run(strategy+" "+repo, func(t *testing.T) {
				w := newWorld(t, repo, "--default-repo", "acme/main")
				job := w.presubmit("pull-unit")
				job.Spec.DecorationConfig.GCSConfiguration.PathStrategy = strategy
				w.run(job, failure(compileLog))
				if body := w.awaitComment("undefined: round").Body; !strings.Contains(body, job.Status.URL+"#1:build-log.txt%3A202") {
					t.Errorf("no link to the line in %s:\n%s", job.Status.URL, body)
				}
			})
		}
	}
}

func TestAnalyzeReadsWhatProwUploads(t *testing.T) {
	w := newWorld(t, "acme/shop")
	job := w.presubmit("pull-unit")
	job.Spec.DecorationConfig.GCSConfiguration.PathPrefix = "team/a"
	end := failure("FAIL\n")
	end.artifacts = map[string]string{
		"unit #1/junit_cart.xml": `<testsuite>` + strings.Repeat(" ", 2000) + `<testcase name="TestCart"><failure>total = 1, want 2</failure></testcase></testsuite>`,
	}
	w.run(job, end)
	for _, address := range []string{
		job.Status.URL,
		fmt.Sprintf("https://prow.example/view/gs/%s/pr-logs/directory/pull-unit/%s", bucket, job.Status.BuildID),
		fmt.Sprintf("https://prow.example/job-history/gs/%s/pr-logs/directory/pull-unit", bucket),
	} {
		var v struct {
			URL      string
			Complete bool
			Tests    struct{ Failed int }
		}
		output := w.command("analyze", address, "--format", "json")
		if err := json.Unmarshal(output, &v); err != nil || v.URL != job.Status.URL || !v.Complete || v.Tests.Failed != 1 {
			t.Errorf("%s: %v\n%s", address, err, output)
		}
	}
}

func TestHowAJobEnds(t *testing.T) {
	for _, c := range []struct {
		ending
		want string
	}{
		{ending{state: prowapi.ErrorState, description: "Pod scheduling timeout."}, "Infrastructure"},
		// GitHub's limit on a description makes crier cut out its middle.
		{ending{state: prowapi.ErrorState, description: "Pod can not be created: " + strings.Repeat("a long reason ", 20)}, "Pod can not be created"},
		{ending{state: prowapi.AbortedState, description: "Pod running timeout.", log: "error: waiting for the lock\n"}, "waiting for the lock"},
	} {
		t.Run(c.want, func(t *testing.T) {
			w := newWorld(t, "acme/shop")
			w.run(w.presubmit("pull-unit"), c.ending)
			if body := w.awaitComment(c.want).Body; strings.Contains(body, "BaseSHA") {
				t.Errorf("Prow's bookkeeping is quoted:\n%s", body)
			}
		})
	}
}

func TestAnAbortedJobIsNoFailure(t *testing.T) {
	w := newWorld(t, "acme/shop")
	w.run(w.presubmit("pull-unit"), ending{state: prowapi.AbortedState, description: "Aborted by trigger plugin.", log: quotaLog})
	// A later failure shows when the bot has caught up.
	w.run(w.presubmit("pull-extra"), failure(compileLog))
	body := w.awaitComment("undefined: round").Body
	if strings.Contains(body, "pull-unit") || len(w.pull.Comments(githubtest.Login)) != 1 {
		t.Errorf("the aborted job was acted on: %+v", w.pull.Comments())
	}
	if !strings.Contains(body, "(optional)") {
		t.Errorf("Prow's mark on an optional job was missed:\n%s", body)
	}
}
