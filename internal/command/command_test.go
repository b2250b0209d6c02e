package command

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/rules"
)

func TestParse(t *testing.T) {
	retest := []Command{{Prefix: Short, Verb: Retest}}
	for body, want := range map[string][]Command{
		"/triage":                           {{Prefix: Short}},
		"/CI-Triage  \r\n":                  {{Prefix: Long}},
		"thanks\r\n/Triage RETEST\r\nbye":   retest,
		"old Mac\r/triage\tretest":          retest,
		"\ufeff/triage\u00a0retest":         retest,
		"/triage retest\n/triage retest":    retest,
		"```\nx\n```\n/triage retest":       retest,
		"```x``` is a span\n/triage retest": retest,
		"use `<!--` there\n/triage retest":  retest,
		"<!-- a --> b\n/triage retest":      retest,
		"/triage pause until Monday":        {{Prefix: Short, Verb: Pause}},
		"/triage explain `Test (a,  1.2)`":  {{Prefix: Short, Verb: Explain, Job: "Test (a, 1.2)"}},
		"/ci-triage mark test (a, b) Flake https://bugs.example/1": {
			{Prefix: Long, Verb: Mark, Job: "test (a, b)", Class: rules.Flake, Issue: "https://bugs.example/1"},
		},

		"> /triage retest":                   nil,
		" /triage retest":                    nil,
		"try /triage retest":                 nil,
		"/triage-retest":                     nil,
		"/triaged":                           nil,
		"/triage accepted":                   nil,
		"/triage needs-information":          nil,
		"```\n/triage retest\n```":           nil,
		"~~~sh\n```\n/triage retest":         nil,
		"````\n```\n/triage retest\n````":    nil,
		"```\n    ```\n/triage retest\n```":  nil,
		"- ```\n/triage retest\n```":         nil,
		"<!--\n/triage retest\n-->":          nil,
		"<PRE>\n/triage retest\n</PRE>":      nil,
		"<!-- a --><!--\n/triage retest -->": nil,
	} {
		if got := Parse(body); !slices.Equal(got, want) {
			t.Errorf("Parse(%q) = %+v, want %+v", body, got, want)
		}
	}
}

func TestMistakesSayWhatWouldWork(t *testing.T) {
	for body, want := range map[string]string{
		"/triage retset":                          "`/triage retest`",
		"/ci-triage explian":                      "`/ci-triage explain`",
		"/triage rerun":                           "`/triage retest`",
		"/ci-triage dance":                        "`/ci-triage help`",
		"/triage mark":                            "mark JOB CLASS",
		"/triage mark flake":                      "mark JOB CLASS",
		"/triage mark unit fine":                  "mark JOB CLASS",
		"/triage mark unit flake javascript://x/": "mark JOB CLASS",
	} {
		if got := Parse(body); len(got) != 1 || !strings.Contains(got[0].Mistake, want) {
			t.Errorf("Parse(%q) = %+v, want a mistake with %q", body, got, want)
		}
	}
}

// checkInvariants holds for any comment.
func checkInvariants(t *testing.T, body string) {
	commands := Parse(body)
	if len(commands) > maxPerComment {
		t.Fatalf("%d commands in %q", len(commands), body)
	}
	for _, c := range commands {
		if c.Mistake == "" && c.Entry().Does == "" || strings.ContainsAny(c.Job+c.Issue, "\r\n") {
			t.Fatalf("Parse(%q) gives %+v", body, c)
		}
	}
	unix := lineEnds.Replace(body)
	if windows := Parse(strings.ReplaceAll(unix, "\n", "\r\n")); !slices.Equal(windows, commands) {
		t.Fatalf("%q: %+v, but %+v with CRLF", body, commands, windows)
	}
	if got := Parse("> " + strings.ReplaceAll(unix, "\n", "\n> ")); got != nil {
		t.Fatalf("%q quoted gives %+v", body, got)
	}
	if got := Parse(strings.Repeat("`", len(body)+3) + "\n" + body); got != nil {
		t.Fatalf("%q fenced gives %+v", body, got)
	}
}

func TestInvariantsOnRandomComments(t *testing.T) {
	pieces := []string{"\n/triage", "\n/ci-triage", " mark", " retest", " flake", " job", " https://a.example/", "\r", "\n", "```", "~~~", "<!--", "-->", "<pre>", "`", "> "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var body strings.Builder
		for range random.IntN(16) {
			body.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkInvariants(t, body.String())
	}
}

func FuzzParse(f *testing.F) {
	f.Add("/triage mark a b flake https://bugs.example/1\r\n```\n/ci-triage\n```\n<!--\n/triage x\n-->")
	f.Fuzz(checkInvariants)
}
