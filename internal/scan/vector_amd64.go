//go:build !purego

package scan

import "golang.org/x/sys/cpu"

// copyPlain is copyPlainPortable in SSE2, which every amd64 has.
//
//go:noescape
func copyPlain(dst, src []byte) int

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
func probeVectors(multipliers *[2]uint32, present *[1 << hashBits]byte, text, marks []byte)
