package triage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/rules"
)

// frames put a command's output among what runs that command prints before and
// after it. They are composed.
var frames = map[string]func(output string) string{
	"build-push-action": func(output string) string {
		const failed = `process "/bin/sh -c ./ci.sh" did not complete successfully: exit code: 1`
		return "##[group]Run docker/build-push-action@v6\n##[endgroup]\n[command]/usr/bin/docker buildx build .\n#8 [3/4] RUN ./ci.sh\n" +
			strings.Join(prefixed("#8 1.234 ", 0, output), "") + "#8 ERROR: " + failed + "\nERROR: failed to solve: " + failed + `
##[group]Reference
builder-4c3f/builder-4c3f0/4c3f9d5a4c3f9d5a4c3f9d5a4
##[endgroup]
##[group]Check build summary support
Build summary supported!
##[endgroup]
##[error]buildx failed with: ERROR: failed to solve: ` + failed + "\n"
	},
	"GitLab": func(output string) string {
		return "$ ./ci.sh\n" + output + `Uploading artifacts...
WARNING: report.xml: no matching files. Ensure that the artifact path is relative to the working directory
ERROR: No files to upload
Cleaning up project directory and file based variables
ERROR: Job failed: exit code 1
`
	},
	"ci-operator's build": func(output string) string {
		return "INFO[2026-12-01T10:01:00Z] Build bin-amd64 failed, printing logs:\nSTEP 2/3: RUN ./ci.sh\n" + output +
			`error: build error: building at STEP "RUN ./ci.sh": while running runtime: exit status 1` + "\n"
	},
	"retry loop": func(output string) string {
		var tries strings.Builder
		for try := range 3 {
			fmt.Fprintf(&tries, "%sAttempt %d failed, retrying in 5s\n", output, try+1)
		}
		return inActions("./ci.sh", tries.String()+"Failed after 3 attempts\n")
	},
}

func TestAFrameChangesNoVerdict(t *testing.T) {
	judge := compile(t, nil)
	outages, broken := realCases(t, "outages/*"), realCases(t, "broken/*")
	for name, frame := range frames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, c := range outages {
				if v := analyze(t, judge, logOnly(frame(c.output))); !v.Retest {
					t.Errorf("%s earns no retest: %s", c.name, v.Reason)
				}
			}
			for _, c := range broken {
				if v := analyze(t, judge, logOnly(frame(c.output))); v.Class != rules.Code {
					t.Errorf("%s: the class is %s", c.name, v.Class)
				}
			}
		})
	}
}
