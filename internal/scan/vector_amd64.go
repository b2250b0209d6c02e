//go:build !purego

package scan

import (
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// copyPlain is copyPlainPortable in SSE2, which every amd64 has.
//
//go:noescape
func copyPlain(dst, src []byte) int

// copyLines cleans lines at the start of src, for as long as they need no more than
// the loss of Actions' timestamp, colour codes and a last CR.
// It puts where each ends in dst, which must
// be as long as src, into ends. It may stop at any line, and change any of dst.
func copyLines(dst, src []byte, ends []int32) (read, lines int) {
	if !cpu.X86.HasAVX2 {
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

func (f *nibbleFilter) mark(text []byte, marks []uint32) {
	switch text = text[:len(marks)*groupBytes+nibbleWidth-1]; {
	case cpu.X86.HasAVX512BW && len(marks)%2 == 0:
		markWideVectors(&f.tables, text, marks)
	case cpu.X86.HasAVX2:
		markVectors(&f.tables, text, marks)
	default:
		f.markPortable(text, marks)
	}
}

// markVectors is markPortable in AVX2. There must be at least one mark.
//
//go:noescape
func markVectors(tables *nibbleTables, text []byte, marks []uint32)

// markWideVectors is markVectors in AVX-512, for an even number of marks.
//
//go:noescape
func markWideVectors(tables *nibbleTables, text []byte, marks []uint32)

func (f *hashFilter) probe(text, marks []byte) {
	if cpu.X86.HasAVX2 {
		probeVectors(&f.multipliers, &f.present, text[:len(marks)*groupBytes+4], marks)
	} else {
		f.probePortable(text, marks)
	}
}

// probeVectors is probePortable in AVX2. It takes from 1 to 64 marks, as its
// frame holds the hashes of one span.
//
//go:noescape
func probeVectors(multipliers *[2]uint32, present *[1 << presentBits]uint32, text, marks []byte)

// notRuledOut is notRuledOutPortable without its branches. Where a line stops cannot be
// predicted, and a wrong guess costs more than reading the start of most lines. So all walks
// take four steps in turn, and those that have ended drop out. To go past a line's end does no
// harm: the text has a margin, and the dead row and the unknown one lead only to themselves.
func (t *transitions) notRuledOut(text []byte, walks, room []walk) []walk {
	kept, going := room[:len(walks)], room[len(walks):2*len(walks)]
	for i, w := range walks {
		w.row = t.start
		going[i] = w
	}
	return kept[:walkInTurns(t.next, t.columnOf, t.dead, text, going, kept)]
}

//go:noescape
func walkInTurns(next []atomic.Int32, columnOf *[256]int32, dead int32, text []byte, going, kept []walk) int
