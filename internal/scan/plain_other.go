//go:build !amd64 || purego

package scan

func plainPrefix(b []byte) int { return plainPrefixPortable(b) }
