package ruletest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/rules"
)

func TestSplit(t *testing.T) {
	for pattern, want := range map[string][]choice{
		`a|b(c|d)`:         {{"", `a`}, {"", `b(c|d)`}},
		`a\|b|[|(]|[]|]|c`: {{"", `a\|b`}, {"", `[|(]`}, {"", `[]|]`}, {"", `c`}},
		`[[:alpha:]|]|\\|`: {{"", `[[:alpha:]|]`}, {"", `\\`}},
		`\Q(|\E|\Qa|b`:     {{"", `\Q(|\E`}, {"", `\Qa|b`}},
		`a(?i)b|((?s)c)|d`: {{"", `a(?i)b`}, {"(?i)", `((?s)c)`}, {"(?i)", `d`}},
		``:                 nil,
	} {
		if got := split(pattern); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestUnexercisedPatterns(t *testing.T) {
	for _, tt := range []struct{ name, match, examples, want string }{
		{"all exercised", `{regex: [pump 1, pump 2]}`, `[log: pump 1, log: pump 2]`, ""},
		{"an item", `{contains: [pump 1, pump (2)]}`, `[log: pump 1, log: pump 2]`, `warning "pump (2)"`},
		{"part of an item", `{regex: [pump 1, pump 2|pump 3]}`, `[log: pump 1, log: pump 2]`, `warning "pump 3"`},
		{"part of a lone pattern", `{regex: '(?i)pump 1|pump 2|pump 3'}`, `[log: PUMP 2]`, `note "(?i)pump 1", note "pump 3"`},
		{"a branch", `{any: [contains: pump 1, contains: pump 2]}`, `[log: pump 1]`, `note "pump 2"`},
		{"an end", `{regex: pump 1.*, followed_by: [leaks, burns]}`, `[log: pump 1 leaks]`, `warning "burns"`},
		{"only by a counter-example", `{regex: [pump 1, pump 2]}`, `[log: pump 1, {log: pump 2, matches: false}]`, `warning "pump 2"`},
		{"under not", `{all: [regex: pump 1, not: {output: [drill, planned]}]}`, `[log: pump 1, {log: pump 1 drill, matches: false}]`, `warning "planned"`},
		{"under two nots", `{all: [regex: pump 1, not: {not: {regex: [wet, dry]}}]}`, `[log: pump 1 wet, {log: dry, matches: false}]`, `warning "dry"`},
		{"a cleaned line", `{regex: [^pump 1$, ^pump 2$]}`, `[log: "2024-01-02T03:04:05.0000000Z pump 1", log: "\e[31mpump 2\e[0m"]`, ""},
		{"a test's name", `{test: [^TestA$, ^TestB$]}`, `[log: '--- FAIL: TestA (0.00s)', log: TestB]`, `warning "^TestB$"`},
		{"status and step", `{any: [status: [lost, gone], step: [lint, vet]]}`, `[{status: lost, log: gone}, step: lint]`, `warning "gone", warning "vet"`},
		{"handed-down files", `{files: a.log, all: [regex: [pump 1, pump 2]]}`, `[{log: pump 2, files: {a.log: pump 1}}]`, `warning "pump 2"`},
		{"an alias", `{any: [status: &both [pump 1, pump 2, pump 3], regex: *both]}`, `[status: pump 1, log: pump 2]`, `warning "pump 3"`},
		{"no examples", `{regex: [pump 1, pump 2]}`, `[]`, `warning "a"`},
		{"no examples and no list", `{regex: pump 1|pump 2}`, `[]`, ""},
	} {
		text := fmt.Sprintf("{packs: [], rules: {id: a, title: T, class: code, match: %s, examples: %s}}", tt.match, tt.examples)
		_, problems, err := Check(t.Context(), time.Time{}, rules.Source{Text: []byte(text)})
		var got []string
		for _, p := range problems {
			quoted := strings.Split(p.Message, `"`)
			got = append(got, fmt.Sprintf(`%s "%s"`, strings.Split(p.String(), ": ")[1], quoted[len(quoted)-2]))
		}
		if got := strings.Join(got, ", "); err != nil || got != tt.want {
			t.Errorf("%s: got %s (%v), want %s\n%v", tt.name, got, err, tt.want, problems)
		}
	}
}

func TestUnexercisedPatternsAreBounded(t *testing.T) {
	rule := func(id, match string) string {
		return fmt.Sprintf("- {id: %s, title: T, class: code, match: %s, examples: {log: pump 1}}\n", id, match)
	}
	var choices []string
	for i := range 2 * maxUnexercised {
		choices = append(choices, fmt.Sprint("valve ", i))
	}
	text := "rules:\n" + rule("noted", "{regex: "+strings.Join(choices, "|")+"}") + rule("warned", "{regex: [pump 1, pump 2]}")
	_, problems, err := Check(t.Context(), time.Time{}, rules.Source{Text: []byte(text)})
	if err != nil || len(problems) != maxUnexercised || problems[len(problems)-1].Note {
		t.Errorf("got %d problems, %v; want the limit, with the warning among them", len(problems), err)
	}

	text = "rules:\n" + rule("many", "{regex: ["+strings.Repeat("pump 2, ", maxAlternatives+1)+"]}")
	_, problems, err = Check(t.Context(), time.Time{}, rules.Source{Text: []byte(text)})
	if err != nil || len(problems) != 1 || !strings.Contains(problems[0].Message, "not compared") {
		t.Errorf("got %.300v, %v", problems, err)
	}
}
