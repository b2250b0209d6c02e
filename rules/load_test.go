package rules

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func operator(text string) Source { return Source{Name: "operator.yaml", Text: []byte(text)} }

func repository(text string) Source {
	return Source{Name: "repository.yaml", Text: []byte(text), Repository: true}
}

func mustLoad(t testing.TB, sources ...Source) *Set {
	t.Helper()
	set, err := Load(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func rulesNamed(ids ...string) string {
	text := "rules:\n"
	for _, id := range ids {
		text += fmt.Sprintf("  - {id: %s, title: T, class: code, match: {contains: some text}}\n", id)
	}
	return text
}

func TestLayers(t *testing.T) {
	for _, tt := range []struct{ name, operator, repository, want string }{
		{"added", rulesNamed("a"), rulesNamed("b"), "operator.yaml a, repository.yaml b"},
		{"replaced", rulesNamed("a", "b"), rulesNamed("a"), "operator.yaml b, repository.yaml a"},
		{"disabled later", rulesNamed("a", "b"), "disable: a", "operator.yaml b"},
		{"disabled in its own file", "disable: a\n" + rulesNamed("a", "b"), "", "operator.yaml b"},
		{"written again after being disabled", "disable: a\n" + rulesNamed("a"), rulesNamed("a"), "repository.yaml a"},
	} {
		var got []string
		for _, r := range mustLoad(t, operator("packs: []\n"+tt.operator), repository(tt.repository)).Rules {
			got = append(got, r.Position.File+" "+r.ID)
		}
		if got := strings.Join(got, ", "); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}

func TestPacks(t *testing.T) {
	all := mustLoad(t)
	for _, tt := range []struct {
		operator, repository string
		want                 []string
	}{
		{"", "# nothing yet", packNames()},
		{"packs: []", "", nil},
		{"packs: [rollback, prow, prow]", "", []string{"prow", "rollback"}},
		{"packs: [prow]", "packs: [go]", []string{"go"}},
	} {
		set := mustLoad(t, operator(tt.operator), repository(tt.repository))
		var got []string
		for _, r := range set.Rules {
			got = append(got, r.Pack)
		}
		if got = slices.Compact(got); !slices.Equal(got, tt.want) {
			t.Errorf("%q, then %q: got packs %v, want %v", tt.operator, tt.repository, got, tt.want)
		}
		if len(set.Layout.Tests) == 0 {
			t.Errorf("%q: the built-in layout is missing", tt.operator)
		}
	}

	first := all.Rules[0].ID
	changed := mustLoad(t, operator("disable: "+first+"\nlayout: {versions: 'release (?P<version>[.0-9]+)'}"))
	if changed.Rules[0].ID == first || len(changed.Layout.Versions) != len(all.Layout.Versions)+1 {
		t.Errorf("a file could not disable %s and add to the layout", first)
	}
	if !reflect.DeepEqual(mustLoad(t), all) {
		t.Error("loading a file changed the built-in rules")
	}
}

func TestBudgets(t *testing.T) {
	const generous = "retest: {enabled: true, max_per_job: 9, max_per_commit: 20, delay: 1m}"
	for _, tt := range []struct {
		operator, repository string
		want                 RetestPolicy
		warned               bool
	}{
		{"", "", RetestPolicy{true, 2, 5, 10 * time.Minute}, false},
		{generous, "", RetestPolicy{true, 9, 20, time.Minute}, false},
		{generous, "retest: {max_per_job: 4}", RetestPolicy{true, 4, 20, time.Minute}, false},
		{"", generous, RetestPolicy{true, 2, 5, 10 * time.Minute}, true},
		{"", "retest: {enabled: false, max_per_job: 0, delay: 1h}", RetestPolicy{false, 0, 5, time.Hour}, false},
		{"retest: {enabled: false}", "retest: {enabled: true}", RetestPolicy{false, 2, 5, 10 * time.Minute}, true},
	} {
		set, problems := Check(today, operator(tt.operator), repository(tt.repository))
		if set.Policy.Retest != tt.want || (problems != nil) != tt.warned {
			t.Errorf("%q, then %q: got %+v and %v, want %+v", tt.operator, tt.repository, set.Policy.Retest, problems, tt.want)
		}
	}
}

func TestHistoryPolicy(t *testing.T) {
	for _, tt := range []struct {
		operator, repository    string
		learned, health, warned bool
		branches                string // of main, release-1 and release-1/fix, those that are retested
	}{
		{"", "", true, false, false, ""},
		{"", "{retest: {learned: no, branches: main}, health_issue: true}", false, true, false, "main"},
		{"retest: {learned: false, branches: [main]}", "retest: {learned: true, branches: ['release-*']}", false, false, true, "release-1"},
		{"{retest: {branches: ['**']}, health_issue: true}", "health_issue: false", true, false, false, "main release-1 release-1/fix"},
		{"retest: {branches: [main]}", "retest: {branches: []}", true, false, false, ""},
		{"", "retest: {branches: [refs/heads/main]}", true, false, false, "main"},
	} {
		set, problems := Check(today, operator(tt.operator), repository(tt.repository))
		p := set.Policy
		branches := slices.DeleteFunc([]string{"", "main", "release-1", "release-1/fix"}, func(b string) bool { return !p.RetestsBranch(b) })
		if p.LearnedRetests != tt.learned || p.HealthIssue != tt.health || (problems != nil) != tt.warned || strings.Join(branches, " ") != tt.branches {
			t.Errorf("%q, then %q: got %+v and %v", tt.operator, tt.repository, p, problems)
		}
	}
	for _, bad := range []string{"'release-['", "main, develop"} {
		if _, err := Load(repository("retest:\n  branches: " + bad)); err == nil || !strings.Contains(err.Error(), "branch") {
			t.Errorf("branches: %s: got %v", bad, err)
		}
	}
}

func TestJobPolicy(t *testing.T) {
	p := mustLoad(t, operator("{ignore_jobs: ^lint$, comment: never}"), repository("{ignore_jobs: docs, gates: ^verdict$, labels: no}")).Policy
	if p.Comment != CommentNever || p.Labels || !p.Ignores("lint") || !p.Ignores("build-docs") || p.Ignores("lint-go") {
		t.Errorf("got %+v", p)
	}
	for _, job := range []string{"verdict", "all-green", "alls-green", "All jobs passed", "CI / all_checks_pass", "ci-success", "Required checks", "conclusion"} {
		if !p.IsGate(job) {
			t.Errorf("%q is not taken for a gate", job)
		}
	}
	for _, job := range []string{"check", "ci", "all tests", "gateway", "install-green", "api-gate-e2e", "test (all-green)"} {
		if p.IsGate(job) {
			t.Errorf("%q is taken for a gate", job)
		}
	}
}

func TestRuleIsReadInFull(t *testing.T) {
	got := mustLoad(t, operator("packs: []\n"+`rules:
  - id: a
    title: Stuck on {{operator}}
    class: product
    issue: https://tracker.example/1
    see_also: https://tracker.example/2
    owner: node team
    advice: Wait.
    tags: [rollback]
    retest: true
    fallback: true
    whole_job: true
    symptoms: b
    observe: true
    fixed: 2020-05-01
    when: {job: upgrade, phase: [upgrade, rollback], versions: ">=4.1 <4.10", until: 2020-06-01}
    match:
      any:
        - {regex: 'stuck (?P<operator>\w+)', min_count: 3, files: x.log, archive: y.tar}
        - {sequence: [contains: b, contains: c], within: 5}
        - all: [output: d, test: e, step: f, not: {status: g}]
    examples:
      - {job: j, status: s, step: t, started: 2020-01-02T03:04:05+01:00, log: l, files: {b: B, a: A}}
`)).Rules[0]
	var erase func(*Condition)
	erase = func(c *Condition) {
		c.Position = Position{}
		for child := range c.children() {
			erase(child)
		}
	}
	erase(&got.Match)
	want := &Rule{
		ID: "a", Title: "Stuck on {{operator}}", Class: Product,
		Issue: "https://tracker.example/1", SeeAlso: []string{"https://tracker.example/2"},
		Owner: "node team", Advice: "Wait.", Tags: []string{"rollback"},
		Retest: true, Fallback: true, WholeJob: true, Symptoms: []string{"b"}, Observe: true,
		Fixed: Fix{Date: time.Date(2020, 5, 1, 0, 0, 0, 0, time.UTC)}, Fixes: []Fix{{Date: time.Date(2020, 5, 1, 0, 0, 0, 0, time.UTC)}},
		When: When{
			Job: "upgrade", Phases: []Phase{PhaseUpgrade, PhaseRollback},
			Versions: VersionRange{Version{4, 1}, Version{4, 10}}, Until: time.Date(2020, 6, 1, 0, 0, 0, 0, time.UTC),
		},
		Match: Condition{Any: []Condition{
			{Regex: `stuck (?P<operator>\w+)`, MinCount: 3, Files: []string{"x.log"}, Archive: "y.tar"},
			{Sequence: []Condition{{Contains: "b"}, {Contains: "c"}}, Within: 5},
			{All: []Condition{{Output: "d"}, {Test: "e"}, {Step: "f"}, {Not: &Condition{Status: "g"}}}},
		}},
		Examples: []Example{{
			Job: "j", Status: "s", Step: "t", Started: time.Date(2020, 1, 2, 2, 4, 5, 0, time.UTC), Log: "l",
			Files: []ExampleFile{{"b", "B"}, {"a", "A"}}, Matches: true, Position: Position{"operator.yaml", 24, 9},
		}},
		Position: Position{"operator.yaml", 3, 5},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestRetestFollowsTheClass(t *testing.T) {
	for class, want := range map[Class]bool{Code: false, Product: false, Flake: true, Infra: true} {
		set := mustLoad(t, operator(fmt.Sprintf("{packs: [], rules: {id: a, title: T, class: %s, match: {contains: x}}}", class)))
		if set.Rules[0].Retest != want {
			t.Errorf("%s: retest is %t", class, !want)
		}
	}
}

func TestLoadReportsEveryFileAndNoWarning(t *testing.T) {
	set, err := Load(operator("lables: true\ngates: sum #1"), repository("\ncomment: maybe"))
	var problems Problems
	if set != nil || !errors.As(err, &problems) || len(problems) != 2 ||
		problems[0].Position != (Position{"operator.yaml", 1, 1}) || problems[1].Position != (Position{"repository.yaml", 2, 10}) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLoad1000Rules(b *testing.B) {
	source := operator(manyRules(1000))
	for b.Loop() {
		mustLoad(b, source)
	}
}

func manyRules(n int) string {
	var text strings.Builder
	text.WriteString("packs: []\nrules:\n")
	for i := range n {
		fmt.Fprintf(&text, `  - id: r%[1]d
    title: Service %[1]d is down
    class: infra
    match:
      regex: '^error: (?:dial|read) tcp \S+:%[1]d: connection (?:refused|reset)'
    examples:
      - log: 'error: dial tcp db:%[1]d: connection refused'
      - {log: 'error: no such table', matches: false}
`, i)
	}
	return text.String()
}
