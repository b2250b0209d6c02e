// Package signature separates what a log line says from what differs each time
// it is printed: times, ids, hosts, hashes and numbers.
package signature

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/citriage/ci-triage/internal/clip"
)

// maxLineBytes is how much of a line counts. What follows is mostly a dump of values.
const maxLineBytes = 500

// Fingerprint returns twelve hex digits that are equal for lines that differ
// only in their variable parts, or "" for a line that has nothing else.
// Fingerprints are stored, so a change here splits the groups in history.
func Fingerprint(line string) string { return Combine(line) }

// Combine is Fingerprint for several texts, such as a test's name and its message.
func Combine(texts ...string) string {
	constant := make([]string, len(texts))
	for i, text := range texts {
		constant[i] = strings.Join(Words(text), " ")
	}
	return Join(constant...)
}

// Join returns one fingerprint for several, or for texts that are taken as they are.
func Join(constant ...string) string {
	joined := strings.Join(constant, "\n")
	if strings.TrimSpace(joined) == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(joined))
	return hex.EncodeToString(sum[:6])
}

// Words returns the words of a line that are not variable, without punctuation.
func Words(line string) []string {
	var words []string
	for _, p := range split(line) {
		if p.pattern == "" {
			words = append(words, strings.FieldsFunc(p.text, func(r rune) bool { return !isWordRune(r) })...)
		}
	}
	return words
}

// Generalise returns a regular expression that matches the line, and the same
// message from another run. It is "" if the line has no constant word.
func Generalise(line string) string {
	var re strings.Builder
	for _, p := range split(line) {
		if p.pattern == "" {
			re.WriteString(literal(p.text))
		} else {
			re.WriteString(p.pattern)
		}
	}
	pattern := re.String()
	if endsInCode.MatchString(pattern) && len(line) <= maxLineBytes {
		return pattern + `\b`
	}
	return pattern
}

// endsInCode finds a pattern such as "exit code 1", which must not match 137.
var endsInCode = regexp.MustCompile(` \d{1,3}$`)

// Summarise returns the line with … in place of each variable part.
func Summarise(line string) string {
	var text strings.Builder
	for _, p := range split(line) {
		if p.pattern == "" {
			text.WriteString(p.text)
		} else {
			text.WriteString("…")
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// padding is blank space whose width depends on the values beside it.
var padding = regexp.MustCompile(`[ \t]{2,}|\t`)

// literal quotes text in a way that survives YAML, comments and terminals.
func literal(text string) string {
	quoted := padding.ReplaceAllLiteralString(regexp.QuoteMeta(text), `\s+`)
	quoted = strings.ReplaceAll(quoted, `##\[`, `#{2}\[`)
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == utf8.RuneError {
			return '.'
		}
		return r
	}, quoted)
}

// A part is a stretch of a line. It is constant if it has no pattern.
type part struct{ text, pattern string }

// split divides a line into parts, from its first constant word on: what comes
// before that is the logger's.
func split(line string) []part {
	line, _, _ = strings.Cut(strings.TrimSpace(line), "\n")
	if len(line) > maxLineBytes {
		end := strings.LastIndexAny(line[:maxLineBytes], " ,")
		if end < maxLineBytes/2 {
			end = maxLineBytes
		}
		line = clip.Bytes(line, end)
	}
	parts, next := []part{{text: line}}, []part(nil)
	for _, v := range variables() {
		for _, p := range parts {
			if p.pattern == "" {
				next = v.mark(next, p.text)
			} else {
				next = append(next, p)
			}
		}
		parts, next = next, parts[:0]
	}
	for i, p := range parts {
		if p.pattern == "" && strings.ContainsFunc(p.text, unicode.IsLetter) {
			if i > 0 {
				parts[i].text = strings.TrimLeft(p.text, " \t])|:,")
			}
			return parts[i:]
		}
	}
	return nil
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
