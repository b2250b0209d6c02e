package scan

import "encoding/binary"

const stampForm = "0000-00-00T00:00:00.0000000"

// timestamp measures the time, and the space after it, that Actions and container
// runtimes put before each line. Theirs has seven to nine decimals, which tells
// it from a program's own.
func timestamp(raw []byte) int {
	if len(raw) <= len(stampForm) || raw[10] != 'T' {
		return 0
	}
	return measureTimestamp(raw)
}

func measureTimestamp(raw []byte) int {
	// Each mask leaves out the low half of the digits.
	same := func(at int, mask uint64) bool {
		return binary.LittleEndian.Uint64(raw[at:])&mask == binary.LittleEndian.Uint64([]byte(stampForm[at:]))
	}
	if !same(0, 0xfff0f0fff0f0f0f0) || !same(3, 0xfff0f0fff0f0fff0) || !same(11, 0xf0f0fff0f0fff0f0) || !same(19, 0xf0f0f0f0f0f0f0ff) {
		return 0
	}
	n := len(stampForm)
	for n < len(raw)-1 && n < len(stampForm)+2 && '0' <= raw[n] && raw[n] <= '9' {
		n++
	}
	switch rest := raw[n+1:]; {
	case raw[n] != 'Z':
	case len(rest) == 0 || rest[0] == '\r' || rest[0] == '\n':
		return n + 1
	case rest[0] == ' ':
		return n + 2
	}
	return 0
}
