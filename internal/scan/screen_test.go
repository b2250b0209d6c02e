package scan

import (
	"regexp"
	"slices"
	"testing"
)

func TestScreenAgreesWithRegexp(t *testing.T) {
	patterns := []string{``, `^$`, `\.go:\d+$`, `\bok\b`, `^ok`, `\S{0,3}…`, `(?i)kk`, `\x{fffd} `, `\r$`, `b\sh`}
	for first := range patterns {
		for _, some := range [][]string{patterns[first : first+1], patterns[first:]} {
			screen := NewScreen(some...)
			for _, text := range []string{"", "a", "at x.go:12", "\xff é…", "10:41:07 ok", "tab\there", "\x1b[0m\r", "K\u212a"} {
				var want []int
				for i, pattern := range some {
					if regexp.MustCompile(pattern).MatchString(text) {
						want = append(want, i)
					}
				}
				if got := screen(text); !slices.Equal(got, want) {
					t.Errorf("%q on %q: got %v, want %v", some, text, got, want)
				}
			}
		}
	}
	if !slices.Contains(NewScreen(`x`, `a\sb`)("a\nb"), 1) {
		t.Error("a match across lines was ruled out")
	}
}
