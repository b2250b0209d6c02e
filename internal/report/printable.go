package report

import (
	"strings"
	"unicode"
)

// Printable makes a stranger's text safe as one line, or part of one, on a
// terminal or in an Actions log. Line breaks become spaces; other control
// characters but the tab, direction overrides and invalid UTF-8 become U+FFFD;
// and what the Actions runner would take for a command is broken up.
func Printable(text string) string {
	text = strings.Map(printableRune, text)
	// The runner looks for ##[ anywhere in a line, and for :: at its start.
	text = strings.ReplaceAll(text, "##[", "## [")
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		text = text[:len(text)-len(rest)] + ": " + rest[1:]
	}
	return text
}

func printableRune(r rune) rune {
	switch {
	case r == '\t':
		return r
	case r == '\n', r == '\r', unicode.In(r, unicode.Zl, unicode.Zp):
		return ' '
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	case unicode.Is(unicode.Cf, r):
		// Invisible characters could hide a command from the checks in Printable.
		return -1
	}
	return r
}
