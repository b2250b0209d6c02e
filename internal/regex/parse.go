// Package regex parses the regular expressions of rules.
package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// special are the bytes that mean something in a pattern, unless a backslash comes first.
const special = `\.+*?()|[]{}^$`

// Parse is syntax.Parse for the syntax of package regexp. It is many times quicker for
// a pattern that is only fixed text, as most rules' patterns are.
func Parse(pattern string) (*syntax.Regexp, error) {
	if text := fixedText(pattern); len(text) > 0 {
		return &syntax.Regexp{Op: syntax.OpLiteral, Flags: syntax.Perl, Rune: text}, nil
	}
	return syntax.Parse(pattern, syntax.Perl)
}

// fixedText returns the printable ASCII that a pattern spells, or nil if it may do more.
func fixedText(pattern string) []rune {
	text := make([]rune, 0, 128)
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		switch {
		case c == '\\' && i+1 < len(pattern) && strings.IndexByte(special, pattern[i+1]) >= 0:
			i++
		case c < ' ' || c > '~' || isSpecial[c]:
			return nil
		}
		text = append(text, rune(pattern[i]))
	}
	return slices.Clone(text)
}

var isSpecial = func() (table [128]bool) {
	for _, c := range special {
		table[c] = true
	}
	return table
}()
