//go:build !purego

package scan

import "golang.org/x/sys/cpu"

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
	if cpu.X86.HasAVX2 {
		markVectors(&f.tables, text[:len(marks)*groupBytes+nibbleWidth-1], marks)
	} else {
		f.markPortable(text, marks)
	}
}

// markVectors is markPortable in AVX2. There must be at least one mark.
//
//go:noescape
func markVectors(tables *nibbleTables, text []byte, marks []uint32)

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
