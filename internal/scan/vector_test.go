package scan

import (
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestCopyText(t *testing.T) {
	for c := range 256 {
		for at := range 70 {
			b := []byte(strings.Repeat("~! a", 20))[:at+1+c%7]
			b[at] = byte(c)
			want := at
			if isPlain(byte(c)) {
				want = len(b)
			}
			for _, copyText := range []func(dst, src []byte) (int, int){copyText, copyTextPortable} {
				dst := make([]byte, len(b)+1)
				if read, n := copyText(dst[:len(b)], b); read != n || string(dst[:n]) != string(b[:want]) || dst[len(b)] != 0 {
					t.Fatalf("%q: copied %d bytes, and left %q", b, n, dst)
				}
			}
		}
	}
}

func TestCopyTextPassesCodesAndSymbols(t *testing.T) {
	pieces := []string{"\x1b[1;31m", "\x1b[K", "\x1b[2A", "\x1b[?25l", "\x1b[1G", "\x1b[1 ", "\x1b[1é", "██", "✓", "␛[0m", "\u212a", "\xe2\x94", "é"}
	for _, first := range pieces {
		for _, second := range pieces {
			// So short a text is left to the portable code.
			short, padding := "a"+first+second+"b", strings.Repeat("~", 80)
			if got, want := Clean(short+padding), Clean(short)+padding; got != want {
				t.Errorf("%q: got %q, want %q", short, got, want)
			}
		}
	}
}

func TestSameForm(t *testing.T) {
	for x := range 256 {
		for y := range 256 {
			a, b := []byte(strings.Repeat("12 kB", 16)), []byte(strings.Repeat("90 kB", 16))
			a[y%40], b[y%40] = byte(x), byte(y)
			if got, want := sameForm(a, b), sameFormPortable(a, b); got != want {
				t.Fatalf("%q and %q: got %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestSimpleLinesEqualCleanLine(t *testing.T) {
	const stamp = "2031-04-05T06:07:08.1234567Z "
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 6))
		var raw []byte
		for range r.IntN(600) {
			raw = append(raw, pick(r, "", "", stamp, stamp+stamp, stamp[:28], "2031-04-05T06:07:08.123456789Z ", "0123456789T")...)
			raw = append(raw, strings.Repeat("~", r.IntN(2)*r.IntN(90))...)
			raw = append(raw, pick(r, "", "", "", "", "^[[0m", "\t", "\x1b[1;3mb", "\x1b[K"+stamp, "\x1b[1G", `{"msg":"a"}`+"\x1b[m", `{"msg":"a"}`, "\r", "\r\r", "\x7f", "é", "█✓", "\u212a", "\x1b[2A", "a\tb\t"+stamp)+pick(r, "\n", "\r\n", "")...)
		}
		var got, want page
		got.clean(raw)
		want.reset(len(raw))
		for ended := false; len(raw) > 0; {
			if raw, ended = want.cleanLine(raw, nil, 0); ended {
				want.newlines++
			}
		}
		if want.text = append(want.text, margin...); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got.text, want.text)
		}
	}
}

func TestProbeEqualsPortable(t *testing.T) {
	text := []byte(strings.Repeat("a Task timed out, and the connection refused ✗\n", 50))
	for _, width := range []int{4, 8} {
		f := newHashFilter([]*needle{newNeedle(exactly("task timed out"))}, width, width/2)
		var got, want [spanBytes / groupBytes]byte
		f.probe(text, got[:])
		f.probePortable(text, want[:])
		if got != want || slices.Max(got[:]) == 0 {
			t.Errorf("got  %x\nwant %x", got, want)
		}
	}
}

func TestNextCoversPortable(t *testing.T) {
	var needles []*needle
	for _, text := range []string{"ok\n", "FAIL", "✗", "é", "_"} {
		needles = append(needles, newNeedle(exactly(text)))
	}
	f := newNibbleFilters(needles)[0].(*nibbleFilter)
	text := []byte(strings.Repeat(randomLog(rand.New(rand.NewPCG(1, 1))), 10))
	places := func(next func([]byte, int, int) (int, uint64)) (all []int) {
		for from, to := 0, len(text)-len(margin); from < to; {
			at, set := next(text, from, to)
			for from = at + max(groupBytes, bits.Len64(set)); set != 0; set &= set - 1 {
				if place := at + bits.TrailingZeros64(set); place < to {
					all = append(all, place)
				}
			}
		}
		return all
	}
	got, want := places(f.next), places(f.nextPortable)
	missed := slices.DeleteFunc(slices.Clone(want), func(place int) bool { return slices.Contains(got, place) })
	if len(missed) > 0 || len(want) == 0 || len(got) > 2*len(want) {
		t.Errorf("marked %d places for %d, and missed %v", len(got), len(want), missed)
	}
}

func TestStartWalksEqualsPortable(t *testing.T) {
	m := mustCompile(t, `^\[[A-Z]+\] Running `)
	var p page
	p.clean([]byte("[INFO] Results:\n[INFO] Running a\n[INFO] Rules\n[INFO] Rule 2\n!\n[INFO] Rusty\n[INFO] Results: 2\n"))
	m.match(&p, 0, nil)
	d, dead := m.groups[0](), new(deadStarts)
	for _, segment := range []int{1, 2} {
		dead.learn(d, p.text[p.start(segment):])
	}
	for _, startWalks := range []func([]byte, []segment, walk, []walk) int{dead.startWalks, dead.startWalksPortable} {
		got, want := make([]walk, len(p.segments)), []walk(nil)
		got = got[:startWalks(p.text, p.segments, walk{at: int32(p.start(0)), row: d.startRow()}, got)]
		for _, segment := range []int{0, 1, 4, 5, 6} {
			want = append(want, walk{at: int32(p.start(segment)), row: d.startRow(), segment: int32(segment)})
		}
		if !slices.Equal(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	}
}

func TestWalksEqualPortable(t *testing.T) {
	m, err := Compile([]string{`^\s*\d+\)`, `^[a-m]\S* *$`, `^.?.?a`})
	if err != nil {
		t.Fatal(err)
	}
	var learnt, p page
	learnt.clean([]byte("  12) a\nxyz\nbcd  \nb c\n\n"))
	m.match(&learnt, 0, nil)
	p.clean([]byte("xyz\n  12) a\n10:41:07 bcd\n" + randomLog(rand.New(rand.NewPCG(2, 2)))))
	known := m.groups[0]().known()
	var walks []walk
	for i := range p.segments {
		walks = append(walks, walk{at: int32(p.start(i)), row: known.start, segment: int32(i)})
	}
	kept := func(follow func([]byte, []walk, []walk) []walk) (ends [][2]int32) {
		for _, w := range follow(p.text, slices.Clone(walks), slices.Clone(walks)) {
			ends = append(ends, [2]int32{w.segment, w.row})
		}
		slices.SortFunc(ends, func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
		return ends
	}
	got, want := kept(known.notRuledOut), kept(known.notRuledOutPortable)
	if !slices.Equal(got, want) || len(got) == 0 || len(got) == len(walks) {
		t.Errorf("of %d walks, kept %v, want %v", len(walks), got, want)
	}
}
