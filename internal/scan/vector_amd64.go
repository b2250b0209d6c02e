//go:build !purego

package scan

import (
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// copyText is copyTextPortable in SSE2, which every amd64 has. It also gets past
// most terminal codes, and symbols such as bars and ticks.
//
//go:noescape
func copyText(dst, src []byte) (read, written int)

// sameForm is sameFormPortable in SSE2. It leaves out any odd bytes at the end.
//
//go:noescape
func sameForm(a, b []byte) int

// copyLines cleans lines at the start of src, for as long as they need no more than
// copyText and the loss of Actions' timestamp and a last CR. It puts where each ends in
// dst, which must be as long as src, into ends. It may stop at any line, and change any of dst.
func copyLines(dst, src []byte, ends []int32) (read, lines int) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return 0, 0
	}
	return copyLinesVectors(dst[:len(src)], src, ends, &actionsStamp)
}

// actionsStamp has a mask, which leaves out the low half of digits, and what it leaves.
var actionsStamp = func() (stamp [2][32]byte) {
	for i, c := range []byte(stampForm + "Z ") {
		if stamp[0][i], stamp[1][i] = 0xff, c; c == '0' {
			stamp[0][i] = 0xf0
		}
	}
	return stamp
}()

//go:noescape
func copyLinesVectors(dst, src []byte, ends []int32, stamp *[2][32]byte) (read, lines int)

// next is nextPortable in the widest vectors that there are. It may mark more places.
func (f *nibbleFilter) next(text []byte, from, to int) (at int, set uint64) {
	switch _ = text[to+2*groupBytes+nibbleWidth]; {
	case cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI:
		return nextWideVectors(&f.ascii, &text[0], from, to)
	case cpu.X86.HasAVX2:
		return nextVectors(&f.tables, &text[0], from, to)
	}
	return f.nextPortable(text, from, to)
}

//go:noescape
func nextVectors(tables *nibbleTables, text *byte, from, to int) (at int, set uint64)

//go:noescape
func nextWideVectors(tables *asciiTables, text *byte, from, to int) (at int, set uint64)

func (f *hashFilter) probe(text, marks []byte) {
	if cpu.X86.HasAVX2 {
		probeVectors(&f.multipliers, &f.present[0], text[:len(marks)*groupBytes+4], marks, f.spare)
	} else {
		f.probePortable(text, marks)
	}
}

// probeVectors is probePortable in AVX2. It takes from 1 to 64 marks, as its
// frame holds the hashes of one span.
//
//go:noescape
func probeVectors(multipliers *[2]uint32, present *uint32, text, marks []byte, spare uint32)

// notRuledOut is notRuledOutPortable without its branches. Where a line stops cannot be
// predicted, and a wrong guess costs more than reading the start of most lines. So all walks
// take four steps in turn, and those that have ended drop out. To go past a line's end does no
// harm: the text has a margin, and the dead row and the unknown one lead only to themselves.
func (t *transitions) notRuledOut(text []byte, walks, room []walk) []walk {
	return room[:walkInTurns(t.next, t.columnOf, t.dead, text, walks, room[:len(walks)])]
}

//go:noescape
func walkInTurns(next []atomic.Int32, columnOf *[256]int32, dead int32, text []byte, going, kept []walk) int

// startWalks is startWalksPortable without its branches.
func (ds *deadStarts) startWalks(text []byte, segments []segment, w walk, room []walk) int {
	return startWalks(ds, text, segments, w, room[:len(segments)])
}

//go:noescape
func startWalks(ds *deadStarts, text []byte, segments []segment, w walk, room []walk) int
