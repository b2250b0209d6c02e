package pattern

import (
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// A Table numbers the patterns that one scan looks for, each once. The zero
// value is ready. Once compiled it takes no new pattern, and is safe for
// concurrent use.
type Table struct {
	*scan.Matcher // nil until Compile

	ids     map[rules.Pattern]int
	sources []string
	regexps []Regexp
	timed   []int
}

// Add returns the number by which hits will name a pattern.
func (t *Table) Add(p rules.Pattern) int {
	if id, ok := t.ids[p]; ok {
		return id
	}
	if t.ids == nil {
		t.ids = map[rules.Pattern]int{}
	}
	t.ids[p] = len(t.sources)
	t.sources = append(t.sources, string(p))
	t.regexps = append(t.regexps, New(p))
	return t.ids[p]
}

// Time has the hits of a pattern carry their lines' times.
func (t *Table) Time(ids ...int) { t.timed = append(t.timed, ids...) }

// Len returns the number of patterns.
func (t *Table) Len() int { return len(t.sources) }

// Regexp returns the pattern with a number.
func (t *Table) Regexp(id int) Regexp { return t.regexps[id] }

// Compile makes the table ready to scan with.
func (t *Table) Compile() (err error) {
	if t.Matcher, err = scan.Compile(t.sources); err == nil && len(t.timed) > 0 {
		t.WithTimes(t.timed)
	}
	return err
}

// Tables are the two sets of patterns that a run is scanned with.
type Tables struct {
	Lines   Table // looked for in every line of every file that is read
	Outputs Table // looked for only in the output of failures
}
