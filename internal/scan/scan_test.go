package scan

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/citriage/ci-triage/internal/run"
)

func mustCompile(t testing.TB, patterns ...string) *Matcher {
	t.Helper()
	m, err := Compile(patterns)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func gzipped(text string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = io.WriteString(z, text) // a Buffer cannot fail
	_ = z.Close()
	return b.String()
}

func zstdPacked(t *testing.T, text string) string {
	z, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(z.EncodeAll([]byte(text), nil))
}

// scanAll returns every hit as "number:text".
func scanAll(t *testing.T, m *Matcher, r io.Reader) (hits []string, result Result) {
	t.Helper()
	result, err := m.Scan(t.Context(), r, func(b *Block) error {
		for _, h := range b.Hits {
			hits = append(hits, fmt.Sprintf("%d:%s", h.Number, h.Text))
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	return hits, result
}

func TestEveryFormOfALogGivesTheSameHits(t *testing.T) {
	m := mustCompile(t, `^error: .*é$`)
	for _, filler := range []int{0, 200_000} {
		log := "start\n" + strings.Repeat("working\n", filler) + "error: café\n\nend\n"
		utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
			text, _ := unicode.UTF16(order, bom).NewEncoder().String(log)
			return text
		}
		for name, form := range map[string]string{
			"plain":            log,
			"no last line end": strings.TrimSuffix(log, "\n"),
			"CRLF":             strings.ReplaceAll(log, "\n", "\r\n"),
			"CR":               strings.ReplaceAll(log, "\n", "\r"),
			"progress":         strings.ReplaceAll(log, "error", "1%\r2%\rerror"),
			"marks":            strings.ReplaceAll(log, "error", "\uFEFFerror"),
			"long line":        strings.Repeat("x", 200_000) + log,
			"starts in UTF-16": strings.Repeat("w\x00s\x00l\x00", 2000) + log,
			"zstd":             zstdPacked(t, log),
			"zstd in gzip":     gzipped(zstdPacked(t, log)),
			"gzip":             gzipped(log),
			"gzip twice":       gzipped(gzipped(log)),
			"gzip in parts":    gzipped(log[:9]) + gzipped(log[9:]),
			"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM),
			"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
			"UTF-16 in gzip":   gzipped(utf16(unicode.BigEndian, unicode.UseBOM)),
		} {
			hits, result := scanAll(t, m, strings.NewReader(form))
			if want := []string{fmt.Sprint(filler+2, ":error: café")}; !slices.Equal(hits, want) || result.Lines != filler+4 || result.Cut != nil {
				t.Errorf("%s: got %q and %+v, want %q", name, hits, result, want)
			}
		}
	}
}

func TestInputThatIsCut(t *testing.T) {
	const log = "error: a\nerror: b\n"
	both := []string{"1:error: a", "2:error: b"}
	const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xfd\x1d\x75\x70\x00\x00\x04\x59\x80\x00\x10\x40\x00\x00\x10\x32\x00\x90\x00\x20\x00\x21\x28\x32\x68\x43\x02\x12\x44\x18\xcc\x21\x64\x3c\x5d\xc9\x14\xe1\x42\x43\xf4\x75\xd5\xc0"
	long := strings.Repeat("x", MaxLineBytes)
	packed := gzipped(log)
	nearlySpent := new(Budget)
	nearlySpent.spent.Store(run.MaxRunBytes - 9)
	text := strings.NewReader
	for _, c := range []struct {
		name string
		r    io.Reader
		hits []string
		cut  string
	}{
		{"empty", text(""), nil, ""},
		{"longest line", text(long + "\nerror: b"), both[1:], ""},
		{"long line", text(long + long + "\nerror: b"), both[1:], ""},
		{"endless line", text(long + long + long), nil, ""},
		{"bzip2", text(bzipped), both, ""},
		{"short bzip2", text(bzipped[:20]), nil, "bzip2 data ends early"},
		{"text like bzip2", text("BZh9\nerror: b"), both[1:], ""},
		{"short zstd", text(zstdPacked(t, log)[:12]), nil, "zstd data ends early"},
		{"zstd with a 1 GB window", text("\x28\xb5\x2f\xfd\x00\xa0\x09\x00\x00a"), nil, "window size"},
		{"xz", text("\xfd7zXZ\x00\n" + log), nil, "in xz format"},
		{"lz4 in gzip", text(gzipped("\x04\x22\x4d\x18\n" + log)), nil, "in lz4 format"},
		{"zip", text(zipped(t, 0, entry{"a.log", log})), nil, "in zip format"},
		{"endless progress", text("error: a\n" + strings.Repeat("50%\r", MaxLineBytes/2) + "error: b\n"), both, ""},
		{"endless progress first", text(strings.Repeat("50%\r", MaxLineBytes/2+9) + log), both, ""},
		{"short gzip", text(packed[:len(packed)-4]), both, "ends early"},
		{"gzip header alone", text(packed[:5]), nil, "ends early"},
		{"wrong checksum", text(packed[:len(packed)-8] + "12345678"), both, "checksum"},
		{"gzip without end", text(gzipped(gzipped(gzipped(packed)))), nil, "times over"},
		{"failed read", io.MultiReader(text(log), iotest.ErrReader(errors.New("reset"))), both, "reset"},
		{"file limit", &limited{r: text(log), left: 9}, both[:1], "4 GB"},
		{"run limit", Open(text(packed), nearlySpent), both[:1], "8 GB"},
	} {
		hits, result := scanAll(t, mustCompile(t, "error"), c.r)
		if !slices.Equal(hits, c.hits) || (result.Cut == nil) != (c.cut == "") || !strings.Contains(fmt.Sprint(result.Cut), c.cut) {
			t.Errorf("%s: got %.40q, cut by %v; want %q, cut by %q", c.name, hits, result.Cut, c.hits, c.cut)
		}
	}
}

func TestAllOfALongLineIsMatched(t *testing.T) {
	patterns := []string{`^a`, `x`, `error: one`, `z$`, `^more$`, `^x`, `x$`, `\bx`, `x\b`, `^[^a]{9}`}
	m := mustCompile(t, patterns...)
	const secondCut = MaxLineBytes + chunkBytes - overlapBytes
	for _, at := range []int{9, MaxLineBytes - 99, MaxLineBytes - 4, secondCut - 4, 2 * MaxLineBytes} {
		for _, end := range []string{"\n", "\r\n"} {
			log := "a" + strings.Repeat("x", at) + "error: one" + strings.Repeat("x", 2*MaxLineBytes-at) + "z" + end + "more" + end
			var got []string
			for _, h := range hitsOf(t, m, &splitter{r: strings.NewReader(log), size: chunkBytes}) {
				got = append(got, fmt.Sprintf("%d%s", h.Number, patterns[h.Pattern]))
			}
			if want := []string{"1^a", "1x", "1error: one", "1z$", "2^more$"}; !slices.Equal(got, want) {
				t.Errorf("with the error at %d: got %q, want %q", at, got, want)
			}
		}
	}
}

func TestHitsHeldAreBounded(t *testing.T) {
	const lines = 200_000
	m := mustCompile(t, ``, `a`, `^a$`)
	hits := 0
	_, err := m.ScanString(t.Context(), strings.Repeat("a\n", lines), func(b *Block) error {
		if len(b.Hits) > maxHits+3*batchLines {
			t.Errorf("a block has %d hits", len(b.Hits))
		}
		for _, h := range b.Hits {
			if h.Number != hits/3+1 || h.Pattern != hits%3 {
				return fmt.Errorf("hit %d is %+v", hits, h)
			}
			hits++
		}
		return nil
	})
	if err != nil || hits != 3*lines {
		t.Errorf("%d hits, error %v", hits, err)
	}
}

// The pattern has more states than fit, and all are dropped once while in use.
func TestConcurrentScansOutgrowTheirStates(t *testing.T) {
	m := mustCompile(t, `a[ab]{18}c`)
	m.memory.simulated.Store(maxSimulatedBytes - 30_000)
	var scans sync.WaitGroup
	for seed := range uint64(4) {
		scans.Go(func() {
			r := rand.New(rand.NewPCG(seed, 2))
			var log strings.Builder
			want := 0
			for range 500 {
				line := fmt.Sprintf("%064bc\n", r.Uint64())
				want += int(line[64-19] - '0')
				log.WriteString(strings.NewReplacer("1", "a", "0", "b").Replace(line))
			}
			if hits, _ := scanAll(t, m, strings.NewReader(log.String())); len(hits) != want {
				t.Errorf("%d hits, want %d", len(hits), want)
			}
		})
	}
	scans.Wait()
	if table := slices.Concat(m.filtered, m.groups)[0]().table.Load(); table != nil && len(table.rows) > 7_000 {
		t.Errorf("%d states are kept", len(table.rows))
	}
}

// repeating is an endless log, which panics after so many reads.
type repeating struct{ reads int }

func (r *repeating) Read(p []byte) (int, error) {
	if r.reads--; r.reads == 0 {
		panic("broken reader")
	}
	return copy(p, strings.Repeat("line\n", 10_000)), nil
}

func TestStoppingEarly(t *testing.T) {
	m := mustCompile(t, "nothing")
	enough := errors.New("enough")
	after := func(blocks int, stop func() error) func(*Block) error {
		return func(*Block) error {
			if blocks--; blocks == 0 {
				return stop()
			}
			return nil
		}
	}
	if _, err := m.Scan(t.Context(), &repeating{}, after(3, func() error { return enough })); !errors.Is(err, enough) {
		t.Errorf("after visit failed: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := m.Scan(ctx, &repeating{}, after(3, func() error { cancel(); return nil })); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	defer func() {
		if crash := recover(); crash != "broken reader" || len(spareChunks) > 0 {
			t.Errorf("recovered %v, with %d chunks still out", crash, len(spareChunks))
		}
	}()
	_, _ = m.Scan(t.Context(), &repeating{reads: 20}, after(0, nil))
}

func TestWindow(t *testing.T) {
	const lines = 100_000
	var log strings.Builder
	padding := strings.Repeat(".", 80)
	for i := 1; i <= lines; i++ {
		fmt.Fprintf(&log, "wait\r\x1b[K%s%d\n", padding, i)
	}
	var w Window
	everyLine := mustCompile(t, slices.Repeat([]string{"wait"}, 8)...) // several blocks to a page
	if _, err := everyLine.ScanString(t.Context(), log.String(), func(b *Block) error { w.Add(b); return nil }); err != nil {
		t.Fatal(err)
	}
	held := w.Lines(-5, lines+5)
	if len(held) < 25_000 || len(held) > 40_000 {
		t.Fatalf("%d lines are held", len(held))
	}
	for i, l := range held {
		n := lines - len(held) + 1 + i
		if want := (Line{n, n, fmt.Sprint(padding, n), []string{"wait"}}); !reflect.DeepEqual(l, want) {
			t.Fatalf("got %v, want %v", l, want)
		}
	}
	if got := w.Lines(lines-1, lines-1); len(got) != 1 || got[0].Index != lines-1 {
		t.Errorf("asked for one line, got %v", got)
	}
}

func TestWindowsOfOneScanShareItsPages(t *testing.T) {
	const lines = 100_000
	text := func(n int) string { return fmt.Sprintf("%080d", n) }
	var log strings.Builder
	for n := 1; n <= lines; n++ {
		log.WriteString(text(n) + "\n")
	}
	var all, first Window
	_, err := mustCompile(t, "x").Scan(t.Context(), strings.NewReader(log.String()), func(b *Block) error {
		if all.Add(b); b.First < 10_000 {
			first.Add(b)
		}
		return nil
	})
	held := slices.Concat(first.Lines(1, lines), all.Lines(1, lines))
	if err != nil || len(held) < 40_000 {
		t.Fatalf("%d lines are held, error %v", len(held), err)
	}
	for _, l := range held {
		if l.Text != text(l.Number) {
			t.Fatalf("line %d reads %q", l.Number, l.Text)
		}
	}
}

func TestTextsAreReadAsLines(t *testing.T) {
	if err := iotest.TestReader(&textsReader{texts: []string{"", "a", "", "some more"}}, []byte("\na\n\nsome more\n")); err != nil {
		t.Error(err)
	}
}

func TestCompileNamesABadPattern(t *testing.T) {
	if _, err := Compile([]string{"ok", "a(b"}); err == nil || !strings.Contains(err.Error(), `"a(b"`) {
		t.Errorf("got %v", err)
	}
}
