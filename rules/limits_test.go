package rules

import (
	"fmt"
	"strings"
	"testing"
)

func withMatch(condition string) string {
	return "rules: [{id: a, title: T, class: code, match: " + condition + "}]"
}

func nested(depth int) string {
	return withMatch(strings.Repeat("{all: [", depth-1) + "{contains: x}" + strings.Repeat("]}", depth-1))
}

// fill repeats a unit to nearly the size of the largest file.
func fill(unit string) string { return strings.Repeat(unit, (MaxFileBytes-100)/len(unit)) }

func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// hostileFiles are past a limit, or as costly as a file within them can be.
var hostileFiles = []struct {
	name, want string
	text       func() string
}{
	{"size", "limit of 4 MB", func() string { return "#" + strings.Repeat("x", MaxFileBytes) }},
	{"rules", "limit of 10000", func() string { return manyRules(10_001) }},
	{"conditions", "33 deep", func() string { return nested(33) }},
	{"conditions far deeper", "levels deep", func() string { return nested(10_000) }},
	{"brackets", "brackets", func() string { return fill("[") }},
	{"fewer brackets", "levels deep", func() string { return strings.Repeat("[", 200_000) }},
	{"dashes", "levels deep", func() string { return strings.Repeat("- ", 200_000) }},
	{"indentation", "levels deep", func() string {
		var text strings.Builder
		for i := range 2500 {
			text.WriteString(strings.Repeat(" ", i) + "a:\n")
		}
		return text.String()
	}},
	{"items", "list items", func() string { return "gates: [" + fill("a,") + "]" }},
	{"quotes", "in brackets", func() string { return "[" + fill(`""`) }},
	{"plain words", "in brackets", func() string { return "[" + fill("a #\n") }},
	{"closers", "not valid YAML", func() string { return "[" + fill("]") }},
	{"pairs", "in brackets", func() string { return "{" + strings.Repeat(`"a":b,`, 200_000) + "}" }},
	{"most keys", "too many problems", func() string { return "{" + strings.Repeat("a,", 149_000) + "}" }},
	{"most distinct keys", "too many problems", func() string { return numbered(299_000, "k%[1]x:\n") }},
	{"most conditions", "too many problems", func() string { return withMatch("{all: [" + strings.Repeat("a,", 149_000) + "]}") }},
	{"one mistake repeated", "too many problems", func() string { return withMatch("{all: [&a a," + strings.Repeat("*a,", 50_000) + "]}") }},
	{"documents", "second document", func() string { return strings.Repeat("---\n", 290_000) + "a\n---\nb" }},
	{"comments", "unknown key", func() string { return "a:\n" + fill("#\n") }},
	{"anchors", "too many problems", func() string { return numbered(200_000, "k%[1]x: &a%[2]x\n") }},
	{"aliases", "aliases expand", func() string { return "a0: &a0 [x, x]\n" + numbered(40, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n") }},
	{"merges", "aliases expand", func() string { return "a0: &a0 {x: y}\n" + numbered(40, "a%[2]d: &a%[2]d {<<: [*a%[1]d, *a%[1]d]}\n") }},
	{"aliased text", "aliases expand", func() string {
		return "gates: [&a " + strings.Repeat("x", 1<<20) + strings.Repeat(", *a", 1000) + "]"
	}},
	{"long pattern", "limit of 8192", func() string { return withMatch("{regex: " + fill("x") + "}") }},
	{"repeats", "patterns together", func() string { return "gates: [" + strings.Repeat("'x{1000}',", 10_000) + "]" }},
	{"short patterns", "patterns together", func() string { return "gates:\n" + strings.Repeat("- (ab|c)d\n", 299_000) }},
	{"alternatives", "patterns together", func() string { return "gates: [" + fill("'"+numbered(1000, "a%[1]d.|")+"',") + "]" }},
	{"listed patterns", "patterns together", func() string { return withMatch("{regex: [" + numbered(60_000, "a%[1]d,") + "]}") }},
	{"listed texts", "patterns together", func() string { return withMatch("{contains: [" + numbered(60_000, "a%[1]d,") + "]}") }},
	{"long item", "limit of 8192", func() string { return withMatch("{contains: [x, " + strings.Repeat("x", 9000) + "]}") }},
	{"items that nest when joined", "to be one condition", func() string {
		return withMatch("{regex: [x, '" + strings.Repeat("(", 999) + "y" + strings.Repeat(")", 999) + "']}")
	}},
	{"Unicode classes", "patterns together", func() string { return "gates: [" + fill(`'(?i)[`+strings.Repeat(`\pL`, 100)+`]',`) + "]" }},
	{"folded ranges", "patterns together", func() string { return "gates: [" + strings.Repeat(`'(?i)[B-\x{1e942}]',`, 10_000) + "]" }},
	{"captures", "unknown capture", func() string {
		return "rules: {id: a, class: code, title: '" + numbered(40_000, "{{x%[1]d}}") + "', match: {regex: '" + numbered(500, "(?P<n%[1]d>x)") + "'}}"
	}},
	{"escapes", "single quotes", func() string { return "gates:\n" + strings.Repeat(`- "\d"`+"\n", 20_000) }},
	{"control characters", "too many problems", func() string { return "a" + fill("a\x01\n") }},
}

func TestHostileFilesAreRefused(t *testing.T) {
	for _, tt := range hostileFiles {
		t.Run(tt.name, func(t *testing.T) {
			set, problems := Check(today, operator(tt.text()))
			if message := problems.Error(); set != nil || !strings.Contains(message, tt.want) || len(message) > 1<<20 {
				t.Errorf("want %q in under 1 MB, got %d bytes: %.500s", tt.want, len(message), message)
			}
		})
	}
}

func TestFilesAtTheLimitsLoad(t *testing.T) {
	mustLoad(t, operator(nested(32)))
	mustLoad(t, operator(withMatch("{regex: ["+numbered(5000, "pump %d is stuck at %d,")+"]}")))
	mustLoad(t, operator(`{"rules": [`+numbered(10_000, `{"id": "r%d", "title": "T", "class": "code", "match": {"contains": "x%d"}}, `)+"]}"))
	mustLoad(t, operator("#"+strings.Repeat("x", MaxFileBytes-1)))
	if set, problems := Check(today, operator(manyRules(10_000))); problems != nil || len(set.Rules) != 10_000 {
		t.Errorf("%.500v", problems)
	}
}

func BenchmarkHostileFiles(b *testing.B) {
	for _, tt := range hostileFiles {
		b.Run(tt.name, func(b *testing.B) {
			source := operator(tt.text())
			b.ReportAllocs()
			for b.Loop() {
				if set, _ := Check(today, source); set != nil {
					b.Fatal("the file loaded")
				}
			}
		})
	}
}
