package rules

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/citriage/ci-triage/internal/regex"
	"github.com/citriage/ci-triage/internal/strictyaml"
)

// Limits on patterns. A size is roughly the instructions of the compiled
// program, which is what a pattern costs in memory and time: x{500} has 500.
const (
	maxPatternBytes    = 8 << 10
	maxPatternSize     = 20_000
	maxFilePatternSize = 2_000_000
	minPatternSize     = 40 // what the smallest costs a matcher; it allows a file 50,000

	// These take long to parse, so they are charged to the file beforehand.
	unicodeClassSize = 2_000  // \pL is a table of hundreds of ranges
	foldedRangeSize  = 50_000 // (?i)[a-\x{1e900}] visits every character in the range
)

// lineText returns text that is to be compared with one line. A block scalar's
// closing line break is not part of it.
func lineText(v strictyaml.Value) string { return strings.TrimRight(v.Text(), "\n") }

// checkLineText reports whether a literal or a pattern could match a line.
func checkLineText(v strictyaml.Value) bool {
	v.WarnIfCut()
	switch text := lineText(v); {
	case text == "":
		v.Errorf("an empty pattern matches every line; give the text to look for")
	case len(text) > maxPatternBytes:
		v.Errorf("the pattern has %d bytes, past the limit of %d; shorten it, or list its alternatives, one a line", len(text), maxPatternBytes)
	case v.DoubleQuoted() && strings.ContainsAny(v.Text(), "\x00\a\b\v\f\r\x1b\u0085\u2028\u2029"):
		v.Errorf(`in double quotes YAML has turned an escape such as \b into a control character; put the value in single quotes`)
	case strings.Contains(text, "\n"):
		v.Errorf(`a pattern is applied to one line, and this one has a line break; give each line a condition under "sequence"`)
	default:
		return true
	}
	return false
}

// parsePattern returns "" for a pattern that it has reported.
func parsePattern(v strictyaml.Value) Pattern {
	text := lineText(v)
	if !checkLineText(v) || !v.Spend(parsingSize(text)) {
		return ""
	}
	re, err := regex.Parse(text)
	if err != nil {
		v.Errorf("bad regex: %s", explainRegexError(text, err))
		return ""
	}
	size := programSize(re)
	if size > maxPatternSize {
		v.Errorf("the pattern is too large once its repeats are written out (%d, past the limit of %d); use + or * in place of large counts", size, maxPatternSize)
		return ""
	}
	if !v.Spend(max(size, len(text), minPatternSize)) {
		return ""
	}
	return Pattern(text)
}

var foldFlag = regexp.MustCompile(`\(\?[msU]*i`)

func parsingSize(text string) int {
	size := unicodeClassSize * (strings.Count(text, `\p`) + strings.Count(text, `\P`))
	if !strings.Contains(text, "(?") || !foldFlag.MatchString(text) {
		return size
	}
	for _, end := range strings.Split(text, "-")[1:] {
		if strings.HasPrefix(end, `\x{`) || end != "" && end[0] >= utf8.RuneSelf {
			size += foldedRangeSize
		}
	}
	return size
}

func programSize(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += programSize(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return size
}

// explainRegexError gives the cause and the remedy, mostly for habits from Perl.
func explainRegexError(pattern string, err error) string {
	var e *syntax.Error
	if !errors.As(err, &e) {
		return err.Error()
	}
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(e.Expr, prefix) {
				return true
			}
		}
		return false
	}
	remedy := `put a backslash before a character that is meant literally, or use "contains" for plain text`
	switch {
	case starts("(?!", "(?<!") && e.Code != syntax.ErrMissingParen:
		return `Go has no negative look-ahead or look-behind; say it with "not", as in all: [{regex: wanted}, {not: {regex: unwanted}}]`
	case starts("(?=", "(?<=") && e.Code != syntax.ErrMissingParen:
		return `Go has no look-ahead or look-behind; match that text too, or give it a condition of its own under "all" (under "not" to rule it out)`
	case e.Code == syntax.ErrInvalidEscape && len(e.Expr) == 2 && strings.Contains("123456789k", e.Expr[1:]):
		remedy = "Go has no back-references, so repeat the group's pattern"
	case e.Code == syntax.ErrInvalidEscape && e.Expr == `\Z`:
		remedy = "use $ for the end of the line"
	case e.Code == syntax.ErrInvalidEscape:
		remedy = `write \\ for a backslash, or use "contains" for plain text`
	case starts("(?>"), e.Code == syntax.ErrInvalidRepeatOp && starts("*+", "?+"):
		remedy = "Go never backtracks, so use a plain group or repeat"
	case e.Code == syntax.ErrMissingRepeatArgument && strings.HasPrefix(pattern, "*"):
		remedy = "this is not a glob, and a pattern matches anywhere in the text, so drop the *"
	case e.Code == syntax.ErrInvalidRepeatSize:
		remedy = "counts go up to 1000, nested ones multiplied, so use + or *"
	case e.Code == syntax.ErrInvalidNamedCapture:
		remedy = "write (?P<name>...), with letters, digits and _ in the name"
	case e.Code == syntax.ErrLarge, e.Code == syntax.ErrNestingDepth:
		remedy = "simplify it"
	}
	return string(e.Code) + " in " + strictyaml.Quote(e.Expr) + "; " + remedy
}
