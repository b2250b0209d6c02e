package failure

import (
	"strings"
	"unicode"

	"github.com/citriage/ci-triage/internal/scan"
)

// repeats adds up what each tool in a step has said of failures. Several tools
// pass one failure on, but a tool that speaks twice has seen two.
type repeats struct {
	counts, exits map[speaker]int
	exitLines     map[speaker]bool
}

// A speaker is known by some words of its line.
type speaker struct{ stream, words string }

func newRepeats() repeats { return repeats{map[speaker]int{}, map[speaker]int{}, map[speaker]bool{}} }

// count adds a line's count of failed tests to those that were worded alike, and returns the sum.
func (r repeats) count(l scan.Line, failed int) int {
	stream, text := scan.SplitPrefix(l.Text)
	tool := speaker{stream, strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")}
	r.counts[tool] += failed
	return r.counts[tool]
}

// exit returns how many different failed exits a tool has told of, with this
// one. Only a tool that begins a line with its name, as make does, can be told.
func (r repeats) exit(l scan.Line) int {
	stream, text := scan.SplitPrefix(l.Text)
	name, _, _ := strings.Cut(text, ": ")
	switch {
	case strings.EqualFold(name, "error"): // any tool's
		name = text
	case strings.HasPrefix(name, "  "): // an item in one tool's list
		name = ""
	}
	if line := (speaker{stream, text}); !r.exitLines[line] {
		r.exitLines[line] = true
		r.exits[speaker{stream, name}]++
	}
	return r.exits[speaker{stream, name}]
}
