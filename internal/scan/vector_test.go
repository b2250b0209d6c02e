package scan

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestCopyPlain(t *testing.T) {
	for c := range 256 {
		for at := range 70 {
			b := []byte(strings.Repeat("~! a", 20))[:at+1+c%7]
			b[at] = byte(c)
			want := at
			if isPlain(byte(c)) {
				want = len(b)
			}
			for _, copyPlain := range []func(dst, src []byte) int{copyPlain, copyPlainPortable} {
				dst := make([]byte, len(b)+1)
				if n := copyPlain(dst[:len(b)], b); string(dst[:n]) != string(b[:want]) || dst[len(b)] != 0 {
					t.Fatalf("%q: copied %d bytes, and left %q", b, n, dst)
				}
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
			raw = append(raw, pick(r, "", "", "", "", "^[[0m", "\t", "\x1b[1;3mb", "\x1b[K"+stamp, "\x1b[1G", `{"msg":"a"}`+"\x1b[m", `{"msg":"a"}`, "\r", "\x7f", "é", "a\tb\t"+stamp)+pick(r, "\n", "\r\n", "")...)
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

func TestMarkEqualsPortable(t *testing.T) {
	var needles []*needle
	for _, text := range []string{"ok\n", "FAIL", "✗", "é", "_"} {
		needles = append(needles, newNeedle(exactly(text)))
	}
	f := newNibbleFilters(needles)[0].(*nibbleFilter)
	text := []byte(strings.Repeat(randomLog(rand.New(rand.NewPCG(1, 1))), 10))
	for _, less := range []int{1, 2} { // an even number may take wider vectors
		got, want := make([]uint32, len(text)/groupBytes-less), make([]uint32, len(text)/groupBytes-less)
		f.mark(text, got)
		f.markPortable(text, want)
		if !slices.Equal(got, want) || slices.Max(got) == 0 {
			t.Errorf("got  %x\nwant %x", got, want)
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
	s := search{page: &p, end: len(p.segments), from: p.start(0)}
	s.findStarts()
	known := m.groups[0]().known()
	kept := func(follow func([]byte, []walk, []walk) []walk) (starts [][2]int32) {
		for _, w := range follow(p.text, s.starts, slices.Repeat(s.starts, 2)) {
			starts = append(starts, [2]int32{w.segment, w.prefix})
		}
		slices.SortFunc(starts, func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
		return starts
	}
	got, want := kept(known.notRuledOut), kept(known.notRuledOutPortable)
	if !slices.Equal(got, want) || len(got) == 0 || len(got) == len(s.starts) {
		t.Errorf("of %d walks, kept %v, want %v", len(s.starts), got, want)
	}
}
