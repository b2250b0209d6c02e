package scan

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// keptHit is a Hit that outlives its visit.
type keptHit struct {
	Index, Number int
	Text          string
	Pattern       int
	BehindPrefix  bool
}

func hitsOf(t testing.TB, m *Matcher, s *splitter) (hits []keptHit) {
	t.Helper()
	next := 1
	_, err := m.scan(t.Context(), s, maxHelpers(), func(b *Block) error {
		if b.First != next || b.Last < b.First {
			t.Fatalf("block of lines %d to %d, want one from %d", b.First, b.Last, next)
		}
		next = b.Last + 1
		for _, h := range b.Hits {
			hits = append(hits, keptHit{h.Index, h.Number, string(h.Text), h.Pattern, h.BehindPrefix})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

// referenceHits cleans the whole input at once, and gives each segment and its body to regexp.
func referenceHits(patterns []*regexp.Regexp, input string) (hits []keptHit) {
	if !strings.Contains(input, "\n") {
		input = strings.ReplaceAll(input, "\r", "\n")
	}
	var p page
	p.clean([]byte(input))
	for i, l := range p.lines {
		for pattern, re := range patterns {
			for s := int(l.segment); s >= p.firstSegment(i); s-- {
				text := string(p.segment(s))
				if _, body := SplitPrefix(text); re.MatchString(text) || re.MatchString(body) {
					hits = append(hits, keptHit{i + 1, int(l.number), text, pattern, !re.MatchString(text)})
					break
				}
			}
		}
	}
	return hits
}

func checkAgainstRegexp(t testing.TB, sources []string, input string, size int) (hits int) {
	t.Helper()
	valid := slices.DeleteFunc(sources, func(source string) bool { _, err := regexp.Compile(source); return err != nil })
	m := mustCompile(t, valid...)
	m.sieveAfter = len(input) % 2 * 100 // so that short logs meet the sieves
	return checkMatcher(t, m, valid, input, size)
}

func checkMatcher(t testing.TB, m *Matcher, valid []string, input string, size int) (hits int) {
	t.Helper()
	var patterns []*regexp.Regexp
	for _, source := range valid {
		patterns = append(patterns, regexp.MustCompile(source))
	}
	got := hitsOf(t, m, &splitter{r: iotest.HalfReader(strings.NewReader(input)), size: size})
	want := referenceHits(patterns, input)
	if slices.Equal(got, want) {
		return len(want)
	}
	for _, h := range slices.Concat(got, want) {
		if slices.Contains(got, h) != slices.Contains(want, h) {
			t.Fatalf("%#q on %+v, chunks of %d: hit is %t, regexp disagrees", valid[h.Pattern], h, size, slices.Contains(got, h))
		}
	}
	t.Fatalf("hits are repeated or out of order:\n got %v\nwant %v", got, want)
	return 0
}

// Patterns and inputs draw on the same few words, so that they often meet.
var words = []string{
	"a", "b", "k", "s", "ab", "ok", "err", "FAIL", "error", "Error: ", "task", "timed out ", "connection refused",
	" ", "  ", ":", "1", "42", "-", "_", "*", "@", "`", "é", "É", "ß", "σ", "ς", "\u212a", "\u017f", "✗", "\t", "\uFFFD",
}

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func randomPattern(r *rand.Rand, depth int) string {
	var b strings.Builder
	for range 1 + r.IntN(3) {
		switch n := r.IntN(14); {
		case n < 7 || depth == 0 && n > 9:
			b.WriteString(regexp.QuoteMeta(pick(r, words...)))
		case n < 9:
			b.WriteString(pick(r, `.`, `\d`, `\s`, `\S`, `\w`, `[ab]`, `[^a]`, `[kK]`, `[a-f]`, `\pL`, `[é✗]`, `\n`, `(?s:.)`))
			b.WriteString(pick(r, "", "", "*", "+", "?", "{2}"))
		case n < 10:
			b.WriteString(pick(r, `^`, `$`, `\b`, `\B`, `(?m:^)`, `(?m:$)`, `\z`))
		default:
			b.WriteString(pick(r, "(", "(?:", "(?i:") + randomPattern(r, depth-1))
			for range r.IntN(3) {
				b.WriteString("|" + pick(r, randomPattern(r, depth-1), randomPattern(r, 0), "", "^", "$"))
			}
			b.WriteString(")" + pick(r, "", "", "", "?", "*", "+", "{2}", "{1,3}", "{0,2}", "{2,}", "{0}", "{13}"))
		}
	}
	return b.String()
}

func randomLog(r *rand.Rand) string {
	var b strings.Builder
	for range r.IntN(200) {
		if r.IntN(4) == 0 {
			prefix := prefixes[r.IntN(len(prefixes))][0]
			b.WriteString(pick(r, prefix, prefix, strings.TrimSpace(prefix)))
		}
		for range r.IntN(7) {
			word := pick(r, words...)
			b.WriteString(pick(r, word, word, word, word+word, strings.ToUpper(word), strings.NewReplacer("k", "\u212a", "s", "\u017f").Replace(word)))
			if r.IntN(12) == 0 {
				b.WriteString(pick(r, "\r", "\r\x1b[K", "\x1b[1m", "\x1b", "\xff", "\uFEFF", "\b", "\x00", "\n"+`{"level":"error","msg":"task\nok"}`+"\n"))
			}
		}
		b.WriteString(pick(r, "\n", "\n", "\r\n"))
	}
	return b.String() + pick(r, words...)
}

func TestHitsEqualRegexp(t *testing.T) {
	hits := 0
	for seed := range uint64(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			patterns := make([]string, 1+r.IntN(12))
			for i := range patterns {
				patterns[i] = pick(r, "", "", "(?i)", "^", "^", "^.*", ".*") + randomPattern(r, 2) + pick(r, "", "", "", "$", ".*", "(.*)$", "|"+randomPattern(r, 1))
			}
			hits += checkAgainstRegexp(t, patterns, randomLog(r), 1+r.IntN(1<<r.IntN(14)))
		})
	}
	if hits < 10_000 {
		t.Errorf("only %d hits: the generators no longer meet", hits)
	}
}

// Lines that share their starts, and part ways at every offset, meet the deadStarts.
func TestHitsEqualRegexpOnLinesThatStartAlike(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 7))
		start := []rune(pick(r, "[INFO] Running a.b.c: ok", "    ✗ é   task  timed out", "api-1  | 10:41:07 error"))
		var log strings.Builder
		for range 5000 {
			log.WriteString(string(start[:r.IntN(len(start))]) + pick(r, "", "a", "ok", "é", "✗", " ", "1") + pick(r, "\n", "a\n"))
		}
		patterns := []string{"^" + regexp.QuoteMeta(string(start[:r.IntN(len(start))])) + "(?:é|ok|$)", `^\S* +a`, `^a`}
		if checkAgainstRegexp(t, patterns, log.String(), 8<<10) == 0 {
			t.Errorf("seed %d: no hits", seed)
		}
	}
}

func TestMorePatternsThanOneDFAHolds(t *testing.T) {
	var patterns []string
	for n := range 2*maxFloatingGroup + 1 {
		patterns = append(patterns, fmt.Sprintf(`[^a]{%d}`, n), fmt.Sprintf(`^\S{%d}\b`, n))
	}
	checkAgainstRegexp(t, patterns, strings.Repeat("b", 200)+"\nba b\n\n", 50)
}

func TestHitsEqualRegexpWithoutRoomForStates(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 5))
		patterns := []string{randomPattern(r, 2), "^" + randomPattern(r, 2), randomPattern(r, 1) + "$"}
		m := mustCompile(t, patterns...)
		m.memory.bytes.Store(maxStateBytes - r.Int64N(10_000))
		checkMatcher(t, m, patterns, randomLog(r), 512)
	}
}

func FuzzHitsEqualRegexp(f *testing.F) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		log := randomLog(r)
		f.Add(randomPattern(r, 2)+"\n(?i)"+randomPattern(r, 1), log[:min(len(log), 200)], uint8(seed*9))
	}
	f.Fuzz(func(t *testing.T, patterns, input string, size uint8) {
		if len(patterns) > 200 || len(input) > 2000 {
			t.Skip("the reference is too slow")
		}
		checkAgainstRegexp(t, strings.Split(patterns, "\n"), input, 1+int(size))
	})
}
