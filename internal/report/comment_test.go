package report

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// failedRow composes a row whose run one finding explains. The last line of its log is the cause.
func failedRow(name string, f verdict.Finding, d retest.Decision, log ...string) Row {
	v := &verdict.Verdict{Job: name, Class: f.Class, Complete: true}
	for i, text := range log {
		v.Excerpt = append(v.Excerpt, run.Line{File: "build-log.txt", Number: 98 + i, Text: text, URL: fmt.Sprintf("https://ci.example/1#%d", 98+i)})
	}
	v.Cause = &v.Excerpt[len(log)-1]
	if f.Rule != "" {
		f.Role, f.Evidence = verdict.Cause, []run.Line{*v.Cause}
		v.Findings = []verdict.Finding{f}
	}
	job := &pull.Job{Name: name, URL: "https://ci.example/1", Standing: pull.Failing}
	job.SetVerdict(v)
	return Row{Job: job, Decision: d}
}

func commentOf(rows ...Row) Comment {
	return Comment{Head: "3f9c2ab41d", Prefix: "/triage", Policy: rules.RetestPolicy{MaxPerJob: 2, MaxPerCommit: 5}, Rows: rows}
}

var (
	noCause = retest.Decision{Reason: retest.NoCause}
	quota   = verdict.Finding{Rule: "gcp-quota", Title: "The shared GCP project is at a quota", Class: rules.Infra, Advice: "It clears as other jobs end."}
)

func TestCommentInTheReadme(t *testing.T) {
	unit := failedRow("unit", verdict.Finding{Rule: "go-compile", Title: "The Go code does not compile", Class: rules.Code, Tags: []string{verdict.TagCompile}},
		noCause, "go test ./...", "# example.test/store", "store/open.go:41:9: undefined: openFile")
	rollback := failedRow("e2e-aws-upgrade-rollback", verdict.Finding{
		Rule: "rollback-node-lost", Title: "The rollback is stuck on ingress-operator after a node stopped reporting", Class: rules.Product,
		Issue: "https://bugzilla.redhat.com/show_bug.cgi?id=1800319", Tags: []string{verdict.TagRollback},
	}, noCause, "Cluster did not complete aborted upgrade")
	rollback.Optional, rollback.Verdict.Rollback = true, &verdict.Rollback{Leg: verdict.LegDuring, Older: "4.2", Newer: "4.3"}
	gcp := failedRow("e2e-gcp", quota, retest.Decision{Reason: retest.NeedsPush, Blocker: "unit"}, "Error: Quota 'CPUS' exceeded.")
	gcp.History.OtherPulls = 4
	body := commentOf(gcp, rollback, unit).Render()
	golden(t, "testdata/comment.md", body)

	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(regexp.MustCompile(`\[([^]]+)]\(https://ci\.example[^)]*\)`).ReplaceAllString(body, "$1")) {
		if (line[0] == '|' || line[0] == '*') && !bytes.Contains(readme, []byte("> "+line)) {
			t.Errorf("the README's comment lacks %q", line)
		}
	}
}

func TestCommentWithEveryKindOfRow(t *testing.T) {
	retested := retest.Decision{Reason: retest.Done, Used: 1}
	mixed := failedRow("conformance", verdict.Finding{Rule: "bug", Title: "`kubelet` restarts", Class: rules.Product, Issue: "https://jira.example/browse/NODE-12", Advice: "Ask for an override."}, noCause, "restarted")
	mixed.Verdict.Failures = []verdict.Failure{{Name: "pods restart", Class: rules.Product, Rule: "bug"}, {Name: "volumes mount", Class: rules.Unknown}, {Name: "gather", Consequence: true}}
	mixed.Verdict.Rollback = &verdict.Rollback{Leg: verdict.LegUnknown}
	base := failedRow("unit", verdict.Finding{Rule: "go-test-failed", Title: "A Go test failed", Class: rules.Code}, noCause, "sum_test.go:12: got 3, want 4")
	base.Verdict.Failures = []verdict.Failure{{Name: "TestSum", Kind: verdict.FailedTest, Class: rules.Code, Rule: "go-test-failed"}}
	onMain := &verdict.OnBase{Branch: "main", Since: time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)}
	base.Verdict.Blame, base.Verdict.Failures[0].History = verdict.BlameElsewhere, &verdict.History{Base: onMain}
	odd := failedRow("docs", verdict.Finding{Class: rules.Unknown}, noCause, "a | b")
	odd.History.New, odd.Verdict.Complete, odd.Verdict.Notices = true, false, []string{"junit.xml is cut short"}
	marked := failedRow("windows", verdict.Finding{Class: rules.Unknown}, noCause, "access denied")
	marked.Mark = &pull.Mark{Class: rules.Flake, By: "maintainer", Issue: "https://github.example/acme/widgets/issues/5"}
	passed := failedRow("race", verdict.Finding{Class: rules.Unknown}, retest.Decision{}, "deadline exceeded")
	passed.Standing, passed.History.Flaky = pull.Passed, []FlakyTest{{TestID: verdict.TestID{Suite: "example.test/watch", Name: "TestWatch"}, Rule: "rules:\n  - id: flaky-watch\n"}}
	cluster := failedRow("serial", verdict.Finding{Rule: "e2e", Title: "A test of the cluster failed", Class: rules.Product}, noCause, "##[error]no route to the registry")
	cluster.Verdict.Failures = []verdict.Failure{{Name: "images are pulled", Kind: verdict.FailedTest, Class: rules.Product, Rule: "e2e", Message: "no route to the registry"}}
	c := commentOf(passed, cluster, failedRow("e2e (1)", quota, retested, "over quota"), failedRow("e2e (2)", quota, retested, "over quota"), mixed, base, odd, marked)
	c.PausedBy, c.Problems, c.Packed = "contributor", []string{".github/ci-triage.yaml:3:3: unknown key"}, "AAAA"
	c.Proposal = &pull.Proposal{File: ".github/ci-triage.yaml", Rules: 2, Examples: 1}
	golden(t, "testdata/comment-kinds.md", c.Render())
	if packed, ok := PackedState(strings.ReplaceAll(c.Render(), "\n", "\r\n")); !ok || packed != "AAAA" {
		t.Errorf("the state reads back as %q", packed)
	}
}

func TestEvidenceIsCutBeforeVerdicts(t *testing.T) {
	for jobs, wants := range map[int][]string{
		3:    {"line 0 of job 2"},
		12:   {"line 27 of job 11", "| [job 11]"},
		60:   {"Evidence: job 59", "| [job 59]"},
		130:  {"evidence does not fit", "| [job 129]"},
		2000: {"2,000 jobs need you", "more rows"},
	} {
		var rows []Row
		for job := range jobs {
			var log []string
			for line := range 30 {
				log = append(log, fmt.Sprintf("line %d of job %d %s", line, job, strings.Repeat("é", 3000)))
			}
			row := failedRow(fmt.Sprint("job ", job), verdict.Finding{Class: rules.Unknown}, noCause, log...)
			row.Verdict.Failures = []verdict.Failure{{Name: "TestA", Suite: log[0], Message: log[0]}, {Name: "TestA", Suite: log[1], Message: log[1]}}
			rows = append(rows, row)
		}
		body := commentOf(rows...).Render()
		for _, want := range wants {
			if len(body) > MaxComment || !strings.Contains(body, want) {
				t.Errorf("%d jobs: %d bytes, want %q in them", jobs, len(body), want)
			}
		}
	}
}

// everywhere renders each kind of comment with text in every place that a stranger can reach.
func everywhere(text string) []string {
	row := failedRow(text, verdict.Finding{Rule: text, Title: text, Advice: text, Owner: text, Class: rules.Product}, retest.Decision{Reason: retest.Entangled, Blocker: text}, text, text)
	odd := failedRow(text, verdict.Finding{Class: rules.Unknown}, noCause, text)
	odd.Verdict.Notices, odd.Verdict.Reason, odd.Verdict.Cause.File = []string{text}, text, text
	odd.Verdict.Failures = []verdict.Failure{{Name: text, Suite: text + "s", Kind: verdict.FailedTest}, {Name: text}}
	odd.Verdict.Rollback = &verdict.Rollback{Timeline: []verdict.Moment{{Event: verdict.FirstTrouble, Line: &run.Line{Text: text}}}}
	odd.Verdict.Cluster = &verdict.Cluster{Objects: []verdict.ObjectState{
		{Kind: "Pod", Namespace: text, Name: text, States: []string{"not ready"}, Message: text},
		{Kind: "ClusterOperator", Name: text, States: []string{verdict.OtherVersion}, Version: text},
	}}
	odd.History = History{Flaky: []FlakyTest{{TestID: verdict.TestID{Suite: text + "s", Name: text}}}}
	weighed := func(blame verdict.Blame, h verdict.History) Row {
		r := failedRow(text, verdict.Finding{Class: rules.Unknown}, noCause, text)
		r.Verdict.Blame, r.Verdict.Failures = blame, []verdict.Failure{{Name: text, History: &h}, {Name: text}}
		return r
	}
	const runURL = "https://ci.example/2" // the CI system's, and meant to be a link
	onBase, record := &verdict.OnBase{Branch: text, URL: runURL}, verdict.Record{Passed: 1, Examples: []verdict.Example{{URL: runURL, Branch: text}}}
	c := commentOf(row, odd, weighed(verdict.BlameElsewhere, verdict.History{Base: onBase}),
		weighed(verdict.BlameUnsure, verdict.History{Base: onBase, Evidence: verdict.SameTest, Record: record}))
	located := failedRow(text, verdict.Finding{Class: rules.Code}, noCause, "a.go:1: "+text)
	located.Actions, located.Verdict.Failures = &pull.ActionsRun{Only: []string{text}}, []verdict.Failure{
		{Name: "1" + text, Kind: verdict.FailedTest, Class: rules.Code, Location: verdict.Location{File: "a.go", Line: 1}},
		{Name: "2" + text, Kind: verdict.FailedTest, Class: rules.Code, Location: verdict.Location{File: text, Line: 2}, Message: text},
	}
	c.Rows, c.Source = append(c.Rows, located), Source{Repository: "https://github.example/a/b"}
	c.Problems, c.Proposal = []string{text}, &pull.Proposal{File: "rules.yaml", Errors: []string{text}}
	trace := verdict.RuleTrace{Rule: text, Why: text, Match: verdict.Trace{Condition: text, Note: text, Nearest: odd.Verdict.Cause}}
	return []string{
		c.Render(),
		Reply(1, []string{c.Explained(odd, &verdict.Explanation{Verdict: odd.Verdict, Files: []string{text}, Rules: []verdict.RuleTrace{trace}})}),
		Reply(1, []string{NoSuchJob([]*pull.Job{row.Job}), c.NotRetested(row.Job, row.Decision)}),
		Tracking{Job: text, Runs: []TrackedRun{{Build: text, Verdict: row.Verdict}, {Verdict: odd.Verdict}}}.Render(),
	}
}

var (
	tags      = regexp.MustCompile(`<[^>]*>`)
	codeParts = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	acts      = regexp.MustCompile(`(?m)^\s*/|\r|(^|[^\w])@\w|@acme/`)
	links     = regexp.MustCompile(`#\d|://|www\.`)
)

// shape returns the elements that Markdown renders to, but for code spans, and the text outside code.
func shape(t *rapid.T, markdown string) (elements, text string) {
	var out bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := gfm.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	outside := codeParts.ReplaceAllString(out.String(), "")
	elements = regexp.MustCompile(`tracking \w+|/blob/[^"]+`).ReplaceAllString(strings.Join(tags.FindAllString(outside, -1), ""), "")
	return elements, strings.NewReplacer("&#39;", "", "&#34;", "").Replace(tags.ReplaceAllString(outside, " "))
}

func TestStrangersTextStaysText(t *testing.T) {
	pieces := []string{
		"\n/lgtm", "\r/close", "\u2028/hold", "/retest", "\n", " ", "\t", "a", "`", "```", "~~~", "~~", "|", `\`, "*", "**", "_", "__", "$", "#1", "[x](y)", "![x](y)",
		"@acme/all", "@", "&#64;", "a@b.example", "<!-- test report -->", "<!--", "-->", "</details>", "</summary>", "<img src=x>", "https://evil.example", "www.evil.example", "\x1b[2J", "\u202e", "\u200b",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "") + "z"
		harmless := everywhere("z")
		for i, body := range everywhere(text) {
			want, _ := shape(t, harmless[i])
			got, prose := shape(t, body)
			if got != want || acts.MatchString(body) || links.MatchString(prose) || strings.Count(body, "<!--") != 1 {
				t.Fatalf("%q is more than text in:\n%s\n got %s\nwant %s", text, body, got, want)
			}
		}
	})
}

func TestOnlyWebAddressesBecomeLinks(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/x?q=a)b|c d": "[x](https://a.example/x?q=a%29b%7Cc%20d)",
		"javascript://a/%0Aalert(1)":    "x",
		"https://a.example/\n/lgtm":     "x",
		"":                              "x",
	} {
		if got := link("x", address); got != want {
			t.Errorf("link to %q: %q, want %q", address, got, want)
		}
	}
}

func TestCommentOnAMatrix(t *testing.T) {
	compile := verdict.Finding{Rule: "go-compile", Title: "The Go code does not compile", Class: rules.Code, Tags: []string{verdict.TagCompile}}
	assertion := verdict.Finding{Rule: "go-test-failed", Title: "A Go test failed", Class: rules.Code}
	var rows []Row
	for _, system := range []string{"ubuntu-latest", "macos-latest", "windows-latest"} {
		for version := 17; version < 27; version++ {
			leg, line := fmt.Sprintf("(%s, 1.%d)", system, version), "store/open.go:41:9: undefined: openFile"
			if system == "windows-latest" {
				line = strings.ReplaceAll(line, "/", `\`)
				test := failedRow("paths "+leg, assertion, noCause, `path_test.go:12: got "a\b", want "a/b"`)
				test.Actions = &pull.ActionsRun{Only: []string{"Windows", system}}
				for i, name := range []string{"TestJoin", "TestSplit", "TestClean", "TestBase", "TestDir"} {
					test.Verdict.Failures = append(test.Verdict.Failures, verdict.Failure{
						Name: name, Kind: verdict.FailedTest, Class: rules.Code, Rule: assertion.Rule, Location: verdict.Location{File: "path_test.go", Line: 12 + 10*i},
						Message: fmt.Sprintf(`path_test.go:%d: got "a\b", want "a/b"`, 12+10*i),
					})
				}
				rows = append(rows, test)
			}
			row := failedRow("test "+leg, compile, noCause, "# example.test/store", line)
			row.Verdict.Failures = []verdict.Failure{{Kind: verdict.FailedStep, Class: rules.Code, Rule: compile.Rule, Message: line, Location: verdict.Location{File: "store/open.go", Line: 41}}}
			rows = append(rows, row)
		}
	}
	c := commentOf(rows...)
	c.Source = Source{Repository: "https://github.example/acme/widgets", Commit: c.Head, Changed: verdict.ChangedFiles{Paths: []string{"paths/path_test.go"}}}
	golden(t, "testdata/comment-matrix.md", c.Render())
	golden(t, "testdata/comment-matrix.txt", Readable(c.Render()))
}
