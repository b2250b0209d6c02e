//go:build !amd64 || purego

package scan

func copyText(dst, src []byte) (read, written int) { return copyTextPortable(dst, src) }

func sameForm(a, b []byte) int { return sameFormPortable(a, b) }

func copyLines(_, _ []byte, _ []int32) (read, lines int) { return 0, 0 }

func (f *nibbleFilter) next(text []byte, from, to int) (at int, set uint64) {
	return f.nextPortable(text, from, to)
}

func (f *hashFilter) probe(text, marks []byte) { f.probePortable(text, marks) }

func (t *transitions) notRuledOut(text []byte, walks, room []walk) []walk {
	return t.notRuledOutPortable(text, walks, room)
}

func (ds *deadStarts) startWalks(text []byte, segments []segment, w walk, room []walk) int {
	return ds.startWalksPortable(text, segments, w, room)
}
