package scan

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	// chunkBytes keeps a chunk and its clean copy in one core's cache.
	chunkBytes = 256 << 10
	// readBytes keeps a system call so short that Go's runtime does not hand the processor
	// to another thread meanwhile, after which it would watch for the next at great cost.
	readBytes = 64 << 10
	// maxChunkLines keeps the index of a chunk of very short lines small. It is no hard limit.
	maxChunkLines = 32 << 10
)

// A splitter cuts a stream into chunks of whole lines, or pieces of a long one. Where
// it cuts depends only on the bytes, not on how the reader delivers them.
type splitter struct {
	r    io.Reader
	size int

	rest   []byte // read, but not yet given out
	sawEnd bool
	crOnly bool // the file has had no \n so far, and ends its lines with a bare \r
	cuts   cuts // of the last chunk
	bytes  int64
	err    error // why reading stopped
}

// done reports whether all input has been given out.
func (s *splitter) done() bool { return s.err != nil && len(s.rest) == 0 }

// cut says why the chunks lack part of the input, if they do.
func (s *splitter) cut() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// next returns the next chunk, reusing buf.
func (s *splitter) next(buf []byte) []byte {
	buf = append(buf[:0], s.rest...)
	s.rest = s.rest[:0]
	if s.cuts = (cuts{start: s.cuts.end}); s.cuts.start {
		return s.nextPiece(buf)
	}
	for size := s.size; ; size = min(2*size, MaxLineBytes+1) {
		buf = s.fill(buf, size)
		final := s.err != nil || len(buf) > MaxLineBytes // buf will not grow
		if final && !s.sawEnd && bytes.IndexByte(buf, '\n') < 0 && bytes.IndexByte(buf, '\r') >= 0 {
			s.crOnly = true
			replaceAll(buf, '\r', '\n')
		}
		end := lastLineEnd(buf)
		s.sawEnd = s.sawEnd || end >= 0
		if end < 0 && s.sawEnd && len(buf) >= chunkBytes {
			end = bytes.LastIndexByte(buf, '\r') // an endless progress bar is not a long line
		}
		switch {
		case s.err != nil:
			return buf
		case end >= 0:
			s.rest = append(s.rest, buf[end+1:]...)
			return buf[:end+1]
		case final:
			return s.cutLine(buf)
		}
	}
}

// lastLineEnd returns the offset of the last \n that a chunk may hold, or -1.
func lastLineEnd(buf []byte) int {
	const sampled = 16 // the lines of one part in so many are counted
	for len(buf) > maxChunkLines && bytes.Count(buf[:len(buf)/sampled], []byte("\n")) > maxChunkLines/sampled {
		buf = buf[:len(buf)/2]
	}
	return bytes.LastIndexByte(buf, '\n')
}

// fill reads until buf holds size bytes or the input ends.
func (s *splitter) fill(buf []byte, size int) []byte {
	if len(buf) >= size {
		return buf
	}
	buf = slices.Grow(buf, size-len(buf))
	from := len(buf)
	for len(buf) < size && s.err == nil {
		var n int
		n, s.err = s.r.Read(buf[len(buf):min(size, len(buf)+readBytes)])
		buf = buf[:len(buf)+n]
	}
	s.bytes += int64(len(buf) - from)
	switch {
	case !s.crOnly:
	case bytes.IndexByte(buf[from:], '\n') < 0:
		replaceAll(buf[from:], '\r', '\n')
	default: // it was a long progress bar after all
		s.crOnly = false
		replaceAll(buf[:from], '\n', '\r')
	}
	return buf
}

func replaceAll(b []byte, old, with byte) {
	for {
		i := bytes.IndexByte(b, old)
		if i < 0 {
			return
		}
		b[i], b = with, b[i+1:]
	}
}
