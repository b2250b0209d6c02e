package scan

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

var vocabulary = strings.Fields(`the to of in for not is failed error warning waiting creating pulling test build
	cluster operator node pod image package module request connection timeout ready started finished version
	cache download registry permission resource container status deployment unexpected missing invalid`)

func phrase(r *rand.Rand, words int) string {
	parts := make([]string, words)
	for i := range parts {
		parts[i] = pick(r, vocabulary...)
	}
	return strings.Join(parts, " ")
}

// generatedLog returns 16 MB of lines in a format, which has a %s for the text.
func generatedLog(format string) string {
	r := rand.New(rand.NewPCG(1, 3))
	var b strings.Builder
	for b.Len() < 16<<20 {
		fmt.Fprintf(&b, format, fmt.Sprintf("I0405 %06d src/%s/%x.go:%d] %s id=%x",
			r.IntN(1e6), phrase(r, 1), r.Uint32(), r.IntN(900), phrase(r, 1+r.IntN(6)), r.Uint64()))
	}
	return b.String()
}

// generatedPatterns are made of the log's own words, which is hard on the filters.
func generatedPatterns(n int) []string {
	r := rand.New(rand.NewPCG(1, 4))
	patterns := make([]string, n)
	for i := range patterns {
		patterns[i] = fmt.Sprintf(pick(r, `%s: %s`, `^%s \d+ %s`, `(?i)%s.*%s$`, `(?:%s|%s) after \d+s`), phrase(r, 3), phrase(r, 2))
	}
	return patterns
}

func benchmarkScan(b *testing.B, patterns []string, size int, input string) {
	m := mustCompile(b, patterns...)
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := m.Scan(b.Context(), strings.NewReader(input), func(*Block) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPatterns(b *testing.B) {
	log := generatedLog("%s\n")
	for _, c := range []struct {
		name     string
		patterns []string
	}{
		{"none", nil},
		{"100", generatedPatterns(100)},
		{"1000", generatedPatterns(1000)},
		{"short", []string{`ok$`, `FAIL`, `E\d{3}`, `(?i)oom`}},
		{"no literal", []string{`[A-Z]{3}\w+[^ ]{40}`}},
		{"every line", []string{`id=`, `.`}},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkScan(b, c.patterns, len(log), log) })
	}
}

// Together these patterns have more states than any DFA could hold.
func BenchmarkWithoutLiterals(b *testing.B) {
	log := generatedLog("%s\n")[:1<<20]
	for _, n := range []int{1, 10, 100, 1000} {
		patterns := make([]string, n)
		for i := range patterns {
			patterns[i] = fmt.Sprintf(`[%c-z]\w+[^ %c]{%d}[^a-z]`, 'a'+i%13, 'A'+i%23, 20+i%29)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkScan(b, patterns, len(log), log) })
	}
}

func BenchmarkForms(b *testing.B) {
	plain := generatedLog("%s\n")
	for _, c := range []struct{ name, input string }{
		{"Actions", generatedLog("2031-04-05T06:07:08.1234567Z \x1b[36m%s\x1b[0m\r\n")},
		{"JSON", generatedLog(`{"log":"%s\n","stream":"stdout"}` + "\n")},
		{"gzip", gzipped(plain)},
		{"endless line", strings.ReplaceAll(plain, "\n", " ")},
		{"one test's output", plain[:2000]},
	} {
		size, err := io.Copy(io.Discard, Open(strings.NewReader(c.input), nil))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(c.name, func(b *testing.B) { benchmarkScan(b, generatedPatterns(100), int(size), c.input) })
	}
}

func BenchmarkCompile(b *testing.B) {
	patterns := generatedPatterns(1000)
	for b.Loop() {
		mustCompile(b, patterns...)
	}
}
