package scan

import (
	"bytes"
	"slices"
)

const (
	// MaxLineBytes is how much of a line is matched and shown in one piece. The rest
	// is matched in further pieces, which count as lines only if they add a hit.
	MaxLineBytes = 1 << 20
	// overlapBytes is how much each piece repeats of the one before, and so the
	// longest match that is sure to be found wherever it lies.
	overlapBytes = 32 << 10
)

// cuts says at which ends a text is a piece of a longer line. No anchor holds there.
type cuts struct{ start, end bool }

// cutLine gives out buf, which the line goes on from.
func (s *splitter) cutLine(buf []byte) []byte {
	s.rest, s.cuts.end = append(s.rest, buf[len(buf)-overlapBytes:]...), true
	return buf
}

// nextPiece returns more of a long line, of which buf has the overlap.
func (s *splitter) nextPiece(buf []byte) []byte {
	buf = s.fill(buf, chunkBytes)
	line := buf
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line = line[:end+1]
	}
	if end := bytes.IndexByte(line, '\r'); end >= 0 && !bytes.HasSuffix(line[:min(end+2, len(line))], []byte("\n")) {
		line = line[:end+1]
	}
	if last := line[len(line)-1]; last != '\n' && last != '\r' && s.err == nil {
		return s.cutLine(buf)
	}
	s.rest, s.sawEnd = append(s.rest, buf[len(line):]...), s.sawEnd || line[len(line)-1] == '\n'
	return line
}

// A longLine has the patterns that have hit the long line which is being read.
type longLine struct{ hit map[int32]bool }

// dropRepeats leaves a piece of a long line only the hits that earlier pieces did
// not have. A later piece without any is dropped, lest it crowd out other lines.
func (l *longLine) dropRepeats(c *chunk) {
	if c.page.cuts == (cuts{}) {
		return
	}
	if !c.page.cuts.start {
		l.hit = map[int32]bool{}
	}
	c.hits = slices.DeleteFunc(c.hits, func(h pageHit) bool { return l.hit[h.pattern] })
	for _, h := range c.hits {
		l.hit[h.pattern] = true
	}
	if c.page.cuts.start && len(c.hits) == 0 {
		c.page.lines = c.page.lines[:0]
	}
}
