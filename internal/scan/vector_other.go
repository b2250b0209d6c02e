//go:build !amd64 || purego

package scan

func copyPlain(dst, src []byte) int { return copyPlainPortable(dst, src) }

func copyLines(_, _ []byte, _ []int32) (read, lines int) { return 0, 0 }

func (f *nibbleFilter) mark(text []byte, marks []uint32) { f.markPortable(text, marks) }

func (f *hashFilter) probe(text, marks []byte) { f.probePortable(text, marks) }

func (t *transitions) notRuledOut(text []byte, walks, room []walk) []walk {
	return t.notRuledOutPortable(text, walks, room)
}
