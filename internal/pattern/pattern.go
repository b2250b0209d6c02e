// Package pattern holds the regular expressions of rules and layouts: each by
// itself, and together in the tables that files are scanned with.
package pattern

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// MaxHeld is how much of a line is held until it is quoted. It is well above
// the size of a quote, so that a secret at the edge of one is masked whole.
const MaxHeld = 16 << 10

// A Regexp is a pattern that is compiled when first needed: most never are, and
// compiling them all would be most of a small log's time.
type Regexp func() *regexp.Regexp

// New prepares a pattern.
func New(p rules.Pattern) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(string(p)) })
}

// Match reports whether a name matches.
func (r Regexp) Match(name string) bool { return r().MatchString(name) }

// MatchLine reports whether a line matches, as a scan would.
func (r Regexp) MatchLine(line string) bool { return r.submatches(line) != nil }

// Capture is Groups.Text for the match in a line.
func (r Regexp) Capture(group, line string) string { return r.groups(group, line).Text(group) }

// Sum is Groups.Sum for the match in a line.
func (r Regexp) Sum(group, line string) int { return r.groups(group, line).Sum(group) }

// groups spares the match if the pattern lacks the group that is wanted.
func (r Regexp) groups(wanted, line string) Groups {
	if r().SubexpIndex(wanted) < 0 {
		return Groups{}
	}
	return Groups{r().SubexpNames(), r.submatches(line)}
}

// Groups are what the named groups of a pattern matched. Several may share a
// name, one in each alternative.
type Groups struct{ names, texts []string }

// Text returns the first text that a group of some name matched.
func (g Groups) Text(name string) string {
	for i, text := range g.texts {
		if text != "" && g.names[i] == name {
			return text
		}
	}
	return ""
}

// Sum adds up the numbers that the groups of one name matched.
func (g Groups) Sum(name string) (sum int) {
	for i, text := range g.texts {
		if text != "" && g.names[i] == name {
			n, _ := strconv.ParseUint(text, 10, 24) // a larger number gives the largest
			sum += int(n)
		}
	}
	return sum
}

// submatches prefers a line's body, so that no capture takes in its prefix.
func (r Regexp) submatches(line string) []string {
	_, body := scan.SplitPrefix(line)
	if found := r().FindStringSubmatch(body); found != nil || len(body) == len(line) {
		return found
	}
	return r().FindStringSubmatch(line)
}

// Narrow cuts a very long line down to its start and the part around a match.
func (r Regexp) Narrow(line []byte) []byte {
	if len(line) <= MaxHeld {
		return line
	}
	const quarter = MaxHeld / 4
	at := r().FindIndex(line)
	if at == nil || at[0] < 2*quarter {
		return line[:MaxHeld]
	}
	return slices.Concat(line[:quarter], []byte("…"), line[at[0]-quarter:min(len(line), at[0]+2*quarter)])
}

// A List matches what any of its patterns does.
type List []Regexp

// NewList prepares some patterns.
func NewList(patterns ...rules.Pattern) List {
	var list List
	for _, p := range patterns {
		list = append(list, New(p))
	}
	return list
}

// Match reports whether a name matches any of the patterns.
func (l List) Match(text string) bool {
	return slices.ContainsFunc(l, func(r Regexp) bool { return r.Match(text) })
}
