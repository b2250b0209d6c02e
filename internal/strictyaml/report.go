// Package strictyaml decodes YAML that people write by hand, and that strangers
// may send, into tagged structs. It reports every problem with its place and a
// remedy, bounds the work that a file can cause, and derives a JSON Schema from
// the same declarations. See Form for the tags.
package strictyaml

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// maxProblems ends the search in a file that is plainly something else.
	maxProblems = 500
	// maxQuoted is the most characters of a value that a message repeats.
	maxQuoted = 60
)

// A Position is a place in a file. Line and Column count characters from 1.
type Position struct {
	File         string
	Line, Column int
}

// A Problem is something wrong with a file.
type Problem struct {
	Position Position
	Warning  bool
	Message  string
}

// A report gathers one file's problems.
type report struct {
	file     string
	problems []Problem
	seen     map[Problem]bool // an alias repeats its anchor's problems
	errors   int              // repeats included
	stopped  bool
}

func (r *report) add(line, column int, warning bool, message string) {
	p := Problem{Position{r.file, max(line, 1), max(column, 1)}, warning, message}
	if !warning {
		r.errors++
	}
	if r.errors > maxProblems && !r.stopped {
		p.Message, r.stopped = "too many problems; mend those above and check again", true
		r.problems = append(r.problems, p)
	}
	if r.stopped || r.seen[p] || warning && len(r.problems) >= maxProblems {
		return
	}
	if r.seen == nil {
		r.seen = map[Problem]bool{}
	}
	r.seen[p] = true
	r.problems = append(r.problems, p)
}

// Quote returns a value as a message should show it: quoted, printable and short.
func Quote(s string) string {
	if len(s) > maxQuoted {
		end := maxQuoted
		for end > 0 && !utf8.RuneStart(s[end]) {
			end--
		}
		s = s[:end] + "…"
	}
	return `"` + strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(strings.TrimSuffix(strconv.Quote(s)[1:], `"`)) + `"`
}
