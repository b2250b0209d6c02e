package rules

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func FuzzCheck(f *testing.F) {
	for _, path := range glob(f, "testdata/*/*.yaml") {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, text []byte) { checkInvariants(t, text) })
}

// checkInvariants demands of any input that it is refused with a placed,
// printable reason, or else gives rules that others can rely on.
func checkInvariants(t interface{ Fatalf(string, ...any) }, text []byte) {
	set, problems := Check(today, Source{Name: "f.yaml", Text: text})
	if refused := slices.ContainsFunc(problems, func(p Problem) bool { return !p.Warning }); refused != (set == nil) {
		t.Fatalf("refused: %t, with problems %v", set == nil, problems)
	}
	for _, p := range problems {
		if p.Position.File != "f.yaml" || p.Position.Line < 1 || p.Position.Column < 1 || p.Message == "" || strings.Contains(p.Message+p.Snippet, "##[") ||
			strings.ContainsFunc(p.Message+strings.Replace(p.Snippet, "\n", "", 1), unicode.IsControl) {
			t.Fatalf("malformed problem %#v", p)
		}
	}
	if set == nil {
		return
	}
	var check func(*Condition)
	check = func(c *Condition) {
		kinds := 0
		for _, set := range []bool{c.pattern() != "", c.Contains != "", len(c.All) > 0, len(c.Any) > 0, len(c.Sequence) > 1, c.Not != nil} {
			if set {
				kinds++
			}
		}
		if _, err := regexp.Compile(string(c.pattern())); err != nil || kinds != 1 {
			t.Fatalf("loaded the condition %+v: %v", c, err)
		}
		for child := range c.children() {
			check(child)
		}
	}
	for _, r := range set.Rules {
		if r.Pack != "" {
			continue
		}
		if r.ID == "" || r.Title == "" || !slices.Contains([]Class{Code, Product, Flake, Infra}, r.Class) {
			t.Fatalf("loaded the rule %+v", r)
		}
		check(&r.Match)
	}
}

// property runs a check on the same inputs every time, unless given -rapid.seed.
func property(t *testing.T, check func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, check)
}

func TestDamagedFilesKeepTheInvariants(t *testing.T) {
	paths := glob(t, "testdata/forms/*.yaml")
	scraps := []string{"", "\t", "\n", " ", "- ", ": ", "'", `"`, `\`, "[", "}", "&a ", "*a", "<<: ", "#", "!", "~", "\x1b", "\xff", "not: ", "##["}
	property(t, func(rt *rapid.T) {
		text := readFile(t, rapid.SampledFrom(paths).Draw(rt, "file"))
		for range rapid.IntRange(1, 4).Draw(rt, "edits") {
			from := rapid.IntRange(0, len(text)).Draw(rt, "from")
			to := rapid.IntRange(from, min(from+20, len(text))).Draw(rt, "to")
			text = slices.Concat(text[:from], []byte(rapid.SampledFrom(scraps).Draw(rt, "scrap")), text[to:])
		}
		checkInvariants(rt, text)
	})
}

func TestAnyTextSurvivesAnySaving(t *testing.T) {
	ways := slices.Sorted(maps.Keys(savings))
	property(t, func(t *rapid.T) {
		want := rapid.StringOfN(rapid.RuneFrom([]rune(` '"\#:{[*&😀`), unicode.L, unicode.P), 1, 40, -1).Draw(t, "text")
		quoted, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		written := rapid.SampledFrom([]string{string(quoted), "'" + strings.ReplaceAll(want, "'", "''") + "'"}).Draw(t, "written")
		save := savings[rapid.SampledFrom(ways).Draw(t, "saving")]
		set, err := Load(Source{Text: save("packs: []\n" + withMatch("{contains: "+written+"}") + "\n")})
		if err != nil || set.Rules[0].Match.Contains != want {
			t.Fatalf("got %+v, %v", set, err)
		}
	})
}

func TestVersionBoundsCompareAsNumbers(t *testing.T) {
	signs := map[string][]int{"": {0}, "=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
	version := rapid.Custom(func(t *rapid.T) Version {
		return Version{rapid.IntRange(3, 4).Draw(t, "major"), rapid.SampledFrom([]int{0, 1, 2, 9, 10, 11, 20}).Draw(t, "minor")}
	})
	property(t, func(t *rapid.T) {
		op, bound, v := rapid.SampledFrom(slices.Sorted(maps.Keys(signs))).Draw(t, "op"), version.Draw(t, "bound"), version.Draw(t, "v")
		set, err := Load(operator(fmt.Sprintf("{packs: [], rules: {id: a, title: T, class: code, match: {contains: x}, when: {versions: '%s%v'}}}", op, bound)))
		if err != nil {
			t.Fatal(err)
		}
		if got := set.Rules[0].When.Versions.Contains(v); got != slices.Contains(signs[op], v.Compare(bound)) {
			t.Fatalf("%s%v contains %v: %t", op, bound, v, got)
		}
	})
}
