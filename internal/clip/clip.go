// Package clip shortens text without splitting a character.
package clip

import "unicode/utf8"

// Bytes returns the longest start of text that has at most limit bytes.
func Bytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Ellipsis is Bytes, with "…" added if anything was left out.
func Ellipsis(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Bytes(text, limit) + "…"
}
