//go:build !amd64 || purego

package scan

func plainPrefix(b []byte) int { return plainPrefixPortable(b) }

func (f *nibbleFilter) mark(text []byte, marks []uint32) { f.markPortable(text, marks) }
