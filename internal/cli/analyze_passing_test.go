package cli

import (
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/prow/prowtest"
)

func TestAnalyzeWithAPassingRun(t *testing.T) {
	const (
		cause = "the seal is torn"
		noise = "Error: no terminal\n"
	)
	gcs := prowtest.NewGCS(t, "results")
	a := analyzer{T: t, env: map[string]string{"STORAGE_EMULATOR_HOST": gcs.Getenv("STORAGE_EMULATOR_HOST")}, stdin: strings.NewReader(noise)}
	failed := a.file("failed.log", cause+"\n"+noise)
	if v := a.verdict(failed); v.Cause.Text == cause {
		t.Fatal("the case needs no passing run")
	}
	for _, passing := range []string{
		a.file("passed.log", noise),
		a.file("passed.log.gz", a.gzip(noise)),
		a.file("windows.log", "\ufeff"+strings.ReplaceAll(noise, "\n", "\r\n")),
		"-",
		gcs.Upload(prowtest.Run{Bucket: "results", Job: "seal", Build: 1, Passed: true, Log: noise}),
	} {
		if v := a.verdict(failed, "--passing", passing); v.Cause.Text != cause || v.Passing == "" {
			t.Errorf("with %s the cause is %q, by %q", passing, v.Cause.Text, v.Passing)
		}
	}

	for passing, want := range map[string]string{
		failed:           "is the run that is being judged",
		failed + ".gone": "does not exist",
		a.file("junit.xml", `<testsuite name="s"><testcase name="a"/></testsuite>`):    "has no log",
		gcs.Upload(prowtest.Run{Bucket: "results", Job: "seal", Build: 2, Log: noise}): "did not pass",
	} {
		if status, _, stderr := a.run(failed, "--passing", passing); status != 2 || !strings.Contains(stderr, "--passing") || !strings.Contains(stderr, want) {
			t.Errorf("with %s: status %d, %s", passing, status, stderr)
		}
	}
}

func TestAPassingRunsStepLogsAreComparedToo(t *testing.T) {
	gcs := prowtest.NewGCS(t, "results")
	a := analyzer{T: t, env: map[string]string{"STORAGE_EMULATOR_HOST": gcs.Getenv("STORAGE_EMULATOR_HOST")}}
	upload := func(build int, passed bool, finished, log string) string {
		return gcs.Upload(prowtest.Run{Bucket: "results", Job: "seal", Build: build, Passed: passed, Log: "starting\n", Files: map[string]string{
			"artifacts/e2e/check/finished.json": finished, "artifacts/e2e/check/build-log.txt": log,
		}})
	}
	failed := upload(2, false, `{"passed":false}`, "the seal is torn\nError: no terminal\n")
	if v := a.verdict(failed, "--passing", upload(1, true, `{"passed":true}`, "Error: no terminal\n")); v.Cause.Text != "the seal is torn" {
		t.Errorf("the cause is %q", v.Cause.Text)
	}
}
