package triage

import (
	"regexp"
	"slices"
	"sync"

	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// An expression is a pattern that is compiled when first needed: most never
// are, and compiling them all would be most of a small log's time.
type expression func() *regexp.Regexp

func newExpression(p rules.Pattern) expression {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(string(p)) })
}

// expressions match what any of them does.
type expressions []expression

func newExpressions(patterns ...rules.Pattern) expressions {
	var all expressions
	for _, p := range patterns {
		all = append(all, newExpression(p))
	}
	return all
}

func (all expressions) match(text string) bool {
	return slices.ContainsFunc(all, func(e expression) bool { return e().MatchString(text) })
}

// capture returns what a named group matches in text. Several groups may share
// a name, one in each alternative.
func (e expression) capture(group, text string) string {
	re := e()
	if re.SubexpIndex(group) < 0 {
		return ""
	}
	for i, found := range re.FindStringSubmatch(text) {
		if found != "" && re.SubexpNames()[i] == group {
			return found
		}
	}
	return ""
}

// A patternTable numbers the patterns that one scan looks for, each once.
type patternTable struct {
	ids         map[rules.Pattern]int
	sources     []string
	expressions []expression
	matcher     *scan.Matcher
}

// Add returns a pattern's number.
func (t *patternTable) Add(p rules.Pattern) int {
	if id, ok := t.ids[p]; ok {
		return id
	}
	if t.ids == nil {
		t.ids = map[rules.Pattern]int{}
	}
	t.ids[p] = len(t.sources)
	t.sources = append(t.sources, string(p))
	t.expressions = append(t.expressions, newExpression(p))
	return t.ids[p]
}

// Capture returns what a named group of a pattern matches in a line.
func (t *patternTable) Capture(pattern int, group, line string) string {
	return t.expressions[pattern].capture(group, line)
}

func (t *patternTable) compile() (err error) {
	t.matcher, err = scan.Compile(t.sources)
	return err
}
