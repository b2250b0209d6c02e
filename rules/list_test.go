package rules

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func loadMatch(t testing.TB, condition string) Condition {
	t.Helper()
	return mustLoad(t, operator("packs: []\n"+withMatch(condition))).Rules[0].Match
}

func TestListIsOnePattern(t *testing.T) {
	for written, want := range map[string]Condition{
		`{regex: [a, 'b|c']}`:                     {Regex: "a|b|c"},
		`{regex: ['a']}`:                          {Regex: "a"},
		`{contains: [a.b, (c)]}`:                  {Regex: `a\.b|\(c\)`},
		`{output: ['(?i)a', b]}`:                  {Output: "(?:(?i)a)|b"},
		`{test: [a, b]}`:                          {Test: "a|b"},
		`{step: [a, 4.10]}`:                       {Step: "a|4.10"},
		`{status: [a, b]}`:                        {Status: "a|b"},
		`{regex: a, followed_by: b}`:              {Regex: "(?:a)(?:b)"},
		`{output: [a, b], followed_by: [c, 'd']}`: {Output: "(?:a|b)(?:c|d)"},
	} {
		got := loadMatch(t, written)
		texts := func(c Condition) [6]Pattern {
			return [6]Pattern{c.Regex, Pattern(c.Contains), c.Output, c.Test, c.Step, c.Status}
		}
		if texts(got) != texts(want) {
			t.Errorf("%s: got %q, want %q", written, texts(got), texts(want))
		}
	}
}

func TestListedItemsKeepTheirPlace(t *testing.T) {
	listed := loadMatch(t, "{contains: [\n  a.b,\n  c]}").Listed
	if len(listed) != 2 || listed[0].Contains != "a.b" || listed[1].Position != (Position{"operator.yaml", 4, 3}) {
		t.Errorf("got %+v", listed)
	}
}

func TestListMatchesWhatAnyItemDoes(t *testing.T) {
	patterns := []string{`(?i)a`, `b(?i)`, `(?i:b)c`, `^c`, `a$`, `\Qa|`, `\Q(\E`, `\\Q`, `ab|C`, `(?P<x>a)b`, `(?P<x>c)`, `\(\?i\)`, `(?U)a+`, `[|]`}
	property(t, func(rt *rapid.T) {
		items := rapid.SliceOfN(rapid.SampledFrom(patterns), 1, 4).Draw(rt, "items")
		list, err := json.Marshal(items)
		if err != nil {
			rt.Fatal(err)
		}
		joined := regexp.MustCompile(string(loadMatch(t, "{regex: "+string(list)+"}").Regex))
		for _, line := range []string{"a", "A", "B", "Bc", "BC", "c", "xc", "C", "ab", "a|", "|", "(", `\Q`, "(?i)", "x", ""} {
			want := slices.ContainsFunc(items, func(p string) bool { return regexp.MustCompile(p).MatchString(line) })
			if joined.MatchString(line) != want {
				rt.Fatalf("%v matches %q: %t", joined, line, !want)
			}
		}
	})
}
