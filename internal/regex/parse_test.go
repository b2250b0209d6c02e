package regex

import (
	"regexp/syntax"
	"testing"
)

func FuzzParseEqualsSyntax(f *testing.F) {
	for _, pattern := range []string{"", "a", "no space left", `exit \(1\)\.`, `a\\`, `a\`, `a\d`, `a\-b`, "a|b", "a{2}", "a]", "é", "\xff", "(a"} {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		got, gotErr := Parse(pattern)
		want, wantErr := syntax.Parse(pattern, syntax.Perl)
		if (gotErr == nil) != (wantErr == nil) || !got.Equal(want) {
			t.Errorf("%q: got %v, %v; want %v, %v", pattern, got, gotErr, want, wantErr)
		}
	})
}
