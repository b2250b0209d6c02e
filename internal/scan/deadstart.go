package scan

import "encoding/binary"

const (
	deadStartBits, deadStartMultiplier = 10, 0x1e3779b97f4a7c15
	// maxDeadStart is how much of a line a deadStart can hold: two words.
	maxDeadStart = 16
	// deadStartSample is for how many walks one is looked at again, to be remembered.
	deadStartSample = 32
)

// deadStarts remembers starts of lines that rule out all of a DFA's patterns. Most lines
// start like many before them, and one look-up then stands for a step over each byte.
type deadStarts [1 << deadStartBits]deadStart

// A deadStart is eight bytes, and those of the next eight that are in a mask.
type deadStart struct{ first, second, mask uint64 }

func (ds *deadStarts) slot(first uint64) *deadStart {
	return &ds[first*deadStartMultiplier>>(64-deadStartBits)]
}

// startWalksPortable puts a walk like w into room for each of some segments, but for those that
// are known to be futile, and returns how many. The first segment is w's own.
func (ds *deadStarts) startWalksPortable(text []byte, segments []segment, w walk, room []walk) (n int) {
	for _, segment := range segments {
		first, second := binary.LittleEndian.Uint64(text[w.at:]), binary.LittleEndian.Uint64(text[w.at+8:])
		if known := ds.slot(first); first != known.first || (second^known.second)&known.mask != 0 {
			room[n] = w
			n++
		}
		w.at, w.segment = segment.end+1, w.segment+1
	}
	return n
}

// learn remembers the start of text, if that rules out all of a DFA's patterns.
func (ds *deadStarts) learn(d *dfa, text []byte) {
	known := d.known()
	row, read := known.start, 0
	for row > known.dead && read < maxDeadStart {
		class, size := d.firstClass(text[read:])
		if text[read] == '\n' {
			class = d.endClass()
		}
		row, read = known.next[int(row)+class].Load(), read+size
	}
	if row == known.dead && read <= maxDeadStart {
		first := binary.LittleEndian.Uint64(text)
		*ds.slot(first) = deadStart{first, binary.LittleEndian.Uint64(text[8:]), 1<<(8*max(read-8, 0)) - 1}
	}
}
