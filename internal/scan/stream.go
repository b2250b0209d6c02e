package scan

import "strings"

// Stream returns the stream of the hit's line, as SplitPrefix does.
func (h *Hit) Stream() string {
	size := prefixSize(h.Text)
	if size == 0 {
		return ""
	}
	stream, _ := SplitPrefix(string(h.Text[:min(len(h.Text), size+maxPrefixBytes)]))
	return stream
}

// WithinStream reports whether a stream is another, or is nested in it. All are
// within the unnamed one.
func WithinStream(inner, outer string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (outer == "" || rest == "" || rest[0] == ' ')
}
