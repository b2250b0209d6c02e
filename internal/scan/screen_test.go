package scan

import (
	"regexp"
	"testing"
)

func TestScreenAgreesWithRegexp(t *testing.T) {
	texts := []string{"", "a", "at x.go:12", "\xff é…", "10:41:07 ok", "tab\there", "\x1b[0m\r", "K\u212a"}
	for _, pattern := range []string{``, `^$`, `\.go:\d+$`, `\bok\b`, `^ok`, `\S{0,3}…`, `(?i)kk`, `\x{fffd} `, `\r$`, `b\sh`} {
		mayMatch, re := NewScreen(pattern), regexp.MustCompile(pattern)
		for _, text := range texts {
			if got := mayMatch(text); got != re.MatchString(text) {
				t.Errorf("%q on %q: got %v", pattern, text, got)
			}
		}
	}
	if !NewScreen(`a\sb`)("a\nb") {
		t.Error("a match across lines was ruled out")
	}
}
