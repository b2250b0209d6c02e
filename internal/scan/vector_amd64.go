//go:build !purego

package scan

import "golang.org/x/sys/cpu"

// plainPrefix returns how many bytes at the start of b are plain.
func plainPrefix(b []byte) int {
	n, found := plainVectors(b)
	if found {
		return n
	}
	return n + plainPrefixPortable(b[n:])
}

// plainVectors looks at b 32 bytes at a time, with the SSE2 that every amd64
// has. It stops at a byte that is not plain, or when fewer than 32 are left.
//
//go:noescape
func plainVectors(b []byte) (n int, found bool)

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
