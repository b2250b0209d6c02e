package cause

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// In each composed log, the line to read first is marked with "->".
var logs = map[string]string{
	"the first error, not its echoes": `
->src/open.c:4:2: error: unknown type name 'file'
src/open.c:9:2: error: too few arguments
2 errors generated.
make: *** [Makefile:3: open.o] Error 1`,
	"the exception, not its traceback": `
Traceback (most recent call last):
  File "build.py", line 3, in <module>
    raise ValueError(message)
->ValueError: the page has no title
Command exited with code 1`,
	"the error, not the clean-up": `
->error: the chart has no version
Cleaning up the cluster
error: no cluster to delete`,
	"the last error, not one that was survived": `
error: no cache, so starting afresh
Successfully installed widget-1.0
->error: the chart has no version`,
	"the error that the tool repeats": `
error: the chart has no version` + strings.Repeat("\npacking", 40) + `
->error: the chart has no version` + strings.Repeat("\npacking", 20) + `
error: nothing to upload`,
	"the rare error, not the routine one": `
->error: the chart has no version` + strings.Repeat("\nERROR poll 7 found nothing", 8),
	"a finding, not the count": `
web/app.js
->  3:7  error  'unused' is never used  no-unused-vars
✖ 1 problem (1 error, 0 warnings)
npm ERR! code ELIFECYCLE`,
	"a finding, not the goal that counts it": `
->[ERROR] shop/Cart.java: Could not find method total in newer version.
[INFO] BUILD FAILURE
[ERROR] Failed to execute goal check on project shop: You have 1 compatibility issue. -> [Help 1]`,
	"a finding, not where the report is": `
->[ant:checkstyle] /src/shop/Cart.java:61:2: Only one statement per line allowed.
> Checkstyle rule violations were found. See the report at: file:///src/build/main.xml`,
	"the task, not a link to the build": `
->Execution failed for task ':spotlessCheck'.
##[error]Gradle build failed: https://scans.example/s/abc`,
	"the exception, not the target that passed it on": `
->    [junit]     => java.lang.IllegalStateException: no group
BUILD FAILED
/src/build.xml:457: The following error occurred while executing this line:
/src/build.xml:91: Java returned: 1`,
	"an assertion with no message, not the banner below it": `
->AssertionError:
-------------------- >> begin captured logging << --------------------
shop: DEBUG: loading`,
	"the last words, if none is an error": `
checking the index
->add the new page to index.md
  ✓ reports an error for a bad page
exit status 1`,
}

func TestLocate(t *testing.T) {
	set, err := rules.Load()
	if err != nil {
		t.Fatal(err)
	}
	clues, err := CompileClues(set.Layout.Clues)
	if err != nil {
		t.Fatal(err)
	}
	for name, log := range logs {
		var scanned []scan.Line
		want := 0
		for i, text := range strings.Split(log, "\n") {
			text, marked := strings.CutPrefix(text, "->")
			if marked {
				want = i
			}
			scanned = append(scanned, scan.Line{Text: text})
		}
		kinds, err := clues.Classify(t.Context(), scanned)
		if err != nil {
			t.Fatal(err)
		}
		lines := make([]Line, len(scanned))
		for i, l := range scanned {
			lines[i] = Line{Text: l.Text, Kinds: kinds[i]}
		}
		if got := Locate(lines); got != want {
			t.Errorf("%s: got line %d, want %d", name, got, want)
		}
	}
}

func TestExcerptKeepsToItsLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		lines := make([]Line, 1+random.IntN(150))
		number := 0
		for i := range lines {
			number += 1 + random.IntN(20)/19*5 // some lines are not kept
			lines[i] = Line{Number: number, Text: string(rune('a' + random.IntN(26))), Kinds: 1 << random.IntN(30)}
			if lines[i].Kinds.Has(Blank) {
				lines[i].Text = ""
			}
		}
		cause := Locate(lines)
		if cause < 0 {
			continue
		}
		shown, blocks := Excerpt(lines, cause), 0
		for i, at := range shown {
			if i == 0 || lines[at].Number != lines[shown[i-1]].Number+1 {
				blocks++
			}
		}
		if len(shown) > maxLines || blocks > maxBlocks || !slices.IsSorted(shown) || !slices.Contains(shown, cause) {
			t.Fatalf("cause %d, excerpt %v in %d blocks, of %v", cause, shown, blocks, lines)
		}
	}
}
