package rules

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// The loader takes built-in patterns on trust, so each file is checked here as
// a user's would be.
func TestBuiltInFilesAreClean(t *testing.T) {
	packOf := map[string]string{}
	for _, name := range embeddedNames("*") {
		text, err := embedded.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		// A built-in rule for an old bug is meant to have expired, so the date is long ago.
		set, problems := Check(time.Time{}, Source{Name: "rules/" + name, Text: text})
		if len(problems) > 0 {
			t.Errorf("\n%v", problems)
		}
		if set == nil {
			continue
		}
		for _, r := range set.Rules {
			if r.Pack != "" {
				continue
			}
			if other, taken := packOf[r.ID]; taken || strings.HasPrefix(name, "layout/") {
				t.Errorf("%v: rule %s must be in exactly one pack (also in %q)", r.Position, r.ID, other)
			}
			packOf[r.ID] = name
			if !r.General {
				t.Errorf("%v: rule %s needs general: true, so that a copy of it behaves as it does", r.Position, r.ID)
			}
			for _, matches := range []bool{true, false} {
				if !slices.ContainsFunc(r.Examples, func(e Example) bool { return e.Matches == matches }) {
					t.Errorf("%v: rule %s needs an example with matches: %t", r.Position, r.ID, matches)
				}
			}
		}
	}
}

func TestLoadWithoutExamplesLeavesOutNothingElse(t *testing.T) {
	bare, err := LoadWithoutExamples()
	if err != nil {
		t.Fatal(err)
	}
	want := *mustLoad(t)
	want.Rules = slices.Clone(want.Rules)
	for i, whole := range want.Rules {
		r := *whole
		r.Examples, want.Rules[i] = nil, &r
		if i < len(bare.Rules) && !reflect.DeepEqual(*bare.Rules[i], r) {
			t.Errorf("%v: got  %+v\nwant %+v", r.Position, *bare.Rules[i], r)
		}
	}
	if !reflect.DeepEqual(*bare, want) {
		t.Error("the sets differ")
	}
}

func BenchmarkBuiltInFiles(b *testing.B) {
	for b.Loop() {
		newLibrary(withoutExamples).files(packNames())
	}
}
