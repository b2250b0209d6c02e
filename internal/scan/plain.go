package scan

import "encoding/binary"

// copyTextPortable cleans the start of src, up to its end or to a byte that is not
// plain. It may change any of dst, which must be as long as src.
func copyTextPortable(dst, src []byte) (read, written int) {
	n := copy(dst, src[:plainPrefix(src)])
	return n, n
}

// sameFormPortable counts the bytes at the start of b that equal those of a, which must
// be no shorter. Any digit equals any other.
func sameFormPortable(a, b []byte) (n int) {
	for n < len(b) && (a[n] == b[n] || isDigit(a[n]) && isDigit(b[n])) {
		n++
	}
	return n
}

func plainPrefix(b []byte) int {
	const ones = 0x0101010101010101
	n := 0
	// A byte's top bit ends up set if it is below a space or above a tilde.
	for ; n+8 <= len(b); n += 8 {
		if w := binary.LittleEndian.Uint64(b[n:]); (w|(w+ones)|(w-' '*ones))&(0x80*ones) != 0 {
			break
		}
	}
	for n < len(b) && isPlain(b[n]) {
		n++
	}
	return n
}

// spaces counts those at the start of b. Progress bars erase lines with long runs.
func spaces(b []byte) (n int) {
	for len(b)-n >= 8 && binary.LittleEndian.Uint64(b[n:]) == 0x2020202020202020 {
		n += 8
	}
	for n < len(b) && b[n] == ' ' {
		n++
	}
	return n
}
