package outline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/citriage/ci-triage/internal/scan"
)

// maxNameLines is how many lines a test's name may run over.
const maxNameLines = 8

// nameIndent is the most that a test's message is indented beyond its announcement.
const nameIndent = 4

func indent(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

// fullName completes a name from the lines after the announcement: up to one
// that ends in until, or if there is no name at all, the next.
func (t *foundTest) fullName(until string) string {
	var parts []string
	if t.Name != "" {
		parts = append(parts, t.Name)
	}
	for _, l := range t.Output {
		// A suite's title may end as a name does, but what is nested in it is indented further.
		nested := until != "" && indent(body(l)) > indent(body(t.At))+nameIndent
		if n := len(parts); n == maxNameLines || n > 0 && strings.HasSuffix(parts[n-1], until) && !nested && l.Index > t.At.Index {
			break
		}
		if text := strings.TrimSpace(body(l)); l.Index > t.At.Index && text != "" {
			parts = append(parts, text)
		}
	}
	switch name := strings.Join(parts, " "); {
	case name == "":
		return strings.TrimSpace(body(t.At))
	case !strings.HasSuffix(name, until):
		return parts[0]
	default:
		return strings.TrimSuffix(name, ":")
	}
}

// mergeListed gives each line of a closing list to the test that it names,
// and makes a test of each line that names none.
func (f *testFinder) mergeListed(found, listed []*foundTest) []*foundTest {
	paired := map[*foundTest]bool{}
	for _, l := range listed {
		i := -1
		for _, same := range []func(t *foundTest) bool{
			func(t *foundTest) bool { return t.Name == l.Name && !paired[t] },
			func(t *foundTest) bool { return t.Name == l.Name },
			func(t *foundTest) bool { return SameName(t.Name, l.Name) && !paired[t] && t.At.Index > l.closed },
		} {
			if i < 0 {
				i = slices.IndexFunc(found, func(t *foundTest) bool { return f.inOneRun(t, l) && same(t) && MayShareSuite(t.Suite, l.Suite) })
			}
		}
		if i < 0 {
			paired[l] = true
			found = append(found, l)
			continue
		}
		t := found[i]
		paired[t], t.listedBy, t.Suite = true, l.format, cmp.Or(t.Suite, l.Suite)
		if len(l.Name) > len(t.Name) {
			t.Name = l.Name
		}
		at, there := slices.BinarySearchFunc(t.Output, l.At.Index, func(l scan.Line, index int) int { return cmp.Compare(l.Index, index) })
		if !there {
			t.Output = slices.Insert(t.Output, at, l.At)
		}
	}
	return found
}

// inOneRun reports whether a test and a line of a list come from one run. A runner
// inside the listing one has runs of its own.
func (f *testFinder) inOneRun(t, listed *foundTest) bool {
	return t.At.Index > listed.began && (f.runner(t.format) != f.runner(listed.format) || t.began == listed.began)
}

// mergeRetold joins a failure to the earlier telling of it in another of its
// runner's formats, as in a closing summary that repeats its output.
func (f *testFinder) mergeRetold(tests []*foundTest) (merged []*foundTest) {
	retold := map[*foundTest]bool{}
	for _, t := range tests {
		i := slices.IndexFunc(merged, func(first *foundTest) bool {
			return !retold[first] && first.format != t.format && f.runner(first.format) == f.runner(t.format) &&
				first.Name == t.Name && MayShareSuite(first.Suite, t.Suite) && first.At.Index < t.At.Index
		})
		if i < 0 {
			merged = append(merged, t)
			continue
		}
		first := merged[i]
		retold[first], first.Suite, first.Output = true, cmp.Or(first.Suite, t.Suite), append(first.Output, t.Output...)
	}
	return merged
}

// SameName reports whether two names could be one test's or step's. Tools
// qualify and punctuate a name differently from place to place, so it is enough
// that the words of one run unbroken through the other.
func SameName(a, b string) bool {
	if a == b {
		return a != ""
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	a, b = words(a), words(b)
	return a != " " && strings.Contains(b, a)
}

// MayShareSuite reports whether two tellings of a test could be of one suite.
// Either may not name it, or give only its end, or spell a file as a module.
func MayShareSuite(a, b string) bool {
	if a == "" || b == "" {
		return true
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	module := func(file string) string { return words(strings.TrimSuffix(file, ".py")) }
	inModule := strings.HasSuffix(a, ".py") || strings.HasSuffix(b, ".py") // the class follows the module's name
	return strings.HasSuffix(words(b), words(a)) || inModule && SameName(module(a), module(b))
}

// words returns a name's words, with a space before and after each.
func words(name string) string {
	var b strings.Builder
	b.WriteByte(' ')
	for w := range strings.FieldsFuncSeq(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		b.WriteString(w)
		b.WriteByte(' ')
	}
	return b.String()
}
