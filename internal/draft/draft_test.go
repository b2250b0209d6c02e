package draft

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// All logs here are composed.

func judge(t *testing.T, file string, r *run.Run) *verdict.Verdict {
	t.Helper()
	set, err := rules.Load(rules.Source{Name: "draft.yaml", Text: []byte(file)})
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	j, err := triage.Compile(set, nil)
	if err != nil {
		t.Fatal(err)
	}
	v, err := j.Analyze(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func logged(text string) *run.Run {
	return &run.Run{Job: "unit", Logs: []run.Log{{Name: "log"}}, Files: run.FS(fstest.MapFS{"log": {Data: []byte(text)}})}
}

func reported(test, output string) *run.Run {
	return &run.Run{Reports: []string{"*"}, Files: run.FS(fstest.MapFS{"junit.xml": {Data: []byte(junitReport(test, output))}})}
}

func fromVerdict(t *testing.T, v *verdict.Verdict) (string, error) {
	d, err := From(t.Context(), v, Options{})
	return d.YAML, err
}

func fromLine(t *testing.T, job, line string) (string, error) {
	return fromVerdict(t, &verdict.Verdict{Job: job, Class: rules.Unknown, Cause: &run.Line{File: "log", Number: 1, Text: line}})
}

func explainedByDraft(t *testing.T, draft string, r *run.Run) bool {
	t.Helper()
	lead, explained := judge(t, draft, r).Lead()
	return explained && strings.Contains(draft, "id: "+lead.Rule+"\n")
}

func TestDraftExplainsTheSameFailureAndNoOther(t *testing.T) {
	for name, tt := range map[string]struct{ first, again, other *run.Run }{
		"log": {
			logged("2024-03-01T10:00:00Z error: lease 7f3a9c21d0 from a.example.com lapsed after 30s\n"),
			logged("2025-01-09T23:10:59Z error: lease 00bb12ef99 from b.ci.example.org lapsed after 1m2s\n"),
			logged("error: lease 7f3a9c21d0 from a.example.com was revoked\n"),
		},
		"assertion": {
			logged("--- FAIL: TestWatch (5.01s)\n    watch_test.go:31: got 2 events, want 3\n"),
			logged("--- FAIL: TestWatch (0.20s)\n    watch_test.go:33: got 1 events, want 3\n"),
			logged("--- FAIL: TestWatch (0.20s)\n    watch_test.go:33: the stream is closed\n"),
		},
		"same message from another test": {reported("opens", "shard 12 has no leader"), reported("opens", "shard 3 has no leader"), reported("closes", "shard 3 has no leader")},
		"report": {
			reported("opens <the> store", "shard 12 has no leader"),
			reported("opens <the> store", "shard 3 has no leader"),
			reported("opens <the> store", "shard 3 is read-only"),
		},
		"line that is quoted in part": {
			logged("proxy died: " + strings.Repeat("sync 10.0.140.1 ", 90) + "I0923 07:31:31.6 bind: no space left on device\n"),
			logged("proxy died: " + strings.Repeat("sync 10.0.9.77 ", 200) + "I1104 17:01:02.9 bind: no space left on device\n"),
			logged("proxy died: bad port\n"),
		},
		"stock heading in a test": {reported("opens", "Failure:"), reported("opens", "Failure:"), reported("closes", "Failure:")},
		"vague line in a test":    {reported("opens", "failed"), reported("opens", "failed"), reported("closes", "failed")},
		"status": {
			&run.Run{Status: "Sandbox 81 vanished", Files: run.FS(fstest.MapFS{})},
			&run.Run{Status: "Sandbox 7 vanished", Files: run.FS(fstest.MapFS{})},
			&run.Run{Status: "Sandbox 7 is busy", Files: run.FS(fstest.MapFS{})},
		},
	} {
		t.Run(name, func(t *testing.T) {
			draft, err := fromVerdict(t, judge(t, "", tt.first))
			if err != nil {
				t.Fatal(err)
			}
			if !explainedByDraft(t, draft, tt.first) || !explainedByDraft(t, draft, tt.again) || explainedByDraft(t, draft, tt.other) {
				t.Errorf("the draft is too wide or too narrow:\n%s", draft)
			}
			if judge(t, draft, tt.first).Retest {
				t.Errorf("the draft asks for a retest unasked:\n%s", draft)
			}
		})
	}
}

func TestFlakyTestIsRetestedAndNoOther(t *testing.T) {
	const name = `[sig-node] Pods "run" it's (a+b) {{x}} & more`
	draft, err := FromFlakyTest(t.Context(), "e2e", name)
	if err != nil {
		t.Fatal(err)
	}
	if !judge(t, draft, reported(name, "boom")).Retest || judge(t, draft, reported(name+" again", "boom")).Retest {
		t.Errorf("got:\n%s", draft)
	}
}

func TestVagueLineOnlyObserves(t *testing.T) {
	draft, err := fromLine(t, "", "##[error]Process completed with exit code 1.")
	if err != nil || !strings.Contains(draft, "observe: true") {
		t.Errorf("got %v:\n%s", err, draft)
	}
}

func TestNothingToDraftFrom(t *testing.T) {
	if _, err := fromVerdict(t, &verdict.Verdict{}); !errors.Is(err, ErrNoCause) {
		t.Errorf("no cause: %v", err)
	}
	if _, err := fromLine(t, "unit", "===== 42"); !errors.Is(err, ErrNoCause) {
		t.Errorf("no words: %v", err)
	}
}

// Whatever surrounds a telling phrase, there is a draft, and it is inert.
func FuzzFromVerdict(f *testing.F) {
	for _, rest := range []string{
		`it's "quoted" \d+ (a|b) {{x}} {{{y}}} # z`, "```\n/retest", "::set-output name=a::b", "##[add-mask]x", "ask@acme/team", "<!--> x -->", "a\tb\x00c\xff\u202e\u2028d",
		"; retrying in 5s", strings.Repeat("é ", 2000), strings.Repeat("1 ", 2000), "token=[masked]", "\x1b[31mred\x1b[0m",
	} {
		f.Add("job '1'\n", rest)
	}
	f.Fuzz(func(t *testing.T, job, rest string) {
		if strings.ContainsAny(rest, "\r\b") {
			t.Skip("the phrase is overwritten")
		}
		draft, err := fromLine(t, job, "the widget jammed "+rest)
		if err != nil || regexp.MustCompile(`##\[|@acme|<!--|-->`).MatchString(draft) || strings.ContainsFunc(draft, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("got %v:\n%s", err, draft)
		}
	})
}

func TestTrialRefusesADraftThatTakesOverOtherFailures(t *testing.T) {
	const footer = "error: see the guide for job 7 at the portal\n"
	own := judge(t, "", logged("starting\n"+footer))
	again := judge(t, "", logged("starting\n"+strings.Replace(footer, "7", "81", 1)))
	longer := judge(t, "", logged(strings.Replace(footer, "portal", "portal of the team", 1)))
	unrelated := judge(t, "", logged("error: the widget jammed\n"))
	compile := judge(t, "", logged("store/open.go:41:9: undefined: openFile\n"+footer))
	d, err := From(t.Context(), own, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := d.Tried([]*verdict.Verdict{own, again, longer, unrelated}); got.YAML == "" || len(got.Trial.Others) != 1 || got.Trial.TakesOver != 0 {
		t.Errorf("beside other wordings of its line: %+v", got.Trial)
	}
	if got := d.Tried([]*verdict.Verdict{own, compile, compile}); got.YAML != "" || got.Trial.TakesOver != 2 || !strings.Contains(got.Trial.Others[0].Cause, "compile") {
		t.Errorf("beside a compile error: %+v", got.Trial)
	}
}

func TestRuleForARollbackTestKeepsToRollbackJobs(t *testing.T) {
	const name = "[sig-network] routes stay up"
	draft, err := FromRollbackTest(t.Context(), name)
	if err != nil || !strings.Contains(draft, "owner: 'sig-network'") {
		t.Fatalf("got %v:\n%s", err, draft)
	}
	for job, want := range map[string]bool{"e2e-upgrade-rollback": true, "e2e-upgrade": false} {
		r := reported(name, "boom")
		if r.Job = job; explainedByDraft(t, draft, r) != want {
			t.Errorf("in %s it should explain: %t\n%s", job, want, draft)
		}
	}
}
